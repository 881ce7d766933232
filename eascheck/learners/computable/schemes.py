"""Online learning schemes: a database, a predictor and a recorder (Wu and Santhanam, Definition 19)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from eascheck.learners.computable.clocks import PATIENCE, Meter, OutOfSteps
from eascheck.runtime.errors import InputError

Oracle = Callable[[int], int]


class Scheme(ABC):
    """All that a scheme remembers is in its database, which is free to read. It pays a meter for its work."""

    @abstractmethod
    def empty(self) -> Any:
        """The database before the first instance."""

    @abstractmethod
    def predict(self, n: int, database: Any, meter: Meter) -> int:
        """The label of n, from a database that has recorded the instances before n."""

    @abstractmethod
    def record(self, database: Any, n: int, label: int, prediction: int, meter: Meter) -> Any:
        """The database once the label of n is known."""


class NaiveScheme(Scheme):
    """A scheme whose recorder only appends the label. A subclass writes `guess`.

    This one errs in every round on its diagonal, and at a large power of two on its padded diagonal:

    >>> from itertools import count
    >>> from eascheck import Target, play
    >>> from eascheck.learners import Diagonal, PaddedScheme, padded
    >>> class Halfway(NaiveScheme):
    ...     def guess(self, n, label, meter):
    ...         meter.spend(1)
    ...         return label(n // 2) if n > 1 else 0
    >>> h = Diagonal(lambda: SchemeLearner(Halfway()))
    >>> sum(round.loss for round in play(SchemeLearner(Halfway()), Target(h, count(1)), rounds=50))
    50
    >>> target = padded(Diagonal(lambda: SchemeLearner(PaddedScheme(Halfway()))))
    >>> Halfway().ask(2**500, target), target(2**500)
    (0, 1)
    """

    @abstractmethod
    def guess(self, n: int, label: Oracle, meter: Meter) -> int:
        """The label of n, given `label(i)` for 1 ≤ i < n."""

    def ask(self, n: int, target: Oracle, meter: Meter | None = None) -> int:
        """The prediction at n, however large, with `target` standing in for the recorded labels."""

        def label(i: int) -> int:
            if not 1 <= i < n:
                raise InputError(f"a prediction at {n} may read the labels from 1 to {n - 1}, and not {i}")
            return target(i)

        return self.guess(n, label, Meter() if meter is None else meter)

    def empty(self) -> list[int]:
        return []

    def predict(self, n: int, database: list[int], meter: Meter) -> int:
        return self.ask(n, lambda i: database[i - 1], meter)

    def record(self, database: list[int], n: int, label: int, prediction: int, meter: Meter) -> list[int]:
        database.append(label)
        return database


class SchemeLearner:
    """Plays a scheme on the instances 1, 2, 3, … in that order.

    The predictor and the recorder each get `limit` steps a round: a number, a function of n, or None for no
    limit. A predictor that runs out predicts 1, a recorder that does changes nothing, and `overruns` counts
    both. `predicting` and `recording` are their latest costs, and `steps` is the total.
    """

    def __init__(self, scheme: Scheme, limit: int | Callable[[int], int] | None = PATIENCE) -> None:
        self.scheme, self.limit = scheme, limit
        self.database = scheme.empty()
        self.rounds = self.steps = self.predicting = self.recording = self.overruns = 0
        self._prediction: int | None = None

    def predict(self, n: int) -> int:
        if n != self.rounds + 1:
            raise InputError(f"a scheme takes 1, 2, 3, … in order: {self.rounds + 1} is next, not {n!r}")
        if self._prediction is None:
            self._prediction, self.predicting = self._metered(1, self.scheme.predict, n, self.database)
        return self._prediction

    def update(self, n: int, label: int) -> None:
        arguments = self.database, n, label, self.predict(n)
        self.database, self.recording = self._metered(self.database, self.scheme.record, *arguments)
        self.rounds, self._prediction = self.rounds + 1, None

    def _metered(self, fallback: Any, work: Callable[..., Any], *arguments: Any) -> tuple[Any, int]:
        meter = Meter(self.limit(self.rounds + 1) if callable(self.limit) else self.limit)
        try:
            result = work(*arguments, meter)
        except OutOfSteps:
            result = fallback
            self.overruns += 1
        self.steps += meter.steps
        return result, meter.steps
