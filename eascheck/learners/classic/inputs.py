"""Checks on what a textbook learner is given."""

import numpy as np

from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, whole_number


def finite_class(H: FiniteClass) -> FiniteClass:
    return expect("hypotheses", H, FiniteClass)


def target_row(H: FiniteClass, target: object) -> int:
    row = whole_number("target", target)
    if row >= len(H.codes):
        raise InputError(f"target must be the index of a row, from 0 to {len(H.codes) - 1}; got {row}")
    return row


def feature_vectors(H: FiniteClass, user: str) -> np.ndarray:
    features = finite_class(H).features
    if features is None:
        raise InputError(f"{user} needs a vector for each instance: build the class with features=")
    return features


def two_labels(H: FiniteClass, user: str) -> tuple[Label, Label]:
    """The negative and the positive label: the lesser and the greater."""
    if len(finite_class(H).labels) == 2:
        return H.labels[0], H.labels[1]
    if H.labels in ((0,), (1,), (-1,)):
        return (-1, 1) if H.labels == (-1,) else (0, 1)
    raise InputError(f"{user} needs two labels, but this class has {len(H.labels)}")


def positives(H: FiniteClass, target: int, user: str) -> np.ndarray:
    """For each instance, whether the target gives it the positive label."""
    positive = two_labels(H, user)[1]
    return np.array([label == positive for label in H.row(target_row(H, target))])
