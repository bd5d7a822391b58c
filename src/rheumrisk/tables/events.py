"""A column's cells as the ways in which follow-up ended: the event, a competing one, or censoring."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.identifiers import words_in
from rheumrisk.tables.outcome import CASE_OR_CONTROL, outcome_words, values_seen
from rheumrisk.tables.words import is_non_answer, level_key

_CENSORED = (
    "censored", "censor", "alive", "living", "no event", "event free", "event-free",
    "lost to follow-up", "lost to follow up",
)  # fmt: skip
EVENT_OR_CENSORED = (
    CASE_OR_CONTROL
    | dict.fromkeys(("event", "dead", "died", "death", "deceased"), 1.0)
    | dict.fromkeys(map(level_key, _CENSORED), 0.0)
)
# Under such a name, 1 means censored in some data sets and the event in others.
_NAMED_FOR_CENSORING = re.compile(r"cens\w*|cnsr|alive|living|surviv(ed|or)")


@dataclass(frozen=True)
class Endings:
    """The values of the outcome's column that the study names. Any of the lists may be empty."""

    event: list[str]
    censored: list[str]
    competing: list[str]


def read_events(columns: Sequence[Cells], named: Endings) -> list[pd.DataFrame]:
    """For the study's table and any external one: each row's `event`, `competing` and `words`.

    `event` is 1, 0, or NaN where the outcome is unknown.
    """
    named = Endings(named.event or _only_event(columns[0], named), named.censored, named.competing)
    return [_read_events(cells, named) for cells in columns]


def is_named_for_censoring(header: str) -> bool:
    return any(map(_NAMED_FOR_CENSORING.fullmatch, words_in(header)))


def _only_event(cells: Cells, named: Endings) -> list[str]:
    """The one word that is left beside "censored" and the competing events, if there is only one."""
    censored = cells.keys.isin(["censored", "censor"]) | cells.among(named.censored, by_code=False)
    left = ~cells.absent & ~censored & ~cells.among(named.competing, by_code=False)
    words = cells.words[left]
    is_word = (cells.numbers.isna() | cells.labels.notna())[left].all()
    if censored.any() and is_word and cells.keys[left].nunique() == 1:
        word = words.iloc[0]
        return [] if is_non_answer(word) or EVENT_OR_CENSORED.get(level_key(word)) == 0 else [word]
    return []


def _read_events(cells: Cells, named: Endings) -> pd.DataFrame:
    known, plainly = ~cells.absent, cells.yes_or_no(EVENT_OR_CENSORED)
    event, censored, competing = (
        cells.among(values, by_code=False) & known
        for values in (named.event, named.censored, named.competing)
    )
    if not named.event:
        _refuse_unclear_codes(cells, plainly[known & ~competing], competing.any())
        event = (plainly == 1) & ~competing
    elif not event.any():
        raise StudyError(
            f"{cells.table.name}: '{cells.header}' is never '{named.event[0]}'. Add this table's "
            f"word for the event to `cases`. It has: {', '.join(values_seen(cells))}."
        )
    if (twice := event.astype(int) + censored + competing > 1).any():
        problem = "is in more than one of `cases`, `controls` and `follow_up.competing`."
        raise cells.table.fault(cells.header, cells.spread(twice), problem)
    left = known & ~(event | censored | competing)
    unclear = left if named.censored else left & (plainly != 0)
    if named.event and not named.censored and cells.keys[left].nunique() == 1:
        is_another_event = (plainly == 1) & ~cells.keys.isin(["1", "yes", "y", "true", "t"])
        unclear &= cells.words.map(is_non_answer) | is_another_event
    if unclear.any():
        raise cells.table.fault(
            cells.header,
            cells.spread(unclear),
            f"could be the event, a competing event or censoring. Of {', '.join(values_seen(cells))}"
            ", list the event under `cases`, any competing events under `follow_up.competing`, "
            "censoring under `controls`, and a code for unknown under `missing` for this column.",
        )
    columns = {
        "event": event.astype(float).where(known),
        "competing": competing,
        "words": outcome_words(cells).where(known, ""),
    }
    return pd.DataFrame({name: cells.spread(values) for name, values in columns.items()})


def _refuse_unclear_codes(cells: Cells, plainly: pd.Series, has_competing: bool) -> None:
    """Yes and no, or 1 and 0, are taken for the event and censoring only where nothing speaks against it."""
    answers = cells.yes_or_no()[plainly.index].notna().all()
    reversible = is_named_for_censoring(cells.header)
    if answers and (reversible or (has_competing and plainly.nunique() < 2)):
        raise StudyError(
            f"{cells.table.name}: in '{cells.header}', which has {', '.join(values_seen(cells))}, "
            "a 1 or a yes could mean the event or that the person was censored. Say which value is "
            "the event, as in `cases: [1]` or `cases: [0]`."
        )
