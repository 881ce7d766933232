"""Learners that keep the hypotheses that have been right so far, as a bitset of a class's distinct rows."""

from typing import Any
from weakref import WeakKeyDictionary

from eascheck.learners.classic.inputs import finite_class, target_row
from eascheck.model.bitsets import ColumnIndex
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.runtime.errors import InputError

_COLUMNS: WeakKeyDictionary[FiniteClass, ColumnIndex] = WeakKeyDictionary()


def sides(H: FiniteClass, column: int) -> dict[Label, int]:
    """For each label in a column, in standard order, the bitset of the distinct rows that give it."""
    index = _COLUMNS.get(H) or _COLUMNS.setdefault(H, ColumnIndex(H.table, len(H.labels)))
    return {H.labels[code]: rows for code, rows in index[column].items()}


class _VersionSpace:
    def __init__(self, hypotheses: FiniteClass) -> None:
        self.H = finite_class(hypotheses)
        self.alive = (1 << len(hypotheses)) - 1

    def update(self, x: Any, y: Label) -> None:
        alive = self.alive & sides(self.H, self.H.position(x)).get(y, 0)
        if not alive:
            raise InputError(
                f"no hypothesis gives {x!r} the label {y!r} and fits the earlier rounds. "
                "For labels that may be wrong, use WeightedMajority"
            )
        self.alive = alive


class Halving(_VersionSpace):
    """Predicts the label that most of the surviving hypotheses give; the least such label on a tie.

    >>> H = FiniteClass(["000", "100", "110", "111"])
    >>> Halving(H).predict(0), Halving(H).bound(target=2)
    (1, 2)
    """

    def predict(self, x: Any) -> Label:
        best, most = None, 0
        for label, side in sides(self.H, self.H.position(x)).items():
            votes = (side & self.alive).bit_count()
            if votes > most:
                best, most = label, votes
        return best

    def bound(self, target: int) -> int:
        """⌊log₂ |H|⌋, under any loss: a mistake leaves at most half of the survivors."""
        target_row(self.H, target)
        return len(self.H).bit_length() - 1


class Consistent(_VersionSpace):
    """Follows the first hypothesis that has been right so far."""

    def predict(self, x: Any) -> Label:
        first = (self.alive & -self.alive).bit_length() - 1
        return self.H.labels[self.H.table[first, self.H.position(x)]]

    def bound(self, target: int) -> int:
        """The number of distinct hypotheses before the target, so at most |H| − 1."""
        return int(self.H.distinct_index[target_row(self.H, target)])
