"""Null-window alpha-beta with a transposition table, for any game that is known to end."""

from math import inf
from operator import lt
from typing import Any

from eascheck.game.rules.base import Amount, Options, Reply
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.recursion import Call, finish
from eascheck.runtime.resources import Resources
from eascheck.solve.engine.rounds import by_label, round_worth, slack
from eascheck.solve.engine.solution import Interval, Solution, TooMuchWork

ENTRY_BYTES = 400


class AlphaBeta(Solution):
    def __init__(self, problem: Problem, resources: Resources) -> None:
        super().__init__(problem, resources)
        self._table: dict[Any, list[Amount]] = {}
        self._twins: dict[Any, list[Amount]] = {}  # the same entries, by canonical form
        self._entry_bytes = ENTRY_BYTES + (problem.errors + 1) * self.rules.H.size // 4

    def known(self, state: Any) -> Interval:
        entry = self._table.get(state)
        return (entry[0], entry[1]) if entry else (self.rules.floor(state), self.rules.ceiling(state))

    def forget(self) -> None:
        self._table, self._twins = {}, {}

    def narrow(self, state: Any, alpha: Amount, budget: Budget) -> Interval:
        return finish(self._search(state, alpha), budget)

    def _entry(self, state: Any) -> list[Amount]:
        if (entry := self._table.get(state)) is None:
            if len(self._table) * self._entry_bytes > self.resources.memory:
                raise OutOfBudget("the memory limit was reached")
            entry = self._table[state] = self._twins.setdefault(
                self.rules.canonical(state), [*self.known(state)]
            )
        return entry

    def _search(self, state: Any, alpha: Amount) -> Call[Interval]:
        entry = self._entry(state)
        if entry[1] > alpha and (entry[0] < entry[1] if self.randomized else entry[0] <= alpha):
            upper: Amount = 0
            for _, options in self._rounds(state, alpha):
                if self.randomized:
                    least, most = yield from self._guess(state, options, max(alpha, entry[0]))
                else:
                    least, most = yield from self._round(state, options, alpha)
                entry[0], upper = max(entry[0], least), max(upper, most)
                if entry[0] == entry[1] or (least > alpha and not self.randomized):
                    break
            else:
                entry[1] = min(entry[1], max(upper, entry[0]))
        return entry[0], entry[1]

    def _rounds(self, state: Any, alpha: Amount) -> list[tuple[Any, Options]]:
        """Listing them is most of the work, whether or not they are then tried."""
        rounds = list(self.promising(state, alpha))
        if self.patience < inf:
            replies = [len(replies) for _, options in rounds for _, replies in options]
            self.patience -= (0.7 * len(replies) + 0.5 * sum(replies)) * (1 + self.rules.H.size / 4096)
            if self.patience < 0:
                raise TooMuchWork
        return rounds

    def _guess(self, state: Any, options: Options, goal: Amount) -> Call[Interval]:
        """The exact worth of a randomized round, unless it cannot beat `goal`."""
        rules = self.rules
        if (most := round_worth(rules, state, options, self._upper)) <= goal:
            return 0, most
        labels = sorted(by_label(options), key=lambda reply: rules.size(reply[2]))
        # A label is first searched only as far as might bring the round within `goal`.
        for may_cut in True, False:
            for at, (extra, _, after) in enumerate(labels):
                if after != state and lt(*self.known(after)):
                    others = [cost + self._upper(to) for cost, _, to in labels[:at] + labels[at + 1 :]]
                    yield self._search(after, slack(goal, others) - extra if may_cut else -inf)
                    if (most := round_worth(rules, state, options, self._upper)) <= goal:
                        return 0, most
        most = round_worth(rules, state, options, self._upper)
        return most, most

    def _round(self, state: Any, options: Options, alpha: Amount) -> Call[Interval]:
        """An upper bound within `alpha` from the first action that keeps to it, or else a lower bound past it."""
        rules, least = self.rules, inf
        ordered = [self._threats(state, replies) for _, replies in options]
        ordered.sort(key=lambda threats: threats[0][0] if threats else (-inf, 0))
        for threats in ordered:
            most: Amount = 0
            for _, cost, after in threats:
                lower, upper = (inf, inf) if after == state else self.known(after)
                if cost + lower <= alpha < cost + upper:
                    lower, upper = yield self._search(after, alpha - cost)
                if cost + lower > alpha:
                    is_free = cost == 0 and rules.learner_leads and after != state and self.problem.filters
                    if is_free and rules.position(after)[1] == rules.position(state)[1]:
                        return lower, inf  # a subset of the survivors is too hard already, with as many lives
                    least = min(least, cost + lower)
                    break
                most = max(most, cost + upper)
            else:
                return 0, most
        return least, inf

    def _threats(self, state: Any, replies: list[Reply]) -> list[tuple[Any, Amount, Any]]:
        """The replies that matter, the most dangerous first."""
        rules = self.rules
        threats = [
            ((inf, 0) if after == state else (cost, rules.size(after)), cost, after)
            for cost, _, after in replies
            if cost or not (rules.monotone or (after == state and not rules.learner_leads))
        ]
        threats.sort(key=lambda threat: threat[0], reverse=True)
        return threats
