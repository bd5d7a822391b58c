"""The log of what became of each weight, and its summary."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from rheumrisk.analyses.scores.fates import LAST_USED, WORDS, Fate
from rheumrisk.analyses.scores.source_scores import Matches
from rheumrisk.analyses.scores.weight_store import WeightStore
from rheumrisk.errors import StudyError
from rheumrisk.tables.writing import EXCEL_ROWS, as_delimited, write_result

LOG_COLUMNS = [
    "score", "id", "chrom", "pos", "effect", "other", "size", "fate", "used", "variant", "missing",
    "frequency", "frequency_from",
]  # fmt: skip
OWN_FREQUENCY = "this file"
_FATES = [WORDS[fate] for fate in Fate]

type LogWriter = Callable[[pd.DataFrame], None]


def log_parts(
    weights: WeightStore, sources: Sequence[Matches], own_frequencies: bool
) -> Iterator[pd.DataFrame]:
    """The weights with their score's `number` and the `LOG_COLUMNS`, a part at a time."""
    for number, part, table in weights.parts():
        found = _best_matches(table, [each.file.read(part) for each in sources], sources)
        rows = found.row.to_numpy()
        fate = np.where(table.unplaced, np.int8(Fate.UNPLACED), np.int8(Fate.ABSENT))
        missing, measured, at = (
            np.zeros(len(table), int),
            np.full(len(table), np.nan),
            np.full(len(table), -1),
        )
        fate[rows], missing[rows], measured[rows] = found.fate, found.missing, found.frequency
        at[rows] = np.arange(len(rows))
        given = np.full(len(table), np.nan) if own_frequencies else table.frequency.to_numpy()
        origin = np.select([~np.isnan(given), ~np.isnan(measured)], [1, 2], 0)
        yield table.assign(
            number=number,
            score=pd.Categorical.from_codes(
                np.zeros(len(table), int), [weights.scores[number].name]
            ),
            fate=pd.Categorical.from_codes(fate, _FATES),
            used=fate <= LAST_USED,
            variant=found.variant.array.take(at, allow_fill=True),
            missing=missing,
            frequency=np.where(np.isnan(given), measured, given),
            frequency_from=pd.Categorical.from_codes(origin, ["", "the weights", OWN_FREQUENCY]),
        )


def _best_matches(
    weights: pd.DataFrame, found: list[pd.DataFrame], sources: Sequence[Matches]
) -> pd.DataFrame:
    if len(found) == 1:
        return found[0]
    every = pd.concat(found, keys=[each.source for each in sources])
    used = every.row[every.fate <= LAST_USED]
    if (twice := used.duplicated()).any():
        row = used[twice].iloc[0]
        first, second = used[used == row].index.get_level_values(0)[:2]
        weight = weights.iloc[row]
        raise StudyError(
            f"{weight.id or f'{weight.chrom}:{weight.pos:.0f}'} is in both {first} and {second}, and "
            "would count twice. Each genotype file must hold different variants of the same people."
        )
    return every.sort_values("fate", kind="stable").drop_duplicates("row")


def summarise(log: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind of weight, with their number (`weights`), their `size` and an example.

    `filled` counts those whose missing calls were filled from the file's own frequency.
    """
    lost = log.loc[~log.used, ["id", "effect", "variant"]]
    traits = pd.DataFrame(
        {"is_hla": lost.effect.str.contains("HLA"), "same_id": lost.id == lost.variant}
    )
    kinds = log[["number", "fate", "used", "chrom", "size"]].assign(
        **traits.reindex(log.index, fill_value=False),
        has_position=log.pos.notna(),
        filled=(log.frequency_from == OWN_FREQUENCY) & (log.missing > 0),
        row=log.index,
    )
    keys = ["number", "fate", "used", "chrom", "is_hla", "same_id", "has_position"]
    summary = kinds.groupby(keys, sort=False, observed=True, as_index=False).agg(
        weights=("row", "size"),
        size=("size", "sum"),
        filled=("filled", "sum"),
        row=("row", "first"),
    )
    examples = log.loc[summary.pop("row"), ["id", "chrom", "pos"]].to_numpy().tolist()
    return summary.astype({"fate": str}).assign(
        score=log.score.iloc[0], example=[name or f"{c}:{pos:.0f}" for name, c, pos in examples]
    )


def as_logged(log: pd.DataFrame) -> pd.DataFrame:
    return log.filter(LOG_COLUMNS).astype({"pos": "Int64"})


@contextmanager
def writing_log(path: Path) -> Iterator[LogWriter]:
    """Write the log as its parts come. The file appears only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    extension, held, parquet = path.suffix.lower(), list[pd.DataFrame](), None
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch, path.name)
        with ExitStack() as closing:
            stream = closing.enter_context(draft.open("wb"))

            def write(log: pd.DataFrame) -> None:
                nonlocal parquet
                table = as_logged(log)
                if extension == ".parquet":
                    text = dict.fromkeys(table.select_dtypes("category"), str)
                    rows = pa.Table.from_pandas(table.astype(text), preserve_index=False)
                    parquet = parquet or closing.enter_context(
                        pyarrow.parquet.ParquetWriter(stream, rows.schema)
                    )
                    parquet.write_table(rows)
                elif extension != ".xlsx":
                    stream.write(as_delimited(table, extension, header=not stream.tell()))
                elif sum(map(len, held)) <= EXCEL_ROWS:
                    held.append(table)

            yield write
        if held:
            write_result(pd.concat(held), draft)
        draft.replace(path)
