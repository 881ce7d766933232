"""From a solution to an answer."""

import sys
from math import inf
from pkgutil import resolve_name

from eascheck.model.answers import Answer, Verdict
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.progress import progress
from eascheck.runtime.resources import Resources, collector_paused
from eascheck.solve.engine.alphabeta import AlphaBeta
from eascheck.solve.engine.iteration import ValueIteration
from eascheck.solve.engine.solution import Solution, TooMuchWork

# Microseconds of interpreted search, after which a compiled one is loaded; or is used, if it is loaded already.
BEFORE_LOADING, BEFORE_USING = 50_000, 150


def answer(solution: Solution, budget: Budget) -> Answer:
    problem, resources = solution.problem, solution.resources
    try:
        with progress("searching"):
            value = solution.solve(budget)
    except OutOfBudget as error:
        lower, upper = solution.known(solution.start)
        return Answer(problem, Verdict.UNKNOWN, lower, None if upper == inf else upper, reason=str(error))
    solution.patience = inf
    if value == inf:
        return Answer(problem, Verdict.UNLEARNABLE, None, None, solution, resources=resources)
    return Answer(problem, Verdict.BOUNDED, value, value, solution, resources=resources)


def answer_lightly(interpreted: Solution, compiled: str, budget: Budget, persistence: int = 1) -> Answer:
    """Try plain Python for a while, times `persistence`, and then turn to the solution named MODULE:CLASS."""
    H = interpreted.problem.finite
    patience = BEFORE_USING if compiled.partition(":")[0] in sys.modules else persistence * BEFORE_LOADING
    interpreted.patience = patience - H.width * len(H.labels) * (1 + len(H) / 200)  # for indexing the columns
    if interpreted.patience > 0:
        try:
            return answer(interpreted, budget)
        except TooMuchWork:
            pass
    with clock.stopped(), collector_paused():
        kind = resolve_name(compiled)
    return answer(kind(interpreted.problem, interpreted.resources), budget)


def solve_generally(problem: Problem, budget: Budget, resources: Resources) -> Answer:
    return answer((AlphaBeta if problem.game.ends else ValueIteration)(problem, resources), budget)
