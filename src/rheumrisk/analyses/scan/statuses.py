"""What can become of a variable, and the names that show that one is no exposure."""

import re
from enum import StrEnum


class Status(StrEnum):
    TESTED = "tested"
    NO_EXPOSURE = "not an exposure"
    OUTCOME = "part of the outcome"
    ADJUSTER = "an adjuster"
    COPY = "a copy of another variable"
    UNDETECTABLE = "mostly undetectable"
    SPARSE = "too sparse"
    NO_ESTIMATE = "no estimate"
    UNCLEAR = "needs a definition"
    UNUSABLE = "cannot be used in this study"
    NO_FILE = "its file could not be read"


class LeftOutError(Exception):
    """A variable is not tested. `detail` may quote its values, so a shared report lacks it."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail


SAMPLING_WEIGHT = "A sampling weight."
COMMENT_CODE = "A comment code, which says how another variable was measured."
_ON_MEASURING = "It says how or when people were interviewed or measured."
# CDC's names, which a user's own extract of the survey keeps too.
_BY_NAME = {
    r"WT[A-Z0-9]*(\dYR?|PRP|PP|D1|2D)|WT[IM]REP\d\d": SAMPLING_WEIGHT,
    r"SDMV(PSU|STRA)|SDDSRVYR|SDJ1REPN|RIDSTATR": "A part of the survey's design.",
    r"SEQN|SAMPLEID|PAXSENID|[A-Z0-9]{3}EXMER": "An ID.",
    r"(LBD|URD)\w+LC": COMMENT_CODE,
    # Fasting times, the timing of the glucose test, urine volumes, and the tuberculosis test's controls.
    r"PH[AD]\w{4,5}|PHQ0[2-6]0|GTD\w{4,5}|GTXDRANK|URDTIME\d|URXVOL\d|LBXTB[MN]|ORXG[HL]|LBDRH?L?P": (
        _ON_MEASURING
    ),
    r"[AFMS]IA(LANGA?|PROXY|INTRP)|RIDEXMON|\w+QUEX2?|DR[12D]?(DAY|DBIH|LANG|DRSTZ|MRESP|HELP)": (
        _ON_MEASURING
    ),
}
_BY_LABEL = {
    r"\b(sampl(e|ing)|survey|svy|design) ?(weights?|wt|wgt)\b": SAMPLING_WEIGHT,
    r"\b(comments?|comt|cmt|cmnt)\b": COMMENT_CODE,
    r"\b(exam|examination|component|recall|scan|completion) status\b|\bstatus code\b": _ON_MEASURING,
}


def why_no_exposure(name: str, label: str) -> str:
    """Why a variable measures nothing about a person. It is empty if it may."""
    reasons = [why for pattern, why in _BY_NAME.items() if re.fullmatch(pattern, name)]
    reasons += [why for pattern, why in _BY_LABEL.items() if re.search(pattern, label.lower())]
    return next(iter(reasons), "")
