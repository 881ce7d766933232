"""The standard game on two labels, when the best hypothesis may err or the learner may toss coins.

A state is the rounds that are left, or None, and a tally: nested sets, of which the j-th has the hypotheses that
have erred at most j times. Side 2x + y is the hypotheses that give the instance x the label y.

Kind "tallies":
    "states"  [parent, side]: the state after that label. The first state is the start and is not listed.
    "lower"   [state, value, instance]: the state is worth at least `value`, by asking that instance.
    "upper"   [state, value]: it is worth at most `value`.
and, unless there is a fixed order,
    "blocks"  [hypothesis, …]: any two can be swapped, and the sides are the same sets. So each tally is rewritten,
              at no change in its value, with the first of a block as those that have erred least. Blocks are
              disjoint, so a tally that has been rewritten stays as it is.
    "views"   [[state, side, …], …]: these states are the same game, and the first one's bounds hold for all.

A state with no entry lies between `floor` and `ceiling`. If the labels lead to states worth a and b, a round is
worth the greatest of a, b and their `split`. Upper entries hold by induction on the rounds played. A lower entry
rests on states with fewer rounds left or smaller sets, or else on a label that changes nothing, which Nature can
repeat until the other label has caused a mistake.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import accumulate, compress, pairwise
from math import ceil, inf, log
from operator import mul, sub
from typing import Any

from eascheck.checker.basics import Claim, Statement, array, count, number, require
from eascheck.checker.states import pick, ticking

State = tuple[Any, tuple[int, ...]]
Bound = Callable[[State], int]

GRAIN = 1 << 32  # of a mistake: no ceiling is finer
BITS = bytes.maketrans(b"01", b"\0\1")


def check(problem: Statement, claim: Claim, certificate: dict[str, Any]) -> None:
    def entries(key: str, length: int | None = None) -> list[list[Any]]:
        return [array(entry, f"an entry of {key}", length) for entry in array(certificate.get(key), key)]

    claims = [
        [(n, count(value, "a value"), *x) for n, value, *x in ticking(problem, entries(key, length))]
        for key, length in (("lower", 3), ("upper", 2))
    ]
    denominators = {entry[1].denominator for listed in claims for entry in listed}
    one = max(denominators, default=1) * GRAIN if problem.randomized else 1
    require(not any(one % d for d in ticking(problem, denominators)), "no state can have such a value")
    game = FixedOrder(problem, one) if problem.orders else Free(problem, one, entries("blocks"))
    states = [game.start]
    for parent, side in ticking(problem, entries("states", 2)):
        states.append(game.after(pick(states, parent, "a parent"), pick(game.sides, side, "a side")))
        require(states[-1][1][-1], "a state has no hypothesis")
    lowers, uppers = (
        [(pick(states, n, "a state"), v.numerator * (one // v.denominator), *x) for n, v, *x in listed]
        for listed in (ticking(problem, listed) for listed in claims)
    )
    lower, upper = ({state: value for state, value, *_ in listed} for listed in (lowers, uppers))
    if isinstance(game, Free):
        for first, *others in (game.alike(states, views) for views in entries("views")):
            for bounds in lower, upper:
                bounds |= dict.fromkeys(others, bounds[first]) if first in bounds else {}

    def at_least(state: State) -> int:
        return game.floor(state) if (value := lower.get(state)) is None else value

    def at_most(state: State) -> int:
        return game.ceiling(state) if (value := upper.get(state)) is None else value

    for state, value, x in ticking(problem, lowers):
        require(number(x, "an instance") in game.asked(state), f"the instance {x} cannot be asked")
        worths = [at_least(child) for child in game.children(state, x) if child != state]
        stalls = len(worths) == 1 and state[0] is None and any(state[1][:-1])
        forced = one + worths[0] if stalls else game.round(worths)
        require(forced >= value, f"the adversary cannot force as much as is claimed at the instance {x}")
    for state, value in ticking(problem, uppers):
        require(game.holds(state, value, at_most), "the learner cannot keep to a bound that is claimed")

    cap = inf if problem.horizon is None else problem.horizon * one
    require(
        min(at_least(game.start), cap) == one * (claim.mistakes or 0) == min(at_most(game.start), cap),
        "the bounds proved are not the number claimed",
    )


class Tallies:
    """The game, in whole numbers, of which `one` make a mistake."""

    def __init__(self, problem: Statement, one: int) -> None:
        self.problem, self.one, self.randomized = problem, one, problem.randomized
        self.rules = problem.rules.inner if problem.orders or problem.horizon is not None else problem.rules
        self.sides = [self.rules.H.rows_with(x, y) for x in range(problem.width) for y in self.rules.H.labels]
        self._ceilings: dict[tuple[int, ...], int] = {}

    def rewritten(self, clock: Any, tally: tuple[int, ...]) -> State:
        """A state of equal value."""
        raise NotImplementedError

    def after(self, state: State, side: int) -> State:
        clock, tally = state
        sets, fewer = [], 0
        for rows in tally:
            sets.append(rows & side | fewer)
            fewer = rows
        return self.rewritten(clock and clock - 1, tuple(sets))

    def children(self, state: State, x: int) -> list[State]:
        """After each label that is possible."""
        return [child for side in self.sides[2 * x : 2 * x + 2] if (child := self.after(state, side))[1][-1]]

    def split(self, a: int, b: int, rounding: int = 0) -> int:
        """Nature contradicts the learner, or tosses a coin against one that does."""
        return (self.one + a + b + rounding) >> 1 if self.randomized else 1 + min(a, b)

    def round(self, worths: list[int], rounding: int = 0) -> int:
        return max(self.split(worths[0], worths[1], rounding), *worths) if worths[1:] else sum(worths)

    def ceiling(self, state: State) -> int:
        """The rules' own, and with a coin also `weighted`; and the `split` of each round that is left."""
        clock, tally = state
        if (bound := self._ceilings.get(sizes := tuple(map(int.bit_count, tally)))) is None:
            bound = ceil(self.rules.ceiling(tally) * self.one)
            if self.randomized and any(tally[:-1]):
                bound = min(bound, ceil((weighted(sizes) + 1e-6) * GRAIN) * (self.one // GRAIN))
            self._ceilings[sizes] = bound
        return bound if clock is None else min(bound, clock * self.split(0, 0))

    def digits(self, rows: int) -> bytes:
        return f"{rows:0{self.problem.size}b}".encode()


class Free(Tallies):
    """Without coins Nature needs only the rounds with mistakes, so a horizon just caps the value of the start."""

    def __init__(self, problem: Statement, one: int, blocks: list[list[Any]]) -> None:
        super().__init__(problem, one)
        named = [number(h, "a hypothesis", problem.size) for block in blocks for h in block]
        require(len(set(named)) == len(named), "the blocks name a hypothesis twice")
        self._blocks = [self._block(block) for block in blocks]
        self.start = self.rewritten(problem.horizon if self.randomized else None, self.rules.start())
        self._columns = cache(lambda side: self.digits(self.sides[side]))
        self._rows = cache(lambda: [slice(h, None, problem.size) for h in range(problem.size)])
        self._divisions = lru_cache(32)(lambda alive: divisions(alive, self.sides[::2]))

    def _block(self, listed: list[int]) -> tuple[int, list[int]]:
        """Its hypotheses, and for each number the first so many. Swaps make a side for each, at the least."""
        require(2 <= len(listed) <= len(self.sides), "a block has too few hypotheses, or too many")
        bits, sides = [1 << h for h in listed], set(self.sides)
        for pair in ticking(self.problem, map(sum, pairwise(bits))):
            swapped = (side ^ pair for side in sides if 0 != side & pair != pair)
            require(sides.issuperset(swapped), "two hypotheses of a block cannot be swapped")
        return sum(bits), list(accumulate(bits, initial=0))

    def rewritten(self, clock: Any, tally: tuple[int, ...]) -> State:
        """With no error to spare, each round that matters uses up a hypothesis and an instance."""
        for block, first in self._blocks:
            tally = tuple([rows & ~block | first[(rows & block).bit_count()] for rows in tally])
        if clock is None or any(tally[:-1]) or clock < min(tally[-1].bit_count() - 1, self.problem.width):
            return clock, tally
        return None, tally

    def asked(self, state: State) -> range:
        return range(self.problem.width if state[0] != 0 else 0)

    def floor(self, state: State) -> int:
        """Nature repeats an instance on which the two best hypotheses differ, until they can err no more.

        With a coin and no horizon it can also draw labels for the best alone, at two rounds on average an error.
        """
        clock, tally = state
        rounds = spare(tally) + sum([rows & (rows - 1) != 0 for rows in tally])
        if clock is not None:
            rounds = min(rounds, clock)
        elif self.randomized:
            rounds = max(rounds, 2 * spare(tally))
        return rounds * self.split(0, 0)

    def holds(self, state: State, value: int, at_most: Bound) -> bool:
        """No state is worth more than the one before it. So only splits matter, of bounds capped at `value`."""
        clock, tally = state
        sides = self._rounds(tally) if clock != 0 else set()
        for side in ticking(self.problem, sides if self.randomized else threats(tally, sides, value)):
            a, b = at_most(self.after(state, side)), at_most(self.after(state, ~side))
            if self.split(min(a, value), min(b, value), 1) > value:
                return False
        return True

    def _rounds(self, tally: tuple[int, ...]) -> set[int]:
        """A side of each different round in which both labels are possible."""
        return self._divisions(tally[-1]) if any(tally[:-1]) else self._divisions(tally[-1]) - {0}

    def alike(self, states: list[State], views: list[Any]) -> list[State]:
        """The states of these views, which must be equal."""
        require(views and all(len(array(view, "a view")) > 1 for view in views), "a view is missing")
        listed = [pick(states, view[0], "a state") for view in views]
        seen = (self._seen(state, view[1:]) for state, view in zip(listed, views, strict=True))
        require(
            all(a == b for a, b in ticking(self.problem, pairwise(seen))), "two views are different games"
        )
        return listed

    def _seen(self, state: State, view: list[Any]) -> Any:
        """The clock, and each hypothesis as the sets and the sides that it is in. No round may be left out."""
        clock, tally = state
        are_sides = set(map(type, view)) == {int} and min(view) >= 0 and max(view) < len(self.sides)
        require(are_sides, "a view must list sides")
        require(len(view) <= self.problem.width, "a view has more sides than there are instances")
        shown = divisions(tally[-1], map(self.sides.__getitem__, view))
        require(shown >= self._rounds(tally), "a view leaves out an instance that matters")
        sets = list(map(self.digits, tally))
        cells = b"".join([*sets, *map(self._columns, view)])
        return clock, set(map(cells.__getitem__, compress(self._rows(), sets[-1].translate(BITS))))


class FixedOrder(Tallies):
    """Hypotheses that agree in all the rounds to come are worth as much as the one of them that has erred least.

    They are renumbered by their last labels first, so that each such group is a run of bits.
    """

    def __init__(self, problem: Statement, one: int) -> None:
        super().__init__(problem, one)
        self.backwards = problem.rules.order[::-1]
        asked = list(dict.fromkeys(self.backwards))
        cells = b"".join([self.digits(self.sides[2 * x]) for x in ticking(problem, asked)])
        cells = b"".join(sorted(cells[h :: problem.size] for h in range(problem.size)))
        ends = [1 << (problem.size - 1)]  # the highest bit of each run, as more instances are still to come
        for at, x in enumerate(ticking(problem, asked)):
            side = int(cells[at :: len(asked)], 2)
            self.sides[2 * x : 2 * x + 2] = side, side ^ self.rules.H.everything
            ends.append(ends[-1] | side ^ side >> 1)
        place = {x: at for at, x in enumerate(asked, 1)}
        self._ends = [ends[at] for at in accumulate(map(place.__getitem__, self.backwards), max, initial=0)]
        self.start = self.rewritten(len(self.backwards), self.rules.start())

    def rewritten(self, clock: Any, tally: tuple[int, ...]) -> State:
        """A set keeps the end of each run that it meets, to which an addition carries."""
        ends = self._ends[clock]
        inner = ends ^ self.rules.H.everything
        return clock, tuple([((rows & inner) + inner | rows) & ends for rows in tally])

    def asked(self, state: State) -> tuple[int, ...]:
        return (self.backwards[state[0] - 1],) if state[0] else ()

    def floor(self, state: State) -> int:
        """Either label is possible for as long as the best hypothesis can afford it."""
        return min(state[0], spare(state[1])) * self.split(0, 0)

    def holds(self, state: State, value: int, at_most: Bound) -> bool:
        rounds = (self.round(list(map(at_most, self.children(state, x))), 1) for x in self.asked(state))
        return max(rounds, default=0) <= value


def spare(tally: tuple[int, ...]) -> int:
    """How many more times the best hypothesis may err."""
    return len(tally) - 1 - tally.count(0)


def divisions(alive: int, sides: Iterable[int]) -> set[int]:
    """The different ways in which these sides divide a set, each as the part without its last member."""
    return {other if (other := part ^ alive) < part else part for part in {side & alive for side in sides}}


def threats(tally: tuple[int, ...], sides: set[int], value: int) -> list[int]:
    """Those of the rounds in which counting does not keep a learner without coins to `value`, which is v.

    To force v more mistakes takes a complete tree of depth v, and a hypothesis that may err k more times fits
    C(v, 0) + … + C(v, k) of its 2^v paths. So the learner predicts against a label that leaves too few.
    """
    require(value <= sum(map(int.bit_count, tally)), "a bound is more than all the hypotheses can err")
    paths, total, if_wrong, exactly = [0] * len(sides), 0, 0, 1  # paths after that side, and after both
    for k, (rows, fewer) in enumerate(pairwise((*tally[::-1], 0))):
        if layer := rows ^ fewer:
            certain = layer.bit_count() * if_wrong
            total += 2 * certain + layer.bit_count() * exactly
            paths = [
                n + certain + exactly * (side & layer).bit_count()
                for n, side in zip(paths, sides, strict=True)
            ]
        if_wrong, exactly = if_wrong + exactly, exactly * (value - k) // (k + 1)
    enough = 1 << value
    return [side for side, n in zip(sides, paths, strict=True) if enough <= n <= total - enough]


def weighted(sizes: tuple[int, ...]) -> float:
    """A ceiling with a coin, to well within 10^-6, from the sizes of a tally's sets.

    For 0 < β < 1, let a hypothesis that may err k more times weigh β^-k, so that the total W is at least 1. After
    either label it is no greater, and the two totals add up to at most (1 + β) W. The logarithm is concave, so by
    induction on the rounds a state is worth at most ln W / (2 ln(2 / (1 + β))).
    """
    sizes = sizes[sizes.count(0) :]
    counts = list(map(sub, sizes, (0, *sizes)))
    return min([(log(sum(map(mul, counts, powers))) + up) / down for powers, up, down in _betas(len(sizes))])


@cache
def _betas(levels: int) -> list[tuple[list[float], float, float]]:
    """For each β: the weights relative to the best hypothesis's, the logarithm of that, and the divisor."""
    betas = [step / 20 for step in range(1, 20)]
    return [([b**j for j in range(levels)], (1 - levels) * log(b), 2 * log(2 / (1 + b))) for b in betas]
