"""A score's weights, from a plain table or from any layout of the PGS Catalog."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from rheumrisk.errors import StudyError
from rheumrisk.genetics.genotypes import plain_chromosome
from rheumrisk.genetics.settings import Matching, is_pgs_id
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.inference import strictly
from rheumrisk.tables.reading import read_user_table
from rheumrisk.tables.table import Table
from rheumrisk.variables import Variable

# Each field's headers, best first. Harmonised positions are the only ones in a known build.
HEADERS = {
    "id": ["hm_rsID", "rsID", "id", "snp", "variant", "variant_id", "marker"],
    "chrom": ["hm_chr", "chr_name", "chrom", "chr", "chromosome"],
    "pos": ["hm_pos", "chr_position", "pos", "position", "bp"],
    "effect": ["effect_allele", "risk_allele", "a1", "allele"],
    "other": ["other_allele", "hm_inferOtherAllele", "a2"],
    "frequency": ["allelefrequency_effect", "frequency", "eaf", "freq"],
    "log": ["effect_weight", "beta", "ln_or", "log_or", "ln(or)", "log(or)", "weight"],
    "ratio": ["or", "odds_ratio"],
}
# What 0, 1 and 2 copies of the effect allele add to the score.
BY_COPIES = ["w0", "w1", "w2"]


@dataclass(frozen=True)
class Weights:
    """A row a weight: `id`, `chrom`, `pos`, `effect`, `other`, `frequency` and `BY_COPIES`."""

    name: str
    table: pd.DataFrame
    build: str = ""

    @property
    def sizes(self) -> pd.Series:
        return self.table[BY_COPIES].max(axis=1) - self.table[BY_COPIES].min(axis=1)


def read_weights(source: str, matching: Matching, column: str | None = None) -> Weights:
    """`source` is a file or a PGS ID. `column` names the odds ratios in a table that has several."""
    path = Path(source)
    if is_pgs_id(source):
        from rheumrisk.genetics.pgs_catalog import downloaded_score

        path = downloaded_score(source.upper(), matching)
    table = read_user_table(
        path, [*(name for names in HEADERS.values() for name in names), column or "id"]
    )
    with pa.input_stream(path) as stream:
        about = dict(
            re.findall(r"^#(\w+)=(\S*)", stream.read(2**14).decode("latin-1"), re.MULTILINE)
        )
    found = pd.DataFrame(
        {field: _text(table, field) for field in ("id", "chrom", "effect", "other")}
    )
    found = found.assign(
        chrom=plain_chromosome(found.chrom),
        pos=_numbers(table, "pos"),
        frequency=_numbers(table, "frequency"),
    )
    found.loc[found.other.str.contains("[/,]"), "other"] = ""
    found[BY_COPIES] = _by_copies(table, column, about.get("weight_type", ""))
    # An HLA allele may go by its effect allele alone, but A, C, G or T names nothing.
    if ((found.id == "") & found.pos.isna() & found.effect.str.fullmatch("(?i)[ACGT]*")).any():
        raise StudyError(f"{path.name}: each weight needs an ID, or a chromosome and position.")
    if (bad := found.frequency.notna() & ~found.frequency.between(0, 1)).any():
        raise table.fault(str(_header(table, "frequency")), bad, "is not a frequency from 0 to 1.")
    name = column or about.get("pgs_id") or path.name.split(".")[0]
    build = about.get("HmPOS_build") or about.get("genome_build", "")
    weights = Weights(name, found.reset_index(drop=True), build.replace("NR", ""))
    if not weights.sizes.any():
        raise StudyError(f"{path.name}: every weight is zero.")
    return Weights(name, weights.table[weights.sizes > 0].reset_index(drop=True), weights.build)


def _header(table: Table, field: str) -> str | None:
    return next(filter(None, map(table.find, HEADERS[field])), None)


def _text(table: Table, field: str) -> pd.Series:
    """Each row's first value among the field's columns."""
    text = pd.Series("", table.cells.index)
    for header in filter(None, map(table.find, HEADERS[field])):
        cells = Cells(table, header)
        text = text.mask(text == "", cells.spread(cells.written.mask(cells.absent, "")))
    return text


def _column(table: Table, header: str, kind: Literal["number", "binary"]) -> pd.Series:
    variable = Variable(name=header, kind=kind)
    return strictly(Cells(table, header), variable, advice="Mend it, or remove its row.")


def _number_column(table: Table, header: str, required: bool = True) -> pd.Series:
    values = _column(table, header, "number")
    if required and values.isna().any():
        raise table.fault(header, values.isna(), "leaves the weight unknown.")
    return values


def _numbers(table: Table, field: str) -> pd.Series | float:
    header = _header(table, field)
    return _number_column(table, header, required=False) if header else np.nan


def _by_copies(table: Table, column: str | None, weight_type: str) -> np.ndarray:
    if not column and not _header(table, "log") and table.find("dosage_0_weight"):
        return np.column_stack(
            [_number_column(table, table.header(f"dosage_{n}_weight")) for n in range(3)]
        )
    header = table.header(column) if column else _header(table, "log") or _header(table, "ratio")
    if header is None:
        raise StudyError(f"{table.name} needs a column named effect_weight, beta or OR.")
    values = _number_column(table, header)
    like_ratios = (values > 0).all() and values.median() > 0.8
    if header.lower() == "weight" and like_ratios and not column:
        raise StudyError(
            f"{table.name}: 'weight' could be odds ratios or their logarithms. Name it OR or beta."
        )
    if (
        column
        or header == _header(table, "ratio")
        or (weight_type.upper() in ("OR", "HR") and like_ratios)
    ):
        if (values <= 0).any():
            raise table.fault(header, values <= 0, "is not an odds ratio, which is above zero.")
        values = np.log(values)
    copies = np.tile([0.0, 1, 2], (len(values), 1))
    for flag, counted in (("is_dominant", [0, 1, 1]), ("is_recessive", [0, 0, 1])):
        if found := table.find(flag):
            copies[_column(table, found, "binary") == 1] = counted
    return copies * values.to_numpy()[:, None]
