"""Losses: symmetric 0/1 tables with a zero diagonal."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from eascheck.model.bitsets import bitset, first_member
from eascheck.model.labels import Label, code_type, ordered
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, listed
from eascheck.runtime.notebooks import Displayed


class Loss(Displayed):
    """`table[a][b]` is 1 if predicting `a` is a mistake when the label is `b`.

    The labels are 0..k-1 unless `labels` or a DataFrame's axes name them. They are kept in standard order,
    as is `matrix`, so a loss does not depend on the order in which it was written down.

    >>> loss = Loss([[0, 0, 1], [0, 0, 1], [1, 1, 0]])
    >>> loss(0, 1), loss(0, 2), loss.coverable([0, 1]), loss.coverable([1, 2])
    (0, 1, True, False)
    """

    def __init__(self, table: Any, labels: Iterable[Label] | None = None) -> None:
        if hasattr(table, "columns") and labels is None:
            labels = table.columns.tolist()
            if set(table.index) == set(labels):
                table = table.reindex(labels)
            elif table.index.tolist() != list(range(len(table))):
                raise InputError("a loss must have the same labels in its index as in its columns")
        try:
            cells = np.array(table)
        except ValueError:
            raise InputError("a loss must be a square table, but its rows differ in length") from None
        if cells.ndim != 2 or cells.shape[0] != cells.shape[1] or not cells.size:
            raise InputError(f"a loss must be a square table; got the shape {cells.shape}")
        given = list(range(len(cells))) if labels is None else listed("labels", labels)
        self.labels = ordered(given)
        if len(given) != len(cells) or len(self.labels) != len(cells):
            raise InputError(f"this loss needs {len(cells)} different labels; got {given!r}")
        _validate(cells, given)
        place = {label: i for i, label in enumerate(given)}
        order = [place[label] for label in self.labels]
        self.matrix = (cells == 1)[np.ix_(order, order)]
        self.matrix.flags.writeable = False
        self.number = {label: code for code, label in enumerate(self.labels)}

    @classmethod
    def classification(cls, labels: Iterable[Label]) -> "Loss":
        """Every wrong prediction is a mistake."""
        standard = ordered(listed("labels", labels))
        return cls(~np.eye(len(standard), dtype=bool), standard)

    @classmethod
    def from_function(cls, function: Callable[[Any, Any], Any], labels: Iterable[Label]) -> "Loss":
        """The table of `function(prediction, label)`."""
        standard = ordered(listed("labels", labels))
        return cls([[function(a, b) for b in standard] for a in standard], standard)

    def __call__(self, prediction: Any, label: Label) -> int:
        """0 or 1. A prediction that is not a label, such as an abstention, costs 1."""
        try:
            return 1 - (self.forgiven[self.number[prediction]] >> self.number[label] & 1)
        except (KeyError, TypeError):
            self.numbers([label])
            return 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Loss) and (self.labels, self.forgiven) == (other.labels, other.forgiven)

    def __hash__(self) -> int:
        return hash((self.labels, self.forgiven))

    def __repr__(self) -> str:
        return f"Loss({self.matrix.astype(int).tolist()}, labels={list(self.labels)})"

    def __deepcopy__(self, memo: dict[int, Any]) -> "Loss":
        return self  # immutable, so copies of a learner share it

    @cached_property
    def forgiven(self) -> tuple[int, ...]:
        """For each label number, the bitset of the label numbers that have zero loss against it."""
        return tuple(map(bitset, ~self.matrix))

    @cached_property
    def is_classification(self) -> bool:
        return all(bits.bit_count() == 1 for bits in self.forgiven)

    def numbers(self, labels: Sequence[Label]) -> np.ndarray:
        """The number of each label. `loss.numbers(H.labels)[H.table]` is a class in this loss's numbers."""
        for label in labels:
            if label not in self.number:
                known = ", ".join(map(repr, self.labels[:12])) + (", …" if len(self.labels) > 12 else "")
                raise InputError(f"the loss has no row for the label {label!r}; its labels are {known}")
        return np.array([self.number[label] for label in labels], code_type(len(self.labels)))

    def cover(self, numbers: Iterable[int]) -> int | None:
        """The number of a prediction with zero loss against all these label numbers, or None.

        It is the least such number among `numbers` themselves, if they hold one.
        """
        covers, given = (1 << len(self.labels)) - 1, 0
        for number in numbers:
            covers &= self.forgiven[number]
            given |= 1 << int(number)
        best = covers & given or covers
        return first_member(best) if best else None

    def coverable(self, labels: Iterable[Label]) -> bool:
        """Whether one prediction has zero loss against all these labels."""
        return self.cover(self.numbers(list(labels)).tolist()) is not None


def loss_for(labels: Sequence[Label], loss: Loss | None) -> Loss:
    """`loss`, checked to know all of a class's labels, or classification loss on them."""
    if loss is None:
        return Loss.classification(labels)
    expect("loss", loss, Loss).numbers(labels)
    return loss


def _validate(cells: np.ndarray, labels: list[Label]) -> None:
    def entry(a: int, b: int) -> str:
        return f"loss({labels[a]!r}, {labels[b]!r}) is {cells[a].tolist()[b]!r}"

    for a, b in np.argwhere((cells != 0) & (cells != 1))[:1]:
        raise InputError(f"a loss holds only 0 and 1, but {entry(a, b)}")
    for a in np.flatnonzero(cells.diagonal() != 0)[:1]:
        raise InputError(f"a right prediction must cost 0, but {entry(a, a)}")
    for a, b in np.argwhere(cells != cells.T)[:1]:
        raise InputError(f"a loss must be symmetric, but {entry(a, b)} and {entry(b, a)}")
