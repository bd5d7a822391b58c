"""Define a variable from its codebook pages, or say why the user must define it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.nhanes.blanks import in_target, skips, too_many_blanks
from rheumrisk.nhanes.catalogue import Coding, Concept
from rheumrisk.nhanes.code_meanings import Meanings, comparable_unit, is_text, meanings_of, words
from rheumrisk.nhanes.codebook import Code, Codebook, Entry
from rheumrisk.nhanes.drafts import NeedsDefinitionError, as_yaml, with_changes
from rheumrisk.nhanes.index import component_of
from rheumrisk.nhanes.recode import ID

SKIPPED = "not_asked"
# A page rounds the ends of a range.
ROUNDING = 5e-3


@dataclass(frozen=True)
class Occurrence:
    """A variable in one cycle's file. `people` has the cycle's `age` and `male`, by SEQN."""

    name: str
    file: str
    table: str
    weight: str | None
    page: Codebook
    rows: pd.DataFrame
    people: pd.DataFrame

    @property
    def entry(self) -> Entry:
        return self.page[self.name]

    @property
    def component(self) -> str:
        return component_of(self.file)

    @cached_property
    def eligible(self) -> np.ndarray:
        asked = self.rows[ID].isin(self.people.index[in_target(self.entry, self.people)])
        return (asked & (self.rows[self.weight] > 0) if self.weight else asked).to_numpy()

    @property
    def blank_share(self) -> float:
        blank = self.rows[self.name].isna().to_numpy()[self.eligible]
        return float(blank.mean()) if len(blank) else 0

    @cached_property
    def skips(self) -> dict[str, list[Code]]:
        return skips(self.page, self.name, self.component, self.rows, self.eligible)

    @cached_property
    def meanings(self) -> Meanings:
        """What the page says, with a range that ends at the file's own values."""
        found = meanings_of(self.entry)
        if found.range:
            values = self.rows[self.name].dropna().to_numpy(float)
            values = values[~np.isin(values, [*found.missing, *found.unclear])]
            values = values[_within(values, found.range)]
            hidden = _unlisted_refusals(values, self.component)
            found.unclear |= dict.fromkeys(hidden, "which looks like a refusal or a don't know")
            values = values[~np.isin(values, hidden)]
            ends = [
                *found.range[: 1 if hidden else 2],
                *np.sort(values)[[0, -1] if len(values) else []],
            ]
            found.range = float(min(ends)), float(max(ends))
        return found


def define(name: str, found: dict[str, Occurrence], also_in: Sequence[str] = ()) -> Concept:
    """The variable as its pages describe it in these cycles, if they leave nothing to choose.

    `also_in` are other files of these cycles that have a variable of this name.
    """
    for each in found.values():
        for place, has in ((f"{each.file}.htm", each.page), (each.file, each.rows)):
            if lacking := [n for n in (name, each.weight) if n and n not in has]:
                raise StudyError(f"{place} has no variable {lacking[0]}.")
    _refuse_text_and_several_rows(name, found)
    reasons: dict[str, str] = {}
    if also_in:
        files = ", ".join(each.file for each in found.values())
        reasons["several tables"] = f"It is in {files}, but also in {', '.join(also_in)}."
    for each in found.values():
        for kind, reason in _doubts(each):
            reasons.setdefault(kind, reason)
    reasons |= _differences({cycle: each.meanings for cycle, each in found.items()})
    definition = _definition(found)
    if reasons:
        raise NeedsDefinitionError(name, reasons, as_yaml(name, definition, _notes(found)))
    question = list(found.values())[-1].entry.question
    # A question with alternatives in braces is the interviewer's script, not one to put to a user.
    is_plain = question.endswith("?") and "{" not in question
    return Concept.model_validate(definition | {"question": question if is_plain else ""})


def _refuse_text_and_several_rows(name: str, found: dict[str, Occurrence]) -> None:
    for each in found.values():
        values = each.rows[name]
        has_text = not pd.api.types.is_numeric_dtype(values)
        if each.rows[ID].duplicated().any():
            reasons = {"several rows": f"{each.file} has several rows a person."}
        elif has_text or is_text(each.entry):
            reasons = {"text": f"In {each.file} it holds text or times, not codes or a quantity."}
        else:
            continue
        if not has_text:
            advice = "Use a variable that has one number a person, such as a total or a count."
            raise NeedsDefinitionError(name, reasons | {"no definition": advice}, "")
        places = with_changes({c: {"table": o.table, "weight": o.weight} for c, o in found.items()})
        commonest = values[values != ""].value_counts().index[:1].tolist()
        definition = {"columns": [name], **places, "any_of": commonest or ["TEXT"]}
        note = "This is yes for anyone with a row that contains one of any_of. List your own words."
        raise NeedsDefinitionError(name, reasons, as_yaml(name, definition, [note]))


def _doubts(each: Occurrence) -> Iterator[tuple[str, str]]:
    """Each kind of reason why one cycle's values or blanks cannot be taken as they stand."""
    meanings, file = each.meanings, each.file
    if difference := _difference_from_page(each):
        yield "counts", f"{file} and its codebook page are not of one release: {difference}."
    if each.skips:
        gate, codes = next(iter(each.skips.items()))
        answers = " or ".join(f"{code.text} ({code.meaning})" for code in codes)
        yield (
            "skip",
            (f"In {file} it is skipped when {gate} is {answers}, so a blank may be an answer."),
        )
    elif not meanings.range and len(meanings.answers) < 2:
        yield "one answer", f"In {file} it has at most one answer, so a blank may mean no."
    elif too_many_blanks(each.page, each.name, each.component, share := each.blank_share):
        yield (
            "blanks",
            (
                f"In {file} it is blank for {share:.0%} of those eligible by age and sex, so it was "
                "probably asked or measured only in some of them."
            ),
        )
    if meanings.unclear:
        codes_found = "; ".join(f"{code:.10g}, {text}" for code, text in meanings.unclear.items())
        yield "special code", f"In {file} it has codes that are not quantities ({codes_found})."
    unit = each.name.removesuffix("Q") + "U"
    if meanings.range and each.name.endswith("Q") and unit in each.page:
        yield "unit column", f"Its unit differs from person to person, and is in {unit}."


def _difference_from_page(each: Occurrence) -> str:
    values = each.rows[each.name].dropna().to_numpy(float)
    left = np.ones(len(values), bool)
    for code in sorted(each.entry.codes, key=lambda code: code.is_range):
        low, high = code.span or (np.nan, np.nan)
        same = _within(values, (low, high)) if code.is_range else np.isclose(values, low, 1e-9, 0)
        if (count := (same & left).sum()) != code.count:
            return f"the file has {count} rows with {code.text}, and the page {code.count}"
        left &= ~same
    return f"the page does not explain the value {values[left][0]:.10g}" if left.any() else ""


def _within(values: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    low, high = span
    return (values >= low - abs(low) * ROUNDING) & (values <= high + abs(high) * ROUNDING)


def _unlisted_refusals(values: np.ndarray, component: str) -> list[float]:
    """Values such as 7777 or 99 that stand clear above all the others.

    The highest measurement may well be 777, so outside questionnaires only the longer codes count.
    """
    distinct = np.unique(values).tolist()
    found = []
    while distinct and re.fullmatch(r"77+|9+|([568])\1{3,}", f"{distinct[-1]:.10g}"):
        found.append(distinct.pop())
    clear_above = 1.25 * max(distinct, default=0) if component == "questionnaire" else np.inf
    return [value for value in found if value > min(clear_above, 5000)]


def _differences(by_cycle: dict[str, Meanings]) -> dict[str, str]:
    """How any cycle differs from the last."""
    last, usual = list(by_cycle.items())[-1]
    reasons = {}
    for cycle, each in by_cycle.items():
        for code in sorted(each.answers | usual.answers, reverse=True):
            here, there = each.answers.get(code, ""), usual.answers.get(code, "")
            if not _same_answer(here, there):
                reasons["codes differ"] = (
                    f"Its codes differ between cycles: {code} is '{here or 'not an answer'}' in "
                    f"{cycle} and '{there or 'not an answer'}' in {last}."
                )
        ends = {"top": 1, "bottom": 0}
        for other, meanings in by_cycle.items():
            for end, side in ends.items():
                limit = getattr(each, end)
                reach = meanings.range[side] if meanings.range else limit
                if limit is not None and (reach > limit if side else reach < limit):
                    reasons["top codes differ"] = (
                        f"It is {end}-coded at {limit:g} in {cycle}, but reaches {reach:g} in {other}."
                    )
    if other_units := _cycles_in_other_units(by_cycle):
        units = {each.unit: cycle for cycle, each in by_cycle.items() if each.unit}
        reasons["units differ"] = (
            f"Its unit differs between cycles: {', '.join(f'{u} in {c}' for u, c in units.items())}."
            f" Leave out {', '.join(other_units)}, or convert with `multiply` under `changes`."
        )
    return reasons


def _cycles_in_other_units(by_cycle: dict[str, Meanings]) -> list[str]:
    units = {cycle: comparable_unit(each.unit) for cycle, each in by_cycle.items() if each.unit}
    return [cycle for cycle, unit in units.items() if unit != list(units.values())[-1]]


def _same_answer(one: str, other: str) -> bool:
    """Whether two wordings differ only in capitals, punctuation or shortened words."""
    first, second = words(one).split(), words(other).split()
    return len(first) == len(second) and all(
        a == b or ((a + b).isalpha() and min(len(a), len(b)) > 3 and a[: len(b)] == b[: len(a)])
        for a, b in zip(first, second, strict=True)
    )


def _definition(found: dict[str, Occurrence]) -> dict[str, Any]:
    """The fields of a `Concept`. Where there is doubt, they assume nothing about an answer."""
    meanings = {cycle: each.meanings for cycle, each in found.items()}
    absent = _cycles_in_other_units(meanings)
    last = list(found.values())[-1]
    kept = {
        cycle: each
        for cycle, each in found.items()
        if cycle not in absent and bool(each.meanings.range) == bool(last.meanings.range)
    } or found
    by_cycle: dict[str, dict[str, Any]] = {
        cycle: {
            "table": each.table,
            "weight": each.weight,
            "missing": each.meanings.missing + list(map(int, each.meanings.unclear)),
        }
        for cycle, each in kept.items()
    }
    shared = (_as_number if last.meanings.range else _as_answers)(kept, by_cycle)
    fields = {"label": last.entry.label, "columns": [last.name], **shared}
    fields |= with_changes(by_cycle) | {"absent": [cycle for cycle in found if cycle not in kept]}
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def _as_number(found: dict[str, Occurrence], _: object) -> dict[str, Any]:
    meanings = [each.meanings for each in found.values()]
    ends = [end for each in meanings for end in each.range or ()]
    unit = next((each.unit for each in reversed(meanings) if each.unit), "")
    label = list(found.values())[-1].entry.label
    return {
        "label": label.replace(f"({unit})", "").strip(),
        "unit": unit,
        "range": [min(ends), max(ends)],
        "top": min((each.top for each in meanings if each.top is not None), default=None),
    }


def _as_answers(
    found: dict[str, Occurrence], by_cycle: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    """Add each cycle's codes and skips to `by_cycle`, and return the levels."""
    levels: dict[str, str] = {}

    for cycle, each in reversed(found.items()):
        earlier, codes = dict(levels), {}
        for code, meaning in each.meanings.answers.items():
            name = words(meaning).replace(" ", "_") or "other"
            same = (level for level, label in earlier.items() if _same_answer(label, meaning))
            codes[code] = name if name in levels else next(same, name)
            levels.setdefault(codes[code], meaning)
        by_cycle[cycle]["codes"] = codes
        by_cycle[cycle]["skip"] = _skip_rules(each, SKIPPED)
    if any(fields["skip"] for fields in by_cycle.values()):
        return {"levels": levels | {SKIPPED: "Not asked"}}
    if set(levels) != {"yes", "no"}:
        return {"levels": levels}
    for fields in by_cycle.values():
        fields["codes"] = {code: int(name == "yes") for code, name in fields["codes"].items()}
    return {}


def _skip_rules(each: Occurrence, value: object) -> list[dict[str, Any]]:
    listed = {
        gate: [int(code.span[0]) for code in codes if code.span and not code.is_range]
        for gate, codes in each.skips.items()
    }
    return [{"column": gate, "codes": c, "value": value} for gate, c in listed.items() if c]


def _notes(found: dict[str, Occurrence]) -> list[str]:
    """What the user must decide, as comments under the definition."""
    notes = [
        f"{code:.10g} ({meaning}) is read as missing. `codes` can give it a value."
        for each in found.values()
        for code, meaning in each.meanings.unclear.items()
    ]
    cycles_by_rule: dict[str, list[str]] = {}
    for cycle, each in found.items():
        if rules := _skip_rules(each, 0):
            cycles_by_rule.setdefault(str(rules), []).append(cycle)
    last = list(found.values())[-1]
    if not cycles_by_rule:
        notes.append("Blanks are read as missing.")
    elif last.meanings.range:
        notes.append("Blanks are read as missing. If a skipped question means 0, add to `changes`:")
        changes = (f"- {{cycles: {each}, skip: {rules}}}" for rules, each in cycles_by_rule.items())
        notes += [change.replace("'", "") for change in changes]
    else:
        notes.append(f"Where a skip implies an answer, put that answer in place of {SKIPPED}.")
    if len(last.meanings.answers) == 1:
        notes.append(f"If a blank means no, use the formula `not missing({last.name})`.")
    if covered := dict.fromkeys(each.entry.covers for each in found.values() if each.entry.targets):
        who = ", then ".join(covered)
        notes.append(f"It covers only {who}. Keep the study within them with `include`.")
    return list(dict.fromkeys(notes))


def with_room_to_convert(concept: Concept, codings: Iterable[Coding]) -> Concept:
    """A converted value is held within the range, so that must be wider than the raw values."""
    if concept.range and any(each.bridge or each.correction for each in codings):
        return concept.model_copy(update={"range": (0, 2 * concept.range[1])})
    return concept
