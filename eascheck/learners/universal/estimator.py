"""The universal learner as a scikit-learn classifier."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np

from eascheck.learners.universal.batch import universal_learner
from eascheck.learners.universal.library import nearest_mean, nearest_neighbour, residues
from eascheck.learners.universal.pool import steps_for
from eascheck.learners.universal.selection import (
    BoundedLoss,
    Candidate,
    LossFunction,
    best_candidate,
    holdout_penalty,
    holdout_size,
)
from eascheck.learners.universal.timed import Overran, call_within
from eascheck.model.machines.enumeration import Programs
from eascheck.runtime.errors import InputError, whole_number

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, clone
    from sklearn.exceptions import FitFailedWarning
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'UniversalClassifier needs scikit-learn: install eascheck with its "sklearn" extra'
    ) from error

GRID = 1 << 12  # programs see the widest feature as whole numbers from 0 to this
LONGEST_LIMIT = 10**7  # seconds


class UniversalClassifier(ClassifierMixin, BaseEstimator):
    """Trains a pool of learners on most of the sample, and keeps the one that does best on the rest.

    The pool is `estimators`, then `n_programs` register programs. The winner is not refitted, since the
    holdout bound is about the model that was validated.

    Parameters
    ----------
    estimators : list of classifiers, or of (name, classifier) pairs
        Each is cloned and fitted in another process, and dropped with a warning if it fails or overruns.
    time_limit : float
        Seconds for one estimator to fit and to predict the holdout.
    programs : Programs or None
        By default nearest mean, nearest neighbour and majority, and then the complete enumeration.
    n_programs : int or None
        By default ⌊log₂ n⌋.
    clock : int or callable
        Steps for one program to train, and again to predict the holdout, or a function from n to that.
    holdout : float or int
        The fraction or the number of examples that are held out.
    loss : callable or None
        `loss(prediction, label)`, from 0 to `loss_range`. By default classification loss.
    loss_range : float
    random_state : int, RandomState or None
        Decides the split. Each estimator keeps its own seed.

    Attributes
    ----------
    candidates_ : tuple of Candidate
    best_ : Candidate, or None if nothing finished; then the commonest training label is predicted
    penalty_ : float, the bound on the expected excess loss over the best candidate

    Notes
    -----
    An estimator's process is killed at the time limit, even inside compiled code. It is then left out with a
    `FitFailedWarning`, and its `status` in `candidates_` says why. The limit is on the wall clock, so an estimator
    near it may finish on one run and not on the next. Starting the process and loading the estimator have a
    separate 120 seconds, and later calls of `predict` have no limit. Estimators must be picklable by cloudpickle,
    and `fit` cannot start its process from a daemonic one.

    Estimators get a data frame as it was given. Programs get the features on a common grid of 4,096 steps, and an
    equal share of `clock` for each prediction of the holdout. The bound covers those that keep to it.
    """

    classes_: np.ndarray
    candidates_: tuple[Candidate, ...]
    best_: Candidate | None
    n_estimators_: int
    default_: int
    origin_: np.ndarray
    unit_: float

    def __init__(
        self,
        estimators: Any = (),
        *,
        time_limit: float = 10.0,
        programs: Programs | None = None,
        n_programs: int | None = None,
        clock: int | Callable[[int], int] = 10**9,
        holdout: float = 0.2,
        loss: LossFunction | None = None,
        loss_range: float = 1.0,
        random_state: Any = 0,
    ) -> None:
        self.estimators = estimators
        self.time_limit = time_limit
        self.programs = programs
        self.n_programs = n_programs
        self.clock = clock
        self.holdout = holdout
        self.loss = loss
        self.loss_range = loss_range
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        table, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        if not (isinstance(self.time_limit, Real) and 0 < self.time_limit <= LONGEST_LIMIT):
            raise InputError(f"time_limit must be seconds, above 0 and at most 10^7; got {self.time_limit!r}")
        estimators, loss = self._named_estimators(), BoundedLoss(self.loss, self.loss_range)
        held = holdout_size(self.holdout, len(y))
        order = check_random_state(self.random_state).permutation(len(y))
        training, holdout = order[:-held], order[-held:]
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.default_ = int(np.bincount(codes[training]).argmax())
        self.origin_ = table[training].min(axis=0)
        self.unit_ = np.ptp(table[training] / GRID, axis=0).max() or 1.0

        programs = self._train_programs(table[order], codes[order], held)
        given = _as_given(X, table)
        data = _rows(given, training), y[training], _rows(given, holdout)
        candidates = [
            self._train_estimator(index, name, estimator, data, y[holdout], loss)
            for index, (name, estimator) in enumerate(estimators, 1)
        ]
        self.n_estimators_ = len(candidates)
        candidates += [replace(program, index=program.index + len(estimators)) for program in programs]
        if not candidates:
            raise InputError("the pool is empty: give estimators, or n_programs above 0")
        self.best_ = best_candidate(candidates)
        self.candidates_ = tuple(c if c is self.best_ else replace(c, predictor=None) for c in candidates)
        self.penalty_ = holdout_penalty(len(candidates), held, loss.range)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_")
        table = validate_data(self, X, dtype=np.float64, reset=False)
        if self.best_ is None:
            return self.classes_[np.full(len(table), self.default_)]
        if self.best_.index <= self.n_estimators_:
            return self.best_.predictor.predict(_as_given(X, table))
        codes = self.best_.predictor(self._on_grid(table))
        return self.classes_[np.where((codes >= 0) & (codes < len(self.classes_)), codes, self.default_)]

    def _named_estimators(self) -> list[tuple[str, Any]]:
        if not isinstance(self.estimators, list | tuple):
            raise InputError(f"estimators must be a list; got {type(self.estimators).__name__}")
        named = [e if isinstance(e, tuple) else (type(e).__name__, e) for e in self.estimators]
        for pair in named:
            if len(pair) != 2 or isinstance(pair[1], type) or not hasattr(pair[1], "fit"):
                raise InputError(f"estimators must hold classifiers, such as SVC(); got {pair[-1:]!r}")
        return [(str(name), clone(estimator, safe=False)) for name, estimator in named]

    def _on_grid(self, table: np.ndarray) -> np.ndarray:
        return np.rint((table - self.origin_) / self.unit_).clip(-(GRID**2), GRID**2).astype(np.int64)

    def _train_programs(self, table: np.ndarray, codes: np.ndarray, held: int) -> tuple[Candidate, ...]:
        size = None if self.n_programs is None else whole_number("n_programs", self.n_programs)
        if size == 0:
            return ()
        labels = self.classes_.tolist()
        library = nearest_mean(len(labels)), nearest_neighbour(), residues(1, len(labels))

        def loss(output: int, code: int) -> float:
            prediction = labels[output if 0 <= output < len(labels) else self.default_]
            return prediction != labels[code] if self.loss is None else self.loss(prediction, labels[code])

        return universal_learner(
            self._on_grid(table),
            codes,
            self.clock,
            programs=self.programs or Programs(library, spacing=0),
            size=size,
            holdout=held,
            loss=loss,
            loss_range=self.loss_range,
            predictor_clock=steps_for("clock", self.clock, len(codes)) // held,
            default=self.default_,
        ).candidates

    def _train_estimator(
        self,
        index: int,
        name: str,
        estimator: Any,
        data: tuple[Any, ...],
        labels: np.ndarray,
        loss: BoundedLoss,
    ) -> Candidate:
        try:
            fitted, predictions = call_within(self.time_limit, _fit_and_predict, estimator, *data)
        except Overran:
            status = "out of time"
        except Exception as error:  # whatever somebody else's code may raise, or the death of its process
            status = f"failed: {type(error).__name__}: {error}"
        else:
            return Candidate(index, name, "finished", loss.mean(predictions, labels), predictor=fitted)
        warnings.warn(f"{name} was left out of the pool ({status})", FitFailedWarning, stacklevel=2)
        return Candidate(index, name, status)


def _as_given(X: Any, table: np.ndarray) -> Any:
    """A data frame keeps its column names, which a pipeline may select by."""
    return X if hasattr(X, "columns") else table


def _rows(X: Any, chosen: np.ndarray) -> Any:
    return getattr(X, "iloc", X)[chosen]


def _fit_and_predict(estimator: Any, X: Any, y: np.ndarray, holdout: Any) -> tuple[Any, np.ndarray]:
    estimator.fit(X, y)
    predictions = np.asarray(estimator.predict(holdout))
    if predictions.shape != (len(holdout),):
        raise ValueError(f"predict gave the shape {predictions.shape} for {len(holdout)} instances")
    return estimator, predictions
