"""Open a table by its file's extension."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rheumrisk.errors import StudyError, suggestion
from rheumrisk.tables.table import HEADER_ROWS, MOST_ROWS, Table, header_position, plain
from rheumrisk.tables.text import read_delimited

LARGEST_BYTES = 2 * 2**30
TEXT = {".csv", ".tsv", ".txt", ".tab", ".dat", ".gz"}
SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
TOTALS = r"(?i)\s*((grand |sub ?)?totals?|sum|mean|average|count)\s*:?\s*"
STATISTICAL = {
    ".sav": "sav",
    ".zsav": "sav",
    ".por": "por",
    ".dta": "dta",
    ".sas7bdat": "sas7bdat",
    ".xpt": "xport",
}


def read_user_table(
    path: Path | str,
    wanted: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
) -> Table:
    """The table without empty rows or totals. `wanted` names columns by which its header is known."""
    path = Path(path)
    if not path.is_file():
        raise StudyError(f"There is no file {path}.")
    if path.stat().st_size > LARGEST_BYTES:
        raise StudyError(
            f"{path.name} is past the limit of 2 GiB. Save only the columns that you need."
        )
    try:
        table = _read(path, wanted, sheet)
    except (StudyError, MemoryError):
        raise
    except Exception as error:
        # Each format's library has exceptions of its own for a damaged file.
        raise StudyError(f"{path.name} cannot be read as a {path.suffix} file: {error}") from None
    if len(table.cells) > MOST_ROWS:
        raise StudyError(f"{path.name} has {len(table.cells):,} rows; the limit is {MOST_ROWS:,}.")
    cells = table.cells.drop(_empty_rows(table.cells))
    cells = _without_totals(cells)
    if cells.empty:
        raise StudyError(f"{path.name} has no rows under its header.")
    return replace(table, cells=cells, decimal=decimal)


def _read(path: Path, wanted: Sequence[str], sheet: str | None) -> Table:
    extension = path.suffix.lower()
    if extension in TEXT:
        return read_delimited(path, wanted)
    if extension in SPREADSHEETS:
        return _read_spreadsheet(path, wanted, sheet)
    if extension in STATISTICAL:
        return _read_statistical(path, STATISTICAL[extension])
    if extension == ".parquet":
        frame = pd.read_parquet(path)
        return Table(path.name, _numbered(frame.reset_index(drop=not any(frame.index.names))))
    known = sorted(TEXT | SPREADSHEETS | set(STATISTICAL) | {".parquet"})
    raise StudyError(f"{path.name}: the extension must be one of {', '.join(known)}.")


def _read_spreadsheet(path: Path, wanted: Sequence[str], sheet: str | None) -> Table:
    with pd.ExcelFile(path, engine="calamine") as book:
        names = [name for name in book.sheet_names if sheet is None or plain(name) == plain(sheet)]
        if not names:
            raise StudyError(
                f"{path.name} has no sheet '{sheet}'. {suggestion(sheet, book.sheet_names)}"
            )
        sheets = {
            name: pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
            for name in names
        }
    headers = {
        name: header_position(cells.head(HEADER_ROWS).to_numpy().tolist(), wanted)
        for name, cells in sheets.items()
        if not cells.empty
    }
    best = [
        name for name in headers if headers[name][1] == max(named for _, named in headers.values())
    ]
    if len(best) != 1:
        raise StudyError(
            f"{path.name} has {len(best)} sheets that could be the table. Name one with `sheet`."
        )
    cells, (position, _) = _numbered(sheets[best[0]]), headers[best[0]]
    body = cells.iloc[position + 1 :].replace("", None).infer_objects()
    return Table(
        path.name, body.set_axis([str(cell).strip() for cell in cells.iloc[position]], axis=1)
    )


def _read_statistical(path: Path, kind: str) -> Table:
    import pyreadstat

    catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
    frame, about = getattr(pyreadstat, f"read_{kind}")(path)
    labels = dict(about.variable_value_labels)
    if kind == "sas7bdat" and (catalogue := next(filter(Path.exists, catalogues), None)):
        formats = pyreadstat.read_sas7bcat(catalogue)[1].value_labels
        labels = {
            name: formats[used] for name, used in about.variable_to_label.items() if used in formats
        }
    titles = {name: title for name, title in about.column_names_to_labels.items() if title}
    return Table(path.name, _numbered(frame), labels, titles)


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1)).rename(columns=str)


def _empty_rows(cells: pd.DataFrame) -> pd.Index:
    for position in range(cells.shape[1]):
        values = cells.iloc[:, position]
        blank = values.str.strip() == "" if pd.api.types.infer_dtype(values) == "string" else False
        cells = cells[values.isna() | blank]
    return cells.index


def _without_totals(cells: pd.DataFrame) -> pd.DataFrame:
    """Drop each last row that is a word such as Total, found nowhere above it, and then numbers."""
    while len(cells) > 1:
        last = cells.iloc[-1].reset_index(drop=True).dropna().astype(str)
        last = last[last.str.strip() != ""]
        if last.empty or not re.fullmatch(TOTALS, word := last.iloc[0]):
            break
        above = map(plain, cells.iloc[:-1, last.index[0]].unique())
        if last.iloc[1:].str.contains(r"[^\W\deE]").any() or plain(word) in above:
            break
        cells = cells.iloc[:-1]
    return cells
