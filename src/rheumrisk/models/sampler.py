"""The settings of a posterior fit."""

from importlib.util import find_spec
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from rheumrisk.records import Record

# With more rows a posterior is so near to normal that, unless asked for, Stan would only cost time.
STAN_ROWS = 100_000


def has_stan() -> bool:
    return find_spec("stan") is not None and find_spec("httpstan") is not None


class Sampler(Record):
    method: Literal["stan", "laplace"] = Field(
        default_factory=lambda: "stan" if has_stan() else "laplace"
    )
    chains: int = Field(8, ge=2, le=64)
    draws: int = Field(400, ge=50, le=100_000)

    stan_up_to: int | None = Field(None, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _stan_by_default_where_it_matters(cls, settings: Any) -> Any:
        unchosen = isinstance(settings, dict) and "method" not in settings
        return {"stan_up_to": STAN_ROWS, **settings} if unchosen else settings

    def uses_stan(self, rows: int) -> bool:
        return self.method == "stan" and rows <= (self.stan_up_to or rows)

    @field_validator("method")
    @classmethod
    def _installed(cls, method: str) -> str:
        if method == "stan" and not has_stan():
            raise ValueError(
                "PyStan is not installed (it has no build for some machines). Use laplace."
            )
        return method
