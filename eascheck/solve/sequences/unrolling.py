"""A sequence class up to a horizon, as a finite class."""

import numpy as np

from eascheck.model.classes import FiniteClass, check_size
from eascheck.model.labels import code_type
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import LimitError, whole_number
from eascheck.solve.sequences.subsets import Subsets

MAX_PREFIXES = 1_000_000
MAX_PREFIX_LENGTH = 1_000_000


def prefixes(hypotheses: SequenceClass, horizon: int, limit: int = MAX_PREFIXES) -> FiniteClass:
    """The first `horizon` labels of the members, in dictionary order, on the instances 1..horizon.

    Raises `LimitError`, before building the table, if it would have more than `limit` rows.

    >>> prefixes(SequenceClass("0*1^w"), 2).rows
    ((0, 0), (0, 1), (1, 1))
    """
    expect("hypotheses", hypotheses, SequenceClass)
    horizon = whole_number("horizon", horizon, 1)
    if horizon > MAX_PREFIX_LENGTH:
        raise LimitError(f"a sequence class can be unrolled for at most {MAX_PREFIX_LENGTH:,} rounds")
    positions = Subsets(hypotheses.buchi, [hypotheses.buchi.start])
    layers = _count_forward(positions, horizon, limit)
    layers[-1] = dict.fromkeys(layers[-1], 1)
    for depth in reversed(range(horizon)):  # now count, for each position, the rows that go on from it
        later = layers[depth + 1]
        layers[depth] = {p: sum(later[t] for t in positions.targets[p]) for p in layers[depth]}

    degree = np.array(list(map(len, positions.targets)))
    first_edge = np.cumsum(degree) - degree
    labels = np.array([y for row in positions.labels for y in row], code_type(len(hypotheses.labels)))
    targets = np.array([t for row in positions.targets for t in row])
    columns = np.empty((horizon, layers[0][0]), labels.dtype)
    rows_from, ends = np.zeros(len(degree), np.int64), np.zeros(1, np.int64)
    for column, layer in zip(columns, layers[1:], strict=True):  # `ends` has the position of each prefix
        counts = degree[ends]
        edges = np.repeat(first_edge[ends] - (counts.cumsum() - counts), counts)
        edges += np.arange(len(edges))
        ends = targets[edges]
        rows_from[list(layer)] = list(layer.values())
        column[:] = labels[edges].repeat(rows_from[ends])
    table = np.ascontiguousarray(columns.T)
    return FiniteClass.from_codes(table, hypotheses.labels, instances=range(1, horizon + 1))


def _count_forward(positions: Subsets, horizon: int, limit: int) -> list[dict[int, int]]:
    """For each length, how many prefixes lead to each position."""
    layers = [{0: 1}]
    for depth in range(1, horizon + 1):
        layer: dict[int, int] = {}
        for p, count in layers[-1].items():
            while positions.expanded <= p:
                positions.expand_next()
            for target in positions.targets[p]:
                layer[target] = layer.get(target, 0) + count
        total = sum(layer.values())
        if total > limit:
            raise LimitError(
                f"the class has {total:,} prefixes of length {depth}, and the limit is {limit:,}; "
                f"give a horizon below {depth}"
            )
        check_size(total, horizon)
        layers.append(layer)
    return layers
