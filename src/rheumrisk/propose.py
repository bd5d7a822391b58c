"""Propose a study file from a table's columns."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rheumrisk.errors import StudyError
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.events import Endings, read_events
from rheumrisk.tables.extremes import extreme_value_note
from rheumrisk.tables.identifiers import is_date, is_identifier, names_people, words_in
from rheumrisk.tables.inference import amounts_note, expected_values, infer_variable, parse_column
from rheumrisk.tables.outcome import CASE_OR_CONTROL, values_seen
from rheumrisk.tables.reading import read_user_table
from rheumrisk.tables.table import plain, plain_header
from rheumrisk.tables.times import is_follow_up_time, unit_named_in
from rheumrisk.tables.words import is_non_answer
from rheumrisk.variables import UNITS_IN_A_YEAR, Wording

OUTCOME_WORDS = ("outcome", "case", "status", "diagnosis", "disease", "event", "target", "ill", "y")
# With more predictors than these, the products of the next order would be too many to be useful.
MOST_FOR_ORDER = {3: 8, 2: 30}
MOST_ENDINGS = 5
USUAL_YEARS = (5, 3, 2, 1)
LIKE_A_TIME = "named like a follow-up time, which is known only afterwards"


def propose_study(path: Path, outcome: str | None, id_column: str | None, sheet: str | None) -> str:
    table = read_user_table(path, [name for name in (outcome, id_column) if name], sheet)
    columns = {header: Cells(table, table.header(header)) for header in table.cells if header}
    id_header = (
        table.header(id_column)
        if id_column
        else next(filter(lambda h: names_people(columns[h]), columns), None)
    )
    times = _columns_that(lambda cells: is_follow_up_time(cells) and not is_date(cells), columns)
    target = table.header(outcome) if outcome else _likely_outcome(columns, bool(times))
    time = _time_of(target, times)
    lines = [
        "# Proposed from the table's columns. Check each line, above all that no predictor follows from",
        "# the outcome. Then: rheumrisk run study.yaml",
        f"results: {_quoted('results/' + path.stem.strip('{}'))}",
        "data:",
        f"  table: {_quoted(str(path.resolve()))}",
        *([f"  sheet: {_quoted(sheet)}"] if sheet else []),
        f"  id: {_quoted(id_header)}" if id_header else "  # id: the column that names each person",
        "  # weight: a column of sampling weights",
        "  # cluster: a column of families or sites, which are never split",
        "  # subgroups: [columns by which results are also shown]",
        f"outcome: {_quoted(target)}",
        *(_endings(columns[target]) if time else _cases(columns[target])),
        *_follow_up(columns, time, times),
        "missing: exclude # or impute, to keep people with gaps",
        "predictors:",
    ]
    usable = 0
    for header, cells in columns.items():
        if header not in (target, id_header, time):
            fit, remark = (False, LIKE_A_TIME) if header in times else _remark(cells)
            usable += fit
            lines.append(f"  {'' if fit else '# '}- {_quoted(header)} # {' '.join(remark.split())}")
    order = next((order for order, most in MOST_FOR_ORDER.items() if usable <= most), 1)
    return "\n".join(
        [*lines, f"terms: {{order: {order}}} # products of up to this many predictors", ""]
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _likely_outcome(columns: dict[str, Cells], followed: bool) -> str:
    values = {header: cells.keys[~cells.absent].nunique() for header, cells in columns.items()}
    two_valued = [header for header in columns if values[header] == 2]
    named = [
        header
        for header in columns
        if 2 <= values[header] <= (MOST_ENDINGS if followed else 2)
        and plain_header(header) in OUTCOME_WORDS
    ]
    if len(candidates := named or two_valued) != 1:
        raise StudyError(
            f"Name the outcome with --outcome. It could be: {', '.join(candidates or columns)}."
        )
    return candidates[0]


def _cases(cells: Cells) -> list[str]:
    answers = cells.yes_or_no(CASE_OR_CONTROL)
    if answers[~cells.absent].notna().all():
        return []
    counts = cells.counts[~cells.absent].groupby(cells.words.map(plain)).sum().sort_values()
    seen = ", ".join(f"{label} ({count:,})" for label, count in counts.head(8).items())
    if answers.nunique() == 2:
        case, control = (_quoted(cells.words[answers == value].iloc[0]) for value in (1, 0))
        return [f"cases: [{case}] # check these two against: {seen}", f"controls: [{control}]"]
    counts = counts.sort_index(key=lambda labels: labels.map(is_non_answer), kind="stable")
    return [f"cases: [{_quoted(counts.index[0])}] # a guess, the rarest of: {seen}"]


def _columns_that(test: Callable[[Cells], bool], columns: dict[str, Cells]) -> list[str]:
    """A column that cannot be read passes no test. Its remark says why."""
    found = []
    for header, cells in columns.items():
        with suppress(StudyError):
            found += [header] * test(cells)
    return found


def _time_of(outcome: str, times: list[str]) -> str | None:
    """The only time, or of several the only one that shares a word with the outcome, as os_months."""
    related = [time for time in times if set(words_in(time)) & set(words_in(outcome))]
    return found[0] if len(found := related or times) == 1 and outcome not in times else None


def _follow_up(columns: dict[str, Cells], time: str | None, times: list[str]) -> list[str]:
    if not time:
        dates = _columns_that(is_date, columns)
        keys, choices = ("time: ...", times) if times else ("start: ..., end: ...", dates)
        line = (
            f"# follow_up: {{{keys}, horizons: [...]}} # if people were followed over time; from:"
        )
        return [f"{line} {' '.join(', '.join(choices).split())}"] if times or dates[1:] else []
    cells, unit = columns[time], unit_named_in(time)
    # A horizon that a quarter of the people reach, and a usual one if the unit is known.
    reached = float(cells.spread(cells.numbers).quantile(0.75))
    usual = [round(years * UNITS_IN_A_YEAR[unit]) for years in USUAL_YEARS] if unit else []
    step = 10.0 ** math.floor(math.log10(reached)) if reached > 0 else 1
    horizon = next((each for each in usual if each <= reached), max(1, reached // step) * step)
    return [
        "follow_up: # remove this if the column does not say how long each person was followed",
        f"  time: {_quoted(time)}",
        f"  horizons: [{horizon:.10g}] # when risks are given, in {unit or 'the unit of that column'}",
        *([] if unit else ["  # unit: years, months, weeks, days or hours"]),
        "  # competing: [values of the outcome, or yes/no columns, that rule the event out]",
    ]


def _endings(cells: Cells) -> list[str]:
    """With follow-up, a guess at the event would pass unseen, so the user must fill it in."""
    try:
        read_events([cells], Endings([], [], []))
    except StudyError:
        seen = " ".join(", ".join(values_seen(cells)).split())
        return [f"cases: [] # the event, from: {seen}", "controls: [] # the values for censored"]
    return []


def _remark(cells: Cells) -> tuple[bool, str]:
    """Whether a column can be a predictor as it is, and what it is or why not."""
    try:
        if is_date(cells):
            return False, "a date; work out an age or a duration from it"
        if is_identifier(cells):
            return False, "an ID, which measures nothing"
        variable = infer_variable(cells, cells.header, Wording())
        values = parse_column(cells, variable)
    except StudyError as error:
        return False, str(error)
    if values.nunique() < 2:
        return False, "the same for everyone"
    kind = f"{len(variable.levels)} categories" if variable.levels else "number"
    if variable.kind == "number" and values.nunique() <= 6:
        kind += "; if these are codes, give it `kind: factor` under data.columns"
    if variable.kind == "binary":
        kind = expected_values(variable)
    if values.isna().any():
        kind += f", {values.isna().sum():,} missing"
    note = extreme_value_note(values) if variable.kind == "number" else amounts_note(cells)
    return True, f"{kind}; {note}" if note else kind
