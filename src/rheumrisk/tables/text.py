"""Delimited text, with any separator and any title above the header."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from bs4 import UnicodeDammit

from rheumrisk.errors import StudyError
from rheumrisk.tables.size import expanded_bytes
from rheumrisk.tables.table import HEADER_ROWS, Table, header_position

SEPARATORS = "\t;,| "
TOP_CHARACTERS = 2**22
# While separators are tried, a whole row of a wide table passes for one cell.
csv.field_size_limit(TOP_CHARACTERS)


def read_text(path: Path) -> str:
    text = UnicodeDammit(expanded_bytes(path), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None:
        raise StudyError(f"{path.name} is not text that can be read. Save it as CSV in UTF-8.")
    if (place := text.find("\0")) >= 0:
        line = text.count("\n", 0, place) + 1
        raise StudyError(f"{path.name}, line {line}: a NUL byte is not text. Save the file again.")
    return text


def read_delimited(path: Path, wanted: Sequence[str]) -> Table:
    return parse_delimited(path.name, read_text(path), wanted)


def parse_delimited(name: str, text: str, wanted: Sequence[str], rows_left_out: int = 0) -> Table:
    """`rows_left_out` is how many of the file's rows `text` lacks, just under its header."""
    lines = list(islice(io.StringIO(text[:TOP_CHARACTERS], newline=""), HEADER_ROWS))
    if not any(map(str.strip, lines)):
        raise StudyError(f"{name} is empty.")
    separator = max(SEPARATORS, key=lambda each: _fit(lines, each, wanted))
    rows = _split(lines, separator)
    position, _ = header_position(rows, wanted)
    above = position + rows_left_out
    body = text[sum(map(len, lines[:position])) :]
    headers = next(csv.reader(lines[position:], delimiter=separator, skipinitialspace=True))
    faults: list[pyarrow.csv.InvalidRow] = []

    def on_uneven_row(row: pyarrow.csv.InvalidRow) -> str:
        faults.append(row)
        return "error" if row.text.strip(SEPARATORS) else "skip"

    names = [str(index) for index in range(len(headers))]
    try:
        cells = pyarrow.csv.read_csv(
            io.BytesIO(body.encode() + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**23),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).to_pandas()
    except pa.ArrowInvalid as error:
        if not faults:
            raise StudyError(f"{name} cannot be read as a table: {error}") from None
        row = faults[-1]
        raise StudyError(
            f"{name}, row {above + row.number}: '{row.text[:40]}' has {row.actual_columns} "
            f"cells, and the header has {row.expected_columns}. Mend or remove the row."
        ) from None
    blank_rows = np.array([row.number for row in faults], dtype=int)
    cells.index = above + np.delete(np.arange(len(cells) + len(faults)) + 1, blank_rows - 1)
    cells = cells.iloc[1:].set_axis([header.strip() for header in headers], axis=1)
    return Table(name, cells, may_use_decimal_comma=separator == ";")


def _split(lines: list[str], separator: str) -> list[list[str]]:
    # Line by line, so that a stray quote in a title cannot swallow the rows below it.
    return [next(csv.reader([line.rstrip("\r\n")], delimiter=separator), []) for line in lines]


def _fit(lines: list[str], separator: str, wanted: Sequence[str]) -> tuple[int, int]:
    """How well a separator explains the top of the file: the columns named, then rows alike in width."""
    rows = _split(lines, separator)
    position, named = header_position(rows, wanted)
    width = len(rows[position])
    return named, Counter(map(len, rows))[width] if width > 1 and separator != " " else 0
