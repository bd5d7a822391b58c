"""Propose a study file from a table's columns."""

import json
from pathlib import Path

from rheumrisk.errors import StudyError
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.inference import infer_variable, strictly
from rheumrisk.tables.reading import read_user_table
from rheumrisk.tables.table import plain, plain_header
from rheumrisk.variables import Wording

OUTCOME_WORDS = ("outcome", "case", "status", "diagnosis", "disease", "event", "target", "ill", "y")
# With more predictors than these, the products of the next order would be too many to be useful.
MOST_FOR_ORDER = {3: 8, 2: 30}


def propose_study(path: Path, outcome: str | None, id_column: str | None, sheet: str | None) -> str:
    table = read_user_table(path, [name for name in (outcome, id_column) if name], sheet)
    columns = {header: Cells(table, table.header(header)) for header in table.cells if header}
    id_header = (
        table.header(id_column)
        if id_column
        else next(filter(lambda h: _is_id(columns[h]), columns), None)
    )
    target = table.header(outcome) if outcome else _likely_outcome(columns)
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
        *_cases(columns[target]),
        "missing: exclude # or impute, to keep people with gaps",
        "predictors:",
    ]
    usable = 0
    for header, cells in columns.items():
        if header not in (target, id_header):
            fit, remark = _remark(cells)
            usable += fit
            lines.append(f"  {'' if fit else '# '}- {_quoted(header)} # {' '.join(remark.split())}")
    order = next((order for order, most in MOST_FOR_ORDER.items() if usable <= most), 1)
    return "\n".join(
        [*lines, f"terms: {{order: {order}}} # products of up to this many predictors", ""]
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _is_id(cells: Cells) -> bool:
    name = plain(cells.header)
    named = name.replace("_", " ").split()[-1] == "id" or name in (
        "seqn",
        "patient",
        "subject",
        "person",
    )
    return named and cells.counts.max() == 1


def _likely_outcome(columns: dict[str, Cells]) -> str:
    two_valued = [
        h for h, cells in columns.items() if cells.words[~cells.absent].map(plain).nunique() == 2
    ]
    named = [header for header in two_valued if plain_header(header) in OUTCOME_WORDS]
    if len(candidates := named or two_valued) != 1:
        raise StudyError(
            f"Name the outcome with --outcome. It could be: {', '.join(candidates or columns)}."
        )
    return candidates[0]


def _cases(cells: Cells) -> list[str]:
    if cells.yes_or_no()[~cells.absent].notna().all():
        return []
    counts = cells.counts[~cells.absent].groupby(cells.words.map(plain)).sum().sort_values()
    seen = ", ".join(f"{label} ({count:,})" for label, count in counts.head(8).items())
    return [f"cases: [{_quoted(counts.index[0])}] # a guess, the rarest of: {seen}"]


def _remark(cells: Cells) -> tuple[bool, str]:
    """Whether a column can be a predictor as it is, and what it is or why not."""
    try:
        variable = infer_variable(cells, cells.header, Wording())
        values = strictly(cells, variable)
    except StudyError as error:
        return False, str(error)
    if values.nunique() < 2:
        return False, "the same for everyone"
    kind = {"binary": "yes or no", "factor": f"{len(variable.levels)} categories"}.get(
        variable.kind, "number"
    )
    if variable.kind == "number" and values.nunique() <= 6:
        kind += "; if these are codes, give it `kind: factor` under data.columns"
    return True, kind + (f", {values.isna().sum():,} missing" if values.isna().any() else "")
