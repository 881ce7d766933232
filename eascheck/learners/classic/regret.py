"""Learners for any labels, whose `regret(rounds)` bounds their mistakes beyond the best hypothesis's."""

import math
from typing import Any

import numpy as np

from eascheck.learners.classic.inputs import finite_class
from eascheck.learners.classic.weighted_majority import DrawnByWeight, RandomizedWeightedMajority
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.runtime.errors import whole_number


def _log_size(H: FiniteClass) -> float:
    """Never 0, so that a rate can be made of it."""
    return math.log(max(2, len(finite_class(H))))


class FollowTheLeader:
    """Follows the first of the hypotheses with the fewest mistakes. Like any learner without coins, it fails."""

    def __init__(self, hypotheses: FiniteClass) -> None:
        self.H = finite_class(hypotheses)
        self.mistakes = np.zeros(len(hypotheses), np.int64)

    def predict(self, x: Any) -> Label:
        return self.H.labels[self.H.table[self.mistakes.argmin(), self.H.position(x)]]

    def update(self, x: Any, y: Label) -> None:
        if y in self.H.labels:
            self.mistakes += self.H.table[:, self.H.position(x)] != self.H.labels.index(y)
            self.mistakes -= self.mistakes.min()

    def regret(self, rounds: int) -> int:
        """T − ⌊T/|H|⌋. Each mistake is a leader's too, so any |H| of them cost the best hypothesis one."""
        return whole_number("rounds", rounds) - rounds // len(self.H)


class Hedge(RandomizedWeightedMajority):
    """Exponential weights, at the rate η = √(8 ln |H| / horizon).

    >>> round(Hedge(FiniteClass(["0", "1"]), horizon=100).regret(100), 2)
    5.89
    """

    def __init__(self, hypotheses: FiniteClass, seed: int = 0, *, horizon: int = 100) -> None:
        self.rate = math.sqrt(8 * _log_size(hypotheses) / whole_number("horizon", horizon, 1))
        super().__init__(hypotheses, seed, math.exp(-self.rate))

    def regret(self, rounds: int) -> float:
        """ln |H| / η + ηT/8 in expectation, which is √(T ln |H| / 2) at the horizon."""
        return math.log(len(self.H)) / self.rate + self.rate * whole_number("rounds", rounds) / 8


class Exp3(DrawnByWeight):
    """Exponential weights under bandit feedback, at the rate η = √(2 ln |H| / (k · horizon)) for k labels.

    After a mistake, each hypothesis that gave the predicted label is charged 1 over that label's chance. With
    hypotheses that are not constant, the algorithm is also known as Exp4.
    """

    def __init__(self, hypotheses: FiniteClass, seed: int = 0, *, horizon: int = 100) -> None:
        self.rate = math.sqrt(
            2 * _log_size(hypotheses) / (len(hypotheses.labels) * whole_number("horizon", horizon, 1))
        )
        super().__init__(hypotheses, seed, math.exp(-self.rate))
        self.penalties = np.zeros(len(hypotheses))

    def update(self, x: Any, prediction: Label, correct: bool) -> None:
        if not correct:
            followed = self.H.table[:, self.H.position(x)] == self.H.labels.index(prediction)
            self.penalties += followed / self.probabilities(x)[prediction]
            self.penalties -= self.penalties.min()
        self.draw = self.coins.random()

    def regret(self, rounds: int) -> float:
        """ln |H| / η + ηkT/2 in expectation, which is √(2kT ln |H|) at the horizon."""
        return (
            math.log(len(self.H)) / self.rate
            + self.rate * len(self.H.labels) * whole_number("rounds", rounds) / 2
        )
