"""The Perceptron, and Novikoff's bound with the margin that it needs."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from eascheck.learners.classic.inputs import feature_vectors, positives, two_labels
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.runtime.errors import InputError

TOLERANCE = 1e-13


class Perceptron:
    """Predicts positive when w·x + b > 0. A mistake adds ±x to w, and with `bias` ±1 to b."""

    def __init__(self, hypotheses: FiniteClass, *, bias: bool = True) -> None:
        features = feature_vectors(hypotheses, "Perceptron")
        self.H, self.bias = hypotheses, bias
        self.negative, self.positive = two_labels(hypotheses, "Perceptron")
        self.weights, self.offset = np.zeros(features.shape[1]), 0

    def predict(self, x: Any) -> Label:
        return self.positive if self.weights @ x + self.offset > 0 else self.negative

    def update(self, x: Any, y: Label) -> None:
        if self.predict(x) != y:
            sign = 1 if y == self.positive else -1
            self.weights += sign * np.asarray(x)
            self.offset += sign * self.bias

    def bound(self, target: int) -> int:
        """Novikoff's bound."""
        return novikoff_bound(self.H, target, bias=self.bias)


def novikoff_bound(hypotheses: FiniteClass, target: int, *, bias: bool = True) -> int:
    """⌊(R/γ)²⌋, where R is the longest feature vector and γ the target's widest margin.

    With `bias`, every vector first gains a coordinate that is 1. The separator is found in floating point,
    and its margin is then measured in exact arithmetic, so rounding cannot make the bound too small.

    >>> H = FiniteClass(["0001"], features=[[0, 0], [0, 1], [1, 0], [1, 1]])
    >>> novikoff_bound(H, 0)
    51
    """
    features = feature_vectors(hypotheses, "Novikoff's bound").astype(float)
    if bias:
        features = np.column_stack([features, np.ones(len(features))])
    points = features * np.where(positives(hypotheses, target, "Novikoff's bound"), 1, -1)[:, None]
    exact = _as_integers(points)
    separator = _as_integers(_shortest_separator(points / (np.abs(points).max() or 1)))
    least = (exact @ separator).min()
    if least <= 0:
        through = "" if bias else " through the origin"
        raise InputError(
            f"no hyperplane{through} was found that separates row {target} with a positive margin, "
            "so Novikoff's bound does not apply to it"
        )
    return math.floor(Fraction((exact * exact).sum(axis=1).max() * (separator @ separator), least * least))


def _as_integers(values: np.ndarray) -> np.ndarray:
    """The floats times a common power of two, exactly, as Python integers."""
    ratios = [value.as_integer_ratio() for value in values.ravel().tolist()]
    scale = max(denominator for _, denominator in ratios)
    return np.array([top * (scale // bottom) for top, bottom in ratios], object).reshape(values.shape)


def _shortest_separator(points: np.ndarray) -> np.ndarray:
    """The shortest w with w·p ≥ 1 for all the points, if there is one, by an active-set method.

    It solves non-negative least squares for the points with a 1 appended, against (0, …, 0, 1). The points
    that keep a positive weight are the support vectors.
    """
    columns = np.vstack([points.T, np.ones(len(points))])
    goal = np.eye(len(columns))[-1]
    weights = np.zeros(len(points))
    for _ in range(3 * len(points) + 3 * len(columns)):
        gain = np.where(weights > 0, 0, (goal - columns @ weights) @ columns)
        if gain.max() <= TOLERANCE:
            break
        active = weights > 0
        active[gain.argmax()] = True
        while active.any():
            fitted = np.zeros(len(points))
            fitted[active] = np.linalg.lstsq(columns[:, active], goal)[0]
            blocked = np.flatnonzero(active & (fitted <= 0))
            if not len(blocked):
                weights = fitted
                break
            steps = weights[blocked] / np.maximum(weights[blocked] - fitted[blocked], TOLERANCE**2)
            weights += steps.min() * (fitted - weights)
            weights[blocked[steps.argmin()]] = 0
            active = weights > 0
    support = points[weights > 0]
    return np.linalg.lstsq(support, np.ones(len(support)))[0]
