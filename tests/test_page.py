"""The report in a real browser: searching, sorting, downloading, printing and a phone."""

import csv
import io
import shutil
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import opened
from paper_study import FORMULA, WARDS, written_study
from PIL import Image

from rheumrisk.store import read_table


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return written_study(tmp_path_factory.getbasetemp(), 5)


@pytest.fixture(scope="module")
def browser_page(folder):
    with opened(folder / "report.html") as page:
        yield page


@pytest.fixture
def page(browser_page):
    browser_page.set_viewport_size({"width": 1280, "height": 800})
    browser_page.goto(browser_page.url.partition("#")[0])
    return browser_page


def odds_ratios(page):
    return page.locator("#cohort figure", has=page.locator("th", has_text="Odds ratio"))


def column(exhibit, number):
    return exhibit.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_the_answer_comes_first_and_the_menu_opens_a_folded_section(page):
    headings = page.locator("#findings h3").all_inner_texts()
    assert headings == ["The answer", "Who was studied", "What could mislead"]
    assert "is associated with" in page.locator("#findings li").first.inner_text()
    assert not page.locator("#methods p").first.is_visible()
    page.click("nav >> text=Methods")
    assert page.locator("#methods p").first.is_visible()
    assert page.evaluate("scrollY") > 2000
    assert 0 <= page.locator("nav").bounding_box()["y"] < 100


def test_a_search_keeps_the_rows_that_have_every_word(page):
    exhibit = odds_ratios(page)
    before = column(exhibit, 1)
    exhibit.get_by_role("searchbox").press_sequentially("WARD 12")
    assert 0 < len(column(exhibit, 1)) < len(before)
    assert any("ward 12" in each for each in column(exhibit, 1))
    exhibit.get_by_role("searchbox").fill("nothing like it")
    assert column(exhibit, 1) == []
    assert "0 of " in exhibit.locator(".tools").inner_text()
    exhibit.get_by_role("searchbox").clear()
    assert column(exhibit, 1) == before


def test_a_column_sorts_by_its_numbers_both_ways_and_back(page, folder):
    exhibit = odds_ratios(page)
    headings = exhibit.locator("th").all_text_contents()
    number = next(i for i, each in enumerate(headings, 1) if "Odds ratio" in each)
    before, orders = column(exhibit, number), []
    for _ in range(3):
        exhibit.locator("th button").nth(number - 1).click()
        orders.append(column(exhibit, number))
    rising, falling = ([float(e.split()[0]) for e in each if "–" in e[1:]] for each in orders[:2])
    assert rising == sorted(rising) == falling[::-1]
    assert round(read_table(folder / "odds_ratios.tsv").odds_ratio[0], 2) in rising
    assert orders[0] != before == orders[2]


def test_a_downloaded_or_copied_table_is_whole_labelled_and_runs_no_formula(page):
    exhibit = odds_ratios(page)
    shown = column(exhibit, 1)
    exhibit.get_by_role("searchbox").fill("ward 12")
    name, content = downloaded(page, exhibit.get_by_role("button", name="Download CSV"))
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert name == f"simulated-{exhibit.get_attribute('id')}.csv"
    assert [row[0].lstrip("'") for row in rows[1 : len(shown) + 1]] == shown
    assert f"'{FORMULA}" in [row[0] for row in rows if row]
    assert rows[-1] == ["SIMULATED DATA"]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    exhibit.get_by_role("button", name="Copy").click()
    exhibit.get_by_text("Copied.").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert list(csv.reader(io.StringIO(copied), delimiter="\t")) == rows


def test_a_figure_downloads_at_300_dots_an_inch(page):
    exhibit = page.locator("#figure-1")
    name, content = downloaded(page, exhibit.get_by_role("button", name="Download PNG"))
    picture = Image.open(io.BytesIO(content))
    assert (name, picture.width) == ("simulated-flow.png", pytest.approx(7.2 * 300, abs=3))
    assert picture.convert("L").getextrema() == (0, 255)
    assert b"<svg" in downloaded(page, exhibit.get_by_role("button", name="Download SVG"))[1]


def test_printing_opens_folded_parts_and_cuts_no_column_or_row(page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on the PATH")
    odds_ratios(page).get_by_role("searchbox").fill("nothing like it")
    ratios = odds_ratios(page).locator("td[data-value]").all_text_contents()
    # A table far wider than any paper.
    page.evaluate("""() => { for (const row of document.querySelector("#table-1 table").rows) {
        for (let i = 0; i < 16; i++) row.insertCell().textContent = `wide${i}end`; } }""")
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    printed = subprocess.run(["pdftotext", "-raw", tmp_path / "page.pdf", "-"], capture_output=True)
    text = "".join(printed.stdout.decode().split())
    for words in ["wide15end", "Software and reporting", "seed: 2021", *WARDS, *ratios]:
        assert "".join(words.split()) in text
    assert "DownloadCSV" not in text
    assert not page.locator("#methods p").first.is_visible()


def test_on_a_phone_captions_fit_row_names_stay_and_figures_can_be_read(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    edges = page.eval_on_selector_all(
        "figcaption", "all => all.map(e => e.getBoundingClientRect().right)"
    )
    assert max(edges) <= 390
    assert page.locator("#figure-1 img").bounding_box()["width"] >= 690
    frame = page.locator("#association .overflows[data-kind=Table] .scroll").first
    name = frame.locator("tbody td").first
    left = name.bounding_box()["x"]
    assert frame.evaluate("each => (each.scrollLeft = 9999, each.scrollLeft)") > 50
    assert name.bounding_box()["x"] == pytest.approx(left, abs=1)
    assert name.bounding_box()["width"] < 390 / 2


def test_axe_finds_no_serious_violation(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
