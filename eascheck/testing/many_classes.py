"""Testing a learner that is built from its class, on many classes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.model.losses import Loss
from eascheck.pytest_plugin import DEFAULTS, USUAL_CALLS
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.runtime.factories import takes
from eascheck.testing.checking import check_learner
from eascheck.testing.kinds import EXCESSES, Kind
from eascheck.testing.reports import LearnerVerdict, Report

CALLS_SHARE = 10  # each generated class gets the default calls divided by this
SMALLER_EXAMPLES = 3  # times `examples`, for each search among smaller classes


@dataclass(frozen=True)
class Exceeds:
    """See `exceeds`. It can be pickled if its parts can, and so be sent to other processes."""

    factory: Callable[..., Any]
    bound: Any
    options: dict[str, Any]

    def __post_init__(self) -> None:
        if not callable(self.factory) or (takes(self.factory) and not takes(self.factory, None)):
            raise InputError("the factory must take the class, as `lambda H: Learner(H.rows)` does")
        if not takes(check_learner, None, None, **self.options):
            raise InputError(f"check_learner does not take all of the options {', '.join(self.options)}")

    def report(self, H: FiniteClass, **options: Any) -> Report:
        bound = self.bound
        if callable(bound):
            bound = bound(H) if takes(bound, H) else partial(bound, H)
        options = self.options | options
        if options.get("reference"):
            options["reference"] = partial(options["reference"], H)
        return check_learner(partial(self.factory, H), H, bound, **options)

    def __call__(self, H: FiniteClass) -> bool | None:
        report = self.report(H, **{"shrink_calls": 0} | self.options)
        if report.witness is None:
            return False if report else None
        if report.witness.kind not in EXCESSES | {Kind.REFERENCE}:
            raise InputError(
                f"on the class {class_source(H)} the learner breaks a contract. {self.report(H)}"
            )
        return True


def exceeds(factory: Callable[..., Any], bound: Any = None, **options: Any) -> Exceeds:
    """The predicate "my learner exceeds this bound on the class", for `find`.

    It gives True for a replayed violation, False for a proof, and None if neither was shown. A broken contract
    raises `InputError`. `factory(H)` builds a learner. `bound` is the optimum by default, or a number, "own",
    a function of the class, or a function of the class and the target. The `options` go to `check_learner`,
    where a `reference` is given the class too.

    >>> from eascheck.learners import Consistent
    >>> exceeds(Consistent)(FiniteClass(["00", "10", "11"])), exceeds(Consistent, 2)(FiniteClass(["0", "1"]))
    (True, False)
    """
    return Exceeds(factory, bound, options)


def check_on_classes(
    factory: Callable[..., Any],
    bound: Any = None,
    *,
    classes: Any = None,
    max_hypotheses: int = 12,
    max_instances: int = 5,
    labels: int | Iterable[Label] = 2,
    examples: int = 60,
    seed: int | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Report:
    """`check_learner` on generated classes. A violation is shrunk, and its class is `report.hypotheses`.

    `factory`, `bound` and `options` are as for `exceeds`. `classes` is a Hypothesis strategy to use in place of
    all classes up to the given size. The verdict is never "proved", as only some classes are tried.
    """
    with clock.stopped():
        from hypothesis.strategies import SearchStrategy

        from eascheck.testing import strategies

    seed = whole_number("seed", DEFAULTS["seed"] if seed is None else seed)
    options = {"calls": max(1, (DEFAULTS["calls"] or USUAL_CALLS) // CALLS_SHARE), "seed": seed} | options
    labels = list(labels) if isinstance(labels, Iterable) else labels
    if classes is None:
        sized = partial(strategies.classes, labels=labels)
        every_label = labels if isinstance(labels, list) else range(labels)
        options.setdefault("loss", Loss.classification(every_label))
    elif not isinstance(classes, SearchStrategy):
        raise InputError(f"classes must be a Hypothesis strategy of classes; got {type(classes).__name__}")
    trials = _Trials(
        Exceeds(factory, bound, options), whole_number("examples", examples, 1), seed, Budget(timeout)
    )
    with suppress(OutOfBudget):
        if classes is not None:
            trials.search(classes, 1)
        else:
            trials.search_sizes(sized, max_hypotheses, max_instances)
    return trials.report()


def assert_on_classes(factory: Callable[..., Any], bound: Any = None, **options: Any) -> Report:
    """`check_on_classes` for a test: it fails if the verdict is "violated", or if next to nothing was tested."""
    __tracebackhide__ = True
    return check_on_classes(factory, bound, **options).raise_unless_passed()


class _Trials:
    def __init__(self, test: Exceeds, examples: int, seed: int, budget: Budget) -> None:
        self.test, self.examples, self.seed, self.budget = test, examples, seed, budget
        self.reports: dict[Any, Report] = {}
        self.smallest: Report | None = None

    def fails(self, H: FiniteClass) -> bool:
        self.budget.check()
        if not isinstance(H, FiniteClass):
            raise InputError(f"the strategy must give a FiniteClass; got {type(H).__name__}")
        key = H.rows, H.instance_names, None if H.features is None else H.features.tobytes()
        if key not in self.reports:
            self.reports[key] = self.test.report(H, timeout=self.budget.remaining)
        report = self.reports[key]
        if report.witness and (self.smallest is None or _size(report) < _size(self.smallest)):
            self.smallest = report
        return report.witness is not None

    def search(self, classes: Any, effort: int) -> bool:
        with clock.stopped():
            from hypothesis import HealthCheck, Phase, find, settings
            from hypothesis.errors import Flaky, NoSuchExample

        stop: list[Exception] = []

        def fails(H: FiniteClass) -> bool:  # Hypothesis would take an exception for a finding, and shrink it
            try:
                return bool(stop) or self.fails(H)
            except Exception as error:
                stop.append(error)
                return True

        chosen = settings(
            max_examples=self.examples * effort,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate, Phase.shrink],
            suppress_health_check=list(HealthCheck),
        )
        found = False
        with suppress(NoSuchExample, Flaky):
            found = find(classes, fails, settings=chosen, random=Random(self.seed)) is not None
        if stop:
            raise stop[0]
        return found

    def search_sizes(self, sized: Callable[..., Any], height: int, width: int) -> None:
        """Search the classes up to a size; after a find, those with fewer instances, then with fewer rows."""
        self._search_within(sized, height, width, 1)
        while self.smallest is not None:
            while any(map(self.fails, _parts(self.smallest.hypotheses))):
                pass
            before = self.smallest
            H = before.hypotheses
            for size in ((height, H.width - 1), (len(H) - 1, H.width)):
                if self.smallest is before and min(size):
                    self._search_within(sized, *size, SMALLER_EXAMPLES)
            if _size(self.smallest)[:2] == _size(before)[:2]:
                return

    def _search_within(self, sized: Callable[..., Any], height: int, width: int, effort: int) -> None:
        """Half of the effort goes to the fullest classes, which Hypothesis seldom draws by itself."""
        classes = sized(max_hypotheses=height, max_instances=width)
        labels = len(self.test.options["loss"].labels)
        tall = min(height, 2**width if labels > 1 else 1) * 2 // 3 or 1
        with suppress(InputError):
            classes |= sized(
                min_hypotheses=tall,
                max_hypotheses=height,
                min_instances=max(1, width - 1),
                max_instances=width,
            )
        self.search(classes, effort)

    def report(self) -> Report:
        reports = self.reports.values()
        calls = sum(report.calls for report in reports)
        if self.smallest is not None:
            pasted = class_source(self.smallest.hypotheses)
            note = f"The smallest failing class found, among {len(reports):,} tried: {pasted}"
            return replace(self.smallest, calls=calls, notes=(*self.smallest.notes, note))
        notes = [
            f"{len(reports):,} classes were tried, and the bound was proved on {sum(map(bool, reports)):,} of them."
        ]
        return Report(
            LearnerVerdict.NOT_FOUND,
            "the learner meets its bound on every class",
            worst=max((report.worst for report in reports), default=0),
            longest=max((report.longest for report in reports), default=0),
            calls=calls,
            seed=self.seed,
            inconclusive=all(report.inconclusive for report in reports),
            notes=(*notes, *["The time limit ended the search."] * self.budget.expired),
        )


def _size(report: Report) -> tuple[int, int, int]:
    assert report.witness is not None
    return report.hypotheses.width, len(report.hypotheses), len(report.witness.steps)


def _parts(H: FiniteClass) -> Iterator[FiniteClass]:
    """The class less one instance, or less one row."""
    for axis in (1, 0):
        for index in range(H.table.shape[axis] if H.table.shape[axis] > 1 else 0):
            part = FiniteClass.from_codes(np.delete(H.table, index, axis), H.labels)
            yield FiniteClass.from_codes(part.table, part.labels)


def class_source(H: FiniteClass) -> str:
    """The class as Python that can be pasted."""
    parts = [str([list(row) for row in H.rows])]
    parts += [f"instances={list(H.instance_names)}"] if H.instance_names else []
    parts += [] if H.features is None else [f"features={H.features.tolist()}"]
    parts += [f"undefined={H.undefined!r}"] * H.partial
    return f"FiniteClass({', '.join(parts)})"
