"""Write a result in the format that its file's extension names."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rheumrisk.errors import StudyError
from rheumrisk.files import is_writable, write_atomically

FORMATS = (".csv", ".tsv", ".parquet", ".xlsx")
EXCEL_ROWS = 2**20 - 1
# A spreadsheet would run a cell that starts with one of these as a formula.
FORMULA = r"'*[=+\-@\t\r]"


def for_spreadsheets(table: pd.DataFrame) -> pd.DataFrame:
    """Booleans as true and false, and an apostrophe before text that could pass for a formula."""
    written = table.copy()
    for name, values in table.items():
        if values.dtype == "category" and values.cat.categories.dtype == "str":
            levels = _as_inert(values.cat.categories.to_series())
            written[name] = values.cat.rename_categories(levels.tolist())
        elif pd.api.types.infer_dtype(values) == "boolean":
            written[name] = values.map({True: "true", False: "false"})
        elif pd.api.types.infer_dtype(values) == "string":
            written[name] = _as_inert(values.astype(str))
    return written.set_axis(_as_inert(pd.Series(table.columns, dtype=str)), axis=1)


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path]) -> None:
    """Refuse, before any work, outputs that cannot be written or would replace an input or each other."""
    paths = [path for path in outputs if path]
    for position, path in enumerate(paths):
        if path.suffix.lower() not in FORMATS:
            raise StudyError(
                f"{path.name}: the output's extension must be one of {', '.join(FORMATS)}."
            )
        if any(_is_same_file(path, each) for each in inputs):
            raise StudyError(f"{path} is one of the inputs. Give the output another name.")
        # Some file systems ignore letter case, which cannot be seen before the files exist.
        if str(path.resolve()).lower() in [str(e.resolve()).lower() for e in paths[:position]]:
            raise StudyError(f"{path} is named for two outputs. Give each its own name.")
        if path.is_dir():
            raise StudyError(f"{path} is a folder. Give the output another name.")
        if not is_writable(path.parent):
            raise StudyError(f"{path.parent.resolve()} is read-only. Put {path.name} elsewhere.")


def write_result(table: pd.DataFrame, path: Path | None) -> None:
    """With no path, the table goes to standard output as CSV."""
    extension, content = path.suffix.lower() if path else ".csv", io.BytesIO()
    if extension == ".parquet":
        table.to_parquet(content, index=False)
    elif extension == ".xlsx":
        if len(table) > EXCEL_ROWS:
            raise StudyError(f"Excel holds {EXCEL_ROWS:,} rows. Write a .csv or .parquet file.")
        options = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
        table.to_excel(content, index=False, engine="xlsxwriter", engine_kwargs=options)
    else:
        content.write(as_delimited(table, extension))
    if path:
        write_atomically(path, content.getvalue())
    else:
        sys.stdout.buffer.write(content.getvalue())


def as_delimited(table: pd.DataFrame, extension: str, header: bool = True) -> bytes:
    """The text of a .csv or .tsv file. Text is quoted only if some of it needs to be."""
    cells, content = for_spreadsheets(table), io.BytesIO()
    text = [cells.columns] + [
        values.cat.categories if values.dtype == "category" else values
        for _, values in cells.select_dtypes(exclude="number").items()
    ]
    needs_quotes = any(each.astype(str).str.contains('[,"\t\r\n]').any() for each in text)
    quoting = "needed" if needs_quotes else "none"
    options = pyarrow.csv.WriteOptions(
        include_header=header,
        delimiter="," if extension == ".csv" else "\t",
        quoting_style=quoting,
        quoting_header=quoting,
    )
    pyarrow.csv.write_csv(pa.Table.from_pandas(cells, preserve_index=False), content, options)
    return content.getvalue()


def _is_same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _as_inert(text: pd.Series) -> pd.Series:
    if not (risky := text.str.match(FORMULA, na=False)).any():
        return text
    return text.mask(risky & ~text.str.fullmatch(r"[+-]\d+\.?\d*", na=False), "'" + text)
