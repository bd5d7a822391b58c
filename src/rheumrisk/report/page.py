"""The report: one HTML file that needs nothing else."""

import base64
import re
from collections.abc import Iterable
from pathlib import Path

from lxml.html import HtmlElement

from rheumrisk.report.document import Document
from rheumrisk.report.markup import inner_html

PIXELS_IN_A_POINT = 96 / 72
_PICTURE = re.compile(r'<img data-figure="(\w+)"')
_LEADING_VALUE = re.compile(r'<td>(<strong>)?<data value="([^"]+)"[^>]*>')
# What only the workbook and the checklists read.
_MARKERS = re.compile(r'</?data\b[^>]*>|<span data-(?:items|guideline)="[^"]*"></span>')


def render_page(document: Document, checklists: HtmlElement, figures: Iterable[str | Path]) -> str:
    """`figures` are the paths of the SVG files."""
    pictures = {Path(path).stem: Path(path) for path in figures}
    page = document.render("report.html", checklists=inner_html(checklists))
    # A cell that starts with a number is sorted by it.
    page = _MARKERS.sub("", _LEADING_VALUE.sub(r'<td data-value="\2">\1', page))
    return _PICTURE.sub(lambda found: f"{found[0]} {_source(pictures[found[1]])}", page)


def _source(path: Path) -> str:
    """An image's attributes. It is never drawn smaller than its real size, so that it can be read."""
    svg = re.sub(rb"\s*\n\s*", b" ", path.read_bytes())
    # A hundredth of a point is finer than any screen or printer.
    svg = re.sub(rb' d="[^"]*"', lambda found: re.sub(rb"(\.\d\d)\d+", rb"\1", found[0]), svg)
    width = float(re.findall(rb'width="([\d.]+)pt"', svg)[0]) * PIXELS_IN_A_POINT
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    return f'style="--width: {width:.0f}px" src="{address}"'
