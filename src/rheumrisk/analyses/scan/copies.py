"""Variables that repeat another: in another unit, on another scale or with the answers swapped."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats

# A copy ranks people as its original does, but for rounding, and is known for the same people.
LEAST_RANK_CORRELATION, LEAST_OVERLAP = 0.999, 0.9
# With fewer people in common, two variables may agree by chance.
FEWEST_IN_COMMON = 20
# Pairs are first compared on some of the rows, and only the close ones on all.
_SCREENED_ROWS, _WORTH_COMPARING, _AT_ONCE = 1000, 0.95, 256


def find_copies[Name](columns: Mapping[Name, Floats], originals: int = 0) -> dict[Name, Name]:
    """For each column that is a copy of an earlier one, that one's name.

    The first `originals` are never copies. They need not be known for all of a copy's people.
    """
    names, copies = list(columns), dict[Name, Name]()
    if len(names) < 2:
        return {}
    step = max(1, len(columns[names[0]]) // _SCREENED_ROWS)
    ranks = pd.DataFrame(np.array([each[::step] for each in columns.values()]).T).rank(pct=True)
    known = ranks.notna().to_numpy(np.float32)
    centred = (ranks - ranks.mean()).fillna(0).to_numpy(np.float32)
    squares = centred**2
    for first in range(originals, len(names), _AT_ONCE):
        some, earlier = slice(first, first + _AT_ONCE), slice(first + _AT_ONCE)
        products = centred[:, some].T @ centred[:, earlier]
        scales = (squares[:, some].T @ known[:, earlier]) * (known[:, some].T @ squares[:, earlier])
        for later, original in np.argwhere(products**2 > _WORTH_COMPARING**2 * scales):
            name, other = names[first + later], names[original]
            if original < first + later and name not in copies and other not in copies:
                overlap = 0 if original < originals else LEAST_OVERLAP
                if is_copy(columns[name], columns[other], overlap):
                    copies[name] = other
    return copies


def is_copy(values: Floats, original: Floats, least_overlap: float = 0) -> bool:
    known = ~np.isnan(values)
    both = known & ~np.isnan(original)
    if both.sum() < max(FEWEST_IN_COMMON, least_overlap * known.sum()):
        return False
    pair = pd.DataFrame({"copy": values[both], "original": original[both]})
    return bool(abs(pair.corr("spearman").to_numpy()[0, 1]) >= LEAST_RANK_CORRELATION)
