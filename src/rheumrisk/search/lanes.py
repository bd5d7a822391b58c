"""A numba value that holds 64 float32 numbers in vector registers, on any processor.

Numba vectorises a loop only through memory. With lanes, a tile's log odds, risks and residuals
stay in registers from the first column to the last. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 64
PARTIAL_SUMS = 8

_FLAGS = ("contract", "nnan", "nsz")
_INDEX = ir.IntType(32)


def _vector(width: int) -> ir.VectorType:
    return ir.VectorType(ir.FloatType(), width)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


lanes = LanesType()
register_model(LanesType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(LANES))
)


def _pick(builder: Any, vector: Any, positions: list[int]) -> Any:
    chosen = ir.Constant(ir.VectorType(_INDEX, len(positions)), positions)
    return builder.shuffle_vector(vector, vector, chosen)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == lanes:
        return value
    number = context.cast(builder, value, kind, types.float32)
    return _pick(builder, builder.insert_element(_vector(1)(None), number, _INDEX(0)), [0] * LANES)


def _address(context: Any, builder: Any, kind: Any, args: Any, width: int) -> Any:
    array, row = args[:2]
    start = context.make_array(kind)(context, builder, array).data
    start = builder.gep(start, [builder.mul(row, row.type(width))])
    return builder.bitcast(start, _vector(width).as_pointer())


@intrinsic
def fill(_: Any, number: Any) -> Any:
    """Lanes that all hold one number."""
    return lanes(number), lambda context, builder, _, args: _as_lanes(
        context, builder, args[0], number
    )


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a contiguous float32 array, taken as rows of `LANES`."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args, LANES), align=4)

    return lanes(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, row: Any, values: Any) -> Any:
    """The inverse of `load`."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, args, LANES), align=4)

    return types.none(array, types.intp, values), build


@intrinsic
def accumulate(_: Any, array: Any, row: Any, values: Any) -> Any:
    """Add all the lanes into row `row` of a float32 array, taken as rows of `PARTIAL_SUMS`."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        total = args[2]
        while (half := total.type.count // 2) >= PARTIAL_SUMS:
            halves = (_pick(builder, total, list(range(at, at + half))) for at in (0, half))
            total = builder.fadd(*halves, flags=_FLAGS)
        address = _address(context, builder, array, args, PARTIAL_SUMS)
        builder.store(builder.fadd(builder.load(address, align=4), total), address, align=4)

    return types.none(array, types.intp, values), build


def _lane_by_lane(operation: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    """Let an operation take lanes, or lanes and a number."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return instruction(builder, *(_as_lanes(context, builder, *pair) for pair in pairs))

        return lanes(left, right), build

    @overload(operation, strict=False)
    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if lanes in (left, right) else None


_lane_by_lane(operator.add, lambda ir, a, b: ir.fadd(a, b, flags=_FLAGS))
_lane_by_lane(operator.sub, lambda ir, a, b: ir.fsub(a, b, flags=_FLAGS))
_lane_by_lane(operator.mul, lambda ir, a, b: ir.fmul(a, b, flags=_FLAGS))
_lane_by_lane(operator.truediv, lambda ir, a, b: ir.fdiv(a, b, flags=_FLAGS))
_lane_by_lane(min, lambda ir, a, b: ir.select(ir.fcmp_ordered("<", a, b), a, b))
_lane_by_lane(max, lambda ir, a, b: ir.select(ir.fcmp_ordered(">", a, b), a, b))
