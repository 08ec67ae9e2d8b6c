"""What the kernels are made of: the compiler's settings, and arithmetic that it can vectorise.

Numba has no bfloat16, so such an array holds its bits as uint16. It would also call the C library
for each exponential, one number at a time.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

# Sums may be reordered. Infinities and NaNs keep their meaning, so a diverging run is noticed.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
}
_I16, _I32, _F32 = ir.IntType(16), ir.IntType(32), ir.FloatType()

ZERO, HALF, ONE, TWO = map(np.float32, [0, 0.5, 1, 2])
_LOG2_E, _LIMIT = map(np.float32, [1 / math.log(2), 80])
_C1, _C2, _C3, _C4, _C5 = map(
    np.float32, [math.log(2) ** n / math.factorial(n) for n in range(1, 6)]
)


def kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compiled at its first call, and kept on the disk if any cache folder can be written."""
    try:
        return cast(Callable[..., Result], numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return inner(function)


def inner(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, numba.njit(**_OPTIONS)(function))


def _intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function gives a signature and writes LLVM's instructions for it."""
    return cast(Callable[..., Any], intrinsic(function))


@_intrinsic
def widen(_: Any, stored: Any) -> Any:
    """An entry of a float32 or bfloat16 array, as float32."""

    def build(context: Any, code: Any, signature: Any, values: Any) -> Any:
        if stored == types.float32:
            return values[0]
        return code.bitcast(code.shl(code.zext(values[0], _I32), _I32(16)), _F32)

    return types.float32(stored), build


@_intrinsic
def narrow(_: Any, value: Any, array: Any) -> Any:
    """A float32 as that array stores it, rounded to the nearest."""

    def build(context: Any, code: Any, signature: Any, values: Any) -> Any:
        if array.dtype == types.float32:
            return values[0]
        bits = code.add(code.bitcast(values[0], _I32), _I32(0x8000))
        return code.trunc(code.lshr(bits, _I32(16)), _I16)

    return array.dtype(types.float32, array), build


@_intrinsic
def _power_of_two(_: Any, whole: Any) -> Any:
    def build(context: Any, code: Any, signature: Any, values: Any) -> Any:
        exponent = code.add(code.fptosi(values[0], _I32), _I32(127))
        return code.bitcast(code.shl(exponent, _I32(23)), _F32)

    return types.float32(types.float32), build


@inner
def exp(x: Any) -> Any:
    """To about five digits, for x from -80 to 80. Beyond, it stays level."""
    x = x if x < _LIMIT else _LIMIT
    x = (x if x > -_LIMIT else -_LIMIT) * _LOG2_E
    whole = np.rint(x)
    r = x - whole
    return _power_of_two(whole) * (ONE + r * (_C1 + r * (_C2 + r * (_C3 + r * (_C4 + r * _C5)))))


@inner
def sigmoid(x: Any) -> Any:
    return ONE / (ONE + exp(-x))
