"""Regret: the learner's mistakes less those of the best hypothesis, when Nature may give any labels."""

from bisect import bisect_left
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import inf
from typing import Any

from eascheck.game.rules.base import Amount, Game, Options, Reply
from eascheck.game.rules.registry import register_game
from eascheck.game.rules.tallies import Tally, binomials, charged, rebased, up_to_renaming

MAX_COUNTED_ROUNDS = 1000  # the paths of a longer game take too long to count


@register_game
class Regret(Game):
    """A state counts how far each hypothesis is behind the best. A round costs what it adds to the regret."""

    name, title, unit = "regret", "regret against the best hypothesis", "extra mistake"
    reveals = takes_coins = ends = signed = True
    most = 1
    traits = ("unordered", "symmetric", "monotone")

    def start(self) -> Tally:
        return (self.H.everything,)

    def replies(self, state: Tally, x: int, action: Any) -> list[Reply]:
        return [(self.H.loss(action, y) - erred, y, after) for y, erred, after in self._successors(state, x)]

    def options(self, state: Tally, x: int) -> Options:
        successors = self._successors(state, x)  # only to save time: they are the same for every action
        return [
            (action, [((action != y) - erred, y, after) for y, erred, after in successors])
            for action in self.H.labels
        ]

    def _successors(self, state: Tally, x: int) -> list[tuple[Any, int, Tally]]:
        """Each label, with 1 if all the best hypotheses err on it, and the next state."""
        sides, longer = self.H.sides(x), (*state, state[-1])
        return [(y, *rebased(charged(longer, sides.get(y, 0)))) for y in self.H.labels]

    def ceiling_within(self, state: Tally, rounds: int) -> Amount:
        if rounds > MAX_COUNTED_ROUNDS:
            return inf
        coin = self.randomized and len(self.H.labels) == 2
        return regret_ceiling(tuple(map(int.bit_count, state)), rounds, coin)

    def canonical(self, state: Tally) -> Hashable:
        return up_to_renaming(self.H, state)

    def size(self, state: Tally) -> int:
        return state[0].bit_count()

    def allows(self, state: Any, x: Any, action: Any) -> bool:
        return True


@lru_cache(1 << 16)
def regret_ceiling(sizes: tuple[int, ...], rounds: int, coin: bool) -> int | Fraction:
    """An upper bound from the sizes of a tally's sets alone. `coin` is for a randomized learner and two labels.

    Any two labels lead to games whose worths differ by at most 1. So Nature loses nothing by contradicting every
    prediction, or against a coin by tossing its own: it plays down a complete tree, and the learner errs in every
    round, or in half. A hypothesis that is d behind ends at most k behind on C(rounds, 0) + … + C(rounds, k - d)
    of the 2^rounds paths or fewer. On the other paths, if there are any, the best of all errs more than k times.
    """
    within, paths = _paths_within(rounds), 1 << rounds
    behind = [
        (d, n - fewer) for d, (n, fewer) in enumerate(zip(sizes, (0, *sizes), strict=False)) if n > fewer
    ]

    def fitted(k: int) -> int:
        return sum([n * within[k - d] for d, n in behind if d <= k])

    errors = bisect_left(range(rounds), paths, key=fitted)
    if not coin:
        return rounds - errors
    return Fraction(rounds, 2) - errors + Fraction(sum(map(fitted, range(errors))), paths)


@lru_cache(MAX_COUNTED_ROUNDS)
def _paths_within(rounds: int) -> list[int]:
    return list(accumulate(binomials(rounds, rounds)))
