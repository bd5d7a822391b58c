"""Build a G-PROB model from its settings, and diagnose patients with it."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.analyses.gprob.model import LIKELY, SEXES, UNLIKELY, GprobModel, Score
from rheumrisk.analyses.gprob.population import simulate_sums
from rheumrisk.analyses.gprob.settings import Gprob, Patients, Subtype
from rheumrisk.analyses.scores.sample_scores import SampleScores
from rheumrisk.analyses.scores.scoring import score_sample
from rheumrisk.analyses.scores.settings import Matching
from rheumrisk.analyses.scores.summing import expected_weight
from rheumrisk.analyses.scores.weights import BY_COPIES, Weights, read_weights
from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.table import read_sexes
from rheumrisk.seeds import derive_seed
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.reading import read_user_table
from rheumrisk.tables.rows import read_ids

REFERENCE_PEOPLE = 200_000
FEWEST_OF_A_SEX = 5
# Knevel et al. (2020) built these from effects on something other than the odds of disease.
OTHER_SCALES = {"PGS000199": "effects on serum urate"}


def build_model(
    settings: Gprob, seed: int, simulated: bool = False
) -> tuple[GprobModel, pd.DataFrame]:
    """The model with its intercepts solved on the reference population, and each weight's match status."""
    scores, weights = [], {}
    for name, disease in settings.diseases.items():
        female = 2 * disease.female_to_male / (1 + disease.female_to_male)
        by_sex = disease.prevalence * np.array([female, 2 - female])
        if not disease.score:
            scores.append(Score(disease=name, name=name, prevalence=tuple(by_sex)))
        for number, subtype in enumerate(disease.score, start=1):
            label = name if len(disease.score) == 1 else f"{name} {number}"
            share = subtype.share / sum(each.share for each in disease.score)
            weights[label] = replace(_weights_of(name, subtype, settings), name=label)
            scores.append(
                Score(
                    disease=name,
                    name=label,
                    risk_groups=subtype.risk_groups,
                    prevalence=tuple(by_sex * share),
                )
            )
    if not weights:
        raise StudyError("gprob.diseases: at least one needs a `score`.")

    if settings.reference:
        scored = score_sample(
            settings.reference,
            [[each] for each in weights.values()],
            settings,
            own_frequencies=True,
        )
        log = scored.log
    else:
        log = pd.concat(_with_frequencies(each, settings) for each in weights.values())
    for index, score in enumerate(scores):
        if score.name in weights:
            kept = log[(log.score == score.name) & log.used][list(weights[score.name].table)]
            columns = kept.astype(object).where(kept.notna(), None).to_dict("list")
            scores[index] = score.model_copy(
                update={"weights": columns, "build": weights[score.name].build}
            )

    if settings.reference:
        genotyped = ~scored.without_calls
        sums = _with_blank_scores(scores, scored.sums)[genotyped]
        sex = describe_people(scored, settings.reference).sex[genotyped]
        if min((sex != other).sum() for other in SEXES) < FEWEST_OF_A_SEX:
            raise StudyError(
                f"gprob.reference needs at least {FEWEST_OF_A_SEX} people of each sex."
            )
        reference = f"the {len(sums):,} people of {Path(settings.reference.genotypes[0]).name}"
    else:
        sums, sex = simulate_sums(scores, REFERENCE_PEOPLE, derive_seed(seed, "reference"))
        reference = f"{REFERENCE_PEOPLE:,} people simulated from the weights' allele frequencies"
    shared = settings.model_dump(include={"shrinkage", "clinic", "ancestry", "keep_ambiguous"})
    model = GprobModel(scores=scores, reference=reference, simulated=simulated, **shared)
    return model.calibrated(sums, sex, settings.shrinkage), log


def score_patients(
    model: GprobModel, patients: Patients, min_overlap: float = 0.75
) -> tuple[SampleScores, pd.DataFrame]:
    """A variant that a patient lacks counts at the reference's mean, so the intercepts still hold.

    The sums of a patient with no call at all are NaN.
    """
    matching = Matching(keep_ambiguous=model.keep_ambiguous, min_overlap=min_overlap)
    scored = score_sample(
        patients, [[each.as_weights] for each in model.scores if each.weights], matching
    )
    lacking = scored.log[~scored.log.used]
    means = expected_weight(lacking[BY_COPIES].to_numpy(), lacking.frequency.to_numpy())
    sums = scored.sums + np.bincount(lacking.number, means, scored.sums.shape[1])
    sums[scored.without_calls] = np.nan
    return replace(scored, sums=_with_blank_scores(model.scores, sums)), describe_people(
        scored, patients
    )


def diagnosis_table(model: GprobModel, sums: Floats, people: pd.DataFrame) -> pd.DataFrame:
    no_calls = np.isnan(sums).any(axis=1)
    found = pd.DataFrame(
        model.probabilities(sums, people.sex.to_numpy(str)), columns=model.diseases
    )
    found.loc[no_calls] = np.nan

    def listed(chosen: pd.DataFrame) -> list[str]:
        names = list(chosen)
        return ["; ".join(compress(names, row)) for row in chosen.to_numpy().tolist()]

    note = (
        f"weights from people of {model.ancestry} ancestry"
        + "; SIMULATED weights" * model.simulated
    )
    notes = note + people.sex.eq("").map({True: "; sex unknown, so both are averaged", False: ""})
    return pd.concat([people[["id", "sex"]], found.add_prefix("p_")], axis=1).assign(
        likely=listed(found > LIKELY),
        unlikely=listed(found < UNLIKELY),
        note=notes.mask(no_calls, "no result: no variant has a call"),
    )


def describe_people(scored: SampleScores, patients: Patients) -> pd.DataFrame:
    """The genotyped people, with what the patients' table says of them."""
    people = scored.people.reset_index(drop=True)
    if patients.table is None:
        return people
    table = read_user_table(patients.table, ["id", "sex", "diagnosis"])
    known = pd.DataFrame({"id": read_ids(table, "id", unique=True), "sex": read_sexes(table)})
    for name in ("diagnosis", "first_diagnosis"):
        if header := table.find(name):
            cells = Cells(table, header)
            known[name] = cells.spread(cells.words.mask(cells.absent))
    if not known.id.isin(people.id).any():
        raise StudyError(f"{table.name} has none of the IDs of {patients.genotypes[0]}.")
    joined = people[["id"]].merge(known, how="left")
    return joined.assign(sex=joined.sex.replace("", np.nan).fillna(people.sex))


def _weights_of(disease: str, subtype: Subtype, matching: Matching) -> Weights:
    """A score moves the log odds by its sum, unless risk groups turn the sum into an odds ratio."""
    weights = read_weights(subtype.weights, matching, subtype.column)
    if subtype.risk_groups or subtype.scale:
        return weights
    groups = "give `risk_groups`, which turn the score into odds ratios, or use other weights."
    if scale := OTHER_SCALES.get(weights.name):
        raise StudyError(
            f"gprob.diseases.{disease}: the weights of {weights.name} are {scale}, and not log "
            f"odds ratios. Either {groups}"
        )
    if not weights.are_log_odds:
        raise StudyError(
            f"gprob.diseases.{disease}: {Path(subtype.weights).name} does not say that its weights "
            "are log odds ratios, which G-PROB needs. If its source says so, write "
            f"`score: {{weights: ..., scale: log_odds_ratio}}`. If not, {groups}"
        )
    return weights


def _with_frequencies(weights: Weights, matching: Matching) -> pd.DataFrame:
    used = weights.table.frequency.notna()
    if (
        share := weights.sizes[used].sum() / weights.sizes.sum()
    ) < matching.min_overlap or not share:
        raise StudyError(
            f"Only {share:.0%} of the weight of {weights.name} has an allele frequency, too little to "
            "simulate a population from. Give genotypes as gprob.reference."
        )
    fate = used.map({True: "matched", False: "left out: no frequency"})
    return weights.table.assign(score=weights.name, size=weights.sizes, used=used, fate=fate)


def _with_blank_scores(scores: list[Score], sums: Floats) -> Floats:
    every = np.zeros((len(sums), len(scores)))
    every[:, [bool(score.weights) for score in scores]] = sums
    return every
