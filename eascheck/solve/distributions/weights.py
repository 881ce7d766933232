"""Distributions on a class's instances, and which hypotheses they can tell apart."""

from fractions import Fraction
from math import gcd, lcm
from typing import Any

import numpy as np

from eascheck.model.classes import FiniteClass, distinct_rows
from eascheck.model.losses import Loss, loss_for
from eascheck.model.rationals import exact
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, whole_number


def read_weights(hypotheses: FiniteClass, weights: Any) -> dict[int, int]:
    """For each column of the support, in order, a whole number in proportion to its probability.

    `weights` is None for the uniform distribution, one number for each instance, or a mapping from instances
    to numbers, in which those left out have weight 0.
    """
    expect("hypotheses", hypotheses, FiniteClass)
    if weights is None:
        return dict.fromkeys(range(hypotheses.width), 1)
    if hasattr(weights, "items"):
        pairs = [(hypotheses.position(instance), weight) for instance, weight in weights.items()]
        if len(dict(pairs)) < len(pairs):
            raise InputError("the weights name one instance twice")
    else:
        listed = np.iterable(weights) and not isinstance(weights, str | set | frozenset)
        pairs = list(zip(range(hypotheses.width + 1), weights, strict=False)) if listed else []
        if len(pairs) != hypotheses.width:
            raise InputError(
                f"give {hypotheses.width} weights, one for each instance, or a mapping from instances"
            )
    given = {x: exact(weight, f"the weight of {hypotheses.instance_name(x)}") for x, weight in pairs}
    for x, weight in given.items():
        if weight < 0:
            raise InputError(
                f"the weight of {hypotheses.instance_name(x)} is {weight}, and none may be negative"
            )
    scale = lcm(*(weight.denominator for weight in given.values()))
    whole = {x: int(given[x] * scale) for x in sorted(given) if given[x]}
    if not whole:
        raise InputError("at least one instance needs a weight above 0")
    common = gcd(*whole.values())
    return {x: weight // common for x, weight in whole.items()}


def row_number(hypotheses: FiniteClass, what: str, h: int) -> int:
    if whole_number(what, h) >= len(hypotheses.codes):
        raise InputError(f"{what} must be a row of the class, from 0 to {len(hypotheses.codes) - 1}; got {h}")
    return int(h)


def equivalence_classes(hypotheses: FiniteClass, weights: Any = None) -> list[list[int]]:
    """The rows of `hypotheses`, grouped by equality up to a null set.

    >>> equivalence_classes(FiniteClass(["000", "100", "110", "111"]), ["1/3", 0, "2/3"])
    [[0], [1, 2], [3]]
    """
    support = list(read_weights(hypotheses, weights))
    _, group = distinct_rows(hypotheses.codes[:, support], len(hypotheses.labels))
    classes: list[list[int]] = [[] for _ in range(group.max() + 1)]
    for h, number in enumerate(group.tolist()):
        classes[number].append(h)
    return classes


def disagreement(
    hypotheses: FiniteClass, g: int, h: int, weights: Any = None, loss: Loss | None = None
) -> Fraction:
    """The probability of an instance on which the rows `g` and `h` have loss 1 against each other.

    >>> disagreement(FiniteClass(["000", "110"]), 0, 1, [1, 2, 5])
    Fraction(3, 8)
    """
    weight, loss = read_weights(hypotheses, weights), loss_for(hypotheses.labels, loss)
    first, second = (
        hypotheses.row(row_number(hypotheses, "g", g)),
        hypotheses.row(row_number(hypotheses, "h", h)),
    )
    return Fraction(sum(w for x, w in weight.items() if loss(first[x], second[x])), sum(weight.values()))
