"""How a variable enters the model, and whether there is enough of it to test.

The transform is chosen without the outcome.
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rheumrisk.analyses.scan.ready_study import Settings, in_formula
from rheumrisk.analyses.scan.samples import CompleteCases, Row, Scanned, centre_and_scale
from rheumrisk.analyses.scan.statuses import LeftOutError, Status
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.weighted import weighted_sd
from rheumrisk.inference.effects import too_sparse
from rheumrisk.outcomes.interface import Outcome

# These count cases or controls, whichever are fewer; or events; or, for a continuous outcome, people.
FEWEST_IN_ALL, FEWEST_EXPECTED_ON_A_SIDE = 20, 5
MOST_UNDETECTED = 0.5
MOST_SKEWNESS = 1.0
# Such a level says that the test failed. It keeps its own coefficient, but is no exposure.
_NO_RESULT = r"inadequate|indeterminate|inconclusive|equivocal|not.evaluated"


@dataclass(frozen=True)
class Exposure:
    """One test: of a number, or of a `level` against the reference.

    A number that is `logged` is first raised by `shift`. Its column is in units of `scale` about
    `centre`, and its effect is given for one `sd`.
    """

    scanned: Scanned
    level: int | None = None
    logged: bool = False
    shift: float = 0
    centre: float = 0
    scale: float = 1
    sd: float = 1

    def column(self, rows: Booleans) -> Floats:
        """It is NaN for those who lack the variable."""
        values = self.scanned.values[rows]
        if self.level is not None:
            return np.where(np.isnan(values), np.nan, values == self.level)
        if self.logged:
            raised = values + self.shift
            values = np.log(np.where(raised > 0, raised, np.nan))
        return (values - self.centre) / self.scale

    def other_levels(self, rows: Booleans) -> Floats:
        """The dummies that make a level's coefficient a comparison with the reference alone."""
        values = self.scanned.values[rows]
        others = set(range(len(self.scanned.variable.levels))) - {
            self.level,
            self.scanned.reference,
        }
        return (np.array(sorted(others))[:, None] == values).astype(float)

    def require_enough(self, rows: Booleans, column: Floats, outcome: Outcome) -> Row:
        """The counts of the people in the test, if they are enough."""
        known = ~np.isnan(column)
        whole = outcome[known]
        size, units = whole.effective_size, outcome.effective_units
        if size < FEWEST_IN_ALL:
            raise LeftOutError(Status.SPARSE, f"It has fewer than {FEWEST_IN_ALL} {units}.")
        fewest = size
        for where, side in self._sides(self.scanned.values[rows], column, known).items():
            # A rule on the observed cases alone would let through the groups with many by chance.
            if size * side.sum() / len(whole) < FEWEST_EXPECTED_ON_A_SIDE:
                detail = (
                    f"Chance would put fewer than {FEWEST_EXPECTED_ON_A_SIDE} {units} in {where}."
                )
                raise LeftOutError(Status.SPARSE, detail)
            if reason := too_sparse(outcome[side], where):
                raise LeftOutError(Status.SPARSE, reason)
            fewest = min(fewest, outcome[side].effective_size)
        return whole.counts() | {"fewest": fewest}

    def _sides(self, values: Floats, column: Floats, known: Booleans) -> dict[str, Booleans]:
        if self.level is not None:
            reference = values == self.scanned.reference
            return {"the compared group": values == self.level, "the reference group": reference}
        # A value that most people have is the median, and so the centre.
        apart = known & (column != 0)
        tied = 2 * np.count_nonzero(apart) < np.count_nonzero(known)
        return {"the group away from the commonest value": apart} if tied else {}

    @cached_property
    def described(self) -> Row:
        variable = self.scanned.variable
        row = {
            "variable": self.scanned.name,
            "table": self.scanned.table,
            "label": variable.label,
            "unit": variable.unit,
            "transform": "log" if self.logged else "none",
        }
        if self.level is None:
            return row | {
                "term": "per_sd",
                "per": "1 SD" + " of the log" * self.logged,
                "sd": self.sd,
                "shift": self.shift or None,
            }
        no, yes = variable.options.get(0, "No"), variable.options.get(1, "Yes")
        levels = list((variable.levels or {"no": no, "yes": yes}).items())
        (term, label), (reference, against) = levels[self.level], levels[self.scanned.reference]
        return row | {"term": term, "reference": reference, "per": f"{label} against {against}"}

    def study(self) -> Settings:
        """The association study that repeats this test."""
        ready, name, variable = self.scanned.ready, self.scanned.name, self.scanned.variable
        if self.logged:
            formula = f"log({in_formula(name)}{f' + {self.shift:g}' if self.shift else ''})"
            ready, name = ready.deriving(
                f"log_{name}", formula=formula, label=f"{variable.label} (log)"
            )
        elif self.scanned.reference:
            reference = list(variable.levels)[self.scanned.reference]
            ready, name = ready.deriving(
                f"{name}_level", formula=in_formula(name), label=variable.label, reference=reference
            )
        return ready.of_exposure(name)


def exposures_of(scanned: Scanned, cases: CompleteCases) -> list[Exposure]:
    values = scanned.values[cases.rows]
    known = ~np.isnan(values)
    values = values[known]
    if not len(values):
        raise LeftOutError(Status.SPARSE, "Nobody in the cohort has it and all of the adjusters.")
    if scanned.undetected is not None:
        share = scanned.undetected[cases.rows][known].mean()
        if share > MOST_UNDETECTED:
            detail = (
                f"{share:.0%} of its values are under the limit of detection, or at the lowest."
            )
            raise LeftOutError(Status.UNDETECTABLE, detail)
    if values.min() == values.max():
        raise LeftOutError(Status.SPARSE, "It is the same for everyone in the cohort.")
    if scanned.variable.kind != "number":
        return _level_exposures(scanned, values)
    logged, shift = False, 0.0
    if values.min() >= 0 and (skewness := _skewness(values)) > MOST_SKEWNESS:
        shift = 0.0 if values.min() > 0 else _shift_for_zeros(values)
        if logged := abs(_skewness(logs := np.log(values + shift))) < skewness - 1e-9:
            values = logs
    sd = weighted_sd(values, cases.weight[known])
    return [Exposure(scanned, None, logged, shift * logged, *centre_and_scale(values), sd)]


def _level_exposures(scanned: Scanned, values: Floats) -> list[Exposure]:
    levels = [
        level for level in np.unique(values).astype(int).tolist() if level != scanned.reference
    ]
    exposures = [Exposure(scanned, level) for level in levels]
    if results := [e for e in exposures if not re.match(_NO_RESULT, e.described["term"].lower())]:
        return results
    raise LeftOutError(Status.SPARSE, "Everyone in the cohort who has a result has the same one.")


def _skewness(values: Floats) -> float:
    deviations = values - values.mean()
    squares = deviations * deviations
    return float(squares @ deviations / len(values) / squares.mean() ** 1.5)


def _shift_for_zeros(values: Floats) -> float:
    """The power of ten at or below the lowest tenth of the positive values."""
    return float(f"1e{math.floor(math.log10(np.quantile(values[values > 0], 0.1)))}")
