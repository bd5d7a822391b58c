"""The column that names a table's rows."""

import pandas as pd

from rheumrisk.tables.cells import Cells
from rheumrisk.tables.table import Table


def read_ids(table: Table, name: str, unique: bool = False) -> pd.Series:
    """A column as text that is never missing, with its leading zeros."""
    cells = Cells(table, table.header(name))
    if cells.absent.any():
        raise table.fault(
            cells.header, cells.spread(cells.absent), "is not allowed: every row needs one."
        )
    ids = cells.spread(cells.written)
    if unique and ids.duplicated().any():
        raise table.fault(
            cells.header, ids.duplicated(), "is there twice. Each person needs one row."
        )
    return ids
