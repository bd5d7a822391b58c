"""The files that jobs hand to one another."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from rheumrisk.arrays import Floats
from rheumrisk.tables.writing import FORMULA, for_spreadsheets
from rheumrisk.variables import Description, Variable

# These may hold users' names, which stay text even if they look like numbers.
TEXT_COLUMNS = [
    "axis", "chrom", "file", "group", "id", "label", "level", "line", "minor", "model", "new", "old",
    "panel", "per", "rung", "score", "source", "step", "stratum", "term", "tick", "unit", "variable",
]  # fmt: skip


def write_table(table: pd.DataFrame, path: str) -> None:
    for_spreadsheets(table).to_csv(path, sep="\t", index=False, float_format="%.10g")


def write_tables(tables: Mapping[str, pd.DataFrame], paths: Any) -> None:
    """Write each table to the path of the same name."""
    for name, table in tables.items():
        write_table(table, paths[name])


def read_table(path: str) -> pd.DataFrame:
    names = dict.fromkeys(TEXT_COLUMNS, str)
    table = pd.read_csv(path, sep="\t", dtype=names, keep_default_na=False, na_values=[""])
    return table.replace(f"^'(?={FORMULA})", "", regex=True)


def write_record(record: BaseModel, path: str) -> None:
    Path(path).write_text(record.model_dump_json(), encoding="utf-8")


def read_record[R: BaseModel](kind: type[R], path: str) -> R:
    return kind.model_validate_json(Path(path).read_bytes())


def read_predictors(description: str) -> list[Variable]:
    return read_record(Description, description).predictors


def read_own_cohort(path: str) -> pd.DataFrame:
    """The cohort without its external rows."""
    return pd.read_parquet(path).query("split != 'external'")


def read_json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def write_draws(chains: Floats, names: list[str], diagnostics: BaseModel, path: str) -> None:
    """Save the draws as ArviZ's netCDF: `intercept`, and `beta` for each named column."""
    import arviz_base

    tree = arviz_base.from_dict(
        {"posterior": {"intercept": chains[..., 0], "beta": chains[..., 1:]}},
        coords={"column": names},
        dims={"beta": ["column"]},
    )
    tree["posterior"].attrs |= diagnostics.model_dump(exclude_none=True)
    tree.to_netcdf(path, engine="h5netcdf")


def read_chains(path: str) -> Floats:
    """Coefficients by chain and draw, the intercept first."""
    import h5netcdf

    with h5netcdf.File(path) as file:
        draws = file["posterior"]
        return np.dstack([draws["intercept"][...], draws["beta"][...]])
