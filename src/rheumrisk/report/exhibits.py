"""The tables and figures in rendered sections: their numbers, and a table's cells and footnotes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from lxml.html import HtmlElement

from rheumrisk.report.markup import has_class, words

# A longer table goes to the supplement, where Word shows only its first rows.
MOST_PRINTED_ROWS = 100


@dataclass(frozen=True)
class Cell:
    """`values` are the numbers in `text`, each with its name within the cell, such as "low"."""

    text: str
    values: list[tuple[str, float]]
    bold: bool
    span: int


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    is_heading: bool


@dataclass(frozen=True)
class Table:
    label: str
    caption: str
    headings: list[str]
    rows: list[Row]
    notes: list[str]


def number_exhibits(sections: Iterable[tuple[HtmlElement, bool]]) -> None:
    """Label each table and figure. Those that are folded, long or in an appendix are supplementary."""
    counts: Counter[str] = Counter()
    for section, appendix in sections:
        for exhibit in section.xpath(".//figure[@data-kind]"):
            folded = next(exhibit.iterancestors("details"), None) is not None
            supplementary = appendix or folded or is_long(exhibit)
            series = exhibit.get("data-kind") + (" S" if supplementary else " ")
            counts[series] += 1
            label_exhibit(exhibit, f"{series}{counts[series]}")
            exhibit.set("data-place", "supplement" if supplementary else "main")


def label_exhibit(exhibit: HtmlElement, label: str) -> None:
    name = label.lower().replace(" ", "-")
    exhibit.set("id", name)
    exhibit.set("data-label", label)
    exhibit.find("figcaption").set("id", f"{name}-caption")
    exhibit.find("figcaption/b").text = f"{label}."
    for described in exhibit.xpath("div | div/table"):
        described.set("aria-labelledby", f"{name}-caption")


def is_long(exhibit: HtmlElement) -> bool:
    return len(exhibit.findall(".//tbody/tr")) > MOST_PRINTED_ROWS


def caption_of(exhibit: HtmlElement) -> str:
    return words(exhibit.find("figcaption/span"))


def footnotes_of(exhibit: HtmlElement) -> list[HtmlElement]:
    """The notes that directly follow it."""
    return list(takewhile(lambda each: has_class(each, "note"), exhibit.itersiblings()))


def read_table(exhibit: HtmlElement) -> Table:
    return Table(
        exhibit.get("data-label"),
        caption_of(exhibit),
        list(map(words, exhibit.findall(".//thead/tr/th"))),
        list(map(_read_row, exhibit.findall(".//tbody/tr"))),
        list(filter(None, map(words, footnotes_of(exhibit)))),
    )


def _read_row(row: HtmlElement) -> Row:
    is_heading = has_class(row, "heading")
    bold = is_heading or has_class(row, "strong")
    cells = [
        Cell(
            words(cell),
            [(each.get("title"), float(each.get("value"))) for each in cell.iter("data")],
            bold or cell.find("strong") is not None,
            int(cell.get("colspan", 1)),
        )
        for cell in row
    ]
    return Row(cells, is_heading)
