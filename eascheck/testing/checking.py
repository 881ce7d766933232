"""`check_learner`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import inf
from numbers import Real
from typing import Any

from eascheck.learners.adapters.libraries import Misfit
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.model.problems import GameLike
from eascheck.model.samplers import OrderLike
from eascheck.model.sequences import SequenceClass
from eascheck.pytest_plugin import DEFAULTS, USUAL_CALLS
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.runtime.factories import seeded
from eascheck.runtime.progress import progress
from eascheck.testing.claims import BoundLike, Requirement, in_the_game, plural, require
from eascheck.testing.describing import describe
from eascheck.testing.kinds import Kind
from eascheck.testing.posing import StatedGame, game_and_limit
from eascheck.testing.reports import LearnerVerdict, Report
from eascheck.testing.search.base import LearnerSearch
from eascheck.testing.search.expectation import Expectation
from eascheck.testing.search.portfolio import Portfolio
from eascheck.testing.search.sequential import SequentialTests
from eascheck.testing.shrinking import find_loop, shrink
from eascheck.testing.subject.checks import (
    CALL_TIMEOUT,
    FALSE_ALARM,
    TOLERANCE,
    CheckOptions,
    chosen_contracts,
    names,
    seconds_for_a_call,
)
from eascheck.testing.subject.faults import Fault
from eascheck.testing.subject.learners import own_traceback
from eascheck.testing.subject.playouts import Subject
from eascheck.testing.subject.watchdog import Watchdog
from eascheck.testing.witnesses import Witness

FEWEST_CALLS = 500  # for a search that finds nothing to mean anything


def check_learner(
    factory: Callable[..., Any],
    hypotheses: FiniteClass | SequenceClass,
    bound: BoundLike = None,
    *,
    loss: Loss | None = None,
    order: OrderLike | None = None,
    horizon: int | None = None,
    errors: int = 0,
    randomized: bool = False,
    game: GameLike = None,
    deadline: Any = None,
    regret: Any = None,
    reference: Callable[..., Any] | None = None,
    tolerance: float = TOLERANCE,
    contracts: Iterable[str] | None = None,
    save: Callable[[Any], Any] | None = None,
    load: Callable[..., Any] | None = None,
    ignore: Iterable[str] = (),
    calls: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    call_timeout: float = CALL_TIMEOUT,
    shrink_calls: int | None = None,
    false_alarm: float = FALSE_ALARM,
) -> Report:
    """Prove that a learner meets a mistake bound, or find a short game in which it does not.

    Parameters
    ----------
    factory
        Returns a fresh learner, with `predict(x)` and `update(x, y)`. If `randomized`, it is given a seed.
        If its first argument is called `hypotheses` or `H`, it is given the class. It may also return a River or
        scikit-learn classifier, which is put in its adapter.
    bound
        The certified optimum by default. Otherwise a number; a function of the target, which is a row's index
        or a `Lasso`; a number for each row; an answer of `mistake_bound`, whose game is then played; or "own"
        for the learner's method `bound(target)`. A function that needs two arguments is given the class first.
    loss, order, horizon, errors, randomized, game
        The game, as for `mistake_bound`. Nature must be the one who asks the questions.
    deadline
        Test instead that no mistake comes after this round: a number, a ranking, or one number for each
        target as for `bound`. Unless it is given, the order is the ranking's, or else the natural one.
    regret
        Test instead, on any labels, the mistakes beyond the best hypothesis's: a number, a function of the rounds,
        "minimax" for the certified optimum, or "own" for the learner's method `regret(rounds)`.
    reference, tolerance
        Another factory, whose learner this one must predict like. Where both have `probabilities(x)` or
        `scores(x)`, those must agree within the tolerance, 10⁻⁶ by default. There is then no bound unless one is
        given.
    contracts
        The names of the contracts to check: all by default.
    save, load
        To use in place of pickle: `save(learner)`, and `load(saved)` or `load(fresh_learner, saved)`.
    ignore
        Names of attributes or variables, such as a round counter or a logger, that a proof may assume to make no
        difference.
    calls, seed
        The most calls of the learner that the search may make, and its seed. Unless pytest's options say otherwise,
        the seed is 0 and the calls are 100,000, after which a cheap learner gets a few seconds more.
    timeout, call_timeout
        Seconds for everything, and seconds after which one call counts as a hang.
    shrink_calls
        A further budget, for shrinking: by default several times as many, and at least 30,000.
    false_alarm
        The chance, at most, that a randomized learner that meets its bound is found to exceed it.

    Examples
    --------
    >>> from eascheck.learners import Consistent, Halving
    >>> H = FiniteClass(["000", "100", "110", "111"])
    >>> check_learner(lambda: Halving(H), H).verdict
    'proved'
    >>> witness = check_learner(lambda: Consistent(H), H).witness
    >>> witness.target, witness.instances
    (3, [0, 1, 2])
    """
    make = seeded(factory, randomized, "factory", hypotheses)
    calls = DEFAULTS["calls"] if calls is None else calls
    seed = whole_number("seed", DEFAULTS["seed"] if seed is None else seed)
    shrink_calls = None if shrink_calls is None else whole_number("shrink_calls", shrink_calls)
    limit_of_calls = USUAL_CALLS if calls is None else whole_number("calls", calls, 1)
    patience = seconds_for_a_call(call_timeout)
    if not (isinstance(false_alarm, float | Real) and 0 < false_alarm < 1):
        raise InputError(f"false_alarm must lie strictly between 0 and 1; got {false_alarm!r}")
    other = None if reference is None else seeded(reference, randomized, "reference", hypotheses)
    checks = CheckOptions(chosen_contracts(contracts), tolerance, save, load, other, names("ignore", ignore))
    problem, kind, limit = game_and_limit(
        StatedGame(hypotheses, loss, order, horizon, errors, game),
        {Kind.BOUND: bound, Kind.DEADLINE: deadline, Kind.REGRET: regret},
        randomized,
        reference is not None,
        lambda: make(seed),
    )
    budget = Budget(timeout)
    with progress("testing the learner"):
        try:
            required = require(problem, kind, limit, randomized, budget)
        except OutOfBudget as error:
            notes = (f"No game was played: {error}.",)
            verdict = LearnerVerdict.NOT_FOUND
            return Report(
                verdict, "the optimal bound", seed=seed, notes=notes, hypotheses=hypotheses, inconclusive=True
            )
        with Watchdog(patience, budget) as watchdog:
            subject = Subject(make, required.rules, watchdog, limit_of_calls, randomized, checks)
            tests = SequentialTests(false_alarm, seed)
            report = _test(subject, required, seed, tests, calls is None, shrink_calls)
    report.hypotheses = hypotheses
    if reference is not None and isinstance(limit, float) and limit == inf:
        report.claim, report.counted = f"the same predictions as the reference{in_the_game(problem)}", None
    elif reference is not None:
        report.claim = f"the same predictions as the reference, and {report.claim}"
    return report


def assert_learner(
    factory: Callable[..., Any], hypotheses: Any, bound: BoundLike = None, **options: Any
) -> Report:
    """`check_learner` for a test: it fails if the verdict is "violated", or if next to nothing was tested."""
    __tracebackhide__ = True
    return check_learner(factory, hypotheses, bound, **options).raise_unless_passed()


def _test(
    subject: Subject,
    required: Requirement,
    seed: int,
    tests: SequentialTests,
    may_go_on: bool,
    spare: int | None,
) -> Report:
    search: LearnerSearch
    if subject.randomized:
        search = Expectation(subject, required.answer, seed, tests, may_go_on)
    else:
        search = Portfolio(subject, required.answer, seed, may_go_on=may_go_on)
    limit_of_calls = subject.limit
    search.run()
    counts, found, notes = replace(subject.counts), list[tuple[Fault, Witness]](), search.notes
    counts.calls = min(counts.calls, search.calls)  # the last replay may have been paid for by the shrinker
    spare = max(3 * limit_of_calls, 6 * counts.calls, 30_000) if spare is None else spare
    subject.limit = counts.calls + spare * 4 // 5
    for unshrunk in search.faults:
        if isinstance(unshrunk.error, Misfit):
            raise InputError(str(unshrunk.error))
        fault = subject.attend_afresh(shrink, subject, unshrunk, tests)
        subject.limit = counts.calls + spare
        if fault is None:
            notes.append("One call ran past call_timeout, which ended the search, but a replay did not.")
        else:
            loop = subject.attend_afresh(find_loop, subject, fault)
            found.append((fault, Witness(**vars(describe(subject, fault, loop)))))
    proved = search.states is not None and not search.faults
    report = Report(
        LearnerVerdict.PROVED if proved else LearnerVerdict.NOT_FOUND,
        required.text,
        None,
        counts.worst,
        counts.longest,
        counts.calls,
        subject.counts.calls - counts.calls,
        seed,
        search.states if proved else None,
        tests.false_alarm if subject.randomized else None,
        notes=() if proved else tuple(notes),
        inconclusive=not (found or proved or search.is_complete)
        and (counts.calls < FEWEST_CALLS or not counts.games),
        counted=plural(subject.rules.unit),
        ignored=tuple(sorted(subject.checks.ignore)),
    )
    if not found:
        return report
    (fault, witness), estimate = found[0], found[0][0].estimate
    return replace(
        report,
        verdict=LearnerVerdict.VIOLATED,
        witness=witness,
        other_witnesses=tuple(other for _, other in found[1:]),
        error=fault.error and own_traceback(fault.error),
        notes=(f"The chance of a false alarm is at most {tests.false_alarm:g}.",)
        * bool(estimate and not estimate.exact),
    )
