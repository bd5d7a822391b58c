"""Columns that name a person or a day, and measure nothing."""

import re

from rheumrisk.tables.cells import Cells

_PERSON = {"seqn", "patient", "subject", "person"}
_ID = {"id", "identifier", "mrn", "seqn", "eid", "iid", "fid", "pid", "patid", "subjid", "usubjid"}
_NUMBERED = (
    r"(patient|subject|person|participant|record|study|case|sample|row)(id|no|nr|num|number)"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([ t].*)?"
    r"|(19|20)\d\d-?(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|(19|20)\d\d-(0[1-9]|1[0-2])|date -?\d.*"
    rf"|\d\d?[-. ]*{_MONTH}[-., ]*\d{{2,4}}|{_MONTH}[-. ]*(\d\d?,? )?\d{{2,4}}"
)


def names_people(cells: Cells) -> bool:
    """Whether a column has an ID's name, and a different value in each row."""
    named = _named_as_id(cells.header) or cells.header.lower() in _PERSON
    return named and cells.counts.max() == 1 and not cells.absent.any()


def is_identifier(cells: Cells) -> bool:
    """Whether a column is an ID, by its name or because its numbers are serial or long and unique."""
    if _named_as_id(cells.header) or names_people(cells):
        return True
    digits = cells.written[~cells.absent]
    unique = len(digits) >= max(20, 0.95 * cells.counts[~cells.absent].sum())
    if not unique or not digits.str.fullmatch(r"\d+").all():
        return False
    numbers, lengths = digits.astype(float), digits.str.len()
    serial = numbers.max() - numbers.min() < 2 * len(numbers)
    return bool(serial or (lengths.nunique() == 1 and lengths.iloc[0] >= 6))


def is_date(cells: Cells) -> bool:
    """Whether a column holds dates, by how they are written or, for day numbers, by its name."""
    words = cells.words[~cells.absent].head(1000).str.lower()
    named = {"date", "dob", "birthdate", "datetime", "timestamp"} & set(words_in(cells.header))
    return len(words) > 0 and bool(
        words.str.fullmatch(_DATE).mean() >= 0.8 or (named and (cells.numbers > 1000).any())
    )


def _named_as_id(header: str) -> bool:
    words = words_in(header)
    ends = {*words[:1], *words[-1:]}
    return bool(ends & _ID or re.fullmatch(_NUMBERED, "".join(words)))


def words_in(header: str) -> list[str]:
    """The words of a name such as visit_date or PatientID."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())
