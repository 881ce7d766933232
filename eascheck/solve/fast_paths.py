"""The tuned solvers, and which problems each can run. The tests compare each with the general engine."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

from eascheck.model.answers import Answer
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.resources import Resources
from eascheck.solve.orders.direct import MAX_DIRECT_ROWS, MAX_DIRECT_STEPS


class FastPath(NamedTuple):
    solver: str  # under eascheck.solve, and loaded only when it is needed
    runs: Callable[[Problem], bool]

    def solve(self, problem: Problem, budget: Budget, resources: Resources) -> Answer:
        return _loaded(self.solver)(problem, budget, resources)


@cache
def _loaded(name: str) -> Callable[[Problem, Budget, Resources], Answer]:
    with clock.stopped():
        return resolve_name(f"eascheck.solve.{name}")


def _is_ordered(problem: Problem) -> bool:
    return problem.is_plain and problem.order is not None and not problem.finite.partial


def _is_small_and_ordered(problem: Problem) -> bool:
    rows, order = len(problem.finite), problem.order
    return (
        _is_ordered(problem)
        and isinstance(order, tuple)
        and rows <= min(MAX_DIRECT_ROWS, MAX_DIRECT_STEPS / (len(order) + 1))
    )


FAST_PATHS = (
    FastPath("orders.permutations:solve_permutations", lambda problem: bool(problem.game.picks_order)),
    FastPath("littlestone:solve_littlestone", lambda problem: problem.is_plain and problem.order is None),
    FastPath("orders.direct:solve_directly", _is_small_and_ordered),
    FastPath("trees.valuations:solve_order", _is_ordered),
    FastPath("errors_and_coins:solve_errors_and_coins", lambda problem: problem.has_errors_or_coins),
    FastPath("filtering:solve_filtering", lambda problem: problem.filters),
)
