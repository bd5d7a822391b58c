"""A score's weights, from a plain table or from any layout of the PGS Catalog."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from rheumrisk.analyses.scores.settings import Matching, is_pgs_id
from rheumrisk.analyses.scores.weight_columns import (
    HEADERS,
    LOG_ODDS_HEADERS,
    Columns,
    find_columns,
    read_alleles,
    read_flags,
    read_numbers,
    read_text,
)
from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.file_sets import GENOTYPE_ENDINGS
from rheumrisk.genotypes.keys import among, name_keys, place_keys
from rheumrisk.genotypes.variants import plain_chromosome
from rheumrisk.tables.parts import table_parts
from rheumrisk.tables.table import Table

# What 0, 1 and 2 copies of the effect allele add to the score.
BY_COPIES = ["w0", "w1", "w2"]
# How many times a weight counts for 0, 1 and 2 copies.
EFFECT_TYPES = {"additive": [0, 1, 2], "dominant": [0, 1, 1], "recessive": [0, 0, 1]}
# Values of the Catalog's weight_type.
_RATIO = r"(?i)OR|HR|(odds|hazard)[ _]ratio"
_LOG_ODDS = r"(?i)(log|ln)[ _(]*(OR|odds([ _]ratio)?)\)?"


@dataclass(frozen=True)
class Weights:
    """A row a weight: `id`, `chrom`, `pos`, `effect`, `other`, `frequency` and `BY_COPIES`.

    `are_log_odds` is whether the file shows them to be log odds ratios.
    """

    name: str
    table: pd.DataFrame
    build: str = ""
    are_log_odds: bool = False

    @cached_property
    def sizes(self) -> pd.Series:
        return pd.Series(np.ptp([self.table[each] for each in BY_COPIES], axis=0), self.table.index)

    @cached_property
    def names(self) -> pd.Series:
        """Each ID in capitals. An HLA allele may go by its effect allele, but A, C, G or T cannot."""
        ids = self.table.id.str.upper()
        if not (unnamed := ids == "").any():
            return ids
        effect = self.table.effect.str.upper()
        return ids.mask(unnamed & ~effect.str.fullmatch("[ACGT]*"), effect)

    @cached_property
    def name_keys(self) -> Integers:
        return name_keys(self.names)

    @cached_property
    def places(self) -> Integers:
        return place_keys(self.table.chrom, self.table.pos)

    @cached_property
    def unplaced(self) -> Booleans:
        table = self.table
        return np.asarray((self.name_keys == 0) & (table.pos.isna() | (table.chrom == "")))


@dataclass(frozen=True)
class _Scale:
    """The column of weights, and what its numbers are. With no header, each dosage has a column."""

    header: str | None
    are_ratios: bool
    are_log_odds: bool


def read_weights(source: str, matching: Matching, column: str | None = None) -> Weights:
    """All of `weight_parts` at once."""
    parts = list(weight_parts(source, matching, column))
    return replace(parts[0], table=pd.concat([part.table for part in parts], ignore_index=True))


def weight_parts(source: str, matching: Matching, column: str | None = None) -> Iterator[Weights]:
    """`source` is a file or a PGS ID. `column` names the odds ratios in a table that has several.

    Weights of zero are dropped. The first part decides whether the numbers are ratios.
    """
    path = _weights_file(source, matching)
    about = _metadata(path)
    name = column or about.get("pgs_id") or path.name.split(".")[0]
    build = (about.get("HmPOS_build") or about.get("genome_build", "")).replace("NR", "")
    given = {} if "pgs_id" in about else matching.headers
    wanted = [*(each for names in HEADERS.values() for each in names), *given.values()]
    scale, any_weight, any_placed = None, False, False
    seen: Integers = np.zeros(0, np.int64)
    for table in table_parts(path, [*wanted, column or "id"]):
        columns = find_columns(table, given)
        found = _read_variants(table, columns)
        scale = scale or _find_scale(
            table, columns, column, about.get("weight_type", ""), "beta" in given
        )
        found[BY_COPIES] = _by_copies(table, scale)
        weights = Weights(name, found, build, scale.are_log_odds)
        if not weights.sizes.all():
            weights = replace(weights, table=found[weights.sizes > 0])
        if weights.table.empty:
            continue
        any_weight, any_placed = True, any_placed or not weights.unplaced.all()
        # A published score is summed as published, and the log shows the weights that share a variant.
        if "pgs_id" not in about and not table.find("accession"):
            seen = _refuse_repeats(weights, seen, table.name)
        yield weights
    if not any_weight:
        raise StudyError(f"{path.name}: every weight is zero.")
    if not any_placed:
        raise StudyError(
            f"{path.name}: each weight needs an ID, or a chromosome and position. If a column has "
            "them, name it with --header id=NAME (in a study, `headers`)."
        )


def _weights_file(source: str, matching: Matching) -> Path:
    if is_pgs_id(source):
        from rheumrisk.analyses.scores.pgs_catalog import downloaded_score

        return downloaded_score(source.upper(), matching)
    path = Path(source)
    if path.name.lower().endswith(GENOTYPE_ENDINGS):
        raise StudyError(
            f"{path.name} holds genotypes, where weights are expected. Name all the genotype files "
            "first."
        )
    if not path.is_file():
        raise StudyError(f"There is no file {path}.")
    return path


def _metadata(path: Path) -> dict[str, str]:
    """The lines of the form #key=value at the top of a PGS Catalog file."""
    # The reader of the table explains a file that is damaged.
    with suppress(OSError), pa.input_stream(path) as stream:
        top = stream.read(2**14).decode("latin-1")
        return {k: value.strip() for k, value in re.findall(r"(?m)^#(\w+)=([^\t\r\n]*)", top)}
    return {}


def _read_variants(table: Table, columns: Columns) -> pd.DataFrame:
    effect, other = read_alleles(table, columns)
    numbers = {
        field: read_numbers(table, columns[field][0]) if columns[field] else np.nan
        for field in ("position", "frequency")
    }
    found = pd.DataFrame(
        {
            "id": read_text(table, columns["id"]),
            "chrom": plain_chromosome(read_text(table, columns["chromosome"])),
            "effect": effect,
            "other": other,
            "pos": numbers["position"],
            "frequency": numbers["frequency"],
        }
    )
    if (bad := found.frequency.notna() & ~found.frequency.between(0, 1)).any():
        raise table.fault(columns["frequency"][0], bad, "is not a frequency from 0 to 1.")
    if (bad := (found.pos > found.pos.round()) | (found.pos < found.pos.round())).any():
        raise table.fault(columns["position"][0], bad, "is not a position in whole base pairs.")
    return found


def _refuse_repeats(weights: Weights, seen: Integers, file: str) -> Integers:
    """`seen` has a sorted key for each earlier weight. Gives it with these weights' keys."""
    rows = weights.table
    described = {
        "name": weights.name_keys,
        "place": weights.places,
        "alleles": _allele_keys(rows.effect) + _allele_keys(rows.other),
        # One variant may have a dominant weight and a recessive one.
        "effect_type": 2 * (rows.w1 == rows.w2) + (rows.w0 == rows.w1),
    }
    keys = pd.util.hash_pandas_object(pd.DataFrame(described)[~weights.unplaced], index=False)
    keys = keys.astype(np.int64)
    if (repeated := keys.duplicated() | among(keys.to_numpy(), seen)).any():
        row = repeated.idxmax()
        name = rows.id[row] or weights.names[row] or f"{rows.chrom[row]}:{rows.pos[row]:.0f}"
        raise StudyError(
            f"{file}, row {row}: {name} already has a weight, and would count twice. "
            "Keep one row for it."
        )
    return np.sort(np.append(seen, np.sort(keys)), kind="stable")


def _allele_keys(alleles: pd.Series) -> Integers:
    codes, distinct = pd.factorize(alleles)
    return name_keys(pd.Series(distinct).str.upper())[codes]


def _required_numbers(table: Table, header: str) -> pd.Series:
    values = read_numbers(table, header)
    if values.isna().any():
        raise table.fault(header, values.isna(), "leaves the weight unknown.")
    return values


def _find_scale(
    table: Table, columns: Columns, column: str | None, weight_type: str, is_given: bool
) -> _Scale:
    stated = bool(re.fullmatch(_LOG_ODDS, weight_type))
    logs, ratios = (next(iter(columns[field]), None) for field in ("beta", "odds_ratio"))
    if column:
        return _Scale(table.header(column), True, True)
    if not logs and table.find("dosage_0_weight"):
        return _Scale(None, False, stated)
    if not logs and ratios:
        return _Scale(ratios, True, ratios != table.find("hazard_ratio"))
    if not logs:
        raise StudyError(
            f"{table.name} needs a column named effect_weight, beta or OR, and has "
            f"{', '.join(table.cells.columns[:20])}. Say which holds the weights with --header "
            "beta=NAME or --header odds_ratio=NAME (in a study, `headers`)."
        )
    values = _required_numbers(table, logs)
    like_ratios = (values > 0).all() and values.median() > 0.8
    if logs.lower() in ("weight", "effect") and like_ratios and not is_given:
        raise StudyError(
            f"{table.name}: '{logs}' could be odds ratios or their logarithms. Name it OR or beta."
        )
    if re.fullmatch(_RATIO, weight_type) and like_ratios:
        return _Scale(logs, True, weight_type.upper().startswith("O"))
    if logs in map(table.find, LOG_ODDS_HEADERS):
        stated = True
    elif ratios and not stated and ratios != table.find("hazard_ratio"):
        # Odds ratios are often printed to two decimal places.
        printed = pd.to_numeric(read_text(table, [ratios]), errors="coerce")
        stated = bool(np.allclose(np.exp(values), printed, rtol=0.01, atol=0.006))
    return _Scale(logs, False, stated)


def _by_copies(table: Table, scale: _Scale) -> Floats:
    """The weights for 0, 1 and 2 copies."""
    if scale.header is None:
        headers = (table.header(f"dosage_{n}_weight") for n in range(3))
        return np.column_stack([_required_numbers(table, each) for each in headers])
    values = _required_numbers(table, scale.header)
    if scale.are_ratios:
        if (values <= 0).any():
            raise table.fault(
                scale.header, values <= 0, "is not an odds ratio, which is above zero."
            )
        values = np.log(values)
    return np.array(list(EFFECT_TYPES.values()))[_effect_types(table)] * values.to_numpy()[:, None]


def _effect_types(table: Table) -> Integers:
    """Each weight's position in `EFFECT_TYPES`."""
    kinds, types = pd.Index(EFFECT_TYPES), pd.Series(0, table.cells.index)
    if header := table.find("effect_type"):
        types[:] = kinds.get_indexer(read_text(table, [header]).str.lower().replace("", "additive"))
        if (types < 0).any():
            raise table.fault(header, types < 0, "is not additive, dominant or recessive.")
    for number, kind in enumerate(kinds[1:], start=1):
        if header := table.find(f"is_{kind}"):
            flagged = read_flags(table, header)
            if (both := flagged & ~types.isin([0, number])).any():
                raise table.fault(header, both, "makes the weight both dominant and recessive.")
            types = types.mask(flagged, number)
    return np.asarray(types)
