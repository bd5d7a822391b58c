"""Prior SDs that are learnt from the data, by MacKay's (1992) evidence updates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rheumrisk.estimation.newton import Mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.features.basis import Basis

ROUNDS = 30


@dataclass(frozen=True)
class Shrinkage:
    """How the prior SDs of one kind of term are learnt.

    Each term's SD is pulled towards `scale` with the `weight` of so many coefficients. If `shared`,
    that scale is only a start, and is learnt from all the terms. Each column of a term has `decay`
    times the SD of the one before.
    """

    scale: float
    weight: float
    shared: bool = False
    decay: float = 1
    largest: float = np.inf


SEPARATE = Shrinkage(0.05, 0.5)
LINES = Shrinkage(0.2, 2, shared=True, largest=5)
CURVES = Shrinkage(0.05, 2, shared=True, decay=0.6, largest=5)
# The pairs were picked for their size, so the same rows cannot argue for wider priors than their
# weights give. Another outcome, such as a competing event, can argue for narrower ones.
PAIRS = Shrinkage(0.1, 0.01, largest=1)

# Terms of one kind, each as its columns in the basis.
type Family = tuple[Shrinkage, Sequence[Sequence[int]]]


def shrunk_families(basis: Basis) -> list[Family]:
    curves = [range(curve.start, curve.stop) for curve in basis.curves]
    families: list[Family] = [(SEPARATE, [[each] for each in basis.indicator_columns])]
    if basis.pairs is None:
        families.append((SEPARATE, curves))
    else:
        lines: dict[tuple[str, ...], list[int]] = {}
        columns, first = basis.columns, basis.indicator_columns.stop
        for place, term in enumerate(basis.terms):
            lines.setdefault(tuple(columns[i].variable.name for i in term), []).append(place)
        families += [(LINES, list(lines.values())), (CURVES, curves)]
        families.append((PAIRS, [range(first, first + len(basis.pairs))]))
    return [(shrinkage, terms) for shrinkage, terms in families if any(terms)]


def evidence_prior(mode: Mode, prior: Prior, families: list[Family]) -> Prior:
    """The SDs that the data favour, on the quadratic about the mode."""
    information, pull = mode.hessian - np.diag(prior.precision), mode.hessian @ mode.coefficients
    sd, targets = prior.sd.copy(), [shrinkage.scale**2 for shrinkage, _ in families]
    layouts = [
        np.array(
            [(1 + c, term, place) for term, own in enumerate(terms) for place, c in enumerate(own)]
        ).T
        for _, terms in families
    ]
    for _ in range(ROUNDS):
        covariance = np.linalg.inv(information + np.diag(1 / sd**2))
        squares, determined = (covariance @ pull) ** 2, 1 - np.diag(covariance) / sd**2
        for number, (each, _) in enumerate(families):
            columns, term, place = layouts[number]
            relative = each.decay**place
            total = (
                np.bincount(term, squares[columns] / relative**2) + each.weight * targets[number]
            )
            variances = total / (np.bincount(term, determined[columns]) + each.weight)
            sd[columns] = np.sqrt(variances).clip(max=each.largest)[term] * relative
            if each.shared:
                # One large effect does not sway a harmonic mean. The start counts as one more term.
                count, typical = len(variances), 1 / np.mean(1 / variances)
                targets[number] = (count * typical + each.scale**2) / (count + 1)
    return Prior(prior.mean, sd)
