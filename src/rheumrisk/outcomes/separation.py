"""Whether a predictor tells a yes or no without fail, as a copy of the outcome would."""

import pandas as pd

from rheumrisk.arrays import Booleans


def separates(values: pd.Series, kind: str, happened: Booleans) -> bool:
    """No level of a factor has both answers; or the two answers' ranges of a number do not meet."""
    if kind == "factor":
        return bool(pd.Series(happened, values.index).groupby(values).nunique().max() == 1)
    ends = values.groupby(happened).agg(["min", "max"])
    return bool(ends["min"].max() > ends["max"].min())
