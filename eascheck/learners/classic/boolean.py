"""Learners of conjunctions and disjunctions, for classes whose features are 0 or 1."""

import math
from typing import Any

import numpy as np

from eascheck.learners.classic.inputs import feature_vectors, positives, two_labels
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.runtime.errors import InputError


def _bits(H: FiniteClass, user: str) -> np.ndarray:
    features = feature_vectors(H, user)
    bits = features == 1
    if not (bits | (features == 0)).all():
        raise InputError(f"{user} needs features that are all 0 or 1")
    return bits


class Elimination:
    """Starts from all 2n literals, and drops those that an example contradicts.

    It learns a conjunction of literals, or with `disjunction=True` a disjunction of them.
    """

    def __init__(self, hypotheses: FiniteClass, *, disjunction: bool = False) -> None:
        self.H, self.disjunction = hypotheses, disjunction
        negative, positive = two_labels(hypotheses, "Elimination")
        # A disjunction's negative examples are those of a conjunction, so one rule serves both.
        self.outside, self.inside = (positive, negative) if disjunction else (negative, positive)
        self.literals = {
            (i, value) for i in range(_bits(hypotheses, "Elimination").shape[1]) for value in (0, 1)
        }

    def predict(self, x: Any) -> Label:
        return self.inside if all(x[i] == value for i, value in self.literals) else self.outside

    def update(self, x: Any, y: Label) -> None:
        if y == self.inside:
            self.literals = {(i, value) for i, value in self.literals if x[i] == value}

    def bound(self, target: int) -> int:
        """n + 1: the first mistake drops n literals, and each later one drops another."""
        bits = _bits(self.H, "Elimination")
        inside = positives(self.H, target, "Elimination") != self.disjunction
        ones, zeros = bits[inside].all(axis=0), ~bits[inside].any(axis=0)
        if ((bits[:, ones].all(axis=1) & ~bits[:, zeros].any(axis=1)) != inside).any():
            form = "disjunction" if self.disjunction else "conjunction"
            raise InputError(f"row {target} is not a {form} of literals, so Elimination has no bound for it")
        return bits.shape[1] + 1


class Winnow:
    """Predicts positive when the active features weigh at least n. A mistake doubles or halves their weights."""

    def __init__(self, hypotheses: FiniteClass) -> None:
        self.H = hypotheses
        self.negative, self.positive = two_labels(hypotheses, "Winnow")
        self.weights = np.ones(_bits(hypotheses, "Winnow").shape[1])

    def predict(self, x: Any) -> Label:
        return self.positive if self.weights @ x >= len(self.weights) else self.negative

    def update(self, x: Any, y: Label) -> None:
        if self.predict(x) != y:
            self.weights[np.asarray(x) == 1] *= 2.0 if y == self.positive else 0.5

    def bound(self, target: int) -> int:
        """2 + 3k(1 + log₂ n), for a target that is the disjunction of k of the n features.

        Where several disjunctions fit the target's row, k is the size of one that is chosen greedily.
        """
        bits = _bits(self.H, "Winnow")
        uncovered = positives(self.H, target, "Winnow")
        usable = bits[:, ~bits[~uncovered].any(axis=0)]
        if (usable.any(axis=1) != uncovered).any():
            raise InputError(f"row {target} is not a monotone disjunction, so Winnow has no bound for it")
        k = 0
        while uncovered.any():
            uncovered = uncovered & ~usable[:, usable[uncovered].sum(axis=0).argmax()]
            k += 1
        return math.floor(2 + 3 * k * (1 + math.log2(bits.shape[1])))
