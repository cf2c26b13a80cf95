"""Compiler hints for numba kernels. They change the generated code, never a result."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit
from numba.extending import intrinsic

define_intrinsic: Callable[..., Callable[..., Any]] = intrinsic
"""Numba's `intrinsic`, whose stubs count the typing context as an argument of each call."""

njit_without_allocation = njit(cache=True, _nrt=False)  # type: ignore[call-overload]
"""Compile a kernel that allocates no array, without reference counting in its inner loops."""


def _define_select(_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def generate_code(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        result = builder.select(*args)
        result.set_metadata("unpredictable", builder.module.add_metadata([]))
        return result

    return if_true(condition, if_true, if_false), generate_code


def _define_expect(_context: Any, condition: Any) -> Any:
    def generate_code(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        boolean = args[0].type
        function_type = ir.FunctionType(boolean, [boolean, boolean])
        expect = builder.module.declare_intrinsic("llvm.expect", [boolean], function_type)
        return builder.call(expect, [args[0], boolean(0)])

    return condition(condition), generate_code


select_unpredictable = define_intrinsic(_define_select)
"""`select_unpredictable(condition, if_true, if_false)` compiles to a conditional move.

Inside a loop, LLVM otherwise converts the move to a branch, assuming that it is predictable.
"""

mark_unlikely = define_intrinsic(_define_expect)
"""`mark_unlikely(condition)` returns `condition`, and moves its branch out of the hot path."""
