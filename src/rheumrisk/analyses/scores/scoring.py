"""Score a sample: sum the weights over each of its genotype files, and put the results together."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.analyses.scores.match_log import LogWriter, log_parts, summarise
from rheumrisk.analyses.scores.overlap import joint_coverage, require_overlap
from rheumrisk.analyses.scores.sample_scores import SampleScores
from rheumrisk.analyses.scores.settings import Matching, Sample
from rheumrisk.analyses.scores.source_scores import Matches, Scorer
from rheumrisk.analyses.scores.weight_store import store_weights
from rheumrisk.analyses.scores.weights import Weights, weight_parts
from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.file_sets import existing_files
from rheumrisk.genotypes.formats import open_genotypes, positions_among


def named_weights(sources: Mapping[str, str], matching: Matching) -> Iterator[Iterator[Weights]]:
    for name, source in sources.items():
        yield (replace(part, name=name) for part in weight_parts(source, matching))


def score_files(
    sample: Sample,
    sources: Sequence[str],
    matching: Matching,
    cores: int = 1,
    write_log: LogWriter | None = None,
) -> SampleScores:
    """Score weights files or PGS IDs, under their own names."""
    scores = (weight_parts(source, matching) for source in sources)
    return score_sample(sample, scores, matching, cores=cores, write_log=write_log)


def score_sample(
    sample: Sample,
    scores: Iterable[Iterable[Weights]],
    matching: Matching,
    own_frequencies: bool = False,
    cores: int = 1,
    write_log: LogWriter | None = None,
) -> SampleScores:
    """Each score comes as its parts. The people are those of the first genotype file."""
    first, *others = paths = existing_files(sample.genotypes)
    genotypes = open_genotypes(first, sample.fasta)
    people = genotypes.people
    with tempfile.TemporaryDirectory() as scratch:
        weights = store_weights(scores, Path(scratch, "weights.arrow"))
        scorer = Scorer(weights, matching, cores, own_frequencies)
        outputs = [Path(scratch, f"{number}.arrow") for number in range(len(paths))]
        totals = np.zeros((2, len(weights.scores), len(people)))
        for number, (path, output) in enumerate(zip(paths, outputs, strict=True)):
            genotypes = open_genotypes(path, sample.fasta) if number else genotypes
            totals += scorer.score(
                genotypes,
                path.name,
                positions_among(genotypes, path, people, first),
                output,
                one_of_several=bool(others),
                is_alone=not (others or sample.extra),
            )
        del genotypes
        return combine_sources(scorer, sample, people, totals, outputs, write_log)


def combine_sources(
    scorer: Scorer,
    sample: Sample,
    people: pd.DataFrame,
    totals: Floats,
    match_files: Sequence[Path],
    write_log: LogWriter | None = None,
) -> SampleScores:
    """Add the `extra` table to the `totals` of the genotype files, and check that enough is matched."""
    sources, kept, summaries = list(map(Matches, match_files)), list[pd.DataFrame](), []
    coverage = joint_coverage([each.coverage for each in sources])
    with tempfile.TemporaryDirectory() as scratch:
        if sample.extra:
            path, output = existing_files([sample.extra])[0], Path(scratch, "extra.arrow")
            extra = open_genotypes(path)
            if (order := pd.Index(extra.people.id).get_indexer(people.id)).max() < 0:
                raise StudyError(f"{sample.extra} has none of the IDs of {sample.genotypes[0]}.")
            totals = totals + scorer.score(extra, path.name, order, output, earlier=sources)
            sources.append(Matches(output))
        for part in log_parts(scorer.weights, sources, scorer.own_frequencies):
            summaries.append(summarise(part))
            (write_log or kept.append)(part)
    summary = pd.concat(summaries, ignore_index=True)
    for number, score in enumerate(scorer.weights.scores):
        own = summary[summary.number == number]
        require_overlap(own, scorer.matching.min_overlap, score.build, coverage)
    sums, uncalled = totals.transpose(0, 2, 1)
    called = (1 - uncalled / np.bincount(summary.number, summary["size"] * summary.used)).round(10)
    log = pd.concat(kept, ignore_index=True) if kept else pd.DataFrame()
    log = log.astype(dict.fromkeys(log.select_dtypes("category"), str))
    return SampleScores(people, sums, called, summary, log, coverage.lists_only_variants)
