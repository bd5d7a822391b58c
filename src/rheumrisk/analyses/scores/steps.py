"""The workflow's steps for genetic scores."""

import logging
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.analyses.scores.match_log import writing_log
from rheumrisk.analyses.scores.pgs_catalog import downloaded_score, with_downloads
from rheumrisk.analyses.scores.scoring import combine_sources, named_weights
from rheumrisk.analyses.scores.settings import Matching, Scores
from rheumrisk.analyses.scores.source_scores import Scorer
from rheumrisk.analyses.scores.sources import Source
from rheumrisk.analyses.scores.weight_store import WeightStore, store_weights
from rheumrisk.genotypes.file_sets import existing_files
from rheumrisk.genotypes.formats import open_genotypes, positions_among
from rheumrisk.store import write_file


def download_score(pgs_id: str, matching: Matching, target: Path) -> None:
    """The copy is for a cluster's nodes, which may not see the user's cache."""
    shutil.copyfile(downloaded_score(pgs_id, matching), target)


def read_score_weights(
    sources: dict[str, str], downloads: list[Path], matching: Matching, target: Path
) -> None:
    files = {name: with_downloads(source, downloads) for name, source in sources.items()}
    store_weights(named_weights(files, matching), target)


def sum_source(
    weights: Path,
    sources: list[Source],
    number: int,
    fasta: str | None,
    matching: Matching,
    cores: int,
    targets: dict[str, Path],
) -> None:
    """Score one of a sample's `sources`, counting from 1."""
    source, first = sources[number - 1], Path(sources[0].path)
    genotypes = open_genotypes(path := Path(source.path), fasta)
    people = (genotypes if path == first else open_genotypes(first)).people
    totals = Scorer(WeightStore(weights), matching, cores).score(
        genotypes,
        path.name + (f" (chromosome {source.chromosome})" if source.chromosome else ""),
        positions_among(genotypes, path, people, first),
        targets["matches"],
        source.chromosome,
        one_of_several=len(sources) > 1,
    )
    np.save(targets["totals"], totals)


def combine_scores(
    weights: Path, scores: Scores, sums: dict[str, list[dict[str, Path]]], targets: dict[str, Path]
) -> None:
    """The scores of a study's own and external people, from the `sums` of each one's sources."""
    scorer, samples = Scorer(WeightStore(weights), scores), []
    with writing_log(targets["log"]) as write_log:
        for name, sample in scores.samples.items():
            people = open_genotypes(existing_files(sample.genotypes)[0]).people
            totals = sum((np.load(each["totals"]) for each in sums[name]), np.zeros(1))
            matches = [each["matches"] for each in sums[name]]
            samples.append(combine_sources(scorer, sample, people, totals, matches, write_log))
    logging.getLogger(__name__).info("\n".join(note for scored in samples for note in scored.notes))
    table = pd.concat(scored.table for scored in samples).drop_duplicates("id")
    write_file(table, str(targets["scores"]))
    fates = pd.concat(scored.summary for scored in samples).groupby(["score", "fate"], sort=False)
    write_file(fates[["weights", "size", "filled"]].sum().reset_index(), str(targets["summary"]))
