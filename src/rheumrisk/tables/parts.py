"""Tables as genetics programs write them: of any length and extension, and with any white space."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pyarrow as pa

from rheumrisk.errors import StudyError
from rheumrisk.tables.margins import without_margins
from rheumrisk.tables.reading import SPREADSHEETS, STATISTICAL, read_user_table
from rheumrisk.tables.table import HEADER_ROWS, Table, header_position
from rheumrisk.tables.text import TOP_CHARACTERS, parse_delimited, read_text

PART_CHARACTERS = 2**23
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# The header is looked for among this many cells at the start of each row.
_FIRST_CELLS = 60


def text_parts(path: Path) -> Iterator[str]:
    """A file's text as runs of whole lines, decompressed if its extension says so."""
    try:
        with pa.input_stream(path) as stream:
            encoding = "utf-16" if stream.read(2) in _UTF_16_MARKS else "utf-8-sig"
        with io.TextIOWrapper(pa.input_stream(path), encoding, errors="replace") as text:
            while part := text.read(PART_CHARACTERS):
                yield part + text.readline()
    except OSError as error:
        if error.errno:
            raise
        raise StudyError(f"{path.name} is cut off or damaged: {error}") from None


def table_parts(path: Path, wanted: Sequence[str], whole: bool = False) -> Iterator[Table]:
    """A table's rows in parts, or `whole` in one. `wanted` names columns of its header."""
    if path.suffix.lower() in {*SPREADSHEETS, *STATISTICAL, ".parquet"} or not path.is_file():
        yield read_user_table(path, wanted)
        return
    parts = text_parts(path)
    first = next(parts, "")
    if whole or len(first) < PART_CHARACTERS:
        first, parts = re.sub("\r\n?", "\n", read_text(path)), iter(())
    top = first[:TOP_CHARACTERS].split("\n")[:HEADER_ROWS]
    position, is_spaced = _find_header(top, wanted)
    heading = "".join(f"{line}\n" for line in top[: position + 1])
    first = first[len(heading) :]
    separator, names = "\t" if "\t" in top[position] else " ", top[position].split()
    if is_spaced:
        heading = "".join(f"{line}\n" for line in (*top[:position], separator.join(names)))
    rows_above, is_empty = 0, True
    for text in chain([first], parts):
        rows = _evenly_separated(text, separator, len(names)) if is_spaced else text
        # A last empty row would be looked for in every column of a wide table.
        part = (heading + rows).rstrip("\n")
        table = without_margins(parse_delimited(path.name, part, wanted, rows_above))
        rows_above += text.count("\n")
        if len(table.cells):
            is_empty = False
            yield table
    if is_empty:
        raise StudyError(f"{path.name} has no rows under its header.")


def _find_header(lines: list[str], wanted: Sequence[str]) -> tuple[int, bool]:
    """The header's line, and whether any run of tabs and spaces separates its columns."""
    found = {
        separator: header_position(
            [[c.strip('"') for c in line.split(separator, _FIRST_CELLS)] for line in lines], wanted
        )
        for separator in ("\t", ";", ",", "|", None)
    }
    position, most = max(found.values(), key=lambda each: each[1])
    if found[None] != (position, most) or any(found[each][1] == most for each in ";,|"):
        return position, False
    header, *rows = lines[position:]
    names = header.split()
    # A name or a cell may have a space in it, and then tabs alone separate the columns.
    same_names = header.split("\t") == names
    even = all(len(row.split()) in (0, len(names)) for row in rows[:-1] or rows)
    return position, same_names or even


def _evenly_separated(text: str, separator: str, width: int) -> str:
    """Put one separator between the cells of each row that has `width` of them."""
    if not any(run in text for run in ([" ", "\t\t", "\t\n"] if separator == "\t" else " \t")):
        return text

    def even(line: str) -> str:
        if separator == "\t" and line.count("\t") == width - 1:
            return line
        return separator.join(cells) if len(cells := line.split()) == width else line

    return "\n".join(map(even, text.split("\n")))
