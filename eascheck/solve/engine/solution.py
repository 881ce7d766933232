"""A solved game: bounds on the value of any state, and the strategies that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from threading import RLock
from typing import Any, Self

from eascheck.game.loop import YOUR_TURN
from eascheck.game.players import OptimalAdversary, OptimalLearner
from eascheck.game.rules.base import Amount, Options, Reply
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget
from eascheck.runtime.resources import Resources
from eascheck.solve.engine.rounds import action_worth, best_guess, by_label, guessing, round_worth

Interval = tuple[Amount, Amount]

MOVE_BYTES = 1 << 26  # for the moves that players have asked about
NO_LIMIT = Budget()


class TooMuchWork(Exception):
    """An interpreted search has used up its `patience`, so a compiled one is worth loading."""


class Solution(ABC):
    """Subclasses say how to `narrow` a state's bounds. `solve` sets `value`, and the rest is then available."""

    step: Amount | None = None  # every value is a multiple of it, if it is known
    patience: float = inf  # in microseconds of work, as estimated without a clock
    value: Amount

    def __init__(self, problem: Problem, resources: Resources) -> None:
        self.problem, self.resources, self.rules = problem, resources, problem.rules
        self.start, self.randomized, self.reveals = self.rules.start(), problem.randomized, self.rules.reveals
        self.labels = problem.loss.labels if problem.game.takes_coins else ()
        self._moves: dict[Any, Any] = {}
        self._lock = RLock()

    @abstractmethod
    def narrow(self, state: Any, alpha: Amount, budget: Budget) -> Interval:
        """Bounds that show the state to be worth at most `alpha`, or more: if randomized, exactly how much."""

    def known(self, state: Any) -> Interval:
        """The bounds that take no search."""
        return self.rules.floor(state), self.rules.ceiling(state)

    @property
    def claims_exactly(self) -> bool:
        """Whether a proof should claim each state's whole value, rather than only as much as is needed."""
        return self.randomized

    def forget(self) -> None:
        """Free what memory can be freed."""
        return

    def progresses(self, state: Any, after: Any) -> bool:
        """Whether a free reply brings the player who leads nearer to the end."""
        return after != state

    def solve(self, budget: Budget) -> Amount:
        self.value = self.value_of(self.start, budget)
        return self.value

    def proof(self, budget: Budget) -> dict[str, Any]:
        from eascheck.solve.engine.proofs import states_proof

        with self._lock:
            return states_proof(self, budget)

    def learner(self) -> OptimalLearner:
        return OptimalLearner(self)

    def adversary(self) -> OptimalAdversary:
        return OptimalAdversary(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # it only remembers, so copies of a player share it

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.resources), {"value": self.value}

    def value_of(self, state: Any, budget: Budget = NO_LIMIT) -> Amount:
        lower, upper = self.known(state)
        while lower < upper:
            halfway = (lower + upper) // 2 if upper < inf and not self.randomized else lower
            alpha = max(lower, min(halfway, 3 * lower // 2))  # small claims first, for a timeout to report
            least, most = self.narrow(state, alpha, budget)
            lower, upper = max(lower, least), min(upper, most)
        return lower

    def reaches(self, state: Any, amount: Amount, budget: Budget = NO_LIMIT) -> bool:
        lower, upper = self.known(state)
        while lower < amount <= upper:
            alpha = (
                lower
                if self.step is None or amount == inf
                else -(-amount // self.step) * self.step - self.step
            )
            lower, upper = self.narrow(state, alpha, budget)
        return lower >= amount

    def within(self, state: Any, amount: Amount, budget: Budget = NO_LIMIT) -> bool:
        lower, upper = self.known(state)
        return upper <= amount or (lower <= amount and self.narrow(state, amount, budget)[1] <= amount)

    def attack(self, state: Any, amount: Amount, budget: Budget = NO_LIMIT) -> tuple[Any, Options]:
        """A question that forces `amount`, which must be possible, and for each action the replies that do it."""
        for x, options in self.promising(state, amount):
            budget.check()
            if self.randomized:
                valuers = self._upper, partial(self.value_of, budget=budget)
                forces = all(round_worth(self.rules, state, options, valuer) >= amount for valuer in valuers)
                if forces and (not self.rules.monotone or self._is_contested(options, budget)):
                    return x, [(options[0][0], self._drawn(state, options))]
            elif retorts := self._retorts(state, options, amount, budget):
                return x, retorts
        raise AssertionError("no question attains a value that was proved")

    def promising(self, state: Any, amount: Amount) -> Iterable[tuple[Any, Options]]:
        """The questions that can be asked, with their options: first those likeliest to force `amount`."""
        size = self.rules.size

        def danger(asked: tuple[Any, Options]) -> Any:
            return min(
                max([(cost > 0) * (1 + size(after)) for cost, _, after in replies]) for _, replies in asked[1]
            )

        rounds = [(x, options) for x in self.rules.asked(state) if (options := self.rules.options(state, x))]
        return sorted(rounds, key=danger, reverse=True) if len(rounds) > 1 else rounds

    def _is_contested(self, options: Options, budget: Budget) -> bool:
        """Whether Nature loses nothing by drawing from two labels, as it does in a monotone game, to get on."""
        worths = sorted(extra + self.value_of(after, budget) for extra, _, after in by_label(options))
        return len(worths) > 1 and worths[-1] - worths[-2] <= 1

    def _upper(self, state: Any) -> Amount:
        return self.known(state)[1]

    def _retorts(self, state: Any, options: Options, amount: Amount, budget: Budget) -> Options:
        retorts = []
        for action, replies in options:
            if (reply := self._retort(state, replies, amount, budget)) is None:
                return []
            retorts.append((action, [reply]))
        return retorts

    def _retort(self, state: Any, replies: list[Reply], amount: Amount, budget: Budget) -> Reply | None:
        """The dearest reply that forces `amount`."""
        rules = self.rules
        for reply in sorted(replies, key=lambda reply: (-reply[0], -rules.size(reply[2]))):
            cost, _, after = reply
            if cost > 0 or rules.learner_leads:
                if after == state or cost == inf or self.reaches(after, amount - cost, budget):
                    return reply
            elif (amount <= 0 or (not rules.monotone and self.progresses(state, after))) and self.reaches(
                after, amount - cost, budget
            ):
                return reply
        return None

    def _drawn(self, state: Any, options: Options) -> list[Reply]:
        """The replies to the first action among which Nature draws, against a randomized learner."""
        worths = [extra + self.value_of(after) for extra, _, after in by_label(options)]
        count = max(guessing(worths)[1], min(len(worths), 1 + self.rules.monotone))
        best = sorted(range(len(worths)), key=worths.__getitem__, reverse=True)[:count]
        return [options[0][1][at] for at in sorted(best)]

    # The strategy, for `OptimalLearner` and `OptimalAdversary`.

    def chances(self, place: Any, x: Any) -> dict[Any, Any]:
        return self._remembered(self.defence, place, self._column(place, x))

    def defence(self, state: Any, x: Any) -> dict[Any, Any]:
        """The action that leaves the round worth least, and the first of those that tie."""
        rules, options = self.rules, self.rules.options(state, x)
        if not options:
            return {next(iter(rules.actions(state, x))): 1}
        if self.randomized:
            labels = by_label(options)
            chances = best_guess([extra + self.value_of(after) for extra, _, after in labels])
            return {y: p for (_, y, _), p in zip(labels, chances, strict=True)}
        if not rules.learner_leads:
            return {
                min(options, key=lambda option: action_worth(rules, state, option[1], self.value_of))[0]: 1
            }
        safe = self.safe_option(state, options, self.value_of(state), NO_LIMIT)
        return {(safe or options[0])[0]: 1}

    def safe_option(self, state: Any, options: Options, amount: Amount, budget: Budget) -> Any:
        """An action, with its replies, that keeps to `amount`; the likeliest are tried first."""
        rules = self.rules

        def doubts(replies: list[Reply]) -> list[Reply] | None:
            found = []
            for reply in replies:
                cost, _, after = reply
                if cost == 0 and (rules.monotone or (after == state and not rules.learner_leads)):
                    continue
                lower, upper = self.known(after)
                stalls = after == state or (
                    cost == 0 and rules.learner_leads and not self.progresses(state, after)
                )
                if stalls or cost + lower > amount:
                    return None
                found += [reply] * (cost + upper > amount)
            return sorted(found, key=lambda reply: (-reply[0], -rules.size(reply[2])))

        open_options = [(option, found) for option in options if (found := doubts(option[1])) is not None]
        open_options.sort(
            key=lambda one: max([rules.size(after) * (cost > 0) for cost, _, after in one[1]], default=-1)
        )
        for option, found in open_options:
            if all(self.within(after, amount - cost, budget) for cost, _, after in found):
                return option
        return None

    def after(self, place: Any, x: Any, action: Any, told: Any) -> Any:
        for _, said, state in self._answers(place, self._column(place, x), action):
            if said == told:
                return state
        where = "" if x is YOUR_TURN else f" at the instance {x!r}"
        errors = f", in more than the {self.problem.errors} rounds allowed" * bool(self.problem.errors)
        what = "label" if self.reveals else "reply"
        raise InputError(f"with the {what} {told!r}{where}, every hypothesis has been wrong{errors}")

    def question(self, place: Any, owed: Amount) -> Any:
        found = self._remembered(self.challenge, place, self.goal(place, owed))
        if found is None or self.rules.learner_leads:
            return found and YOUR_TURN
        return self.problem.shown(found[0])

    def goal(self, state: Any, owed: Amount) -> Amount:
        """What Nature plays for."""
        with self._lock:
            return self.value_of(state) if self.randomized or (self.claims_exactly and owed > 0) else owed

    def challenge(self, state: Any, amount: Amount) -> tuple[Any] | None:
        """Nature stops once it has forced the value, unless the game has a set length or the learner leads."""
        rules = self.rules
        if rules.learner_leads or self.problem.order is not None or (rules.signed and amount <= 0):
            return next(((x,) for x in rules.asked(state) if rules.options(state, x)), None)
        return (self.attack(state, amount)[0],) if amount > 0 else None

    def retorts(self, place: Any, owed: Amount, action: Any) -> list[Reply]:
        found = self._remembered(self.challenge, place, owed := self.goal(place, owed))
        if found is None:
            raise InputError("the game is over")
        replies = self._answers(place, found[0], action)
        if self.randomized:
            drawn = {y for _, y, _ in self._remembered(self._drawn_at, place, found[0])}
            return [reply for reply in replies if reply[1] in drawn]
        with self._lock:
            return [self._retort(place, replies, owed, NO_LIMIT) or replies[0]]

    def _drawn_at(self, state: Any, x: Any) -> list[Reply]:
        return self._drawn(state, self.rules.options(state, x))

    def _answers(self, state: Any, x: Any, action: Any) -> list[Reply]:
        if not self.rules.allows(state, x, action):
            raise InputError(f"{action!r:.60} is not one of the learner's actions in {self.rules}")
        return self.rules.answers(state, x, action)

    def _column(self, state: Any, x: Any) -> Any:
        if (x is YOUR_TURN) != self.rules.learner_leads:
            calls = (
                "query() and update(action, told)" if self.rules.learner_leads else "update(x, action, told)"
            )
            raise InputError(f"in {self.rules} a learner has {calls}")
        column = None if x is YOUR_TURN else self.problem.column(x)
        if column not in (asked := self.rules.asked(state)) and self.problem.order is not None:
            following = f"asks for column {asked[0]} next" if asked else "has ended"
            raise InputError(f"the instance {x!r} is out of turn: the order {following}")
        return column

    def _remembered(self, compute: Callable[..., Any], *question: Any) -> Any:
        key = compute.__name__, *question
        with self._lock:
            if key not in self._moves:
                if len(self._moves) * (400 + self.rules.H.size // 4) > MOVE_BYTES:
                    self._moves.clear()
                try:
                    self._moves[key] = compute(*question)
                except OutOfBudget:  # earlier questions have filled the memory
                    self.forget()
                    self._moves[key] = compute(*question)
            return self._moves[key]
