"""The columns of a weights file, under the names that different programs give them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from rheumrisk.analyses.scores.settings import WeightField
from rheumrisk.errors import StudyError
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.inference import parse_column
from rheumrisk.tables.table import Table
from rheumrisk.tables.words import MISSING
from rheumrisk.variables import Variable

# The headers that a table has for each field, best first.
type Columns = dict[WeightField, list[str]]

LOG_ODDS_HEADERS = ["beta", "ln_or", "log_or", "ln(or)", "log(or)"]
# Each field's headers, best first. Harmonised positions are the only ones in a known build.
HEADERS: Columns = {
    "id": [
        "hm_rsID", "rsID", "id", "snp", "variant", "variant_id", "marker", "marker_name", "rsids",
        "rs", "rs_number", "snp_id", "marker_id",
    ],
    "chromosome": ["hm_chr", "hm_chrom", "chr_name", "chrom", "#chrom", "chr", "#chr", "chromosome"],
    "position": [
        "hm_pos", "chr_position", "pos", "position", "bp", "base_pair_location", "genpos", "ps",
    ],
    "effect_allele": ["effect_allele", "risk_allele", "ea", "tested_allele", "a1", "allele"],
    "other_allele": [
        "other_allele", "hm_inferOtherAllele", "non_effect_allele", "nea", "oa", "a2", "a0",
        "allele0", "omitted",
    ],
    "frequency": [
        "allelefrequency_effect", "effect_allele_frequency", "effect_allele_freq", "frequency",
        "eaf", "freq", "a1freq", "af1", "freq1",
    ],
    "beta": ["effect_weight", *LOG_ODDS_HEADERS, "weight", "b"],
    "odds_ratio": ["or", "odds_ratio", "hazard_ratio"],
}  # fmt: skip
# Programs disagree about which of Allele1 and Allele2, or REF and ALT, a weight is for. Each is known
# by having all of these headers, and one more that marks it.
PROGRAMS: dict[str, tuple[str, dict[WeightField, str]]] = {
    "GEMMA": ("n_miss", {"effect_allele": "allele1", "other_allele": "allele0", "frequency": "af"}),
    "REGENIE and BOLT-LMM": ("allele0", {"effect_allele": "allele1"}),
    "METAL": (
        "MarkerName",
        {"effect_allele": "Allele1", "other_allele": "Allele2", "beta": "Effect"},
    ),
    "SAIGE": (
        "AF_Allele2",
        {"effect_allele": "Allele2", "other_allele": "Allele1", "frequency": "AF_Allele2"},
    ),
    "FinnGen": ("sebeta", {"effect_allele": "alt", "other_allele": "ref", "frequency": "af_alt"}),
    "SNPTEST": (
        "frequentist_add_beta_1",
        {"effect_allele": "alleleB", "other_allele": "alleleA", "beta": "frequentist_add_beta_1"},
    ),
}


def find_columns(table: Table, given: Mapping[WeightField, str]) -> Columns:
    """By the headers that the user has `given`, and for the rest by the names that are known."""
    columns = {
        field: list(filter(None, map(table.find, names))) for field, names in HEADERS.items()
    }
    for mark, headers in PROGRAMS.values():
        if not columns["effect_allele"] and all(map(table.find, [mark, *headers.values()])):
            columns |= {field: [table.header(name)] for field, name in headers.items()}
    named = {field: [table.header(name)] for field, name in given.items()}
    if "effect_allele" in named and named["effect_allele"] != columns["effect_allele"][:1]:
        # Nothing says that the file's frequency is of this allele.
        columns["frequency"] = []
    if "odds_ratio" in named:
        columns["beta"] = []
    return columns | named


def read_text(table: Table, headers: list[str]) -> pd.Series:
    """Each row's first value among those columns, or else empty text."""
    text = None
    for header in headers:
        values = table.cells[header]
        if _is_bare_text(values):
            values = _blanked(values, "")
        else:
            cells = Cells(table, header)
            values = cells.spread(cells.written.mask(cells.absent, ""))
        text = values if text is None else text.mask(text == "", values)
    return pd.Series("", table.cells.index) if text is None else text


def read_numbers(table: Table, header: str) -> pd.Series:
    values = table.cells[header]
    if values.dtype == "str" and not table.may_use_decimal_comma:
        # Millions of numbers as programs print them need none of the care that typed ones do.
        with suppress(pa.ArrowInvalid):
            numbers = pa.array(_blanked(values, None)).cast(pa.float64())
            found = pd.Series(numbers.to_numpy(zero_copy_only=False), values.index)
            if not np.isinf(found).any():
                return found
    return _parsed(table, header, "number")


def read_flags(table: Table, header: str) -> pd.Series:
    return _parsed(table, header, "binary") == 1


def read_alleles(table: Table, columns: Columns) -> tuple[pd.Series, pd.Series]:
    """The effect allele and the other, which is empty where it is not given or is one of several."""
    if not columns["effect_allele"]:
        _refuse_unnamed_alleles(table, columns)
    effect = read_text(table, columns["effect_allele"][:1])
    other = read_text(table, columns["other_allele"])
    pair = list(filter(None, map(table.find, ["ref", "alt"])))
    if len(pair) == 2 and not columns["other_allele"]:
        ref, alt = (read_text(table, [header]) for header in pair)
        other = other.mask(effect == ref, alt).mask(effect == alt, ref)
    is_unknown = other.str.contains("[/,]") | (other == effect)
    return effect, other.mask(is_unknown, "") if is_unknown.any() else other


def _parsed(table: Table, header: str, kind: Literal["number", "binary"]) -> pd.Series:
    variable = Variable(name=header, kind=kind)
    return parse_column(Cells(table, header), variable, advice="Mend it, or remove its row.")


def _is_bare_text(values: pd.Series) -> bool:
    """Whether there is nothing to trim: no space, quote or null."""
    return values.dtype == "str" and not (values.hasnans or values.str.contains("[^!#-~]").any())


def _blanked(values: pd.Series, blank: str | None) -> pd.Series:
    absent = values.str.lower().isin(MISSING)
    return values.mask(absent, blank) if absent.any() else values


def _refuse_unnamed_alleles(table: Table, columns: Columns) -> None:
    known = {*columns["other_allele"], *columns["id"], *columns["chromosome"]}
    is_allele = (
        table.cells.head(1000).astype(str).apply(lambda c: c.str.fullmatch("(?i) *[ACGT]+ *"))
    )
    if found := [
        f"'{name}'" for name, share in is_allele.mean().items() if share > 0.5 and name not in known
    ]:
        raise StudyError(
            f"{table.name} has alleles in {' and '.join(found)}, but nothing says which allele the "
            "weights are for. Say so with --header effect_allele=NAME --header other_allele=NAME "
            "(in a study, `headers`), or give the columns those names."
        )
