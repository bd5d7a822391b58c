"""SIMULATED genotypes and INVENTED weights, for the shipped studies."""

from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.genetics.gprob import solve_intercept
from rheumrisk.genetics.population import draw_diseases
from rheumrisk.models.logistic import risk_from

HLA_BY_SMOKING = 1.8
CASE_CONTROL_PREVALENCE = 0.02
# Each invented disease's prevalence in women and in men, as config/gprob.yaml states them.
DISEASES = {
    "alpha": (0.015, 0.005),
    "beta": (0.018, 0.002),
    "gamma": (0.005, 0.015),
    "other": (0.01, 0.01),
}


def invented_variants(count: int, random: np.random.Generator) -> pd.DataFrame:
    alleles = random.choice([["A", "G"], ["C", "T"], ["G", "T"], ["C", "A"]], count)
    place = {"chrom": 1 + np.arange(count) * 22 // count, "pos": 1000 * (np.arange(count) + 1)}
    named = {
        "id": [f"sim{n + 1}" for n in range(count)],
        "effect_allele": alleles[:, 0],
        "other_allele": alleles[:, 1],
    }
    return pd.DataFrame(named | place).assign(frequency=random.uniform(0.08, 0.6, count).round(3))


def write_bed(path: Path, copies: Floats, variants: pd.DataFrame, ids: pd.Series) -> None:
    """`copies` has a row a person; NaN is a missing call."""
    codes = np.select([copies == 2, copies == 1, copies == 0], [0, 2, 3], 1).astype(np.uint8).T
    codes = np.pad(codes, ((0, 0), (0, -len(copies) % 4)))
    codes = codes.reshape(len(variants), codes.shape[1] // 4, 4)
    path.write_bytes(b"\x6c\x1b\x01" + (codes @ np.array([1, 4, 16, 64], np.uint8)).tobytes())
    bim = variants.assign(cm=0)[["chrom", "id", "cm", "pos", "effect_allele", "other_allele"]]
    bim.to_csv(path.with_suffix(".bim"), sep="\t", header=False, index=False)
    path.with_suffix(".fam").write_text("".join(f"0\t{each}\t0\t0\t0\t-9\n" for each in ids))


def write_case_control(folder: Path, random: np.random.Generator) -> None:
    """Two samples from a population in which smoking strengthens the effect of an HLA allele."""
    size, variants = 120_000, invented_variants(30, random)
    variants["OR"] = random.uniform(1.05, 1.3, len(variants)).round(2)
    copies = random.binomial(2, variants.frequency, (size, len(variants)))
    hla = random.binomial(2, 0.25, size)
    people = pd.DataFrame(
        {"id": [f"P{n:06}" for n in range(size)], "age": random.integers(25, 75, size)}
    )
    people = people.assign(
        female=random.binomial(1, 0.5, size), smoking=random.binomial(1, 0.4, size)
    )
    shift = (
        0.02 * people.age
        + 0.8 * people.female
        + 0.2 * people.smoking
        + copies @ np.log(variants.OR)
    )
    shift += hla * (np.log(1.6) + np.log(HLA_BY_SMOKING) * people.smoking)
    people["ill"] = (
        random.random(size)
        < risk_from(shift + solve_intercept(shift.to_numpy(), CASE_CONTROL_PREVALENCE))
    ) * 1
    sample = people.groupby("ill").head(2000).sample(frac=1, random_state=random)
    sample[:2600].to_csv(folder / "first.csv", index=False)
    sample[2600:].to_csv(folder / "second.csv", index=False)
    write_bed(folder / "people.bed", _with_gaps(copies[sample.index], random), variants, sample.id)
    sample[["id"]].assign(**{"HLA-SIM": hla[sample.index]}).to_csv(folder / "hla.csv", index=False)
    variants.to_csv(folder / "snp-weights.csv", index=False)
    (folder / "hla-weights.csv").write_text("effect_allele,beta\nHLA-SIM,1\n")


def write_clinic(folder: Path, random: np.random.Generator) -> None:
    """Patients with one of four invented diseases, and a clinician who is right two times in three."""
    size, variants = 20_000, invented_variants(120, random)
    for name in list(DISEASES)[:-1]:
        variants[name] = np.exp(
            random.normal(0, 0.4, len(variants)) * (random.random(len(variants)) < 0.35)
        ).round(2)
    copies = random.binomial(2, variants.frequency, (size, len(variants)))
    male = random.random(size) < 0.5
    risks = np.empty((size, len(DISEASES)))
    for column, (name, prevalences) in enumerate(DISEASES.items()):
        # The true effects are half of the listed ones, as if those had been overstated.
        shift = copies @ np.log(variants[name]) / 2 if name in variants else np.zeros(size)
        risks[:, column] = risk_from(
            shift + np.array([solve_intercept(shift, p) for p in prevalences])[male * 1]
        )
    truth = draw_diseases(risks, int(random.integers(2**31)))
    ill, names = truth < len(DISEASES), np.array(list(DISEASES))
    guess = np.where(
        random.random(ill.sum()) < 0.55, truth[ill], random.integers(len(names), size=ill.sum())
    )
    patients = pd.DataFrame(
        {"id": [f"C{n:04}" for n in range(ill.sum())], "sex": np.where(male[ill], "male", "female")}
    )
    patients.assign(diagnosis=names[truth[ill]], first_diagnosis=names[guess]).to_csv(
        folder / "patients.csv", index=False
    )
    write_bed(folder / "patients.bed", _with_gaps(copies[ill], random), variants, patients.id)
    variants.to_csv(folder / "panel.csv", index=False)


def write_families(folder: Path, random: np.random.Generator) -> None:
    """Affected sibling pairs and unrelated controls. The SNPs sim100, sim200 ... sim500 matter."""
    size, variants = 2500, invented_variants(1000, random)
    parents = random.random((4, size, len(variants))) < variants.frequency.to_numpy()

    inherited = np.where(random.random((2, *parents[:2].shape)) < 0.5, parents[:2], parents[2:])
    siblings = inherited.sum(axis=1)
    shift = siblings[..., 99:500:100].sum(axis=2) * np.log(1.8)
    ill = random.random(shift.shape) < risk_from(shift + solve_intercept(shift.ravel(), 0.25))
    pairs, controls = np.flatnonzero(ill.all(axis=0))[:170], np.flatnonzero(~ill[0])[:400]
    copies = np.vstack([siblings[0, pairs], siblings[1, pairs], siblings[0, controls]])
    count = len(copies)
    people = pd.DataFrame(
        {
            "id": [f"S{n:04}" for n in range(count)],
            "family": np.concatenate([pairs, pairs, controls]),
        }
    )
    people = people.assign(
        ill=(people.index < 2 * len(pairs)) * 1, female=random.binomial(1, 0.6, count)
    )
    kind = random.random(count) < 0.5
    for number in range(8):
        people[f"sign_{number + 1}"] = (
            random.random(count) < np.where(kind == (number < 4), 0.85, 0.1)
        ) * 1
    people.to_csv(folder / "families.csv", index=False)
    write_bed(folder / "families.bed", _with_gaps(copies, random), variants, people.id)


def _with_gaps(copies: np.ndarray, random: np.random.Generator) -> Floats:
    return np.where(random.random(copies.shape) < 0.01, np.nan, copies)
