"""Making, copying and calling the user's learners, within a budget."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from operator import call
from typing import Any, NoReturn

from eascheck.model.answers import Answer
from eascheck.runtime.errors import InputError, OutOfBudget
from eascheck.runtime.factories import has_method
from eascheck.state.copying import Copier
from eascheck.state.sharing import IdleLearner
from eascheck.testing.kinds import Kind
from eascheck.testing.rules.positions import Rules
from eascheck.testing.subject.checks import CheckOptions
from eascheck.testing.subject.faults import Fault
from eascheck.testing.subject.models import adapted, with_model
from eascheck.testing.subject.reference import Paired
from eascheck.testing.subject.saving import Pickling, own_saving
from eascheck.testing.subject.watchdog import Stalled, Watchdog

SLOWEST_FORK = 150  # microseconds


class Spent(Exception):
    """The calls are used up."""


@dataclass
class Counts:
    calls: int = 0
    worst: Any = 0
    longest: int = 0
    games: int = 0  # that a search played to their end


class Learners:
    """Without a `copier`, only the newest learner is ever played."""

    def __init__(
        self,
        factory: Callable[[int], Any],
        rules: Rules,
        watchdog: Watchdog,
        calls: int,
        randomized: bool,
        checks: CheckOptions,
    ) -> None:
        self.factory, self.rules, self.watchdog, self.limit = factory, rules, watchdog, calls
        self.randomized, self.checks, self.reference = randomized, checks, checks.reference
        self.contracts = set(checks.contracts)  # those that are still to be checked
        self.counts = Counts()
        self.copier: Copier | None = None
        self.seed = 0  # for the next learner
        self.has_copied = False
        self.gives_chances = False  # known once a learner has been made
        self.is_adapted = False  # likewise: whether the factory builds a library's model
        self.asks_chances = randomized  # in each round, if it gives them
        self.asks_scores = False
        self.answer: Answer | None = None  # whose adversary the attacks may follow
        self.invalid: Fault | None = None  # the first prediction that was not a label
        self.idle: IdleLearner | None = None
        self.call: Callable[..., Any] = call  # makes each call of the user's code

    @property
    def remaining(self) -> int:
        return self.limit - self.counts.calls

    @property
    def copies_quickly(self) -> bool:
        return self.copier is not None and self.copier.microseconds < SLOWEST_FORK

    @property
    def predict_is_pure(self) -> bool:
        """So it is taken to be, if that is a contract, until an extra prediction turns out to change the learner."""
        return Kind.EXTRA_PREDICTION in self.contracts

    @property
    def may_peek(self) -> bool:
        return self.predict_is_pure or (
            self.copies_quickly and Kind.EXTRA_PREDICTION in self.checks.contracts
        )

    @contextmanager
    def changed(self, **attributes: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        try:
            yield
        finally:
            vars(self).update(before)

    def spend(self, calls: int) -> None:
        counts, watchdog = self.counts, self.watchdog
        if counts.calls + calls > self.limit:
            raise Spent
        if watchdog.expired:
            raise OutOfBudget("the time limit was reached")
        counts.calls += calls

    def attend(self, job: Callable[..., Any], *arguments: Any) -> Any:
        """Run a job, and raise what a call that stalls in it would raise, even if its thread has to be left."""
        try:
            return self.watchdog.attend(job, *arguments) if self.call is call else job(*arguments)
        except Stalled as stalled:
            if not stalled.args:
                raise
            self.call = self.watchdog.attend  # slow, but from now on no job is lost to a stall
            fail, *details = stalled.args[0]
            fail(stalled, *details)

    def attend_afresh(self, job: Callable[..., Any], *arguments: Any) -> Any:
        """The same for a job that deals with its own faults. If it is lost, it is done again."""
        with suppress(Fault):
            return self.attend(job, *arguments)
        return job(*arguments)

    def watch_for_sharing(self) -> None:
        with self.changed(reference=None):
            self.idle = IdleLearner(self.learner())

    def guarded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Run code of the user's that is neither `predict` nor `update`."""
        self.spend(0)
        self.watchdog.call = [self._too_slow]
        try:
            result = self.call(function, *arguments)
        except Stalled as stalled:
            self._too_slow(stalled)
        except (Exception, SystemExit):
            self.watchdog.call = None
            raise
        self.watchdog.call = None
        return result

    def _too_slow(self, error: Stalled) -> NoReturn:
        self.watchdog.budget.check()
        raise InputError(
            f"making or copying a learner took over {self.watchdog.patience:g} s; raise call_timeout"
        ) from None

    def learner(self) -> Any:
        learner = self._made(self.factory, "factory")
        self.gives_chances = Kind.PROBABILITIES in self.contracts and has_method(learner, "probabilities")
        if self.reference is None:
            return learner
        try:
            return Paired(
                learner, self._made(self.reference, "reference"), self.checks.tolerance, self.randomized
            )
        except Fault as fault:
            raise InputError(fault.detail) from fault.error

    def _made(self, factory: Callable[[int], Any], name: str) -> Any:
        try:
            learner = self.guarded(factory, self.seed)
        except (InputError, OutOfBudget, Spent, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            fault = Fault(
                Kind.EXCEPTION, self.rules.opening(), f"the {name} raised {told(error)}", seed=self.seed
            )
            fault.error = error
            raise fault from None
        if callable(getattr(learner, "predict", None)) and callable(getattr(learner, "update", None)):
            return learner
        is_told_labels = self.rules.reveals and self.rules.has_labels
        if not is_told_labels or (adapter := adapted(learner, self.rules.loss.labels)) is None:
            raise InputError(
                f"the {name} returned {type(learner).__name__}, which lacks predict(x) or update(x, y). "
                "eascheck.learners has FunctionLearner, RiverLearner, SklearnLearner and ExternalProgram"
            )
        self.is_adapted |= name == "factory"
        return adapter

    def copy(self, learner: Any) -> Any:
        """A copy, or None if there is none to be had, now or later."""
        if self.copier is not None:
            self.has_copied = True
            try:
                return self.guarded(self.copier, learner)
            except (OutOfBudget, Spent):
                raise
            except Exception:
                self.copier = None
        return None

    @cached_property
    def reload(self) -> Callable[[Any], Any] | None:
        """Saves a learner and loads it. None if that is left to pickle, and not even a fresh one can be pickled."""
        save, load = self.checks.save, self.checks.load
        learner = self._made(self.factory, "factory")
        if save and load:
            reload = own_saving(save, load, lambda: self.factory(self.seed))
            return partial(with_model, reload) if self.is_adapted else reload
        try:
            return self.guarded(partial(Pickling, learner))
        except (OutOfBudget, Spent):
            raise
        except Exception:
            return None


def own_traceback(error: BaseException) -> BaseException:
    """The exception, without the frames of eascheck's that lead to the learner's."""
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_globals.get("__name__", "").startswith("eascheck."):
        frames = frames.tb_next
    link = error
    while link.__context__ and not type(link.__context__).__module__.startswith("eascheck.testing"):
        link = link.__context__
    link.__context__ = None  # a replay runs while the first sighting is being handled
    return error.with_traceback(frames)


def told(error: BaseException) -> str:
    """An exception and the line that raised it."""
    place = "".join(
        f" ({f.filename}, line {f.lineno})" for f in traceback.extract_tb(error.__traceback__)[-1:]
    )
    return f"{type(error).__name__}: {error!s:.300}{place}"
