"""tables.xlsx: a sheet for each table as it is printed, with its numbers beside it."""

from collections.abc import Sequence
from math import ceil, isfinite
from pathlib import Path
from typing import Any

import xlsxwriter
from lxml.html import HtmlElement

from rheumrisk.report.document import Document
from rheumrisk.report.exhibits import Cell, Table, read_table
from rheumrisk.report.undated import NO_DATE

HEADING_ROW = 2
WIDEST_COLUMN = 60
# In points. Excel allows no taller row.
LINE_POINTS, TALLEST_ROW = 15, 409
SIMULATED = "SIMULATED DATA: no real person is in them."
FULL = "To the right of each table are its numbers, unrounded. A percentage is there a proportion."
SHAREABLE = (
    "To the right of each table are its numbers. A percentage is there a proportion. Only fitted "
    "effects have more digits than are printed, since those of a share or a mean would give away "
    "the counts behind it. A dash is a value that does not exist or rests on too few people."
)
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "text_wrap": True, "valign": "top"},
    "note": {"text_wrap": True, "valign": "top"},
    "warning": {"bold": True, "font_color": "#B3400A"},
    "heading": {"bold": True, "text_wrap": True, "top": 1, "bottom": 1, "num_format": "@"},
    "cell": {"text_wrap": True, "valign": "top", "num_format": "@"},
    "bold": {"text_wrap": True, "valign": "top", "num_format": "@", "bold": True},
    "value": {"valign": "top", "font_color": "#59636C"},
    "link": {"valign": "top", "font_color": "#0563C1", "underline": 1},
}


def write_workbook(document: Document, checklists: HtmlElement, path: Path) -> None:
    parts = [*document.sections, *document.appendices, document.provenance]
    bodies = [*((part.heading, part.body) for part in parts), ("Checklists", checklists)]
    tables = [
        (heading, read_table(exhibit))
        for heading, body in bodies
        for exhibit in body.xpath(".//figure[@data-kind='Table']")
    ]
    # The main tables come first, and the supplement's keep their order.
    tables.sort(key=lambda pair: not pair[1].label.removeprefix("Table ").isdigit())
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        book.set_properties({"title": document.title, "created": NO_DATE})
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        _write_contents(book.add_worksheet("Contents"), document, tables, styles)
        for _, table in tables:
            sheet = book.add_worksheet(table.label)
            _write_printed(sheet, table, styles)
            _write_values(sheet, table, styles)
            if document.simulated:
                sheet.write_string(1, 0, SIMULATED, styles["warning"])


def _write_contents(
    sheet: Any, document: Document, tables: list[tuple[str, Table]], styles: dict[str, Any]
) -> None:
    widths = [14, 36, 90]
    _write_across(sheet, 0, document.title, widths, styles["title"])
    if document.simulated:
        sheet.write_string(1, 0, SIMULATED, styles["warning"])
    for column, (heading, width) in enumerate(
        zip(["Sheet", "Section", "Table"], widths, strict=True)
    ):
        sheet.set_column(column, column, width)
        sheet.write_string(HEADING_ROW, column, heading, styles["heading"])
    for row, (section, table) in enumerate(tables, HEADING_ROW + 1):
        sheet.write_url(row, 0, f"internal:'{table.label}'!A1", styles["link"], table.label)
        sheet.write_string(row, 1, section, styles["cell"])
        sheet.write_string(row, 2, table.caption, styles["cell"])
    note = SHAREABLE if document.withholds else FULL
    _write_across(sheet, HEADING_ROW + len(tables) + 2, note, widths, styles["note"])


def _write_printed(sheet: Any, table: Table, styles: dict[str, Any]) -> None:
    """Every cell is written as a string, so that no label can become a formula, a date or a link."""
    widths = [max(10, min(len(heading), 20) + 2) for heading in table.headings]
    for number, row in enumerate(table.rows, HEADING_ROW + 1):
        for column, cell in enumerate(row.cells):
            sheet.write_string(number, column, cell.text, styles["bold" if cell.bold else "cell"])
            widths[column] = min(WIDEST_COLUMN, max(widths[column], len(cell.text) + 2))
    for column, (heading, width) in enumerate(zip(table.headings, widths, strict=True)):
        sheet.set_column(column, column, width)
        sheet.write_string(HEADING_ROW, column, heading, styles["heading"])
    _write_across(sheet, 0, f"{table.label}. {table.caption}", widths, styles["title"])
    for number, note in enumerate(table.notes, HEADING_ROW + len(table.rows) + 2):
        _write_across(sheet, number, note, widths, styles["note"])
    sheet.freeze_panes(HEADING_ROW + 1, 1)


def _write_values(sheet: Any, table: Table, styles: dict[str, Any]) -> None:
    columns: dict[tuple[int, str], dict[int, float]] = {}
    for number, row in enumerate(table.rows, HEADING_ROW + 1):
        for position, cell in enumerate([] if row.is_heading else row.cells):
            for part, value in _named_values(cell):
                columns.setdefault((position, part), {})[number] = value
    in_order = sorted(columns, key=lambda key: key[0])
    for column, (position, part) in enumerate(in_order, len(table.headings) + 1):
        heading = ": ".join(filter(None, [table.headings[position], part or "value"]))
        sheet.set_column(column, column, 15)
        sheet.write_string(HEADING_ROW, column, heading, styles["heading"])
        for number, value in columns[position, part].items():
            if isfinite(value):
                sheet.write_number(number, column, value, styles["value"])


def _named_values(cell: Cell) -> list[tuple[str, float]]:
    """Where a cell has several numbers of one name, they are told apart by their order."""
    parts = [part for part, _ in cell.values]
    return [
        (
            part if parts.count(part) == 1 else f"{part or 'number'} {parts[: i + 1].count(part)}",
            value,
        )
        for i, (part, value) in enumerate(cell.values)
    ]


def _write_across(sheet: Any, row: int, text: str, widths: Sequence[int], style: Any) -> None:
    """Text over all the columns. Excel does not fit a merged row's height by itself."""
    if len(widths) > 1:
        sheet.merge_range(row, 0, row, len(widths) - 1, "", style)
    sheet.write_string(row, 0, text, style)
    sheet.set_row(row, min(TALLEST_ROW, LINE_POINTS * ceil(1.1 * len(text) / sum(widths))))
