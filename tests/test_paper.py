"""The workbook, the manuscript and the checklists say what the page and the tables say."""

import re
import zipfile
from importlib.resources import files

import docx
import openpyxl
import pytest
import yaml
from bs4 import BeautifulSoup
from docx.enum.text import WD_COLOR_INDEX
from paper_study import FORMULA, RARE, written_study

from rheumrisk.presentation import formats, theme
from rheumrisk.presentation.printed import with_values
from rheumrisk.report.contents import OUTPUTS
from rheumrisk.report.environment import template_environment
from rheumrisk.store import read_table


@pytest.fixture
def shared(tmp_path_factory):
    return written_study(tmp_path_factory.getbasetemp(), 5)


@pytest.fixture
def public(tmp_path_factory):
    return written_study(tmp_path_factory.getbasetemp(), 1)


def spaced(text):
    return " ".join((text or "").split())


def page_tables(folder):
    page = BeautifulSoup((folder / "report.html").read_text(), "html.parser")
    return {
        each["data-label"]: [[spaced(c.text) for c in row(["th", "td"])] for row in each("tr")]
        for each in page.select("figure:has(table)")
    }


def word_tables(path):
    found, caption = {}, ""
    for block in docx.Document(path).iter_inner_content():
        if isinstance(block, docx.table.Table):
            rows = [
                [spaced("".join(c.xpath(".//w:t/text()"))) for c in row.tc_lst]
                for row in block._tbl.tr_lst
            ]
            found[caption.partition(". ")[0]] = rows
        else:
            caption = block.text
    return found


def sheet_with(folder, words):
    book = openpyxl.load_workbook(folder / "tables.xlsx")
    sheet = next(each for each in book.worksheets[1:] if words in each["A1"].value)
    headings, *rows = sheet.iter_rows(3, values_only=True)
    return {row[0]: dict(zip(headings, row, strict=True)) for row in rows}


def all_text(path):
    if path.suffix == ".html":
        return path.read_text()
    with zipfile.ZipFile(path) as file:
        return "".join(
            file.read(name).decode() for name in file.namelist() if name.endswith(".xml")
        )


def test_every_table_is_the_same_in_the_page_the_workbook_and_word(shared):
    page = page_tables(shared)
    word = word_tables(shared / "manuscript.docx") | word_tables(shared / "checklists.docx")
    book = openpyxl.load_workbook(shared / "tables.xlsx")
    assert len(page) >= 9
    assert word == page
    assert set(book.sheetnames) == {"Contents", *page}
    assert [cell.value for cell in book["Contents"]["A"][3 : 3 + len(page)]] == book.sheetnames[1:]
    for label, rows in page.items():
        for row, cells in zip(rows, book[label].iter_rows(3, values_only=True), strict=False):
            assert list(map(spaced, cells[: len(row)])) == row


def test_the_printed_and_the_full_numbers_are_the_tables(public):
    estimate = read_table(public / "association.tsv").query("term == 'per_sd'").iloc[-1]
    printed = f"{estimate.estimate:.2f} ({estimate.low:.2f}–{estimate.high:.2f})"
    row = next(v for k, v in sheet_with(public, "by adjustment set").items() if "Per SD" in str(k))
    assert row["full"] == printed
    full = [value for heading, value in row.items() if isinstance(value, float)]
    assert {estimate.estimate, estimate.low, estimate.high, estimate.p} <= set(full)
    assert (row["full: low"], row["full: high"]) == (estimate.low, estimate.high)
    assert printed in " ".join(p.text for p in docx.Document(public / "manuscript.docx").paragraphs)
    share = read_table(public / "prevalence_by_group.tsv").prevalence[0]
    assert share in sheet_with(public, "Prevalence of")["Overall"].values()


def test_a_shared_workbook_keeps_the_digits_of_effects_but_not_of_shares(shared):
    share = read_table(shared / "prevalence_by_group.tsv").prevalence[0]
    values = sheet_with(shared, "Prevalence of")["Overall"].values()
    assert share != round(share, 3)
    assert share not in values
    assert round(share, 3) in values
    assert str(share)[:8] not in all_text(shared / "report.html")
    ratio = read_table(shared / "odds_ratios.tsv").odds_ratio[0]
    assert f"<v>{ratio}</v>" in all_text(shared / "tables.xlsx")


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_file_is_fit_for_sharing_and_says_that_it_is_simulated(shared, public, name):
    text = all_text(shared / name)
    assert RARE not in text
    assert (RARE in all_text(public / name)) == (name != "checklists.docx")
    assert str(shared.parent) not in text
    assert re.search("SIMULATED DATA|These data are simulated", text)


def test_the_settings_keep_a_files_name_and_a_unit_with_a_slash(shared):
    page = (shared / "report.html").read_text()
    assert "table: …/cohort.csv" in page
    assert "unit: /min" in page


def test_a_label_that_looks_like_a_formula_stays_text(shared):
    cells = [
        cell
        for sheet in openpyxl.load_workbook(shared / "tables.xlsx")
        for row in sheet.iter_rows()
        for cell in row
    ]
    assert any(cell.value == FORMULA for cell in cells)
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_the_manuscript_numbers_its_exhibits_and_cites_each_one_and_each_reference(shared):
    file = docx.Document(shared / "manuscript.docx")
    captions = [p.text for p in file.paragraphs if p.style.name == "Caption"]
    text = " ".join(p.text for p in file.paragraphs if p.style.name == "Normal")
    for series in ("Table ", "Figure ", "Table S"):
        numbers = [int(found[1]) for c in captions if (found := re.match(rf"{series}(\d+)\.", c))]
        assert numbers == list(range(1, len(numbers) + 1)) != []
    assert len(file.inline_shapes) == sum(each.startswith("Figure") for each in captions)
    cited = [int(n) for each in re.findall(r"\[([\d, ]+)\]", text) for n in each.split(",")]
    listed = [int(found[1]) for p in file.paragraphs if (found := re.match(r"(\d+)\. \D", p.text))]
    assert list(dict.fromkeys(cited)) == listed != []
    gaps = [r for p in file.paragraphs for r in p.runs if r.text.startswith("[Author:")]
    assert {run.font.highlight_color for run in gaps} == {WD_COLOR_INDEX.YELLOW}


def test_the_methods_tell_only_what_this_study_did(shared):
    text = " ".join(p.text for p in docx.Document(shared / "manuscript.docx").paragraphs)
    methods = text.partition(" Methods ")[2].partition(" Results ")[0]
    assert "logistic regression" in methods
    assert "fewer than 5 people" in methods
    assert not re.search("Rubin|sampling weight|Cox|cross-validation|NHANES|Stan\\b", methods)


def test_the_checklist_has_every_item_and_points_to_places_that_exist(shared):
    (name, (_, *rows)), *others = word_tables(shared / "checklists.docx").items()
    assert (name, others) == ("STROBE", [])
    assert {int(re.match(r"\d+", row[0])[0]) for row in rows} == set(range(1, 23))
    starts = [p.text for p in docx.Document(shared / "manuscript.docx").paragraphs]
    for _, _, drafted, left in rows:
        assert (drafted, left) != ("–", "–")
        for place in [] if drafted == "–" else drafted.split("; "):
            last = place.rpartition(" > ")[2]
            assert any(each == last or each.startswith(f"{last}. ") for each in starts), place
    items = {row[0]: row for row in rows}
    assert items["13c"][2] == "Figure 1"
    assert items["22"][2:] == ["–", "Fill the marked gap in Declarations"]


def test_every_template_cites_known_references_and_items():
    package = files("rheumrisk")
    guidelines = yaml.safe_load((package / "report/checklists.yaml").read_text())
    shared = yaml.safe_load((package / "report/references.yaml").read_text())
    cited = set()
    for path in package.rglob("*.html"):
        text, own = path.read_text(), path.with_name("references.yaml")
        keys = {
            k
            for call in re.findall(r"cite\((.*?)\)", text)
            for k in re.findall(r'"(\w+\d{4}\w?)"', call)
        }
        assert keys <= {*shared, *(yaml.safe_load(own.read_text()) if own.exists() else [])}, path
        cited |= keys
        for guideline, item in re.findall(r'"(TRIPOD|STROBE) (\w+)"', text):
            assert item in guidelines[guideline]["items"], path
    assert set(shared) <= cited


@pytest.mark.parametrize(
    ("p", "printed"),
    [(3e-9, "<0.001"), (0.001, "0.001"), (0.0494, "0.049"), (0.3, "0.30"), (0.996, ">0.99")],
)
def test_p_values_are_printed_as_journals_do(p, printed):
    assert formats.p_value(p) == printed


def test_numbers_keep_their_values_only_where_asked_and_text_is_escaped():
    template = template_environment().from_string("{{ name ~ (x | percent) + ' <' }}")
    assert template.render(name="<b>", x=1 / 3) == "&lt;b&gt;33.3% &lt;"
    with with_values("full"):
        assert 'value="0.3333333333"' in template.render(name="", x=1 / 3)
    with with_values("shareable"):
        assert 'value="0.333"' in template.render(name="", x=1 / 3)


@pytest.mark.filterwarnings("error:Glyph")
def test_a_chinese_or_japanese_label_is_drawn_with_an_installed_font(tmp_path, caplog):
    def draw(results):
        figure = theme.canvas(1, theme.NARROW)
        theme.name_rows(figure.add_subplot(), ["年齢", "吸烟 たばこ"])
        figure.text(0.5, 0.5, "体重", family="monospace")
        return figure

    figure = theme.draw_figure(draw, type("Results", (), {"simulated": False}))
    if "No installed font" in caplog.text:
        pytest.skip("needs a font with Chinese and Japanese")
    theme.save_figure(figure, tmp_path / "labels.png")
    assert "LastResort" not in (tmp_path / "labels.svg").read_text()
    assert re.search(rb"/MediaBox \[ 0 0 252 72 \]", (tmp_path / "labels.pdf").read_bytes())
