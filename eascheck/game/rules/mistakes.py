"""The standard game: Nature shows an instance, the learner predicts, and the label is revealed."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from operator import mul
from typing import Any

from eascheck.game.rules.base import Amount, Game, Options, Reply
from eascheck.game.rules.filtering import Feedback, FilterGame
from eascheck.game.rules.registry import register_game
from eascheck.game.rules.tallies import Tally, binomials, charged, up_to_renaming


@register_game
class Mistakes(FilterGame):
    name, title = "standard", "the standard game"
    reveals = takes_partial = takes_loss = takes_coins = True
    most = 1

    def feedback(self, x: int, action: Any) -> Iterator[Feedback]:
        for y, rows in self.H.sides(x).items():
            yield self.H.loss(action, y), y, rows

    def at_most(self, survivors: int, lives: int) -> Amount:
        """Predict the commonest label, and each mistake halves the survivors."""
        return survivors.bit_length() - 1

    def allows(self, state: Any, x: Any, action: Any) -> bool:
        return True  # whatever is not a label is a mistake


class MistakesWithErrors(Game):
    """Nature may give any label, so long as some hypothesis has been wrong at most `errors` times.

    With no errors this is the standard game again, in the form that a randomized learner plays.
    """

    title = Mistakes.title
    reveals = takes_coins = ends = monotone = True
    most = 1

    def __init__(self, errors: int) -> None:
        self.errors = errors

    def start(self) -> Tally:
        return (self.H.everything,) * (self.errors + 1)

    def successors(self, state: Tally, x: int) -> list[tuple[Any, Tally]]:
        sides = self.H.sides(x)
        labels = self.H.labels if any(state[:-1]) else sides
        return [(y, after) for y in labels if (after := charged(state, sides.get(y, 0)))[-1]]

    def replies(self, state: Tally, x: int, action: Any) -> list[Reply]:
        return [(self.H.loss(action, y), y, after) for y, after in self.successors(state, x)]

    def options(self, state: Tally, x: int) -> Options:
        successors = self.successors(state, x)  # only to save time: they are the same for every action
        actions = self.H.labels if successors else ()
        return [
            (action, [(0 if action == y else 1, y, after) for y, after in successors]) for action in actions
        ]

    def ceiling(self, state: Tally) -> Amount:
        return ceiling_of(tuple(map(int.bit_count, state)), self.randomized and len(self.H.labels) == 2)

    def canonical(self, state: Tally) -> Hashable:
        return up_to_renaming(self.H, state)

    def size(self, state: Tally) -> int:
        return sum(map(int.bit_count, state))

    def allows(self, state: Any, x: Any, action: Any) -> bool:
        return True


@lru_cache(1 << 16)
def ceiling_of(sizes: tuple[int, ...], coin: bool) -> int | Fraction:
    """An upper bound from the sizes of a tally's sets alone. `coin` is for a randomized learner and two labels.

    Forcing q mistakes takes a complete tree of depth q, and each of its 2^q paths needs a hypothesis. With no
    errors left, n = 2^k + r hypotheses allow a tree of mean depth at most k + r/2^k, and a coin halves the cost.
    """
    if coin and not any(sizes[:-1]):
        k = sizes[-1].bit_length() - 1
        return (k - 1 + Fraction(sizes[-1], 1 << k)) / 2
    spare = len(sizes) - 1 - sizes.count(0)  # the best hypothesis alone fills a tree that deep
    return next(q for q in count(spare) if sum(map(mul, sizes, path_weights(q, len(sizes) - 1))) < 1 << q) - 1


@lru_cache(4096)
def path_weights(rounds: int, errors: int) -> list[int]:
    """One that may err k more times fits C(q, 0) + … + C(q, k) paths: one term for each set that it is in."""
    return binomials(rounds, errors)[::-1]
