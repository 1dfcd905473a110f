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
    assert read(docx(tmp_path / "a.docx", body))[0].text == "# The Mill\n\nAl ran.\n\nBo hid."


def test_a_book_loses_its_contents_and_note_marks(tmp_path):
    pages = [
        "<nav><p>Contents</p></nav>",
        '<h2>I<br/>The Mill</h2><p><b>A</b>l ran.<a epub:type="noteref">1</a></p>',
    ]
    assert read(epub(tmp_path / "a.epub", pages))[0].text == "# I The Mill\n\nAl ran."


def test_unreadable_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "a.docx").write_text("not a zip")
    (tmp_path / "a.jsonl").write_text('{"text": "Al ran."}\n[1]\n')
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(1_900_000_000)
    causes = {
        tmp_path / "a.docx": "not a readable .docx",
        tmp_path / "a.jsonl": "line 2",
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
