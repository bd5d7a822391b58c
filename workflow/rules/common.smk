from pathlib import Path

ENVIRONMENT = f"{workflow.basedir}/envs/rheumrisk.yaml"
FOLDS = study.partitions[1:]
SEARCHING = "famd_ga" in study.models


# The paper's split writes at the top of the results, and each fold in a folder of its own.
wildcard_constraints:
    partition=r"(folds/\d+/)?",
    generation=r"\d+",


def at(path):
    """A path under the study's results."""
    return str(Path(study.results, path))


def tables(*names):
    return {name: at(f"tables/{name}.tsv") for name in names}


COHORT = at("cohort/cohort.parquet")
ELIGIBLE = at("cohort/eligible.parquet")
DESCRIPTION = at("cohort/description.json")
SIZE_CHECKED = at("cohort/size-checked")
COHORT_FILES = dict(
    cohort=COHORT, eligible=ELIGIBLE, description=DESCRIPTION, flow=at("cohort/flow.tsv")
)
