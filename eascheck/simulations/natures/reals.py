"""Random real numbers, whose digits are drawn only as comparisons need them.

Floating-point thresholds form a finite class, which is learnable. These do not.
"""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

from eascheck.game.streams import bit_source
from eascheck.simulations.natures.coins import failures_before_success

MAX_BITS = 1 << 20  # numbers that agree this far are taken to be equal


class Real:
    """Can be added to, and ordered against, other reals and ordinary numbers. It equals only itself."""

    def enclose(self, bits: int) -> tuple[int, int]:
        """Whole numbers between which lies 2^bits times this number."""
        raise NotImplementedError

    def __lt__(self, other: Any) -> bool:
        return _less(self, other)

    def __gt__(self, other: Any) -> bool:
        return _less(other, self)

    def __add__(self, other: Any) -> "Real":
        return _Sum(self, other)

    __radd__ = __add__


class Uniform(Real):
    """Uniform on [0, 1], or on the part of it whose first `bits` binary digits spell `digits`."""

    def __init__(self, source: Random, digits: int = 0, bits: int = 0) -> None:
        self._source, self._digits, self._bits = source, digits, bits

    def enclose(self, bits: int) -> tuple[int, int]:
        if (missing := bits - self._bits) > 0:
            self._digits, self._bits = self._digits << missing | self._source.getrandbits(missing), bits
        low = self._digits >> (self._bits - bits)
        return low, low + 1


class _Sum(Real):
    def __init__(self, left: Any, right: Any) -> None:
        self._left, self._right = left, right

    def enclose(self, bits: int) -> tuple[int, int]:
        left, right = _enclose(self._left, bits), _enclose(self._right, bits)
        return left[0] + right[0], left[1] + right[1]


def uniform_reals(seed: Any = None) -> Iterator[Uniform]:
    """Endless uniform real numbers, whose digits are drawn when a comparison needs them."""
    source = bit_source(seed)
    while True:
        yield Uniform(source)


class ZoomingThreshold:
    """Labels uniform instances by `x > threshold`, and skips every round whose label is already implied.

    The waits are exact, so this is the whole game for any learner that never contradicts an implied label
    and learns nothing from one. `time` counts all rounds so far. The game ends after `rounds` of them.
    """

    def __init__(self, threshold: Any, rounds: int | None = None, seed: Any = None) -> None:
        self.threshold, self.rounds, self.time = threshold, rounds, 0
        self.low: Any = 0
        self.high: Any = 1
        self._source, self._bits = bit_source(seed), 32

    @property
    def width(self) -> Fraction:
        """The length, to 9 digits or so, of the interval in which the threshold is known to lie."""
        _, cells = self._window()
        return Fraction(cells, 1 << self._bits)

    def instance(self) -> Uniform | None:
        while True:
            start, cells = self._window()
            self.time += self._wait(cells) + 1
            if self.rounds is not None and self.time > self.rounds:
                self.time = self.rounds
                return None
            x = Uniform(self._source, start + self._source.randrange(cells), self._bits)
            if self.low < x < self.high:
                return x

    def label(self, x: Uniform, prediction: Any) -> int:
        above = x > self.threshold
        self.low, self.high = (self.low, x) if above else (x, self.high)
        return int(above)

    def _window(self) -> tuple[int, int]:
        """The first of the cells of length 2^-bits that meet the interval, and how many there are."""
        while True:
            start, end = _enclose(self.low, self._bits)[0], _enclose(self.high, self._bits)[1]
            if end - start >= 1 << 32:
                return start, end - start
            self._bits += 32

    def _wait(self, cells: int) -> int:
        source, bits = self._source, self._bits
        block = (1 << bits) // cells
        return failures_before_success(source, block, lambda: source.getrandbits(bits) < block * cells)


def _enclose(number: Any, bits: int) -> tuple[int, int]:
    if isinstance(number, Real):
        return number.enclose(bits)
    top, bottom = number.as_integer_ratio()
    return (top << bits) // bottom, -((-top << bits) // bottom)


def _less(left: Any, right: Any) -> bool:
    bits = 64
    while left is not right and bits <= MAX_BITS:
        (left_low, left_high), (right_low, right_high) = _enclose(left, bits), _enclose(right, bits)
        if left_high <= right_low or right_high <= left_low:
            return left_high <= right_low
        bits *= 2
    return False
