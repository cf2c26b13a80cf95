"""A numba type for a vector of `LANE_COUNT` float32 values, and its operations.

Numba's own vectorization keeps the sums of a matrix product in memory. Values of this type stay in
registers, and LLVM splits them to fit the processor's instruction set. The functions can be called
only from compiled code, and check no bounds. Numba's cache does not notice a change to this file:
touch the files that import it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from vasari.compiler_hints import define_intrinsic

LANE_COUNT = 64
"""The bits of a uint64 mask. With AVX2, it is also enough to hide the latency of a multiply-add."""

_VECTOR_IR = ir.VectorType(ir.FloatType(), LANE_COUNT)


class _VectorType(types.Type):
    """The numba type of a vector."""


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _VectorType) -> None:
        super().__init__(manager, numba_type, _VECTOR_IR)


_VECTOR = _VectorType("float32_vector")

type _Definition = tuple[Any, Callable[..., Any]] | None
"""A signature and its code generator, or None for unsupported argument types."""


@define_intrinsic
def load_vector(typing_context: Any, array: Any, index: Any) -> _Definition:
    """Return vector number `index` of the C-contiguous float32 `array`."""

    def generate_code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_get_pointer(context, builder, array, *args), align=4, typ=_VECTOR_IR)

    return (_VECTOR(array, types.intp), generate_code) if _is_vector_array(array) else None


@define_intrinsic
def store_vector(typing_context: Any, array: Any, index: Any, vector: Any) -> _Definition:
    """Overwrite vector number `index` of the C-contiguous float32 `array`."""

    def generate_code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _get_pointer(context, builder, array, *args[:2]), align=4)

    return (
        (types.void(array, types.intp, _VECTOR), generate_code) if _is_vector_array(array) else None
    )


@define_intrinsic
def add_product(typing_context: Any, total: Any, vector: Any, factor: Any) -> _Definition:
    """Return ``total + vector * factor``, for a scalar `factor`."""

    def generate_code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _multiply_add(builder, args[1], _broadcast_scalar(builder, args[2]), args[0])

    return _VECTOR(_VECTOR, _VECTOR, types.float32), generate_code


@define_intrinsic
def add_squared_gap(
    typing_context: Any, total: Any, vector: Any, low: Any, high: Any
) -> _Definition:
    """Return ``total + (vector - clip(vector, low, high)) ** 2``, for scalar `low` and `high`."""

    def generate_code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        clipped = args[1]
        for operator, limit in ((">", args[2]), ("<", args[3])):
            limits = _broadcast_scalar(builder, limit)
            is_inside = builder.fcmp_ordered(operator, clipped, limits)
            clipped = builder.select(is_inside, clipped, limits)
        gap = builder.fsub(args[1], clipped)
        return _multiply_add(builder, gap, gap, args[0])

    return _VECTOR(_VECTOR, _VECTOR, types.float32, types.float32), generate_code


@define_intrinsic
def mask_at_most(typing_context: Any, vector: Any, limit: Any) -> _Definition:
    """Return the uint64 in which bit i is set if ``vector[i] <= limit``."""

    def generate_code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.fcmp_ordered("<=", args[0], _broadcast_scalar(builder, args[1]))
        return builder.bitcast(flags, ir.IntType(LANE_COUNT))

    return types.uint64(_VECTOR, types.float32), generate_code


@define_intrinsic
def pop_lane(typing_context: Any, mask: Any) -> _Definition:
    """Return the index of the lowest set bit of the non-zero `mask`, and the mask without it."""

    def generate_code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lane = builder.cttz(args[0], cgutils.true_bit)
        remainder = builder.and_(args[0], builder.sub(args[0], args[0].type(1)))
        return context.make_tuple(builder, signature.return_type, [lane, remainder])

    return types.Tuple([types.int64, types.uint64])(types.uint64), generate_code


def _is_vector_array(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.float32 and array.layout == "C"


def _get_pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    first_element = builder.gep(data, [builder.mul(index, index.type(LANE_COUNT))])
    return builder.bitcast(first_element, _VECTOR_IR.as_pointer())


def _broadcast_scalar(builder: Any, scalar: Any) -> Any:
    vector = builder.insert_element(_VECTOR_IR(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), LANE_COUNT)(None))


def _multiply_add(builder: Any, first: Any, second: Any, total: Any) -> Any:
    product = builder.fmul(first, second, flags=["contract"])
    return builder.fadd(product, total, flags=["contract"])
