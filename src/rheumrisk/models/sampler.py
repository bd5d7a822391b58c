"""The settings of a posterior fit."""

from importlib.util import find_spec
from typing import Literal

from pydantic import Field, field_validator

from rheumrisk.variables import Record


def has_stan() -> bool:
    return find_spec("stan") is not None and find_spec("httpstan") is not None


class Sampler(Record):
    method: Literal["stan", "laplace"] = Field(
        default_factory=lambda: "stan" if has_stan() else "laplace"
    )
    chains: int = Field(8, ge=2, le=64)
    draws: int = Field(400, ge=50, le=100_000)

    @field_validator("method")
    @classmethod
    def _installed(cls, method: str) -> str:
        if method == "stan" and not has_stan():
            raise ValueError(
                "PyStan is not installed (it has no build for some machines). Use laplace."
            )
        return method
