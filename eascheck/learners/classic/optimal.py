"""The optimal learner, for any loss and any game."""

from typing import Any

from eascheck.learners.classic.inputs import finite_class, target_row
from eascheck.model.answers import Answer, Count
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.model.losses import Loss
from eascheck.model.samplers import OrderLike
from eascheck.solve.bounds import mistake_bound

_last: list[tuple[tuple[Any, ...], Answer]] = []  # a factory asks for the same game again and again


class Optimal:
    """The learner behind `mistake_bound`, whose arguments it takes. It never exceeds the optimum.

    >>> Optimal(FiniteClass(["000", "100", "110", "111"]), order="natural").bound(target=0)
    1
    """

    def __init__(
        self,
        hypotheses: FiniteClass,
        loss: Loss | None = None,
        order: OrderLike | None = None,
        horizon: int | None = None,
        *,
        errors: int = 0,
    ) -> None:
        self.H = finite_class(hypotheses)
        if not (order is None or isinstance(order, str) or callable(order)):
            order = list(order)
        columns = list(map(hypotheses.position, order)) if isinstance(order, list) else order
        game = (hypotheses, loss, columns, horizon, errors)
        answer = next((answer for known, answer in _last if known == game), None)
        if answer is None:
            answer = mistake_bound(hypotheses, loss, order, horizon, errors=errors)
            _last[:] = [(game, answer)]
        self.learner = answer.learner()
        self.mistakes = answer.mistakes

    def predict(self, x: Any) -> Label:
        return self.learner.predict(x)

    def update(self, x: Any, y: Label) -> None:
        self.learner.update(x, y)

    def bound(self, target: int) -> Count:
        """The optimal mistake bound, which is the same for every target."""
        target_row(self.H, target)
        assert self.mistakes is not None
        return self.mistakes
