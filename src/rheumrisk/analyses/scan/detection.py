"""Which of a laboratory's results were under the limit of detection."""

from collections.abc import Collection

import pandas as pd

from rheumrisk.nhanes.cdc_names import Occurrence
from rheumrisk.nhanes.code_meanings import words
from rheumrisk.nhanes.codebook import Entry
from rheumrisk.nhanes.recode import ID


def codes_for_undetected(entry: Entry) -> list[float]:
    """The codes that say so, if the entry is a comment on another variable."""
    if any(code.is_range for code in entry.codes):
        return []
    meanings = {code.span[0]: words(code.meaning).split() for code in entry.codes if code.span}
    on_limits = {value: said for value, said in meanings.items() if {"limit", "lod"} & set(said)}
    return [value for value, said in on_limits.items() if {"below", "under"} & set(said)]


def undetected_people(found: Occurrence, copies: Collection[str]) -> pd.Series:
    """The SEQN of each result that its comment code marks. That follows it, or its `copies`."""
    names = list(found.page)
    following = (name for name in names[names.index(found.name) + 1 :] if name not in copies)
    comment = next(following, "")
    codes = codes_for_undetected(found.page[comment]) if comment in found.rows else []
    return found.rows[ID][found.rows[comment].isin(codes)] if codes else found.rows[ID][:0]
