"""Writing a certificate of the kind "tallies", from the bounds that a search has remembered."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any

from eascheck.model.certificates import json_count
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.recursion import finish
from eascheck.solve.errors_and_coins.free import FreeSearch
from eascheck.solve.errors_and_coins.ordered import OrderedSearch
from eascheck.solve.errors_and_coins.rules import State
from eascheck.solve.errors_and_coins.search import Bracket, TallySearch

Uses = list[tuple[State, int]]  # children whose remembered bounds a state needs, each after its side 2x + y


def tallies_proof(search: FreeSearch | OrderedSearch, budget: Budget) -> dict[str, Any]:
    try:
        return _proof(search, budget)
    except OutOfBudget:
        if search.used <= search.memory:
            raise
    search.forget()  # the players' questions may have filled the memory
    return _proof(search, budget)


def _proof(search: FreeSearch | OrderedSearch, budget: Budget) -> dict[str, Any]:
    search.solve(budget)  # at once, unless it has forgotten, or was copied from another process
    writer = _FreeWriter(search, budget) if isinstance(search, FreeSearch) else _OrderedWriter(search, budget)
    return writer.proof()


class _Writer(ABC):
    """Each state claims what the search knows of it, which follows from what it knows of the next ones."""

    def __init__(self, search: TallySearch, start: State, budget: Budget) -> None:
        self.search, self.budget, self.amounts = search, budget, search.amounts
        self.start = search.view(start)
        self.numbers, self.steps = {self.start: 0}, list[list[int]]()
        self.questions: dict[State, int] = {}

    @abstractmethod
    def _attack(self, state: State, value: int) -> Uses:
        """For a lower bound. It also sets the state's question."""

    @abstractmethod
    def _defence(self, state: State, value: int) -> Uses:
        """For an upper bound."""

    def _searched(self, state: State) -> State:
        """The state that is proved in place of this one."""
        return state

    def proof(self) -> dict[str, Any]:
        lower, upper = self._claims("lower", self._attack), self._claims("upper", self._defence)
        written = cache(lambda value: json_count(self.amounts.count(value)))
        return {
            "kind": "tallies",
            "states": self.steps,
            "lower": [[self.numbers[s], written(value), self.questions[s]] for s, value in lower.items()],
            "upper": [[self.numbers[s], written(value)] for s, value in upper.items()],
        }

    def _claims(self, bound: str, uses: Callable[[State, int], Uses]) -> dict[State, int]:
        search, claims, waiting = self.search, dict[State, int](), list[State]()

        def claim(state: State) -> None:
            value = getattr(search.nodes[state], bound)
            if claims.get(state := self._searched(state)) != value:
                claims[state] = value
                waiting.append(state)

        if getattr(search.node(self.start), bound) != getattr(search.guess(self.start), bound):
            claim(self.start)
        while waiting:
            self.budget.check()
            state = waiting.pop()
            for child, side in uses(state, claims[state]):
                self._step(state, side, child)
                claim(child)
        return claims

    def _step(self, parent: State, side: int, child: State) -> None:
        if child not in self.numbers:
            self.numbers[child] = len(self.numbers)
            self.steps.append([self.numbers[parent], side])


class _OrderedWriter(_Writer):
    search: OrderedSearch

    def __init__(self, search: OrderedSearch, budget: Budget) -> None:
        super().__init__(search, search.rules.start, budget)

    def _attack(self, state: State, value: int) -> Uses:
        (self.questions[state],) = self.search.rules.instances(state[0])
        return self._needed(state, attrgetter("lower"), value.__le__)

    def _defence(self, state: State, value: int) -> Uses:
        return self._needed(state, attrgetter("upper"), value.__ge__)

    def _needed(self, state: State, bound: Callable[[Bracket], int], suffices: Callable[[int], bool]) -> Uses:
        search, uses = self.search, []
        (x,), children = search.rules.instances(state[0]), search.children(state)
        worths = {y: bound(search.node(child)) for y, child in children.items()}
        for y, child in children.items():
            known, worths[y] = worths[y], bound(search.guess(child))
            if not suffices(self.amounts.round(*worths.values())):
                worths[y] = known
                uses.append((child, 2 * x + y))
        return uses


class _FreeWriter(_Writer):
    search: FreeSearch

    def __init__(self, search: FreeSearch, budget: Budget) -> None:
        clock, sets = search.rules.start
        super().__init__(search, (clock if search.amounts.randomized else None, sets), budget)
        self.twins: dict[State, dict[State, None]] = defaultdict(dict)

    def proof(self) -> dict[str, Any]:
        proof, views = super().proof(), self.search.views
        groups = [
            [[self.numbers[state], *views[state].tolist()] for state in (first, *others)]
            for first, others in self.twins.items()
        ]
        return proof | {"blocks": self.search.blocks, "views": groups}

    def _searched(self, state: State) -> State:
        node = self.search.nodes[state]
        if node.state is not None and node.state != state:
            if not self._name(node.state):
                node.state, node.best = state, None
            else:
                self.twins[node.state][state] = None
        return node.state or state

    def _name(self, state: State) -> bool:
        """Number a state by the way that the search came, unless that began at a player's question."""
        path = []
        while state not in self.numbers:
            if state not in self.search.ways:
                return False
            path.append((*self.search.ways[state], state))
            state = path[-1][0]
        for step in reversed(path):
            self._step(*step)
        return True

    def _attack(self, state: State, value: int) -> Uses:
        search, one = self.search, self.amounts.one
        for x in self._attacks(state, value):
            uses = [(child, 2 * x + y) for y, child in enumerate(search.children(state, x)) if child != state]
            worths = [search.node(child).lower for child, _ in uses]
            if (one + worths[0] if len(worths) == 1 else self.amounts.round(*worths)) >= value:
                self.questions[state] = x
                enough = 0 if self.amounts.randomized else value - 1
                return [
                    use
                    for use, worth in zip(uses, worths, strict=True)
                    if search.guess(use[0]).lower < (enough or worth)
                ]
        raise AssertionError("no question attains a value that was proved")

    def _attacks(self, state: State, value: int) -> Iterator[int]:
        """The search's best question, its first choice, and then what it finds by looking again."""
        if (best := self.search.nodes[state].best) is not None:
            yield best
        yield self.search.rounds(state, None)[0][1]
        finish(self.search.expand(state, node := Bracket(value - 1, value), value - 1), self.budget)
        if node.best is not None:
            yield node.best

    def _defence(self, state: State, value: int) -> Uses:
        needs = self._guesses if self.amounts.randomized else self._predictions
        if (uses := needs(state, value)) is None:  # the bound was proved of a twin
            finish(self.search.expand(state, Bracket(0, value + 1), value), self.budget)
            uses = needs(state, value)
        assert uses is not None
        return uses

    def _predictions(self, state: State, value: int) -> Uses | None:
        search, uses = self.search, []
        for paths, x, small in search.rounds(state, value):
            if paths < 1 << value:
                break
            children = search.children(state, x)
            for y in small, 1 - small:
                if (node := search.nodes.get(children[y])) and node.upper < value:
                    uses.append((children[y], 2 * x + y))
                    break
            else:
                return None
        return uses

    def _guesses(self, state: State, value: int) -> Uses | None:
        search, uses = self.search, []
        allowed, spare = 2 * value - self.amounts.one, any(state[1][:-1])
        for _, x, small in search.rounds(state, None):
            children = search.children(state, x)
            a, b = children[small], children[1 - small]
            if not spare and search.ceiling(a[1]) + search.ceiling(b[1]) <= allowed:
                break  # as in the search: no later round does better
            given_a, given_b = min(value, search.given(a)[1]), min(value, search.given(b)[1])
            if given_a + given_b > allowed:
                known_a = min(value, node.upper) if (node := search.nodes.get(a)) else given_a
                known_b = min(value, node.upper) if (node := search.nodes.get(b)) else given_b
                if known_a + known_b > allowed:
                    return None
                if needs_b := known_a + given_b > allowed:
                    uses.append((b, 2 * x + 1 - small))
                if not needs_b or given_a + known_b > allowed:
                    uses.append((a, 2 * x + small))
        return uses
