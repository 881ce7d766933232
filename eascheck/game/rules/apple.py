"""Apple tasting: the label is seen only after predicting 1, the greater of two labels."""

from collections.abc import Hashable, Iterator
from typing import Any

from eascheck.game.rules.base import Game, Options, Reply
from eascheck.game.rules.registry import register_game
from eascheck.game.rules.tallies import Tally, charged, rebased, up_to_renaming
from eascheck.runtime.errors import InputError


@register_game
class AppleTasting(Game):
    """Unseen mistakes are charged against the worst target left, and a state counts how many fewer each other has.

    So when a label rules the worst targets out, some of the charge is returned.
    """

    name, title = "apple", "apple tasting"
    ends = signed = True
    most = 1
    traits = ("unordered", "monotone")

    def prepare(self) -> None:
        if len(self.H.labels) != 2:
            raise InputError(f"apple tasting needs two labels, but this class has {len(self.H.labels)}")

    def start(self) -> Tally:
        return (self.H.everything,)

    def replies(self, state: Tally, x: int, action: Any) -> Iterator[Reply]:
        if action != self.H.labels[1]:
            fewer, after = rebased(charged((*state, state[-1]), self.H.rows_with(x, self.H.labels[1])))
            yield 1 - fewer, None, after
            return
        for y, side in self.H.sides(x).items():
            if state[-1] & side:
                fewer, after = rebased(tuple(rows & side for rows in state))
                yield (y != action) - fewer, y, after

    def options(self, state: Tally, x: int) -> Options:
        """Only to save time: these replies need no checking."""
        return [(action, list(self.replies(state, x, action))) for action in self.H.labels]

    def canonical(self, state: Tally) -> Hashable:
        return up_to_renaming(self.H, state, swapping=False)

    def size(self, state: Tally) -> int:
        """A target weighs half as much for each mistake that it is behind the worst."""
        weight = 0
        for rows in state:
            weight = 2 * weight + rows.bit_count()
        return (weight + state[-1].bit_count()) << 8 >> len(state)
