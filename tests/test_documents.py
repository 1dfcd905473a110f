"""Word documents, EPUB books, JSON Lines, folders and their metadata."""

import json
import os
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import read, write_csv
from storymind import StorymindError
from test_layout import paragraphs, titles

PARAGRAPHS = st.lists(
    st.text("aé &<“\u200d.", min_size=1).map(lambda text: " ".join(f"x{text}".split())),
    min_size=1,
    max_size=4,
)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def docx(path, body):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(path, {"word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>"})


def run_of(text):
    return f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def epub(path, pages, **more):
    items = "".join(f'<item id="p{n}" href="page%20{n}.xhtml"/>' for n in reversed(range(len(pages))))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="a/b.opf"/></container>',
        "a/b.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    head = '<?xml version="1.0" encoding="utf-8"?><html><head><title>Title</title></head>'
    return zipped(
        path,
        members
        | more
        | {f"a/page {n}.xhtml": f"{head}<body>{page}</body></html>" for n, page in enumerate(pages)},
    )


def pdf(path, pages):
    """Each page is its lines, as the left edge, the height on the page, the size of type and the text."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        drawn = "".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, size, text in lines)
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}endstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 600]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n")
    return path


def shown(path):
    [story] = read(path)
    return titles(story), paragraphs(story)


@given(PARAGRAPHS)
def test_every_format_gives_the_same_text(tmp_path_factory, paragraphs):
    folder, text = tmp_path_factory.mktemp("formats"), "\n\n".join(paragraphs)
    (folder / "c.jsonl").write_text(json.dumps({"id": "c", "text": text}) + "\n\n")
    word = docx(folder / "a.docx", "".join(f"<w:p>{run_of(paragraph)}</w:p>" for paragraph in paragraphs))
    book = epub(folder / "b.EPUB", [f"<p>\n{escape(paragraph)}</p>" for paragraph in paragraphs])
    assert [(story.story_id, story.text) for story in read(word, book, folder / "c.jsonl")] == [
        (name, text) for name in "abc"
    ]


def test_a_document_has_its_headings_tables_and_tracked_changes_as_they_show(tmp_path):
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run_of("The Mill")}</w:p>'
        f"<w:p>{run_of('Al ')}<w:del><w:r><w:delText>sat</w:delText></w:r></w:del>"
        f"<w:ins>{run_of('ran.')}</w:ins></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run_of('Bo hid.')}</w:p></w:tc></w:tr></w:tbl>"
    )
    assert shown(docx(tmp_path / "a.docx", body)) == (["The Mill"], ["Al ran.", "Bo hid."])


def test_a_book_loses_its_contents_and_note_marks(tmp_path):
    pages = [
        "<nav><p>Contents</p></nav>",
        '<h2>I<br/>The Mill</h2><p><b>A</b>l ran.<a epub:type="noteref">1</a></p>',
    ]
    assert shown(epub(tmp_path / "a.epub", pages)) == (["I The Mill"], ["Al ran."])


def test_a_document_keeps_its_fields_and_parts_words_at_a_page_break(tmp_path):
    field = f'<w:fldSimple w:instr="AUTHOR">{run_of("Al")}</w:fldSimple>'
    body = f'<w:p>{field}{run_of(" ran")}<w:r><w:br w:type="page"/></w:r>{run_of("home.")}</w:p>'
    assert shown(docx(tmp_path / "a.docx", body))[1] == ["Al ran home."]


@pytest.mark.parametrize("initial", ['<p><img alt="A" src="a.png"/>', '<div class="dropcap">A</div>\n<p>'])
def test_a_book_keeps_its_drop_caps_and_parts_its_blocks(tmp_path, initial):
    page = f"{initial}l ran.</p><article>Bo sat.</article><aside>Cy hid.</aside><!-- Di -->"
    assert shown(epub(tmp_path / "a.epub", [page]))[1] == ["Al ran.", "Bo sat.", "Cy hid."]


def test_a_web_page_loses_the_site_around_it(tmp_path):
    (tmp_path / "a.html").write_text(
        "<title>Site</title><script>go()</script><div>Log in</div><main><h1>The Mill</h1><p>Al ran &amp; sat."
        '<figure><figcaption>A mill.</figcaption></figure><p>Bo <a href="b.html">hid</a>.</main>'
        "<footer>About us"
    )
    assert shown(tmp_path / "a.html") == (["The Mill"], ["Al ran & sat.", "Bo hid."])


def test_a_pdf_loses_its_running_heads_and_footnotes_and_joins_its_pages(tmp_path):
    pages = [
        [(50, 500, 14, "Chapter 1"), (50, 470, 10, "Al went to the old mill with all of the corn that he")],
        [
            (50, 500, 10, "had, and the miller was glad, though he was disap-"),
            (50, 488, 10, "pointed in it."),
        ],
        [(50, 500, 10, "and his sister.")],
    ]
    pages[1] += [
        (62, 476, 10, "Bo stayed at home by the fire all day with his mother"),
        (50, 60, 7, "1 So Smith says."),
    ]
    furnished = [
        [(150, 560, 9, "THE MILL"), *page, (200, 30, 9, number)] for number, page in enumerate(pages, 1)
    ]
    assert shown(pdf(tmp_path / "a.pdf", furnished)) == (
        ["Chapter 1"],
        [
            "Al went to the old mill with all of the corn that he had, and the miller was glad, though he"
            " was "
            "disappointed in it.",
            "Bo stayed at home by the fire all day with his mother and his sister.",
        ],
    )


def test_unreadable_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "a.docx").write_text("not a zip")
    (tmp_path / "a.jsonl").write_text('{"text": "Al ran."}\n[1]\n')
    (tmp_path / "a.pdf").write_text("%PDF-1.4 and no more")
    for name in ("big.txt", "big.html", "big.vtt"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(1_900_000_000)
    causes = {
        tmp_path / "a.docx": "not a readable .docx",
        tmp_path / "a.jsonl": "line 2",
        tmp_path / "a.pdf": "not a readable .pdf",
        pdf(tmp_path / "scan.pdf", [[], [(50, 30, 9, "2")]]): "a scan with no text",
        pdf(tmp_path / "long.pdf", [[]] * 20_001): "over the limit of 20,000 pages",
        tmp_path / "big.html": "over the limit",
        tmp_path / "big.vtt": "over the limit",
        tmp_path / "big.txt": "over the limit",
        epub(tmp_path / "a.epub", ["x"], **{"META-INF/encryption.xml": "a/page%200.xhtml"}): "copy-protected",
        zipped(tmp_path / "bomb.docx", {"word/document.xml": bytes(200_000_001)}): "unpacks to more",
    }
    for path, cause in causes.items():
        with pytest.raises(StorymindError, match=cause):
            read(path)


def test_a_folder_takes_any_names_and_skips_only_what_it_cannot_read(tmp_path):
    for name in ("10.txt", "2.TXT", "Mr. Finch", "{a} $b.md", os.fsdecode(b"caf\xe9.txt")):
        (tmp_path / name).write_text("Al ran.")
    (tmp_path / "broken.epub").write_text("no book")
    stories = {story.story_id: story.skipped[:26] for story in read(tmp_path)}
    assert list(stories) == ["2", "10", "Mr. Finch", "broken.epub", "caf\\xe9", "{a} $b"]
    assert list(filter(None, stories.values())) == ["the file is not a readable"]
    assert len(read(tmp_path, limit=2)) == 2


def test_metadata_joins_by_file_name_or_id(tmp_path):
    for name in ("Emma", "Kim", "She"):
        (tmp_path / f"{name}.txt").write_text("Al ran.")
    table = write_csv(
        tmp_path / "m.csv",
        [["My shelf"], ["Year", "File"], ["1815", "emma.txt"], ["1901", "Kim"]],
        delimiter=";",
    )
    columns = [
        [(column.name, column.value) for column in story.columns]
        for story in read(tmp_path, metadata=str(table))
    ]
    assert columns == [[("Year", "1815")], [("Year", "1901")], [("Year", "")]]
    for rows, message in (
        ([["Ivanhoe", 1]], "no value of 'file'"),
        ([["Kim", 1], ["kim.txt", 2]], "already has a row"),
    ):
        with pytest.raises(StorymindError, match=message):
            read(tmp_path, metadata=str(write_csv(table, [["file", "n"], *rows])))


def test_a_row_with_neither_id_nor_text_is_no_story(tmp_path):
    table = write_csv(tmp_path / "a.csv", [["id", "text", "age"], ["", "", "years"], ["1", "Al ran.", "30"]])
    assert [story.story_id for story in read(table)] == ["1"]
