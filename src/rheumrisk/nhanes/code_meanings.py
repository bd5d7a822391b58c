"""What a codebook's entry says that a variable's values mean."""

import re
from dataclasses import dataclass, field
from functools import cache

from rheumrisk.nhanes.codebook import Code, Entry

_NO_ANSWER = re.compile(
    r"(sp )?refus(ed?|al)|(i )?(don ?t|do not) know( the answer| not sure)?|dk|unknown|not sure"
    r"|unsure|missing|blank( but applicable)?|no response|non respondent|ungradable"
    r"|(could not|cannot) (be )?(obtain|assess|access|determine|interpret)(ed|d)?"
    r"|(calculation cannot be determined|value could not be computed)"
    r"|no lab (result|specimen)|cannot ascertain .*"
)
_OR_MORE = re.compile(r"(?i)\b(or|and) (more|older|over|greater|above|higher)\b|\+|>=|or equal to")
_OR_LESS = re.compile(r"(?i)\b(or|and) (less|younger|under|fewer|below)\b|<=|less than or equal")
# Answers that are read aloud end as the parts of one sentence do: "Good," "Fair, or" "Poor?"
_LIST_ENDING = re.compile(r"(,? or|[,?])$")
_UNIT = re.compile(
    r"(?i)\(\s*([^()]*[/%][^()]*|[mkunp]?g|gm|mcg|kcal|[cm]m|[mf]?l|mm ?hg|iu|lbs?|pounds|inches"
    r"|(sec|second|min|minute|hour|day|week|month|year)s?)\s*\)"
)
_SAME_UNIT = {
    "µ": "u",
    "μ": "u",
    "mcg": "ug",
    "gm": "g",
    "cells": "cell",
    " ": "",
    "**": "",
    "^": "",
}
_EQUAL_UNITS = {
    "iu/l": "u/l",
    "ug/ml": "mg/l",
    "ng/ml": "ug/l",
    "pg/ml": "ng/l",
    "um/l": "umol/l",
    "nmol/ml": "umol/l",
}


@dataclass
class Meanings:
    """One cycle's codes, sorted by kind. A variable has `answers` or a `range`, never both.

    `unclear` are the codes among a number's values that are neither a value nor a non-answer.
    """

    answers: dict[int, str] = field(default_factory=dict)
    range: tuple[float, float] | None = None
    missing: list[int] = field(default_factory=list)
    unclear: dict[float, str] = field(default_factory=dict)
    top: float | None = None
    bottom: float | None = None
    unit: str = ""


@cache
def words(text: str) -> str:
    """Text without capitals and punctuation, but with the signs that change its meaning."""
    spelt = text.lower().replace("<", " under ").replace(">", " over ").replace("+", " plus ")
    return " ".join(re.findall(r"[a-z0-9]+", spelt))


def is_no_answer(code: Code) -> bool:
    return bool(_NO_ANSWER.fullmatch(words(code.meaning)))


def is_text(entry: Entry) -> bool:
    return not entry.codes or any(code.span is None for code in entry.codes)


def comparable_unit(unit: str) -> str:
    unit = unit.lower()
    for spelling, usual in _SAME_UNIT.items():
        unit = unit.replace(spelling, usual)
    return _EQUAL_UNITS.get(unit, unit.removesuffix("s"))


def meanings_of(entry: Entry) -> Meanings:
    """Sort the codes of an entry that is not text."""
    spans = {code: code.span for code in entry.codes if code.span}
    refusals = [c for c in spans if is_no_answer(c) and spans[c][0].is_integer()]
    # A comment on an examination may have "Could not obtain" as its only code.
    refusals = refusals if len(refusals) < len(spans) else []
    found = Meanings(missing=[int(spans[code][0]) for code in refusals])
    given = {code: span for code, span in spans.items() if code not in refusals}
    values = [code for code, span in given.items() if _is_value(code, span[0], entry.label)]
    counted = any(code.is_range or not given[code][0].is_integer() for code in given)
    if not counted and (len(values) < len(given) or len(given) < 2):
        found.answers = {int(span[0]): _LIST_ENDING.sub("", c.meaning) for c, span in given.items()}
        return found

    found.unclear = {span[0]: code.meaning for code, span in given.items() if code not in values}
    ends = [end for code in values for end in given[code]] or [0]
    found.range = min(ends), max(ends)
    for code in values:
        if "detection" in words(code.meaning):
            continue
        if _OR_LESS.search(code.meaning) and given[code][0] == min(ends):
            found.bottom = min(ends)
        elif _OR_MORE.search(code.meaning) and given[code][0] == max(ends):
            found.top = max(ends)
    units = _UNIT.findall(entry.label) or _UNIT.findall(entry.question)
    found.unit = units[-1][0].strip() if units else ""
    return found


def _is_value(code: Code, value: float, label: str) -> bool:
    """Whether a code stands for its own number, as 80 does in "80 years or older"."""
    meaning = words(code.meaning)
    if code.is_range or code.meaning == code.text or not value.is_integer():
        return True
    # CDC fills a result under the limit of detection with that limit over the root of 2.
    if "fill value" in meaning or ("detection" in meaning and 0 < value < 55):
        return True
    if value == 0 and meaning in ("none", "never"):
        return "age" not in words(label).split()
    numbers = re.findall(r"\d+(?:\.\d+)?", code.meaning.replace(",", ""))
    is_end = _OR_MORE.search(code.meaning) or _OR_LESS.search(code.meaning)
    is_count = re.fullmatch(r"[\d.]+( [a-z]+)?", code.meaning)
    return list(map(float, numbers)) == [value] and bool(is_end or is_count)
