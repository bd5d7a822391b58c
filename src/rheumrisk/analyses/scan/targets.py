"""Rules of inclusion that keep a study to the ages and sex that a variable covers."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans
from rheumrisk.nhanes.blanks import in_target
from rheumrisk.nhanes.codebook import Entry


def covered(entries: Sequence[Entry], people: pd.DataFrame) -> Booleans:
    """Who is of an age and sex that every one of these cycles' entries covers."""
    return np.all([np.ones(len(people), bool), *(in_target(e, people) for e in entries)], axis=0)


def rules_for(entries: Sequence[Entry], population: pd.DataFrame) -> list[str]:
    """The rules that narrow a population to those who are covered. Some of it must be."""
    ages = np.arange(int(population.age.min()), int(population.age.max()) + 1)
    sexes = sorted(map(int, population.male.unique()))
    spans: dict[tuple[int, int], list[int]] = {}
    for male in sexes:
        inside = covered(entries, pd.DataFrame({"age": ages, "male": male}))
        for is_covered, run in groupby(ages.tolist(), dict(zip(ages, inside, strict=True)).get):
            if is_covered and (years := list(run)):
                spans.setdefault((years[0], years[-1]), []).append(male)
    parts = [
        [f"male == {who[0]}"] * (who != sexes)
        + [f"age >= {youngest}"] * bool(youngest > ages[0])
        + [f"age <= {oldest}"] * bool(oldest < ages[-1])
        for (youngest, oldest), who in spans.items()
    ]
    if len(parts) == 1:
        return parts[0]
    return [" or ".join(f"({' and '.join(part)})" for part in parts)]
