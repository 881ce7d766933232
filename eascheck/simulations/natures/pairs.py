"""Playing two targets on the same instances: the finite core of Wu and Santhanam's Theorem 7."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from eascheck.game.loop import Learner, play
from eascheck.game.natures import Target

Hypothesis = Callable[[Any], Any]


@dataclass(frozen=True)
class PairedGames:
    """A deterministic learner cannot tell the targets apart before `split`, so it errs there on one."""

    split: int | None  # the first round in which the targets' labels differ
    errors: tuple[list[int], list[int]]  # for each target, the rounds of its errors

    @property
    def erred_at_split(self) -> bool:
        """Whether one game had an error at the split, if there was one."""
        return self.split is None or any(self.split in rounds for rounds in self.errors)

    @property
    def last_errors(self) -> list[int]:
        """For each target, the round of its last error, or 0."""
        return [max(rounds, default=0) for rounds in self.errors]


def play_pair(
    factory: Callable[[], Learner], first: Hypothesis, second: Hypothesis, instances: Sequence[Any]
) -> PairedGames:
    """Play a fresh learner against each of two targets, on the same instances."""

    def errors(target: Hypothesis) -> list[int]:
        return [round.number for round in play(factory(), Target(target, instances)) if round.loss]

    split = next((number for number, x in enumerate(instances, 1) if first(x) != second(x)), None)
    return PairedGames(split, (errors(first), errors(second)))
