"""Which of a study's groups of people are too small to show, and which would give those away."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rheumrisk.cohort.populations import in_cohort, own_cohort
from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.features.encoding import Column, first_order_columns
from rheumrisk.features.small_cells import (
    has_small_combination,
    is_small,
    rarest_first,
    sides_of,
    varies_in_few,
)
from rheumrisk.outcomes.types import by_outcome
from rheumrisk.variables import Description, Subgroup, Variable

# A mean and an SD give away a value that makes up more than this share of the variance.
DOMINANT_SHARE = 0.75
# They also give the count of each value, if there are no more than this many.
SOLVABLE_VALUES = 3
_NO_LEVEL = "\0missing"


@dataclass(frozen=True)
class SmallCells:
    """A study's people, and its tables in full, from which each rule decides what to withhold."""

    about: Description
    eligible: pd.DataFrame
    split_cohort: pd.DataFrame
    read: Callable[[str], pd.DataFrame]

    @property
    def smallest(self) -> int:
        return self.about.smallest_cell

    def any_small(self, counts: Iterable[float]) -> bool:
        return any(is_small(count, self.smallest) for count in counts)

    def too_few_of_a_class(self, people: pd.DataFrame) -> bool:
        return min(map(len, outcome_groups(people))) < self.smallest

    @cached_property
    def cohort(self) -> pd.DataFrame:
        return own_cohort(self.split_cohort)

    def left_out(self, kind: str | None = None, external: bool = False) -> pd.DataFrame:
        """Those who are not in the cohort, for one kind of reason or for any."""
        people = self.eligible[self.eligible.external == external]
        return people[people.exclusion == kind if kind else ~in_cohort(people)]

    def has_small_exclusion(self, kind: str | None = None, external: bool = False) -> bool:
        return self.any_small(self.left_out(kind, external).reason.value_counts())

    @cached_property
    def columns(self) -> dict[str, Column]:
        columns = first_order_columns(self.about.predictors, reference=True)
        return {column.name: column for column in columns}

    @cached_property
    def unnamed(self) -> set[str]:
        """The columns of levels so rare that their names would point to somebody."""
        return {
            name
            for name, column in self.columns.items()
            if column.level
            and self.cohort[column.variable.name].eq(column.level).sum() < self.smallest
        }

    def parts(self, term: str) -> list[Column]:
        return [self.columns[name] for name in term.split(":")]

    def rests_on_few(self, term: str, people: pd.DataFrame) -> bool:
        """Whether a few of these people decide a term's coefficient."""
        return bool(self.resting_on_few([term], people))

    def resting_on_few(self, terms: Collection[str], people: pd.DataFrame) -> set[str]:
        """Those of many terms that do. Hundreds of products have only a few columns between them."""
        parts = {part.name: part for term in terms for part in self.parts(term)}
        rare = {name for name, part in parts.items() if self._column_rests_on_few(part, people)}
        sides = {name: sides_of(people, part) for name, part in parts.items()}
        return {
            term
            for term in terms
            if not rare.isdisjoint(names := term.split(":"))
            or has_small_combination([sides[name] for name in names], self.smallest)
        }

    def _column_rests_on_few(self, part: Column, people: pd.DataFrame) -> bool:
        values = people[part.variable.name]
        reference = values.eq(next(iter(part.variable.levels))).sum() if part.level else 0
        if part.name in self.unnamed or varies_in_few(values, self.smallest):
            return True
        if is_small(reference, self.smallest):
            return True
        # With the totals, such a level's odds would give those of the unnamed one.
        siblings = set(self._names_of_levels(part.variable).values())
        return bool(part.level and siblings & self.unnamed and self.compares_withheld(part))

    def compares_withheld(self, column: Column) -> bool:
        """Whether Table 1 withholds a column, or the reference level that it is compared with."""
        reference = next(iter(self._names_of_levels(column.variable).values()))
        return not self.withheld_in_table_1.isdisjoint([column.name, reference])

    def withheld_levels(
        self, groups: Sequence[pd.Series], already: Collection[object] = ()
    ) -> set[object]:
        """The levels that are too rare in some group, and the next rarest until a total tells nothing.

        A count of zero is withheld too: it would give the outcome of everyone at that level.
        """
        counts = pd.concat([values.astype(object).value_counts() for values in groups], axis=1)
        counts = counts.fillna(0)
        hidden = (counts < self.smallest).any(axis=1) | counts.index.isin(list(already))
        totals = rarest_first(counts.sum(axis=1))
        if totals.min() < self.smallest:
            # The saved model counts these few people with the next rarest level.
            hidden[totals.index[totals >= self.smallest][:1]] = True
        for level in totals.index:
            pooled = counts[hidden]
            if pooled.empty or (len(pooled) > 1 and pooled.sum().min() >= self.smallest):
                break
            hidden[level] = True
        return {*counts.index[hidden], *already}

    def withheld_subgroup_levels(
        self, subgroup: Subgroup, groups: Sequence[pd.DataFrame], terms: Collection[str]
    ) -> set[object]:
        """A subgroup's levels that are too rare in these groups, or whose `terms` are withheld."""
        names = self._names_of_levels(subgroup.variable)
        already = [
            label for level, label in subgroup.variable.levels.items() if names.get(level) in terms
        ]
        levels = [subgroup_levels(group, subgroup).astype(object) for group in groups]
        # A total, less the levels, counts the people who have none.
        if self.any_small(each.isna().sum() for each in levels):
            levels = [each.fillna(_NO_LEVEL) for each in levels]
        return self.withheld_levels(levels, already)

    def withheld_terms(
        self, groups: Sequence[pd.DataFrame], already: Collection[str] = ()
    ) -> set[str]:
        """The columns whose mean or share may not be shown for these groups."""
        hidden = set(already)
        for variable in self.about.predictors:
            values = [group[variable.name] for group in groups]
            if variable.kind == "factor":
                names = self._names_of_levels(variable)
                before = [level for level, name in names.items() if name in hidden]
                levels = self.withheld_levels(values, before)
                empty = any(own.count() < self.smallest for own in values)
                hidden |= {name for level, name in names.items() if empty or level in levels}
            elif any(self.gives_away(own, variable.kind == "binary") for own in values):
                hidden.add(variable.name)
        return hidden

    def gives_away(self, values: pd.Series, binary: bool) -> bool:
        """Whether a mean and an SD would tell a few people's values."""
        counts = values.value_counts()
        if varies_in_few(values, self.smallest) or (binary and len(counts) < 2):
            return True
        if len(counts) <= SOLVABLE_VALUES:
            return self.any_small(counts)
        squares = (values - values.mean()) ** 2
        return bool(squares.max() > DOMINANT_SHARE * squares.sum())

    @cached_property
    def withheld_in_table_1(self) -> set[str]:
        return self.withheld_terms(outcome_groups(self.cohort))

    def _names_of_levels(self, variable: Variable) -> dict[object, str]:
        return {
            column.level: name
            for name, column in self.columns.items()
            if column.variable.name == variable.name
        }


def blank(table: pd.DataFrame, rows: "pd.Series | bool", *names: str) -> pd.DataFrame:
    """The table with these columns, and the ends of their intervals, empty in `rows`."""
    columns = [each for name in names for each in (name, f"{name}_low", f"{name}_high")]
    chosen = pd.Series(rows, table.index, dtype=bool)
    return table.assign(**{name: table[name].mask(chosen) for name in columns if name in table})


def blank_numbers(table: pd.DataFrame, rows: "pd.Series | bool") -> pd.DataFrame:
    return blank(table, rows, *table.select_dtypes("number"))


def outcome_groups(people: pd.DataFrame) -> list[pd.DataFrame]:
    return list(by_outcome(people).values())


def about_no_group(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """The rule for a table of models, searches or weights, in which no row is about a group of people."""
    return table


type Rule = Callable[[pd.DataFrame, SmallCells], pd.DataFrame]
