"""The report in a real browser."""

import shutil
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import INPUTS, SAMPLE, read, run, storymind, write_csv
from storymind import analyze

CHAPTERS = [
    "Anne laughed with Tom, and was very happy.",
    "Anne sat by Tom.",
    "Anne wept, for she was very sad.",
]
HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        run(sys.executable, "-m", "playwright", "install", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url)
    )
    yield page
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    book = "".join(f"Chapter {n}\n\n" + f"{line} " * 170 + "\n\n" for n, line in enumerate(CHAPTERS, 1))
    rows = [
        [story.story_id, story.text, ("north", "south")[n % 2]] for n, story in enumerate(read(SAMPLE)[:12])
    ]
    rows += [["book", book, "north"], [HOSTILE, f"Ben wanted to type {HOSTILE} there. He typed it.", HOSTILE]]
    result = storymind(
        "analyze", write_csv(folder / "a.csv", [["id", "text", "region"], *rows]), "--out", folder / "out"
    )
    assert result.returncode == 0, result.stderr
    return (folder / "out" / "report.html").as_uri()


def test_a_corpus_is_compared_searched_and_read(page, report):
    page.goto(report)
    page.select_option("#compare", label="region")
    page.locator(".panels").scroll_into_view_if_needed()
    expect(page.locator(".panels .legend").first).to_contain_text("north (7)")
    expect(page.locator(".panels .legend").first).to_contain_text("</script><img")
    page.fill("#search", "BEN typed")
    page.get_by_role("button", name=HOSTILE).click()
    expect(page.locator(".sentence").first).to_contain_text(f"Ben wanted to type {HOSTILE}")
    expect(page.locator("#desires")).to_contain_text("✓ Fulfilled")
    expect(page.locator("#graph .legend")).to_contain_text("CNEXT")
    page.locator("#desires").get_by_role("button", name="sentence 2").click()
    expect(page.locator(".current mark").first).to_have_text("He typed it.")
    assert page.locator("img").count() == 0
    page.go_back()
    expect(page.locator("#search")).to_be_visible()


def test_a_book_has_its_own_page_whose_charts_lead_to_the_text(page, report):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(report)
    page.fill("#search", "book")
    page.get_by_role("link", name="book").click()
    page.locator("#arcs").scroll_into_view_if_needed()
    points = page.locator("#arcs .trace").first.locator(".point")
    expect(points).to_have_count(3)
    arc = page.evaluate("arcs.data[0].y")
    assert arc[0] > 0 > arc[2]
    points.last.click(force=True)
    expect(page.locator(".current")).to_contain_text("Anne wept")
    expect(page.locator(".current .state")).to_contain_text("sadness")
    expect(page.locator("#page option:checked")).to_have_text("Chapter 3")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_notebook_shows_the_report(page):
    page.set_content(analyze(pd.Series(["Tom was glad.", "Sue wept."]))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="2", exact=True).click()
    expect(frame.locator(".sentence")).to_contain_text("Sue wept.")


def test_a_play_shows_its_speakers_and_what_was_left_out(page):
    page.set_content(analyze(INPUTS / "play.txt").to_html())
    expect(page.locator(".sentence").first).to_contain_text("Perpetua: I want to win")
    page.locator("#omitted summary").click()
    expect(page.locator("#omitted")).to_contain_text("[Exit GIDEON.]")
