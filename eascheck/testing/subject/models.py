"""A River classifier, a scikit-learn classifier or a learner, taken as it is."""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

from eascheck.learners.adapters.libraries import RiverLearner, SklearnLearner
from eascheck.runtime.errors import InputError
from eascheck.runtime.factories import has_method, takes
from eascheck.testing.kinds import Breach, Kind
from eascheck.testing.subject.saving import own_saving

RIVER, SKLEARN, PLAIN = "River", "scikit-learn", "plain"
CATEGORY_COUNT = 4


@contextmanager
def quietly() -> Iterator[None]:
    """Awkward input draws warnings by the thousand."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def _parameters(function: Any) -> Collection[str]:
    try:
        return signature(function).parameters
    except ValueError:  # some extension types do not say
        return ()


def library_of(model: Any) -> str | None:
    for library, methods in (
        (RIVER, ("learn_one", "predict_one")),
        (SKLEARN, ("partial_fit",)),
        (PLAIN, ("predict", "update")),
    ):
        if all(callable(getattr(model, method, None)) for method in methods):
            return library
    return None


def adapted(model: Any, labels: Sequence[Any]) -> Any:
    """A River or scikit-learn classifier in its adapter. None for anything else."""
    adapter = {RIVER: RiverLearner, SKLEARN: SklearnLearner}.get(library_of(model) or "")
    return adapter and adapter(model, labels)


def with_model(change: Callable[[Any], Any], adapter: Any) -> Any:
    """A copy of an adapter, around `change(model)`."""
    twin = copy(adapter)
    twin.model = change(twin.model)
    return twin


class _UnchangedRiver(RiverLearner):
    def _features(self, x: Any) -> Any:
        return x


class Fed:
    """Hands a learner its own copy of each instance, and sees that it is left as it was."""

    def __init__(self, learner: Any, guards_input: bool) -> None:
        self.learner, self.guards_input = learner, guards_input
        self._first: dict[
            Any, tuple[Any, Any]
        ] = {}  # for each label: a learner may keep it, and add to it later

    def predict(self, x: Any) -> Any:
        return self._call("predict", x)

    def update(self, x: Any, y: Any) -> None:
        self._call("update", x, y)

    def probabilities(self, x: Any) -> Any:
        return self._call("probabilities", x) if has_method(self.learner, "probabilities") else None

    def scores(self, x: Any) -> Any:
        return self._call("scores", x) if has_method(self.learner, "scores") else None

    def _call(self, method: str, x: Any, *label: Any) -> Any:
        given = copy(x)
        result = getattr(self.learner, method)(given, *label)
        if self.guards_input:
            earlier = [self._first.setdefault(y, (given, x)) for y in label]
            for now, was in [(given, x), *earlier]:
                if not (now.tobytes() == was.tobytes() if isinstance(was, np.ndarray) else now == was):
                    which = (
                        "the instance that it was given"
                        if now is given
                        else "an earlier instance that it kept"
                    )
                    raise Breach(Kind.CHANGED_INPUT, f"{method} changed {which}, to {now!r:.100}")
        return result


class Model:
    """`source` builds a model, from a seed if it needs one, or is a fresh model, which is then copied."""

    def __init__(
        self,
        source: Any,
        seed: int = 0,
        save: Callable[[Any], Any] | None = None,
        load: Callable[..., Any] | None = None,
    ) -> None:
        self.source, self.seed, self.save, self.load = source, seed, save, load
        self.is_instance = not isinstance(source, type) and library_of(source) is not None
        if not (self.is_instance or (callable(source) and (takes(source) or takes(source, seed=0)))):
            raise InputError(
                "expected a River or scikit-learn classifier, a learner, or a function that builds one from "
                f"no argument or from seed=; got {source!r:.80}"
            )
        self.takes_seed = not self.is_instance and (not takes(source) or "seed" in _parameters(source))
        self.guards_input = True

    def _unseeded(self) -> Any:
        if self.is_instance:
            return deepcopy(self.source)
        return self.source(seed=self.seed) if self.takes_seed else self.source()

    @cached_property
    def sample(self) -> Any:
        return self._unseeded()

    @cached_property
    def library(self) -> str:
        if (library := library_of(self.sample)) is None:
            raise InputError(
                f"{type(self.sample).__name__} has neither learn_one and predict_one, nor partial_fit, "
                "nor predict and update"
            )
        return library

    @cached_property
    def seeds(self) -> dict[str, Any]:
        """Parameters to set: those that would leave its coins to chance, and scikit-learn's number of categories."""
        if self.library == SKLEARN and hasattr(self.sample, "get_params"):
            unset = [name for name, value in self.sample.get_params().items() if value is None]
            endings = {"random_state": self.seed, "min_categories": CATEGORY_COUNT}
            return {
                name: value for name in unset for ending, value in endings.items() if name.endswith(ending)
            }
        if self.library != RIVER or not hasattr(self.sample, "_get_params"):
            return {}
        parameters = self.sample._get_params()
        steps = [
            name for name in getattr(self.sample, "steps", ()) if parameters[name].get("seed", 0) is None
        ]
        return (
            {"seed": self.seed}
            if parameters.get("seed", 0) is None
            else {name: {"seed": self.seed} for name in steps}
        )

    def build(self) -> Any:
        model, seeds = self._unseeded(), self.seeds
        return (
            model if not seeds else model.clone(seeds) if self.library == RIVER else model.set_params(**seeds)
        )

    def learner(self, labels: Sequence[Any], sparse: bool = False) -> Fed:
        model = self.build()
        if self.library == SKLEARN:
            model = SklearnLearner(model, labels, sparse=sparse)
        return Fed(_UnchangedRiver(model, labels) if self.library == RIVER else model, self.guards_input)

    def saving(self) -> tuple[Any, Any]:
        """The user's `save` and `load`, which know only the model, as a pair that works on a `Fed`."""
        if not (self.save and self.load):
            return self.save, self.load
        reload = own_saving(self.save, self.load, self.build)

        def reloaded(fed: Fed) -> Fed:
            twin = reload(fed.learner) if self.library == PLAIN else with_model(reload, fed.learner)
            return Fed(twin, fed.guards_input)

        return reloaded, lambda fed: fed
