"""Weighted majority, which survives labels that no hypothesis fits."""

import math
import random
from numbers import Real
from typing import Any

import numpy as np

from eascheck.learners.classic.inputs import finite_class, target_row
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.runtime.errors import InputError, whole_number

ROUNDING = 1e-9  # keeps a bound that is a whole number from being rounded down to the one below


class _Weighted:
    """A hypothesis weighs `beta ** penalties`. The least penalty is kept at 0, so the total never underflows."""

    def __init__(self, hypotheses: FiniteClass, beta: float) -> None:
        if not (isinstance(beta, float | Real) and 0 < beta < 1):
            raise InputError(f"beta must lie strictly between 0 and 1; got {beta!r}")
        self.H, self.beta = finite_class(hypotheses), float(beta)
        self.penalties: np.ndarray = np.zeros(len(hypotheses), np.int64)

    def votes(self, x: Any) -> np.ndarray:
        """The weight behind each of the class's labels."""
        return np.bincount(self.H.table[:, self.H.position(x)], self.beta**self.penalties)

    def _penalise(self, x: Any, y: Label) -> None:
        if y in self.H.labels:
            self.penalties += self.H.table[:, self.H.position(x)] != self.H.labels.index(y)
            self.penalties -= self.penalties.min()

    def _log_weight_lost(self, target: int, errors: int) -> float:
        """ln(the total weight at the start / the target's weight at the end)."""
        target_row(self.H, target)
        return math.log(len(self.H)) - whole_number("errors", errors) * math.log(self.beta)


class WeightedMajority(_Weighted):
    """Predicts the heaviest label, and after a mistake multiplies each wrong hypothesis's weight by `beta`."""

    def __init__(self, hypotheses: FiniteClass, beta: float = 0.5) -> None:
        super().__init__(hypotheses, beta)

    def predict(self, x: Any) -> Label:
        return self.H.labels[self.votes(x).argmax()]

    def update(self, x: Any, y: Label) -> None:
        if self.predict(x) != y:
            self._penalise(x, y)

    def bound(self, target: int, errors: int = 0) -> int:
        """(ln |H| + errors · ln(1/β)) / ln(2/(1+β)), if the target is wrong in at most `errors` rounds."""
        return math.floor(self._log_weight_lost(target, errors) / math.log(2 / (1 + self.beta)) + ROUNDING)


class DrawnByWeight(_Weighted):
    """Follows a hypothesis drawn by weight. Each update must make a new `draw`."""

    def __init__(self, hypotheses: FiniteClass, seed: int = 0, beta: float = 0.5) -> None:
        super().__init__(hypotheses, beta)
        self.coins = random.Random(whole_number("seed", seed))
        self.draw = self.coins.random()  # one a round, so that predicting changes nothing

    def probabilities(self, x: Any) -> dict[Label, float]:
        votes = self.votes(x)
        return dict(zip(self.H.labels, (votes / votes.sum()).tolist(), strict=False))

    def predict(self, x: Any) -> Label:
        totals = self.votes(x).cumsum()
        return self.H.labels[min(totals.searchsorted(self.draw * totals[-1], "right"), len(totals) - 1)]


class RandomizedWeightedMajority(DrawnByWeight):
    """Follows a hypothesis drawn by weight, and every round multiplies the wrong ones' weights by `beta`."""

    def update(self, x: Any, y: Label) -> None:
        self._penalise(x, y)
        self.draw = self.coins.random()

    def bound(self, target: int, errors: int = 0) -> float:
        """(ln |H| + errors · ln(1/β)) / (1 − β) expected mistakes."""
        return self._log_weight_lost(target, errors) / (1 - self.beta)
