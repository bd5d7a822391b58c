"""A published equation's terms, from the names that its coefficients have to the columns of a basis."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from rheumrisk.errors import suggestion
from rheumrisk.features.encoding import Column, first_order_columns
from rheumrisk.formulas.definitions import at_key, define_variable, with_derived
from rheumrisk.formulas.dependencies import needed_for
from rheumrisk.variables import Derived, Variable

# One factor of a product: it runs to the next colon that is not in quotes.
_PART = re.compile(r"""(?:`[^`]*`|"[^"]*"|'[^']*'|[^:])+""")
_LEVEL = re.compile(r"([^=<>!]+)=(?!=).*")


@dataclass(frozen=True)
class Terms:
    """The variables that an equation uses, and by each term's name, the columns that it multiplies."""

    variables: list[Variable]
    parts: dict[str, list[Column]]

    @classmethod
    def of(
        cls, raw: Sequence[Variable], derived: Mapping[str, Derived], names: Sequence[str]
    ) -> Self:
        """Each part of a name is a variable, a level such as `grade=3`, or a formula."""
        labelled = [each.model_copy(update={"label": each.label or each.name}) for each in raw]
        known = with_derived(labelled, needed_for(derived, derived), derived)
        first_order = first_order_columns(list(known.values()))
        plain = list(map(_written, first_order))
        # A level with a label also goes by its bare name, as it does in a study's tables.
        columns = {name: each for each in first_order for name in (each.name, _written(each))}
        parts = {name: _PART.findall(name) or [name] for name in names}
        variables = list(known.values())
        for part in (part for each in parts.values() for part in each if part not in columns):
            variables.append(_formula(part, known, plain))
            (columns[part],) = first_order_columns(variables[-1:])
        if len(variables) > len(raw):
            # An input that has no term of its own is kept inside the variables that are made from it.
            used = {columns[part].variable.name for each in parts.values() for part in each}
            variables = [each for each in variables if each.name in used]
        return cls(variables, {name: [columns[p] for p in each] for name, each in parts.items()})

    @property
    def names(self) -> list[str]:
        return list(self.parts)

    def basis(self, splines: Sequence[tuple[str, list[float]]]) -> dict[str, Any]:
        """A column for each of `names`, and then each spline's curves, as R's `rcs` scales them."""
        columns = first_order_columns(self.variables)
        position = {(each.variable.name, each.level): i for i, each in enumerate(columns)}
        terms = {
            name: tuple(position[each.variable.name, each.level] for each in parts)
            for name, parts in self.parts.items()
        }
        scale = [1.0] * len(terms)
        for name, knots in splines:
            if [each.binary for each in self.parts[name]] != [False]:
                raise ValueError(f"a spline needs one number, and '{name}' is not one")
            scale += [1 / (knots[-1] - knots[0])] * (len(knots) - 2)
        return {
            "variables": self.variables,
            "fill": {},
            "terms": list(terms.values()),
            "knots": [(terms[name][0], knots) for name, knots in splines],
            "centre": [0] * len(scale),
            "scale": scale,
        }


def _written(column: Column) -> str:
    is_bare_level = column.name == column.level
    return f"{column.variable.name}={column.level}" if is_bare_level else column.name


def _formula(text: str, known: Mapping[str, Variable], columns: Sequence[str]) -> Variable:
    level = _LEVEL.fullmatch(text)
    if text.isidentifier() or (level and level[1] in known and known[level[1]].levels):
        raise ValueError(
            f"'{text}' is no variable, nor a level other than a factor's first. "
            + suggestion(text, columns)
        )
    with at_key(f"the term '{text}'"):
        variable = define_variable(text, Derived(formula=text), known)
    if variable.kind == "factor":
        raise ValueError(
            f"the term '{text}' gives groups. Name it under `derived`, and give a coefficient for "
            "each level but the first"
        )
    return variable
