"""`mistake_bound`: pose the problem and hand it to the solver for its game."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from eascheck.model.answers import Answer
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.model.problems import GameLike, Problem, pose
from eascheck.model.samplers import OrderLike
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.errors import whole_number
from eascheck.runtime.resources import DEFAULT_MEMORY, Resources
from eascheck.solve.engine.answering import solve_generally
from eascheck.solve.fast_paths import FAST_PATHS


def mistake_bound(
    hypotheses: FiniteClass | SequenceClass,
    loss: Loss | None = None,
    order: OrderLike | None = None,
    horizon: int | None = None,
    timeout: float | None = None,
    *,
    errors: int = 0,
    randomized: bool = False,
    game: GameLike = None,
    memory: int = DEFAULT_MEMORY,
    threads: int | None = None,
) -> Answer:
    """The least number of mistakes that an online learner can guarantee.

    Parameters
    ----------
    loss
        Classification loss by default.
    order
        None lets Nature choose each instance. Otherwise "natural", a list of instances, or a function
        from the history to the next instance.
    horizon
        The most rounds that are played.
    timeout
        Seconds, after which the verdict is "unknown", with the bounds proved so far.
    errors
        In how many rounds the best hypothesis may be wrong.
    randomized
        Let the learner toss coins, and count expected mistakes.
    game
        The name of another game than the standard one, such as "bandit" or "list:2", or a `Game` of your own.
        `answer.mistakes` is then its value, whatever it counts.
    memory, threads
        Bytes for the search's cache, and threads to search with (one a core by default).

    Examples
    --------
    >>> thresholds = FiniteClass(["000", "100", "110", "111"])
    >>> mistake_bound(thresholds).mistakes
    2
    >>> mistake_bound(thresholds, order="natural").mistakes
    1
    """
    problem = pose(hypotheses, loss, order, horizon, errors, randomized, game)
    threads = None if threads is None else whole_number("threads", threads, 1)
    return solve(problem, Budget(timeout), Resources(whole_number("memory", memory, 1 << 20), threads))


def mistake_bounds(
    classes: Iterable[FiniteClass | SequenceClass],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> list[Answer]:
    """`mistake_bound(H, **options)` for each class, on `jobs` local processes or on a Dask cluster."""
    from eascheck.runtime.tasks import Workers

    expect("classes", classes, Iterable)
    workers = Workers(jobs, scheduler)
    if workers != Workers():
        options.setdefault("threads", 1)  # the workers have the cores between them
    return list(workers.map(partial(mistake_bound, **options), classes))


def solve(problem: Problem, budget: Budget, resources: Resources) -> Answer:
    """By the first fast path that can run the problem, or else by the general engine."""
    if isinstance(problem.hypotheses, SequenceClass):
        with clock.stopped():
            from eascheck.solve.sequences import solve_sequences

        return solve_sequences(problem, budget, resources)
    for path in FAST_PATHS:
        if path.runs(problem):
            return path.solve(problem, budget, resources)
    return solve_generally(problem, budget, resources)
