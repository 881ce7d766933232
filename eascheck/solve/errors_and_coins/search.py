"""What the searches share: a memory of bounds on states, and the questions that can be put to it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.recursion import Call, Run, finish
from eascheck.solve.errors_and_coins.ceilings import Sizes, sharp_ceiling
from eascheck.solve.errors_and_coins.rules import BinaryGame, State

STEPS_A_TURN = 200
ENTRY_BYTES = 500  # the objects around a remembered state, its numbers aside


@dataclass(slots=True)
class Bracket:
    """Proved bounds on what a state is worth."""

    lower: int
    upper: int
    probed: int = 0  # how many rounds ahead `probe` has looked
    state: Any = None  # the one that is searched, of those that share these bounds
    best: int | None = None  # the instance there that last raised `lower`

    def tighten(self, lower: int, upper: int) -> None:
        self.lower, self.upper = max(self.lower, lower), min(self.upper, upper)


class TallySearch(ABC):
    """Questions come in the states of `rules`. A search may work on others of equal worth: see `view`."""

    def __init__(self, rules: BinaryGame, memory: int) -> None:
        self.rules, self.amounts = rules, rules.amounts
        self.nodes: dict[Any, Bracket] = {}
        self.entry_bytes = (
            ENTRY_BYTES
            + (rules.problem.errors + 1) * (40 + rules.size // 7)
            + self.amounts.one.bit_length() // 3
        )
        self.memory, self.used = memory, 0
        self._ceilings: dict[Sizes, int] = {}

    @abstractmethod
    def view(self, state: State) -> State:
        """The state that stands for this one in the search."""

    @abstractmethod
    def guess(self, state: State) -> Bracket:
        """Bounds that take no search."""

    @abstractmethod
    def narrow(self, state: State, alpha: int) -> Call[Bracket]:
        """Show that a state is worth at most `alpha`, or else more: if randomized, exactly how much."""

    @abstractmethod
    def first_choice(self, state: State) -> list[State]:
        """The states that follow the most promising round, if there is one."""

    def node(self, state: State) -> Bracket:
        return self.nodes.get(state) or self.guess(state)

    def remember(self, key: Any, node: Bracket, extra_bytes: int = 0) -> None:
        if key not in self.nodes:
            self.used += self.entry_bytes + extra_bytes
            if self.used > self.memory:
                raise OutOfBudget("the memory limit was reached")
        self.nodes[key] = node

    def forget(self) -> None:
        self.nodes, self.used = {}, 0

    def ceiling(self, sets: tuple[int, ...]) -> int:
        sizes = tuple(map(int.bit_count, sets))
        if sizes not in self._ceilings:
            self._ceilings[sizes] = sharp_ceiling(sizes, self.amounts)
        return self._ceilings[sizes]

    def known(self, state: State) -> Bracket:
        """The bounds proved so far."""
        return self.node(self.view(state))

    def narrowed(self, state: State, alpha: int, budget: Budget) -> Bracket:
        return finish(self.narrow(self.view(state), alpha), budget)

    def solve(self, budget: Budget) -> int:
        """The worth of the game. It is approached from both ends in turn, so both bounds move before a timeout."""
        start = self.view(self.rules.start)
        root = self.node(start)
        self.remember(start, root)
        runs = [Run(self._climb(start, root)), Run(self._descend(start, root))]
        while root.lower < root.upper:
            runs = [run for run in runs if not run.advance(budget, STEPS_A_TURN)]
        return root.lower

    def _climb(self, start: State, root: Bracket) -> Call[None]:
        depth, reached = 4, -1
        while self.amounts.randomized and root.lower > reached:
            reached = root.lower
            yield self.probe(start, depth)
            depth += depth // 2
        while not self.amounts.randomized and root.lower + 1 < root.upper:
            yield self.narrow(start, root.lower)

    def _descend(self, start: State, root: Bracket) -> Call[None]:
        """Ask first about values near the upper bound, since those questions prune the most."""
        for halvings in (4, 3, 2, 1) if self.amounts.randomized and self.rules.free else ():
            yield self.narrow(start, root.upper - ((root.upper - root.lower) >> halvings))
        while root.lower < root.upper:
            yield self.narrow(start, root.lower if self.amounts.randomized else root.upper - 1)

    def probe(self, state: State, depth: int) -> Call[int]:
        """A lower bound: what Nature gets in `depth` rounds by always making its first choice."""
        node = self.node(state)
        if node.probed < depth and node.lower < node.upper:
            self.remember(state, node)
            state, values = node.state or state, []
            for child in self.first_choice(state):
                values.append(None if child == state else (yield self.probe(child, depth - 1)))
            if values:
                known = [value for value in values if value is not None]
                # A round that may lead back here is repeated until it does not.
                worth = self.amounts.one + known[0] if None in values else self.amounts.round(*known)
                node.lower = max(node.lower, worth)
            node.probed = depth
        return node.lower
