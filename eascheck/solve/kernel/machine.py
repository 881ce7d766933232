"""Machine operations for Numba: memory by address, and vectors of eight 64-bit words.

An address counts words, not bytes. Bounds are checked only in the mode of `guards`. LLVM turns a vector
into whatever the processor has, so this code runs anywhere.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import unliteral
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from eascheck.runtime.compiled import CHECKING_MEMORY, jit

if CHECKING_MEMORY:
    from eascheck.solve.kernel import guards

LANES = 8
WORD = ir.IntType(64)
VECTOR = ir.VectorType(WORD, LANES)

part = partial(jit, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
"""Compiles a function that only other compiled code calls."""
inlined = partial(part, forceinline=True)


def aligned(words: int | np.ndarray, allocate: Callable[..., np.ndarray] = np.empty) -> np.ndarray:
    """An array that starts on a cache line: of so many words, or with these."""
    if isinstance(words, np.ndarray):
        copy = aligned(words.size).reshape(words.shape)
        copy[...] = words
        return copy
    block = allocate(words + LANES, np.int64)
    skip = -address(block) % LANES
    if CHECKING_MEMORY:
        guards.allow(block[skip : skip + words], address(block) + skip)
    return block[skip : skip + words]


def address(array: np.ndarray) -> int:
    return array.__array_interface__["data"][0] // 8


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("eascheck.Vector")


vector = VectorType()


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, VECTOR)


def spread_word(builder: Any, value: Any) -> Any:
    if value.type == VECTOR:
        return value
    first = builder.insert_element(VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i64"), args
    )


def _on_short_numbers(name: str, builder: Any, *vectors: Any) -> Any:
    kind = ir.VectorType(ir.IntType(32), 2 * LANES)
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(kind, [kind, kind]), f"llvm.{name}.v{2 * LANES}i32"
    )
    return builder.bitcast(builder.call(function, [builder.bitcast(v, kind) for v in vectors]), VECTOR)


def _pointer(builder: Any, at: Any, kind: Any) -> Any:
    if CHECKING_MEMORY:
        guards.guard(builder, at, LANES if kind == VECTOR else 1)
    return builder.inttoptr(builder.shl(at, WORD(3)), kind.as_pointer())


def _prefetch(builder: Any, at: Any) -> None:
    """Start to read into the second-level cache."""
    pointer, small = _pointer(builder, at, ir.IntType(8)), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, small, small, small])
    function = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
    builder.call(function, [pointer, small(0), small(2), small(1)])


def operation(name: str, signature: Any, emit: Callable[..., Any]) -> Any:
    """A function for compiled code that stands for the instructions that `emit(builder, *arguments)` writes."""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        result = emit(builder, *args)
        return context.get_dummy_value() if signature.return_type == types.void else result

    def unary(typing_context: Any, a: Any) -> Any:
        return signature, lower

    def binary(typing_context: Any, a: Any, b: Any) -> Any:
        return signature, lower

    definition = unary if len(signature.args) == 1 else binary
    definition.__name__ = name
    return intrinsic(definition)


word = types.int64
get = operation("get", word(word), lambda b, at: b.load(_pointer(b, at, WORD)))
put = operation("put", types.void(word, word), lambda b, at, x: b.store(x, _pointer(b, at, WORD)))
# What threads share is read and written a whole word at a time, and afresh.
get_shared = operation(
    "get_shared", word(word), lambda b, at: b.load_atomic(_pointer(b, at, WORD), "monotonic", 8)
)
put_shared = operation(
    "put_shared",
    types.void(word, word),
    lambda b, at, x: b.store_atomic(x, _pointer(b, at, WORD), "monotonic", 8),
)
# The same word. Of a loop's counter, it stops LLVM unrolling, which slows short loops down.
opaque = operation(
    "opaque", word(word), lambda b, x: b.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [x], False)
)
prefetch = operation("prefetch", types.void(word), _prefetch)
shift_down = operation("shift_down", word(word, word), lambda b, x, n: b.lshr(x, n))  # filling with zeros
highest_bit = operation("highest_bit", word(word), lambda b, x: b.sub(WORD(63), b.ctlz(x, ir.IntType(1)(1))))
load = operation("load", vector(word), lambda b, at: b.load(_pointer(b, at, VECTOR), align=8))
store = operation(
    "store", types.void(word, vector), lambda b, at, v: b.store(v, _pointer(b, at, VECTOR), align=8)
)
spread = operation("spread", vector(word), spread_word)
count_from = operation(
    "count_from", vector(word), lambda b, x: b.add(spread_word(b, x), VECTOR(list(range(LANES))))
)
# These two are for numbers that fit in 32 bits, since AVX2 and ARM have no such instruction for 64.
lesser = operation("lesser", vector(vector, vector), partial(_on_short_numbers, "smin"))
greater = operation("greater", vector(vector, vector), partial(_on_short_numbers, "smax"))
greater_word = operation(
    "greater_word", vector(vector, vector), lambda b, u, v: call(b, "smax", VECTOR, u, v)
)
greatest = operation("greatest", word(vector), lambda b, v: call(b, "vector.reduce.smax", WORD, v))
lane_bits = operation(  # a bit for each lane that is not zero
    "lane_bits",
    word(vector),
    lambda b, v: b.zext(b.bitcast(b.icmp_signed("!=", v, VECTOR([0] * LANES)), ir.IntType(LANES)), WORD),
)
total = operation("total", word(vector), lambda b, v: call(b, "vector.reduce.add", WORD, v))
parity = operation("parity", word(vector), lambda b, v: call(b, "vector.reduce.xor", WORD, v))


def _define(operators: list[Any], emit: Callable[..., Any]) -> None:
    """Let operators take a vector and either another vector or a word, which stands for eight copies."""

    def typer(a: Any, b: Any) -> Any:
        kinds = {unliteral(a), unliteral(b)}
        return vector if vector in kinds and kinds <= {vector, word} else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *(spread_word(builder, arg) for arg in args))

    for function in operators:
        type_callable(function)(lambda context: typer)
        for kinds in [(vector, vector), (vector, types.Integer), (types.Integer, vector)]:
            lower_builtin(function, *kinds)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    """All ones in the lanes where the comparison holds, and zero elsewhere."""
    return lambda builder, a, b: builder.sext(builder.icmp_signed(sign, a, b), VECTOR)


_define([operator.add, operator.iadd], ir.IRBuilder.add)
_define([operator.sub], ir.IRBuilder.sub)
_define([operator.mul], ir.IRBuilder.mul)
_define([operator.and_], ir.IRBuilder.and_)
_define([operator.or_], ir.IRBuilder.or_)
_define([operator.xor, operator.ixor], ir.IRBuilder.xor)
_define([operator.lshift], ir.IRBuilder.shl)
_define([operator.rshift], ir.IRBuilder.lshr)  # on vectors, >> fills with zeros
_define([operator.eq], _comparison("=="))
_define([operator.ne], _comparison("!="))
_define([operator.ge], _comparison(">="))


@part
def padded(count: int) -> int:
    """`count` rounded up to whole vectors."""
    return (count + LANES - 1) & -LANES


@part
def mixed(v: Any) -> Any:
    """A bijection of each lane in which every bit depends on all, with the constants of SplitMix64."""
    v = (v ^ (v >> 30)) * -0x40A7B892E31B1A47
    v = (v ^ (v >> 27)) * -0x6B2FB644ECCEEE15
    return v ^ (v >> 31)
