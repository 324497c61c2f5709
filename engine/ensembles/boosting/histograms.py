"""Sums of gradients and hessians per feature and bin."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from engine.arrays import Matrix, Vector
from engine.compiling import kernel
from engine.ensembles.boosting.binning import MISSING, Codes
from engine.ensembles.boosting.nodes import Rows
from engine.prefetching import LOOK_AHEAD, prefetch

# 256 codes and some padding: at exactly 4 KiB apart, all features would compete for the same cache lines.
STRIDE = 260
# A fixed number lets the compiler unroll the loop, and their sums stay in the nearest cache.
FEATURES_PER_PASS = 12
# Features with fewer bins than this fit two to a byte, and one addition then serves both.
HALF_BYTE = 16
# Where a logistic model is certain, p(1 − p) rounds to 0 and a Newton step would divide by it.
LEAST_HESSIAN = 1e-16

intrinsic: Callable[..., Any] = extending.intrinsic


@kernel(fastmath={"reassoc"})
def rounding_offset(values: Vector, least: float) -> float:
    """A number c so large that (v + c) − c rounds v to a step at which every sum of `values` is exact.

    That still holds after the smallest values are raised to `least`.
    """
    total = 0.0
    for i in range(len(values)):
        total += abs(values[i]) + least
    return math.ldexp(3.0, math.frexp(total)[1])


@kernel
def pair_up(g: Vector, h: Vector, c_g: float, c_h: float, pairs: Matrix) -> None:
    """Write each row's (g, h), rounded at the 16th digit of their totals so that they add up exactly.

    Then a histogram minus another leaves no dust, H > 0 means "has rows", and the order of the
    rows cannot decide a tie.
    """
    least = max(c_h * 2.0**-52, LEAST_HESSIAN)
    flat = pairs.reshape(-1)
    for i in range(len(g)):
        flat[2 * i] = (g[i] + c_g) - c_g
        flat[2 * i + 1] = (max(h[i], least) + c_h) - c_h


@intrinsic
def add_pair(typing_context: Any, sums: Any, index: Any, g: Any, h: Any) -> Any:
    """`sums.reshape(-1, 2)[index] += g, h` as one vector addition, which Numba does not find by itself."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, position, *addends = arguments
        pair_type = ir.VectorType(ir.DoubleType(), 2)
        pair = pair_type(ir.Undefined)
        for lane, addend in enumerate(addends):
            pair = builder.insert_element(pair, addend, ir.IntType(32)(lane))
        data = context.make_array(signature.args[0])(context, builder, array).data
        target = builder.gep(builder.bitcast(data, pair_type.as_pointer()), [position])
        builder.store(builder.fadd(builder.load(target, align=8, typ=pair_type), pair), target, align=8)

    return types.void(sums, types.int64, types.float64, types.float64), generate


@kernel(_nrt=False)
def separate(joint: Matrix, second: Matrix) -> None:
    """Turn the histogram of two features that share a byte into one for each: the first's, and `second`."""
    for a in range(HALF_BYTE):
        G = H = 0.0
        for b in range(HALF_BYTE):
            code, own = HALF_BYTE * a + b, b if b < HALF_BYTE - 1 else MISSING
            G, H = G + joint[code, 0], H + joint[code, 1]
            add_pair(second, own, joint[code, 0], joint[code, 1])
            joint[code, 0] = joint[code, 1] = 0.0
        add_pair(joint, a if a < HALF_BYTE - 1 else MISSING, G, H)


@kernel
def gather_rows(codes: Codes, features: Rows, table: Codes) -> None:
    """Copy these features' codes into `table`, row by row. If it is too narrow, two share each byte."""
    width = table.shape[1]
    for position in range(len(features)):
        column, j = codes[features[position]], np.uint64(position % width)
        for i in range(len(column)):
            table[i, j] = column[i] if position < width else table[i, j] * HALF_BYTE + column[i] % HALF_BYTE


@kernel
def fill_histogram(histogram: Matrix, table: Codes, pairs: Matrix, rows: Rows) -> None:
    """histogram[j, b] = (Σg, Σh) over the `rows` whose feature j lies in bin b."""
    histogram[:] = 0.0
    for first in range(0, table.shape[1], FEATURES_PER_PASS):
        sums, width = histogram[first:], table.shape[1] - first
        for k, i in enumerate(rows):
            soon = rows[np.uint64(min(k + LOOK_AHEAD, len(rows) - 1))]
            prefetch(pairs, 2 * soon)
            prefetch(table, soon * table.shape[1] + first)
            g, h = pairs[i, 0], pairs[i, 1]
            for j in range(FEATURES_PER_PASS):
                if j == width:
                    break
                add_pair(sums, j * STRIDE + table[i, np.uint64(first + j)], g, h)
    for j in range(len(histogram) - table.shape[1]):
        separate(histogram[j], histogram[table.shape[1] + j])


@kernel
def subtract_histogram(parent: Matrix, child: Matrix) -> None:
    """Turn a parent's histogram into that of its other child, without reading a row."""
    whole, part = parent.reshape(-1), child.reshape(-1)
    for k in range(len(whole)):
        whole[k] -= part[k]
