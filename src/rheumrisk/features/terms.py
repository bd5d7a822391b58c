"""Products of first-order columns, as in Lufkin et al. (2021), section 2.1."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, islice

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.features.encoding import Column

# The positions of the columns that are multiplied, in rising order.
type Term = tuple[int, ...]

MOST_TERMS = 5000


def list_terms(
    columns: Sequence[Column], order: int, among: Sequence[str] | None = None
) -> list[Term]:
    """Every column, then the products up to `order` of those whose predictors are `among`.

    No binary is squared, and no two dummies of one factor are multiplied.
    """
    terms = list(islice(_terms(columns, order, among), MOST_TERMS + 1))
    if len(terms) > MOST_TERMS:
        raise StudyError(
            f"{len(columns)} columns give more than the limit of {MOST_TERMS:,} terms. "
            "Lower terms.order, or name fewer predictors in terms.among."
        )
    return terms


def _terms(columns: Sequence[Column], order: int, among: Sequence[str] | None) -> Iterator[Term]:
    yield from ((index,) for index in range(len(columns)))
    multiplied = [
        i for i, each in enumerate(columns) if among is None or each.variable.name in among
    ]
    for size in range(2, order + 1):
        for term in combinations_with_replacement(multiplied, size):
            binaries = [columns[index].variable.name for index in term if columns[index].binary]
            if len(set(binaries)) == len(binaries):
                yield term


def term_name(term: Term, columns: Sequence[Column]) -> str:
    return ":".join(columns[index].name for index in term)


def parse_term(name: str, columns: Sequence[Column]) -> Term:
    position = {column.name: index for index, column in enumerate(columns)}
    return tuple(position[part] for part in name.split(":"))


def term_label(term: Term, columns: Sequence[Column]) -> str:
    """The term in words, such as "Age² × BMI"."""
    powers = {1: "", 2: "²", 3: "³"}
    return " × ".join(columns[i].label + powers[term.count(i)] for i in dict.fromkeys(term))


def multiply(x: Floats, terms: Sequence[Term]) -> Floats:
    """A column for each term."""
    x = np.asfortranarray(x)
    products = np.empty((len(x), len(terms)), order="F")
    made: dict[Term, Floats] = {(index,): column for index, column in enumerate(x.T)}
    for product, term in zip(products.T, map(tuple, terms), strict=True):
        if term in made:
            product[:] = made[term]
            continue
        start = made[term[:-1]] if term[:-1] in made else x[:, term[:-1]].prod(axis=1)
        made[term] = np.multiply(start, made[term[-1:]], out=product)
    return products
