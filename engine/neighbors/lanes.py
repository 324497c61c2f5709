"""`Lanes`: a row of numbers that a kernel treats as one number, with the CPU's vector instructions.

The operations are LLVM's generic ones, so they compile for any CPU. A plain number beside
lanes counts for every lane. These functions can be called from kernels only.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numba.core.cgutils import get_or_insert_function
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, overload, register_jitable, register_model
from numpy.typing import NDArray

# Numba's own annotations count the typing context as an argument of each call.
intrinsic: Any = extending.intrinsic
_settings: Any = config
_features = (get_host_cpu_features() if _settings.CPU_FEATURES is None else _settings.CPU_FEATURES).split(",")
# Lanes of float64 fill two vector registers, and the wide lanes of float32 fill four.
LANES = 16 if "+avx512f" in _features else 8 if "+avx" in _features else 4
WIDE_LANES = 4 * LANES

# Marks a step of a kernel. It is compiled into its caller, and counts no references to arrays.
inlined = register_jitable(_nrt=False, forceinline=True)


def aligned(*shape: int, dtype: type = np.float64) -> NDArray[Any]:
    """An empty array that starts on a cache line, so that no load of lanes straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


class Lanes(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager[lanes.dtype].get_value_type(), lanes.width))


def _vector(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value
    empty = context.get_value_type(lanes)(ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, lanes.dtype), ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), lanes.width)(None))


def _lanewise(emit: Callable[..., Any], *given: Any, compares: bool = False) -> Any:
    """The signature and code of an operation whose type is that of its last `Lanes` argument."""
    lanes = [kind for kind in given if isinstance(kind, Lanes)][-1]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(
            builder, *(_vector(context, builder, *pair, lanes) for pair in zip(values, given, strict=True))
        )

    return (Lanes(types.boolean, lanes.width) if compares else lanes)(*given), generate


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        vector = values[0].type
        full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        function = ir.FunctionType(vector, [vector] * len(values))
        return builder.call(get_or_insert_function(builder.module, function, full_name), values)

    return emit


def _define(symbol: Any, emit: Callable[..., Any], compares: bool = False) -> None:
    operation = intrinsic(lambda _, a, b: _lanewise(emit, a, b, compares=compares))

    @overload(symbol, jit_options={"forceinline": True})
    def _(a: Any, b: Any) -> Any:
        def apply(a: Any, b: Any) -> Any:
            return operation(a, b)

        return apply if isinstance(a, Lanes) or isinstance(b, Lanes) else None


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.pow, _llvm("pow"))
_define(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b), compares=True)
_define(operator.le, lambda builder, a, b: builder.fcmp_ordered("<=", a, b), compares=True)


@intrinsic
def absolute(_: Any, a: Any) -> Any:
    return _lanewise(_llvm("fabs"), a)


@intrinsic
def root(_: Any, a: Any) -> Any:
    return _lanewise(_llvm("sqrt"), a)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), a, b)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, in one instruction where the CPU has one."""
    return _lanewise(_llvm("fmuladd"), a, b, c)


@intrinsic
def where(_: Any, condition: Any, a: Any, b: Any) -> Any:
    return _lanewise(ir.IRBuilder.select, condition, a, b)


@intrinsic
def filled(_: Any, like: Any, value: Any) -> Any:
    """Lanes of the same kind as `like`, each holding `value`."""
    return _lanewise(lambda builder, like, value: value, like, value)


@intrinsic
def lane_sum(_: Any, a: Any) -> Any:
    """The sum of all lanes, found by adding one half to the other until one lane is left."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, word = values[0], ir.IntType(32)
        while half := vector.type.count // 2:
            masks = (ir.VectorType(word, half)(list(range(start, start + half))) for start in (0, half))
            vector = builder.fadd(*(builder.shuffle_vector(vector, vector, mask) for mask in masks))
        return builder.extract_element(vector, word(0))

    return a.dtype(a), generate


@intrinsic
def bits(_: Any, condition: Any) -> Any:
    """An integer with one bit set for each lane where the condition holds (lane 0 lowest)."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(condition.width)), ir.IntType(64))

    return types.int64(condition), generate


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The number of the first lane that is set in `bits`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


def _lanes_of(table: Any) -> Lanes:
    return Lanes(table.dtype, LANES if table.dtype == types.float64 else WIDE_LANES)


def _address(context: Any, builder: Any, table: Any, values: Any) -> Any:
    data = context.make_array(table)(context, builder, values[0]).data
    rows = builder.bitcast(data, context.get_value_type(_lanes_of(table)).as_pointer())
    return builder.gep(rows, [values[1]])


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """`table[row]`, for a C-contiguous table with one column per lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, table, values), align=4)

    return _lanes_of(table)(table, types.int64), generate


@intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """`table[row] = lanes`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, table, values), align=4)

    return types.void(table, types.int64, _lanes_of(table)), generate
