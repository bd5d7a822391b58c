from pathlib import Path

from rheumrisk.analyses import model_files
from rheumrisk.analyses.declaration import tables as table_files

ENVIRONMENT = f"{workflow.basedir}/envs/rheumrisk.yaml"
# Every rule runs this script, which calls the function that the rule's param `step` names.
RUN_STEP = f"{workflow.basedir}/workflow/scripts/run_step.py"
# Priorities, so that no long job is left to run alone at the end.
LEADS_TO_THE_MODEL, TAKES_LONG = 2, 1
FOLDS = study.partitions[1:]
SEARCHING = study.searches
SEARCH_RANKS = {"mpi": "ranks", "tasks": study.search.ranks} if study.search.ranks > 1 else {}
SAMPLING_THREADS = study.posterior.chains if study.posterior.method == "stan" else 1


# The paper's split writes at the top of the results, and each fold in a folder of its own.
wildcard_constraints:
    partition=r"(folds/\d+/)?",
    generation=r"\d+",


def at(path):
    """A path under the study's results."""
    return str(Path(study.results, path))


def paths(files):
    return {name: at(path) for name, path in files.items()}


def tables(*names):
    return paths(table_files(*names))


COHORT = at("cohort/cohort.parquet")
ELIGIBLE = at("cohort/eligible.parquet")
DESCRIPTION = at("cohort/description.json")
SIZE_CHECKED = at("cohort/size-checked")
COHORT_FILES = dict(
    cohort=COHORT, eligible=ELIGIBLE, description=DESCRIPTION, flow=at("cohort/flow.tsv")
)
FILES = at("data/files.tsv")
SIMULATED_SURVEY = at("data/simulated")
GENERATION = at("{partition}search/generations/{generation}.json")
SELECTED_BASIS = at("{partition}search/basis.json")

PEOPLE = at("cohort/folds.parquet")


def model_file(analysis):
    return at(model_files(study)[analysis])


user_files = this_run.name_inputs
