"""River's classifiers, and scikit-learn's that have `partial_fit`."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from eascheck.model.labels import Label, ordered
from eascheck.runtime.errors import InputError


class Misfit(InputError):
    """The adapter was set up for another class. That is no fault of the model's."""


class _Wrapped:
    """The model sees each label as its position in standard order, so -1 and 1 behave just as 0 and 1 do."""

    def __init__(self, model: Any, labels: Iterable[Label], method: str) -> None:
        if isinstance(model, type) or not hasattr(model, method):
            raise InputError(
                f"expected a new model that has {method}, such as Perceptron(); got {model!r:.80}"
            )
        self.model, self.labels = model, ordered(labels)

    def _number(self, y: Label) -> int:
        if y not in self.labels:
            raise Misfit(f"the label {y!r} is not among {list(self.labels)}; pass labels=H.labels")
        return self.labels.index(y)

    def _label(self, number: Any) -> Any:
        """What is no label's position stays no label."""
        is_position = isinstance(number, Real | np.bool_) and number in range(len(self.labels))
        return (
            self.labels[int(number)] if is_position else None if number is None else f"the model's {number!r}"
        )


class RiverLearner(_Wrapped):
    """A vector becomes the features {0: x[0], 1: x[1], …}, a number {0: x}, and a name {name: 1}.

    Of two labels, River is told False and True. Where it predicts None, the learner abstains.
    """

    def __init__(self, model: Any, labels: Iterable[Label] = (0, 1)) -> None:
        super().__init__(model, labels, "learn_one")

    def predict(self, x: Any) -> Label | None:
        return self._label(self._answer(self.model.predict_one(self._features(x))))

    def probabilities(self, x: Any) -> dict[Label, float] | None:
        if not hasattr(self.model, "predict_proba_one"):
            return None
        try:
            chances = self._answer(self.model.predict_proba_one(self._features(x)))
        except NotImplementedError:
            return None
        return {self._label(number): chance for number, chance in chances.items()}

    def update(self, x: Any, y: Label) -> None:
        number = self._number(y)
        self.model.learn_one(self._features(x), bool(number) if len(self.labels) <= 2 else number)

    def _answer(self, given: Any) -> Any:
        """An active learner also says whether it would like the label."""
        return given[0] if isinstance(given, tuple) else given

    def _features(self, x: Any) -> Any:
        if isinstance(x, np.ndarray | list | Real):
            return dict(enumerate(np.ravel(np.asarray(x, float)).tolist()))
        return x if isinstance(x, dict) else {x: 1.0}


class SklearnLearner(_Wrapped):
    """Each instance is one row of features, sparse if `sparse`. Before any update it predicts the least label."""

    def __init__(self, estimator: Any, labels: Iterable[Label] = (0, 1), *, sparse: bool = False) -> None:
        super().__init__(estimator, labels, "partial_fit")
        self.sparse = sparse

    def predict(self, x: Any) -> Label:
        return self._label(self.model.predict(self._row(x))[0] if hasattr(self.model, "classes_") else 0)

    def probabilities(self, x: Any) -> dict[Label, float] | None:
        chances = self._row_of("predict_proba", x)
        return None if chances is None else dict(zip(self.labels, chances.tolist(), strict=True))

    def scores(self, x: Any) -> Any:
        return self._row_of("decision_function", x)

    def _row_of(self, method: str, x: Any) -> Any:
        is_there = hasattr(self.model, "classes_") and hasattr(self.model, method)
        return getattr(self.model, method)(self._row(x))[0] if is_there else None

    def update(self, x: Any, y: Label) -> None:
        classes = None if hasattr(self.model, "classes_") else np.arange(len(self.labels))
        self.model.partial_fit(self._row(x), [self._number(y)], classes=classes)

    def _row(self, x: Any) -> Any:
        try:
            row = np.array(x, float).reshape(1, -1)
        except (TypeError, ValueError):
            raise Misfit(
                f"scikit-learn needs numbers, not {x!r:.60}: build the class with features="
            ) from None
        if not self.sparse:
            return row
        from scipy.sparse import csr_matrix

        return csr_matrix(row)
