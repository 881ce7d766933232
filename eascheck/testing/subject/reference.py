"""A learner in step with a reference, as one learner. Searches, copies and proofs then need know no more."""

from collections.abc import Mapping
from math import isclose
from typing import Any

import numpy as np

from eascheck.runtime.factories import has_method
from eascheck.testing.kinds import Breach, Kind
from eascheck.testing.rules.games import frozen

NUMERIC = ("probabilities", "scores")
UNKNOWN = ...


class ReferenceFailed(Exception):
    """The reference raised, which is no fault of the learner's."""


class Paired:
    """With `coins`, two learners that give their chances are compared on those alone, and not on what they draw."""

    def __init__(self, learner: Any, reference: Any, tolerance: float, coins: bool) -> None:
        self.learner, self.reference, self.tolerance = learner, reference, tolerance
        self.numeric = tuple(
            name for name in NUMERIC if all(has_method(one, name) for one in (learner, reference))
        )
        self.draws_matter = isinstance(reference, Recorded) or not (coins and "probabilities" in self.numeric)

    def probabilities(self, x: Any) -> Any:
        return self.learner.probabilities(x)

    def predict(self, x: Any) -> Any:
        numbers = [(name, getattr(self.learner, name)(x), self._ask(name, x)) for name in self.numeric]
        prediction, expected = self.learner.predict(x), self._ask("predict", x)
        for method, given, wanted in [("predict", prediction, expected)] * self.draws_matter + numbers:
            compare(method, given, wanted, self.tolerance)
        return prediction

    def update(self, *feedback: Any) -> None:
        self.learner.update(*feedback)
        self._ask("update", *feedback)

    def _ask(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self.reference, method)(*arguments)
        except Exception as error:
            raise ReferenceFailed(f"the reference's {method} raised {error!r:.200}") from error


class Recorded:
    """A reference of which only one answer is known: that of its `method` in the round with this number."""

    def __init__(self, rounds: int, method: str, answer: Any) -> None:
        self.rounds, self.method, self.answer = rounds, method, answer

    def _recall(self, method: str) -> Any:
        return self.answer if (method, 1) == (self.method, self.rounds) else UNKNOWN

    def predict(self, x: Any) -> Any:
        return self._recall("predict")

    def probabilities(self, x: Any) -> Any:
        return self._recall("probabilities")

    def scores(self, x: Any) -> Any:
        return self._recall("scores")

    def update(self, *feedback: Any) -> None:
        self.rounds -= 1


def compare(method: str, given: Any, wanted: Any, tolerance: float) -> None:
    """Raise `Breach` unless the learner's answer is the reference's."""
    if wanted is UNKNOWN:
        return
    if method == "predict":
        if type(given) is type(wanted) is int and given == wanted:
            return
        given, wanted = frozen(given), frozen(wanted)
        if given == wanted:
            return
    elif given is None or wanted is None:
        return
    else:
        given, wanted = as_numbers(given), as_numbers(wanted)
        if are_close(given, wanted, tolerance) and (method == "probabilities" or len(given) == len(wanted)):
            return
    detail = f"{method} returned {given!r:.120}, where the reference's returned {wanted!r:.120}"
    raise Breach(Kind.REFERENCE, detail, (method, wanted))


def are_close(one: Mapping[Any, float], other: Mapping[Any, float], tolerance: float) -> bool:
    """A key that is left out stands for 0, and NaN equals itself."""
    pairs = ((one.get(key, 0.0), other.get(key, 0.0)) for key in (*one, *other))
    return all(isclose(a, b, rel_tol=tolerance, abs_tol=tolerance) or (a != a and b != b) for a, b in pairs)


def as_numbers(values: Any) -> dict[Any, float]:
    if isinstance(values, Mapping):
        return {frozen(key): float(value) for key, value in values.items()}
    return dict(enumerate(np.ravel(np.asarray(values, float)).tolist()))
