"""The text files of PLINK and BGEN sets. Any run of tabs and spaces separates their columns."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rheumrisk.errors import StudyError
from rheumrisk.genotypes.people import people_table, plain_sex
from rheumrisk.tables.parts import text_parts

_BIM = ["CHROM", "ID", "CM", "POS", "ALT", "REF"]
_FAM = ["FID", "IID", "PAT", "MAT", "SEX", "PHENO"]
_VARIANT_COLUMNS = ["CHROM", "ID", "POS", "ALT", "REF"]


def read_people(path: Path) -> pd.DataFrame:
    """From a .fam or .psam file."""
    lines = _lines("".join(text_parts(path)))
    names = _header(lines) or _FAM
    if "IID" not in names:
        raise StudyError(f"{path.name} has no column IID.")
    rows = lines.filter(pc.invert(pc.starts_with(lines, "#")))
    columns = _split_columns(path, rows, names, [n for n in ("FID", "IID", "SEX") if n in names])
    return people_table(columns.IID, columns.get("FID"), plain_sex(columns.get("SEX")))


def read_oxford_people(path: Path) -> pd.DataFrame:
    """From a .sample file, which has a row of types under its header, and one or two columns of IDs."""
    lines = _lines("".join(text_parts(path)))
    if len(lines) < 2 or lines[1].as_py().split()[0] != "0":
        raise StudyError(f"{path.name} needs a header, and under it a row of types such as 0 0 0.")
    names = lines[0].as_py().upper().split()
    family, own = names[:2] if "ID_2" in names else ("", names[0])
    columns = _split_columns(
        path, lines[2:], names, [n for n in (family, own, "SEX") if n in names]
    )
    return people_table(columns[own], columns.get(family), plain_sex(columns.get("SEX")))


def variant_parts(path: Path) -> Iterator[pd.DataFrame]:
    """CHROM, ID, POS, ALT and REF, from a .bim or .pvar file."""
    names: list[str] = []
    for lines in map(_lines, text_parts(path)):
        names = _header(lines) or names
        if not len(rows := lines.filter(pc.invert(pc.starts_with(lines, "#")))):
            continue
        # A .bim may leave out the column of centimorgans.
        names = names or [n for n in _BIM if n != "CM" or len(rows[0].as_py().split()) != 5]
        if lacking := [name for name in _VARIANT_COLUMNS if name not in names]:
            raise StudyError(f"{path.name} has no column {lacking[0]}.")
        columns = _split_columns(path, rows, names, _VARIANT_COLUMNS)
        try:
            positions = pa.array(columns.POS).cast(pa.float64())
        except pa.ArrowInvalid as error:
            raise StudyError(f"{path.name} has a position that is no number. {error}") from None
        yield columns.assign(POS=positions.to_numpy())


def _split_columns(path: Path, rows: pa.Array, names: list[str], used: list[str]) -> pd.DataFrame:
    needed = max(map(names.index, used)) + 1
    cells = pc.ascii_split_whitespace(rows, max_splits=needed)
    # Where tabs alone give every column, a space is part of a name.
    if pc.any(pc.match_substring(rows, " ")).as_py():
        by_tabs = pc.split_pattern(rows, "\t")
        is_whole = pc.and_not(
            pc.equal(pc.list_value_length(by_tabs), len(names)),
            pc.match_substring_regex(rows, "\t[ \t]| \t"),
        )
        cells = pc.if_else(is_whole, by_tabs, cells)
    if len(short := rows.filter(pc.less(pc.list_value_length(cells), needed))):
        raise StudyError(
            f"{path.name}: the row '{short[0].as_py()[:60]}' has too few columns. It needs "
            f"{', '.join(names[:needed])}."
        )
    return pa.table({name: pc.list_element(cells, names.index(name)) for name in used}).to_pandas()


def _lines(text: str) -> pa.Array:
    lines = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([text]), "\n").values)
    return lines.filter(pc.not_equal(lines, ""))


def _header(lines: pa.Array) -> list[str]:
    marked = lines.filter(pc.starts_with(lines, "#")).to_pylist()
    found = [line for line in marked if re.match(r"#(CHROM|FID|IID)\b", line)]
    return found[-1][1:].split() if found else []
