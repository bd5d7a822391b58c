"""Write a result in the format that its file's extension names."""

import io
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rheumrisk.errors import StudyError
from rheumrisk.files import write_atomically

FORMATS = (".csv", ".tsv", ".parquet", ".xlsx")
EXCEL_ROWS = 2**20 - 1
# A spreadsheet would run a cell that starts with one of these as a formula.
FORMULA = r"'*[=+\-@\t\r]"


def for_spreadsheets(table: pd.DataFrame) -> pd.DataFrame:
    """Booleans as true and false, and an apostrophe before text that could pass for a formula."""
    written = table.copy()
    for name, values in table.items():
        if pd.api.types.infer_dtype(values) == "boolean":
            written[name] = values.map({True: "true", False: "false"})
        elif pd.api.types.infer_dtype(values) == "string":
            written[name] = _as_inert(values.astype(str))
    return written.set_axis(_as_inert(pd.Series(table.columns, dtype=str)), axis=1)


def check_output(path: Path | None, *inputs: Path) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    if path and path.suffix.lower() not in FORMATS:
        raise StudyError(
            f"{path.name}: the output's extension must be one of {', '.join(FORMATS)}."
        )
    if path and path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise StudyError(f"{path} is one of the inputs. Give the output another name.")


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
        cells = for_spreadsheets(table)
        text = [
            cells.columns,
            *(values for _, values in cells.select_dtypes(exclude="number").items()),
        ]
        quoting = (
            "needed"
            if any(each.astype(str).str.contains('[,"\t\r\n]').any() for each in text)
            else "none"
        )
        options = pyarrow.csv.WriteOptions(
            delimiter="," if extension == ".csv" else "\t",
            quoting_style=quoting,
            quoting_header=quoting,
        )
        pyarrow.csv.write_csv(pa.Table.from_pandas(cells, preserve_index=False), content, options)
    if path:
        write_atomically(path, content.getvalue())
    else:
        sys.stdout.buffer.write(content.getvalue())


def _as_inert(text: pd.Series) -> pd.Series:
    risky = text.str.match(FORMULA, na=False) & ~text.str.fullmatch(r"[+-]\d+\.?\d*", na=False)
    return text.mask(risky, "'" + text) if risky.any() else text
