"""The least effective cover (Definition 3).

Hypotheses can share a member of the cover exactly if, at each instance of the support, one prediction has
zero loss against all their labels. So a least cover splits the class into the fewest such groups.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eascheck.model.classes import FiniteClass, distinct_rows
from eascheck.model.digraphs import components
from eascheck.model.losses import Loss, loss_for
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.progress import progress
from eascheck.solve.distributions.partitions import Partition
from eascheck.solve.distributions.weights import read_weights


@dataclass(frozen=True)
class EffectiveCover(Printed):
    """A cover, which is true only if it was proved to be least. If not, `reason` says why.

    Attributes
    ----------
    members
        The covering functions, which need not be in the class. There are `upper` of them.
    assignment
        For each row of the class, the row of `members` that covers it.
    lower
        No cover has fewer members.
    """

    lower: int
    upper: int
    members: FiniteClass = field(repr=False)
    assignment: tuple[int, ...] = field(repr=False)
    reason: str | None = field(default=None, repr=False)

    @property
    def size(self) -> int | None:
        """The size of a least cover, or None if that is unknown."""
        return self.upper if self else None

    @property
    def verdict(self) -> str:
        """Whether the cover is the "least", or that is "unknown"."""
        return "least" if self else "unknown"

    def __bool__(self) -> bool:
        return self.lower == self.upper


def effective_cover(
    hypotheses: FiniteClass, weights: Any = None, loss: Loss | None = None, *, timeout: float | None = None
) -> EffectiveCover:
    """The fewest functions such that each hypothesis has zero loss against one of them, almost surely.

    >>> within_one = Loss.from_function(lambda a, b: abs(a - b) > 1, range(3))
    >>> cover = effective_cover(FiniteClass(["02", "20"]), loss=within_one)
    >>> cover.size, cover.members.rows
    (1, ((1, 1),))
    """
    budget, support = Budget(timeout), list(read_weights(hypotheses, weights))
    loss = loss_for(hypotheses.labels, loss)
    given = loss.numbers(hypotheses.labels)[hypotheses.codes]
    firsts, distinct = distinct_rows(given[:, support], len(loss.labels))
    table = given[firsts][:, support]
    leader = np.arange(len(table))  # the first row of each row's group
    lower, reason = len(table), None
    with progress("finding the least cover"):
        for rows in _blocks(table, loss):
            partition = Partition(table[rows], loss)
            try:
                partition.minimise(budget)
            except OutOfBudget as error:
                reason = str(error)
            lower -= len(rows) - partition.lower
            for group in partition.groups:
                leader[rows[group]] = rows[min(group)]
    leaders, group_of = np.unique(leader, return_inverse=True)
    covering = given[firsts[leaders]]
    covering[:, support] = _predictions(table, group_of, covering[:, support], loss)
    members = FiniteClass.from_codes(covering, loss.labels, instances=hypotheses.instance_names)
    assignment = members.distinct_index[group_of[distinct]]
    if members.duplicates:  # a partition that is not least can have two groups with one cover
        members = FiniteClass.from_codes(members.table, members.labels, instances=hypotheses.instance_names)
    reason = None if lower == len(members) else reason
    return EffectiveCover(lower, len(members), members, tuple(assignment.tolist()), reason)


def _blocks(table: np.ndarray, loss: Loss) -> Iterator[np.ndarray]:
    """Sets of two rows or more, such that rows of different sets, or of none, never share a cover."""
    if loss.is_classification:
        return
    neighbours = [np.flatnonzero(~row).tolist() for row in loss.matrix]
    family = np.zeros(len(neighbours), table.dtype)
    for number, labels in enumerate(components(neighbours, range(len(neighbours)))):
        family[labels] = number
    _, block = distinct_rows(family[table], len(neighbours))
    order, sizes = np.argsort(block, kind="stable"), np.bincount(block)
    for end, size in zip(np.cumsum(sizes)[sizes > 1], sizes[sizes > 1], strict=True):
        yield order[end - size : end]


def _predictions(table: np.ndarray, group_of: np.ndarray, guesses: np.ndarray, loss: Loss) -> np.ndarray:
    """A cover of each group's labels in each column: the guess, wherever that is one."""
    rows, columns = np.nonzero(loss.matrix[guesses[group_of], table])
    order = np.argsort(group_of, kind="stable")
    ends = [0, *np.cumsum(np.bincount(group_of)).tolist()]
    for group, column in set(zip(group_of[rows].tolist(), columns.tolist(), strict=True)):
        guesses[group, column] = loss.cover(set(table[order[ends[group] : ends[group + 1]], column].tolist()))
    return guesses
