"""Headings, paragraphs, tables and figures of HTML, written as Word's own."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.shared import Inches
from lxml.html import HtmlElement

from rheumrisk.report.document import Document
from rheumrisk.report.exhibits import caption_of, is_long, read_table
from rheumrisk.report.markup import has_class, plain_spaces, words
from rheumrisk.report.undated import save_undated
from rheumrisk.report.word.styles import blank_file
from rheumrisk.report.word.tables import Columns, table_xml

FIRST_ROWS = 20
TALLEST_FIGURE = Inches(7.5)
PARAGRAPH_STYLES = {
    "header": "Title", "h1": "Heading 1", "h2": "Heading 2", "h3": "Heading 3", "h4": "Heading 3",
    "p": "Normal", "li": "List Bullet", "pre": "Note",
}  # fmt: skip
CONTAINERS = {"div", "section", "details", "ul", "ol"}
RUN_STYLES: dict[str, dict[str, Any]] = {
    "b": {"bold": True},
    "em": {"italic": True},
    "i": {"italic": True},
    "sub": {"subscript": True},
    "sup": {"superscript": True},
    "code": {"name": "Courier New"},
    "mark": {"highlight_color": WD_COLOR_INDEX.YELLOW},
}


def write_word(
    document: Document, body: HtmlElement, figures: Iterable[str | Path], path: Path
) -> None:
    """`figures` are the paths of the PNG files."""
    writer = _Writer(blank_file(document.title, document.simulated), figures)
    writer.add_blocks(body)
    save_undated(writer.file, path)


class _Writer:
    def __init__(self, file: Any, figures: Iterable[str | Path]) -> None:
        self.file = file
        self._pictures = {Path(path).stem: str(path) for path in figures}
        # python-docx would search all the styles again for every paragraph.
        names = {*PARAGRAPH_STYLES.values(), "Caption"}
        self._style_ids = {name: file.styles[name].style_id for name in names}
        self._page = file.sections[0]
        self._upright_points = self._width.pt

    @property
    def _width(self) -> Any:
        page = self._page
        return Inches(page.page_width.inches - page.left_margin.inches - page.right_margin.inches)

    def add_blocks(self, parent: HtmlElement) -> None:
        for element in parent:
            if element.tag in CONTAINERS:
                self.add_blocks(element)
            elif element.get("data-kind") == "Table":
                self._add_table(element)
            elif element.get("data-kind") == "Figure":
                self._add_figure(element)
            elif element.tag in PARAGRAPH_STYLES and words(element):
                is_note = has_class(element, "note")
                if not is_note:
                    self._turn_page(sideways=False)
                style = "Note" if is_note else PARAGRAPH_STYLES[element.tag]
                paragraph = self._add_text(element, style)
                if has_class(element, "new-page"):
                    paragraph.paragraph_format.page_break_before = True

    def _paragraph(self, style: str) -> Any:
        paragraph = self.file.add_paragraph()
        paragraph._p.style = self._style_ids[style]
        return paragraph

    def _add_text(self, element: HtmlElement, style: str) -> Any:
        paragraph, written = self._paragraph(style), " "
        for text, font in _runs(element, {}):
            text = plain_spaces(text)
            if text := text.lstrip(" ") if written.endswith(" ") else text:
                run, written = paragraph.add_run(text), text
                for name, value in font.items():
                    setattr(run.font, name, value)
        return paragraph

    def _add_table(self, exhibit: HtmlElement) -> None:
        table = read_table(exhibit)
        rows = len(table.rows)
        if is_long(exhibit) and not has_class(exhibit, "whole"):
            table = replace(table, rows=table.rows[:FIRST_ROWS])
        self._turn_page(sideways=not Columns.of(table).fit(self._upright_points))
        caption = self._add_text(exhibit.find("figcaption"), "Caption")
        caption.paragraph_format.keep_with_next = True
        if len(table.rows) < rows:
            caption.add_run(f" These are the first {FIRST_ROWS} of its {rows:,} rows; ")
            caption.add_run("all are in the accompanying workbook.")
        caption._p.addnext(parse_xml(table_xml(table, self._width.pt)))
        if not table.notes:
            self._paragraph("Note")

    def _add_figure(self, exhibit: HtmlElement) -> None:
        self._turn_page(sideways=False)
        paragraph = self._paragraph("Normal")
        paragraph.paragraph_format.keep_with_next = True
        picture = paragraph.add_run().add_picture(
            self._pictures[exhibit.find(".//img").get("data-figure")]
        )
        scale = min(1, self._width / picture.width, TALLEST_FIGURE / picture.height)
        picture.width, picture.height = int(scale * picture.width), int(scale * picture.height)
        picture._inline.docPr.set("descr", caption_of(exhibit))
        self._add_text(exhibit.find("figcaption"), "Caption")

    def _turn_page(self, sideways: bool) -> None:
        if sideways != (self._page.orientation == WD_ORIENT.LANDSCAPE):
            page = self._page = self.file.add_section()
            page.orientation = WD_ORIENT.LANDSCAPE if sideways else WD_ORIENT.PORTRAIT
            page.page_width, page.page_height = page.page_height, page.page_width


def _runs(element: HtmlElement, font: dict[str, Any]) -> Iterable[tuple[str, dict[str, Any]]]:
    """Each stretch of text, with its font. A paper does not embolden its findings as the page does."""
    font = font | RUN_STYLES.get(element.tag, {})
    yield " " if element.tag == "br" else element.text or "", font
    for child in element:
        yield from _runs(child, font)
        yield child.tail or "", font
