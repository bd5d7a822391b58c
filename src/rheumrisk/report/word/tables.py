"""A table as Word's XML, ruled as journals do. python-docx would take seconds for a long one."""

import re
from dataclasses import dataclass
from itertools import takewhile
from unicodedata import east_asian_width
from xml.sax.saxutils import escape

from docx.oxml.ns import nsdecls

from rheumrisk.report.exhibits import Row, Table

FONT_POINTS = 9.0
SMALLEST_POINTS = 7.0
# In ems: a cell's margins, a usual character, and a wide one. These allow for a reader who lacks
# Times New Roman, and sees a wider font.
MARGINS, CHARACTER, WIDE_CHARACTER = 1.0, 0.6, 0.7
# A longer text may wrap even where there is room, and a longer word may be broken.
LONGEST_LINE, LONGEST_WORD = 48, 20
TWIPS_IN_A_POINT = 20
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'


@dataclass(frozen=True)
class Columns:
    """Each column's width in ems: with a word on each line, and with nothing wrapped."""

    least: list[float]
    wanted: list[float]

    @classmethod
    def of(cls, table: Table) -> "Columns":
        least = [_longest_word(heading) for heading in table.headings]
        wanted = list(least)
        for row in table.rows:
            for column, cell in enumerate(takewhile(lambda cell: cell.span == 1, row.cells)):
                # A sentence with a word on each line could not be read.
                fair = min(_length(cell.text), LONGEST_LINE) / 4
                least[column] = max(least[column], _longest_word(cell.text), fair)
                wanted[column] = max(wanted[column], min(_length(cell.text), LONGEST_LINE))
        least = [WIDE_CHARACTER * each + MARGINS for each in least]
        wanted = [max(ems, CHARACTER * n + MARGINS) for ems, n in zip(least, wanted, strict=True)]
        return cls(least, wanted)

    def fit(self, points: float) -> bool:
        return sum(self.least) * SMALLEST_POINTS <= points

    def font_points(self, points: float) -> float:
        """The largest size, in Word's steps of a half, at which few cells wrap and no word breaks."""
        roomy = max(SMALLEST_POINTS + 1, points / sum(self.wanted))
        return int(2 * min(FONT_POINTS, roomy, points / sum(self.least))) / 2

    def widths(self, points: float) -> list[float]:
        """In points. The columns that need least to stop wrapping get it first."""
        size = self.font_points(points)
        ems, spare = list(self.least), points / size - sum(self.least)
        needs = [wanted - least for wanted, least in zip(self.wanted, self.least, strict=True)]
        for done, column in enumerate(sorted(range(len(ems)), key=needs.__getitem__)):
            given = min(needs[column], spare / (len(ems) - done))
            ems[column] += given
            spare -= given
        return [each * points / sum(ems) for each in ems]


def table_xml(table: Table, points: float) -> str:
    """The table at a width of so many points. Its headings repeat on every page."""
    columns = Columns.of(table)
    twips = [round(TWIPS_IN_A_POINT * each) for each in columns.widths(points)]
    size = columns.font_points(points)
    rule = f"<w:tcBorders><w:bottom {_RULE}/></w:tcBorders>" + '<w:vAlign w:val="bottom"/>'
    headings = "".join(
        _cell(text, width, size, True, True, rule)
        for text, width in zip(table.headings, twips, strict=True)
    )
    # A short table stays on one page.
    together = len(table.rows) <= 15
    rows = "".join(
        _row(row, twips, size, together and row is not table.rows[-1]) for row in table.rows
    )
    margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(twips)}" w:type="dxa"/>'
        f"<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>"
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>"
        f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{headings}</w:tr>{rows}</w:tbl>"
    )


def _row(row: Row, twips: list[int], size: float, keep: bool) -> str:
    cells, column = "", 0
    for cell in row.cells:
        covered = twips[column : column + cell.span]
        across = f'<w:gridSpan w:val="{len(covered)}"/>' * (len(covered) > 1)
        cells += _cell(cell.text, sum(covered), size, cell.bold, keep or row.is_heading, across)
        column += cell.span
    return f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>"


def _cell(text: str, twips: int, size: float, bold: bool, keep: bool, extra: str = "") -> str:
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/>{extra}</w:tcPr>'
        f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{"<w:keepNext/>" * keep}</w:pPr>'
        f'<w:r><w:rPr>{"<w:b/>" * bold}<w:sz w:val="{2 * size:.0f}"/></w:rPr>'
        f'<w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p></w:tc>'
    )


def _length(text: str) -> int:
    """In Latin characters, of which a Chinese one takes two."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) == "W" for c in text))


def _longest_word(text: str) -> float:
    return min(LONGEST_WORD, max(map(_length, re.split(" +", text))))
