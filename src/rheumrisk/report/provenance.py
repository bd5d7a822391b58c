"""What a report says of how it was made, with nothing about the machine that made it."""

import platform
import re
from contextlib import suppress
from importlib import metadata
from itertools import takewhile
from pathlib import PurePath
from typing import Any

import yaml

from rheumrisk.addresses import without_password
from rheumrisk.study import Study

PACKAGES = [
    "rheumrisk", "snakemake", "numpy", "pandas", "scipy", "numba", "scikit-learn", "glum",
    "pyreadstat", "pystan", "httpstan", "arviz", "mpi4py", "matplotlib",
]  # fmt: skip
_OUTSIDE_THE_STUDY = re.compile(r"/|~[\w.-]*/|\.\./|file:")
# These hold words, and a unit such as "/min" is no path.
_WORDING = {"label", "unit", "question"}


def software_versions() -> dict[str, str]:
    found = {}
    for name in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found | {"Python": platform.python_version()}


def shareable_settings(study: Study) -> str:
    """The study as YAML, with no password, and with only the last part of an absolute path."""
    return _as_yaml(study.model_dump(mode="json", exclude_none=True))


def shareable_study_file(text: str) -> str:
    """The same for a study file's text. Its opening comments are kept."""
    comments = takewhile(lambda line: line.startswith("#"), text.splitlines(keepends=True))
    return "".join(comments) + _as_yaml(yaml.safe_load(text))


def _as_yaml(settings: Any) -> str:
    return without_password(
        yaml.safe_dump(
            _without_folders(settings), sort_keys=False, default_flow_style=None, allow_unicode=True
        )
    )


def _without_folders(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: each if key in _WORDING else _without_folders(each) for key, each in value.items()
        }
    if isinstance(value, list):
        return list(map(_without_folders, value))
    if isinstance(value, str) and _OUTSIDE_THE_STUDY.match(value):
        return f"…/{PurePath(value).name}"
    return value
