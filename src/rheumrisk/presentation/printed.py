"""Text that remembers the numbers in it, so that a workbook can hold them beside what is printed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Literal, Self

type Precision = Literal["full", "shareable"]

_PRECISION: ContextVar[Precision | None] = ContextVar("precision", default=None)


@dataclass(frozen=True)
class Number:
    """`shareable` is the value with no more digits than the small-cell rule allows.

    All the digits of a share, a mean or an AUC would give away the counts behind it.
    """

    text: str
    value: float
    shareable: float
    # What it is within its cell, such as "low".
    part: str = ""

    def __str__(self) -> str:
        return self.text


class Printed(str):
    """It keeps its numbers through `+`, and through `~` and `join` in a template. An f-string loses them."""

    pieces: tuple[str | Number, ...]

    def __new__(cls, *parts: str | Number) -> Self:
        printed = super().__new__(cls, "".join(map(str, parts)))
        printed.pieces = tuple(
            piece
            for part in parts
            for piece in (part.pieces if isinstance(part, Printed) else [part])
        )
        return printed

    def __add__(self, other: Any) -> Any:
        return Printed(self, other) if type(other) in (str, Printed) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return Printed(other, self) if type(other) is str else NotImplemented

    def __html__(self) -> str:
        precision = _PRECISION.get()
        return "".join(
            _tagged(piece, precision)
            if precision and isinstance(piece, Number)
            else escape(str(piece))
            for piece in self.pieces
        )


def named(text: str, part: str, fitted: bool = False) -> Printed:
    """The text with a name for its number. A `fitted` effect is no ratio of counts, and keeps its digits."""
    return Printed(
        *(
            replace(each, part=part, shareable=each.value if fitted else each.shareable)
            if isinstance(each, Number)
            else each
            for each in Printed(text).pieces
        )
    )


@contextmanager
def with_values(precision: Precision) -> Iterator[None]:
    """Within this, a template writes each number as HTML's `<data>`, with its value."""
    token = _PRECISION.set(precision)
    try:
        yield
    finally:
        _PRECISION.reset(token)


def _tagged(number: Number, precision: Precision) -> str:
    value = number.value if precision == "full" else number.shareable
    return f'<data value="{value:.10g}" title="{number.part}">{escape(number.text)}</data>'
