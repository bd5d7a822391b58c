from pathlib import Path

ENVIRONMENT = f"{workflow.basedir}/envs/rheumrisk.yaml"


# The paper's split writes at the top of the results, and each fold in a folder of its own.
wildcard_constraints:
    partition=r"(folds/\d+/)?",
    generation=r"\d+",


def at(path):
    """A path under the study's results."""
    return str(Path(study.results, path))
