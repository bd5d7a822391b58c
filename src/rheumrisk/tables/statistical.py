"""SPSS, Stata and SAS files, with their labels."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from rheumrisk.tables.size import require_rows, require_size
from rheumrisk.tables.table import Table, numbered

# The display formats of dates and times in SPSS and SAS, and then in Stata.
_DATE_FORMAT = re.compile(r"[AEJS]?DATE|D?TIME|TOD|HHMM|YMD|YYMM|MMDD|DDMM|WEEKDAT|\w+8601|%-?[td]")


def read_statistical(path: Path, kind: str) -> Table:
    """`kind` is the format as pyreadstat names it."""
    if kind == "sav":
        # SPSS compresses its files. Expanded, a cell takes at least eight bytes.
        header = pyreadstat.read_sav(path, metadataonly=True)[1]
        rows = header.number_rows or 0
        require_rows(path, rows)
        require_size(path, rows * sum(header.variable_storage_width.values()))
    try:
        frame, about = _read(path, kind)
    except UnicodeDecodeError:
        # A transport file does not say what its encoding is, and SAS on Windows writes this one.
        frame, about = _read(path, kind, encoding="cp1252")
    labels = dict(about.variable_value_labels)
    catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
    if kind == "sas7bdat" and (catalogue := next(filter(Path.exists, catalogues), None)):
        formats = pyreadstat.read_sas7bcat(catalogue)[1].value_labels
        labels = {
            name: formats[used] for name, used in about.variable_to_label.items() if used in formats
        }
    titles = {name: title for name, title in about.column_names_to_labels.items() if title}
    return Table(path.name, numbered(frame), labels, titles)


def _read(path: Path, kind: str, **options: str) -> tuple[pd.DataFrame, Any]:
    read = getattr(pyreadstat, f"read_{kind}")
    try:
        frame, about = read(path, **options)
    except OverflowError:
        # One date outside the calendar stops the conversion of them all. Its own column is then
        # kept as text, so that it cannot pass for a measurement.
        frame, about = read(path, disable_datetime_conversion=True, **options)
        for name, shown_as in about.original_variable_types.items():
            if _DATE_FORMAT.match(shown_as or ""):
                try:
                    frame[name] = read(path, usecols=[name], **options)[0][name]
                except OverflowError:
                    frame[name] = "date " + frame[name].astype(str)
    return frame, about
