"""The standard game on two labels with Nature free, when the best hypothesis may err or the learner may toss coins.

A state is the rounds that are left, or None, and a tally: nested sets, of which the j-th has the hypotheses that
have erred at most j times. Side 2x + y is the hypotheses that give the instance x the label y.

Kind "tallies":
    "blocks"  [hypothesis, …]: any two can be swapped, and the sides are the same sets. So each tally is rewritten,
              at no change in its value, with the first of a block as those that have erred least.
    "states"  [parent, side]: the state after that label. The first state is the start and is not listed.
    "views"   [[state, side, …], …]: these states are the same game, and the first one's bounds hold for all.
    "lower"   [state, value, instance]: the state is worth at least `value`, by asking that instance.
    "upper"   [state, value]: it is worth at most `value`.

If the labels lead to states worth a and b, a round is worth the greatest of a, b and their `split`. No state is
worth more than the one before it, so an upper entry v holds, by induction on the rounds played, if every split is
at most v when a and b are capped at v. A lower entry rests on states with fewer rounds left or smaller sets,
or else on a label that changes nothing, which Nature can repeat until the other label has caused a mistake.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, compress, pairwise
from math import ceil, log
from operator import mul, sub
from typing import Any

from eascheck.checker.basics import Claim, Statement, array, count, number, require
from eascheck.checker.states import pick, ticking

State = tuple[int | None, tuple[int, ...]]

GRAIN = 1 << 32  # of a mistake: no ceiling is finer
ZERO_AND_ONE = bytes.maketrans(b"01", b"\0\1")


def check(problem: Statement, claim: Claim, certificate: dict[str, Any]) -> None:
    def entries(key: str, length: int | None = None) -> list[list[Any]]:
        return [array(entry, f"an entry of {key}", length) for entry in array(certificate.get(key), key)]

    claims = [
        [(n, count(value, "a value"), *x) for n, value, *x in entries(key, length)]
        for key, length in (("lower", 3), ("upper", 2))
    ]
    finest = max([entry[1].denominator for listed in claims for entry in listed], default=1)
    game = Tallies(problem, finest * GRAIN if problem.randomized else 1, entries("blocks"))
    states = [game.start]
    for parent, side in ticking(problem, entries("states", 2)):
        states.append(game.after(pick(states, parent, "a parent"), pick(game.sides, side, "a side")))
        require(states[-1][1][-1], "a state has no hypothesis")
    lowers, uppers = (
        [(pick(states, n, "a state"), game.whole(value), *x) for n, value, *x in listed] for listed in claims
    )
    lower, upper = ({state: value for state, value, *_ in listed} for listed in (lowers, uppers))
    for group in entries("views"):
        views = [array(view, "a view") or [None] for view in group]
        alike = [pick(states, view[0], "a state") for view in views]
        seen = (game.seen(state, view[1:]) for state, view in zip(alike, views, strict=True))
        require(all(a == b for a, b in ticking(problem, pairwise(seen))), "two views are not the same game")
        for bounds in lower, upper:
            if alike and alike[0] in bounds:
                bounds |= dict.fromkeys(alike, bounds[alike[0]])

    def at_least(state: State) -> int:
        return lower[state] if state in lower else game.floor(state)

    def at_most(state: State) -> int:
        return upper[state] if state in upper else game.ceiling(state)

    for state, value, x in ticking(problem, lowers):
        side = game.sides[2 * number(x, "an instance", problem.width)]
        children = game.after(state, side), game.after(state, ~side)
        require(state[0] != 0 and children[0][1][-1] and children[1][1][-1], f"{x} cannot have both labels")
        worths = [at_least(child) for child in children if child != state]
        forced = game.one + worths[0] if len(worths) == 1 else max(game.split(*worths), *worths)
        require(forced >= value, f"the adversary cannot force as much as is claimed at the instance {x}")
    for state, value in uppers:
        for side in ticking(problem, game.threats(state, value)):
            a, b = at_most(game.after(state, side)), at_most(game.after(state, ~side))
            require(
                game.split(min(a, value), min(b, value), 1) <= value, "the learner cannot keep to a bound"
            )

    bounds_proved = [at_least(game.start), at_most(game.start)]
    if problem.horizon is not None and not problem.randomized:  # Nature needs only the rounds with mistakes
        bounds_proved = [min(bound, problem.horizon) for bound in bounds_proved]
    claimed = game.one * Fraction(claim.mistakes or 0)
    require(bounds_proved == [claimed, claimed], "the bounds proved are not the number claimed")


class Tallies:
    """The game, in whole numbers, of which `one` make a mistake."""

    def __init__(self, problem: Statement, one: int, blocks: list[list[Any]]) -> None:
        self.rules = problem.rules if problem.horizon is None else problem.rules.inner
        self.one, self.randomized, self.size, self.width = (
            one,
            problem.randomized,
            problem.size,
            problem.width,
        )
        H = self.rules.H
        self.sides = [H.rows_with(x, y) for x in range(self.width) for y in H.labels]
        self.blocks = [self._block(block) for block in ticking(problem, blocks)]
        self.start = self._timed(problem.horizon if self.randomized else None, self.rules.start())
        self._ceilings: dict[tuple[int, ...], int] = {}
        self._spelt = cache(lambda side: self._digits(self.sides[side]))
        self._splits = lru_cache(256)(self._splits_of)
        self._rows = cache(lambda: [slice(h, None, self.size) for h in range(self.size)])

    def whole(self, value: int | Fraction) -> int:
        require(self.one % value.denominator == 0, "a value is no multiple of the smallest that is used")
        return value.numerator * (self.one // value.denominator)

    def _block(self, listed: list[Any]) -> tuple[int, list[int]]:
        """Its hypotheses, and for each number the first so many."""
        bits, sides = [1 << number(h, "a hypothesis", self.size) for h in listed], set(self.sides)
        require(len(set(bits)) == len(bits), "a block names a hypothesis twice")
        for pair in map(sum, pairwise(bits)):
            swapped = (side ^ pair for side in sides if 0 != side & pair != pair)
            require(sides.issuperset(swapped), "two hypotheses of a block cannot be swapped")
        return sum(bits), list(accumulate(bits, initial=0))

    def after(self, state: State, side: int) -> State:
        clock, tally = state
        sets, fewer = [], 0
        for rows in tally:
            sets.append(rows & side | fewer)
            fewer = rows
        for block, first in self.blocks:
            sets = [rows & ~block | first[(rows & block).bit_count()] for rows in sets]
        return self._timed(clock - 1, tuple(sets)) if clock else (clock, tuple(sets))

    def _timed(self, clock: int | None, tally: tuple[int, ...]) -> State:
        """With no error to spare, each round that matters uses up a hypothesis and an instance."""
        ends_sooner = clock is not None and clock >= min(tally[-1].bit_count() - 1, self.width)
        return None if ends_sooner and not any(tally[:-1]) else clock, tally

    def split(self, a: int, b: int, rounding: int = 0) -> int:
        """Nature contradicts the learner, or tosses a coin against one that does."""
        return (self.one + a + b + rounding) >> 1 if self.randomized else 1 + min(a, b)

    def _splits_of(self, alive: int) -> set[int]:
        """The different ways in which an instance divides these hypotheses, each by its side without the last."""
        parts = {side & alive for side in self.sides[::2]}
        return {other if (other := part ^ alive) < part else part for part in parts}

    def rounds(self, tally: tuple[int, ...]) -> set[int]:
        """A side of each different round in which both labels are possible."""
        return self._splits(tally[-1]) if any(tally[:-1]) else self._splits(tally[-1]) - {0}

    def threats(self, state: State, value: int) -> Iterable[int]:
        """The rounds, less those in which a learner without coins is safe by counting.

        To force v more mistakes takes a complete tree of depth v, and a hypothesis that may err k more times fits
        C(v, 0) + … + C(v, k) of its 2^v paths. So predict against a label that leaves too few.
        """
        clock, tally = state
        sides = self.rounds(tally) if clock != 0 else set()
        if self.randomized:
            return sides
        require(value <= self.size * len(tally), "a bound is more than every hypothesis can err")
        paths, total, if_wrong = [0] * len(sides), 0, 0
        for rows, fewer, exactly in zip(tally[::-1], (*tally[-2::-1], 0), binomials(value), strict=False):
            if layer := rows ^ fewer:
                total += layer.bit_count() * (2 * if_wrong + exactly)
                wrong = layer.bit_count() * if_wrong
                paths = [n + wrong + exactly * (side & layer).bit_count() for n, side in zip(paths, sides)]  # noqa: B905
            if_wrong += exactly
        enough = 1 << value
        return [side for side, n in zip(sides, paths, strict=True) if enough <= n <= total - enough]

    def seen(self, state: State, view: list[Any]) -> Any:
        """The clock, and each hypothesis as the sets and sides that it is in. No round may be left out."""
        clock, tally = state
        require(
            set(map(type, view)) == {int} and min(view) >= 0 and max(view) < len(self.sides),
            "a view must list sides",
        )
        alive = tally[-1]
        parts = {other if (other := (part := self.sides[s] & alive) ^ alive) < part else part for s in view}
        require(parts >= self.rounds(tally), "a view leaves out an instance that matters")
        sets = list(map(self._digits, tally))
        columns = b"".join([*sets, *map(self._spelt, view)])
        return clock, set(map(columns.__getitem__, compress(self._rows(), sets[-1])))

    def _digits(self, rows: int) -> bytes:
        return f"{rows:0{self.size}b}".encode().translate(ZERO_AND_ONE)

    def floor(self, state: State) -> int:
        """Nature repeats an instance on which the two best hypotheses differ, until they can err no more.

        Each such round is a mistake, or half of one with a coin. With no horizon it can also draw labels for the
        best hypothesis alone, which takes two rounds on average for each error.
        """
        clock, tally = state
        spare = len(tally) - 1 - tally.count(0)
        rounds = spare + sum([rows & (rows - 1) != 0 for rows in tally])
        if not self.randomized:
            return rounds
        return (max(rounds, 2 * spare) if clock is None else min(rounds, clock)) * self.one // 2

    def ceiling(self, state: State) -> int:
        """The rules' own, and with a coin also `weighted`, and half of the rounds that are left."""
        clock, tally = state
        if (bound := self._ceilings.get(sizes := tuple(map(int.bit_count, tally)))) is None:
            bound = ceil(self.rules.ceiling(tally) * self.one)
            if self.randomized and any(tally[:-1]):
                bound = min(bound, ceil((weighted(sizes) + 1e-6) * GRAIN) * (self.one // GRAIN))
            self._ceilings[sizes] = bound
        return bound if clock is None else min(bound, clock * self.one // 2)


def binomials(n: int) -> Iterable[int]:
    """C(n, 0), C(n, 1), and so on for ever."""
    term, k = 1, 0
    while True:
        yield term
        term, k = term * (n - k) // (k + 1), k + 1


def weighted(sizes: tuple[int, ...]) -> float:
    """A ceiling with a coin, to well within 10^-6, from the sizes of a tally's sets.

    For 0 < β < 1, let a hypothesis that may err k more times weigh β^-k, so that the total W is at least 1. After
    either label it is no greater, and the two totals add up to at most (1 + β) W. The logarithm is concave, so by
    induction on the rounds a state is worth at most ln W / (2 ln(2 / (1 + β))).
    """
    sizes = sizes[sizes.count(0) :]
    counts = list(map(sub, sizes, (0, *sizes)))
    return min(
        [(log(sum(map(mul, counts, powers))) + up) / down for powers, up, down in _weights(len(sizes))]
    )


@cache
def _weights(levels: int) -> list[tuple[list[float], float, float]]:
    betas = [step / 20 for step in range(1, 20)]
    return [([b**j for j in range(levels)], (1 - levels) * log(b), 2 * log(2 / (1 + b))) for b in betas]
