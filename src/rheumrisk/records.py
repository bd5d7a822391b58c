"""Validated records, which study files and saved models are made of."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from rheumrisk.errors import StudyError


def _as_text(value: object) -> object:
    """YAML reads an unquoted yes, or 2, as something other than text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) else value


def as_list(value: object) -> Sequence[object]:
    """Let one item stand for a list of it."""
    return value if isinstance(value, list | tuple) else [value]


def text_stands_for(key: str) -> BeforeValidator:
    """Let plain text stand for a record that has only this key."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]


class Record(BaseModel):
    """A validated, unchanging record that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class _RepeatedKeyError(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON's reader would keep the last, which in an equation typed by hand loses a coefficient."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise _RepeatedKeyError(f"it has the key '{key}' twice")
        found[key] = value
    return found


def read_stored[R: Record](kind: type[R], path: Path | str, what: str) -> R:
    """Read a JSON file that a user has kept. `kind` has a `format_version`."""
    try:
        content = json.loads(Path(path).read_bytes(), object_pairs_hook=_without_repeats)
        known = kind.model_fields["format_version"].default
        if isinstance(content, dict) and content.get("format_version", 0) > known:
            raise StudyError(f"{path} is from a newer rheumrisk. Upgrade to use it.")
        return kind.model_validate(content)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = f"{'.'.join(map(str, error['loc']))}: {error['msg']}".removeprefix(": ")
    except (json.JSONDecodeError, UnicodeDecodeError, TypeError, _RepeatedKeyError) as error:
        cause = str(error)
    raise StudyError(f"{path} is not {what} ({cause}).")
