"""The fast path for two labels, when the best hypothesis may err or the learner may toss coins.

`rules` has the states in a form that is quick to step through, and `free` and `ordered` search them. With coins
and an order but no errors, `coins` needs only the mistake tree. `proofs` writes out what a search knows.
"""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil, floor, inf
from typing import Any

from eascheck.game.rules.base import Amount, Options
from eascheck.model.answers import Answer, Verdict
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.resources import Resources
from eascheck.solve.engine.answering import answer
from eascheck.solve.engine.solution import Interval, Solution
from eascheck.solve.errors_and_coins.free import FreeSearch
from eascheck.solve.errors_and_coins.ordered import OrderedSearch
from eascheck.solve.errors_and_coins.proofs import tallies_proof
from eascheck.solve.errors_and_coins.rules import BinaryGame, State
from eascheck.solve.littlestone import solve_littlestone

TALL = (
    4096  # from this many rows, a search that runs out of time leaves some for the plain game's lower bound
)
FLOOR_SECONDS = 5.0


class ErrorsAndCoins(Solution):
    def __init__(self, problem: Problem, resources: Resources) -> None:
        super().__init__(problem, resources)
        self.game = BinaryGame(problem, problem.renumbered(problem.finite.sorted_cells))
        kind: type[FreeSearch | OrderedSearch] = FreeSearch if self.game.free else OrderedSearch
        self.search = kind(self.game, resources.memory)
        self.count, self.step = self.game.amounts.count, None if problem.randomized else 1

    def _own(self, state: Any) -> State:
        order = self.problem.order
        if order is None:
            return (None, state) if self.problem.horizon is None else state
        return state if callable(order) else (len(order) - state[0], state[1])

    def known(self, state: Any) -> Interval:
        bracket = self.search.known(self._own(state))
        return self.count(bracket.lower), self.count(bracket.upper)

    def narrow(self, state: Any, alpha: Amount, budget: Budget) -> Interval:
        scaled = -1 if alpha == -inf else floor(alpha * self.game.amounts.one)
        bracket = self.search.narrowed(self._own(state), scaled, budget)
        return self.count(bracket.lower), self.count(bracket.upper)

    def promising(self, state: Any, amount: Amount) -> Iterable[tuple[Any, Options]]:
        """In the search's own order, so that the adversary asks what it has answered already."""
        if not isinstance(self.search, FreeSearch):
            return super().promising(state, amount)
        rounds = self.search.rounds(self._own(state), None if self.randomized else max(0, ceil(amount) - 1))
        return ((x, self.rules.options(state, x)[:: 1 if weaker else -1]) for _, x, weaker in rounds)

    def proof(self, budget: Budget) -> dict[str, Any]:
        if callable(self.problem.order):
            return super().proof(budget)
        with self._lock:
            return tallies_proof(self.search, budget)

    def forget(self) -> None:
        self.search.forget()

    def solve(self, budget: Budget) -> Amount:
        self.value = self.count(self.search.solve(budget))
        return self.value


def solve_errors_and_coins(problem: Problem, budget: Budget, resources: Resources) -> Answer:
    if problem.order is not None and not problem.errors:
        return _solve_tree(problem, budget)
    solution = ErrorsAndCoins(problem, resources)
    if problem.order is not None or len(problem.finite) < TALL:
        return answer(solution, budget)
    found = answer(solution, budget.within(0.8 * budget.remaining))
    if found.verdict == Verdict.UNKNOWN:  # Nature can play down a Littlestone tree, and then tell K lies
        plain = solve_littlestone(
            replace(problem, errors=0, randomized=False), budget.within(FLOOR_SECONDS), resources
        )
        rounds = min(
            int(plain.lower or 0) + problem.errors, inf if problem.horizon is None else problem.horizon
        )
        found.lower = max(found.lower or 0, solution.count(solution.game.most_in(int(rounds))))
    return found


def _solve_tree(problem: Problem, budget: Budget) -> Answer:
    with clock.stopped():
        from eascheck.solve.errors_and_coins.coins import SolvedCoins
        from eascheck.solve.trees.building import fork_tree

    try:
        solved = SolvedCoins(fork_tree(problem, budget), budget)
    except OutOfBudget as error:
        return Answer.unknown(problem, str(error))
    mistakes = solved.amounts.count(solved.values[0])
    return Answer(problem, Verdict.BOUNDED, mistakes, mistakes, solved)
