"""The search when an order or a sampler picks the instances, and the best hypothesis may err."""

from functools import lru_cache

import numpy as np

from eascheck.model.bitsets import bitset, to_marks
from eascheck.runtime.recursion import Call
from eascheck.solve.errors_and_coins.rules import BinaryGame, State
from eascheck.solve.errors_and_coins.search import Bracket, TallySearch


class Futures:
    """Under a fixed order, rows that agree in all the rounds to come count as one: the one that erred least.

    The rows are renumbered by their last labels first, so that each such group is a run of bits.
    """

    def __init__(self, rules: BinaryGame, order: tuple[int, ...]) -> None:
        last_asked = dict(zip(order, range(len(order)), strict=True))
        columns = sorted(last_asked, key=last_asked.__getitem__, reverse=True) or [0]
        packed = np.ascontiguousarray(np.packbits(rules.table[:, columns], axis=1))
        self.rows = np.argsort(packed.view(f"S{packed.shape[1]}").ravel(), kind="stable")
        self.rules = BinaryGame(rules.problem, rules.table[self.rows])
        words = self.rules.table[:, columns]
        differ = words[1:] != words[:-1]
        rounds = np.array([last_asked.get(x, -1) for x in columns])
        # For each row, the last round that tells it from the next one.
        self._apart_until = np.append(
            np.where(differ.any(axis=1), rounds[differ.argmax(axis=1)], -1), len(order)
        )
        self._masks = lru_cache(1 << 14)(self._masks_at)
        self._renumbered = lru_cache(1 << 12)(lambda bits: bitset(to_marks(bits, rules.size)[self.rows]))

    def _masks_at(self, clock: int) -> tuple[int, int]:
        """The last row of each group, and the others."""
        ends = self._apart_until >= clock
        return bitset(ends), bitset(~ends)

    def merged(self, state: State) -> State:
        """Each group's rows moved to its last, by letting an addition carry along the run."""
        clock, sets = state
        ends, inner = self._masks(clock)
        return clock, tuple([((rows & inner) + inner | rows) & ends for rows in sets])

    def view(self, state: State) -> State:
        return self.merged((state[0], tuple(map(self._renumbered, state[1]))))


class OrderedSearch(TallySearch):
    def __init__(self, rules: BinaryGame, memory: int) -> None:
        super().__init__(rules, memory)
        self._futures = Futures(rules, rules.order) if isinstance(rules.order, tuple) else None

    def view(self, state: State) -> State:
        return self._futures.view(state) if self._futures else state

    def guess(self, state: State) -> Bracket:
        """Nature can contradict the learner for as long as the best row can afford it."""
        clock, sets = state
        if not self.rules.instances(clock):
            return Bracket(0, 0)
        if not isinstance(self.rules.order, tuple):
            return Bracket(0, self.ceiling(sets))
        left, spare = len(self.rules.order) - clock, len(sets) - 1 - sets.count(0)
        return Bracket(
            self.rules.most_in(min(left, spare)), min(self.ceiling(sets), self.rules.most_in(left))
        )

    def remember(self, key: State, node: Bracket, extra_bytes: int = 0) -> None:
        super().remember(key, node, 0 if self._futures else 24 * len(key[0]))  # a sampler's clock is long

    def children(self, state: State) -> dict[int, State]:
        """By label."""
        (x,) = self.rules.instances(state[0])
        if self._futures is None:
            return self.rules.after(state, x)
        return {y: self._futures.merged(child) for y, child in self._futures.rules.after(state, x).items()}

    def first_choice(self, state: State) -> list[State]:
        return list(self.children(state).values())

    def narrow(self, state: State, alpha: int) -> Call[Bracket]:
        node, randomized = self.node(state), self.amounts.randomized
        if node.upper <= alpha or node.lower == node.upper or (node.lower > alpha and not randomized):
            return node
        self.remember(state, node)
        children = sorted(self.first_choice(state), key=lambda child: -self.node(child).upper)
        if len(children) == 1:
            nodes = [(yield self.narrow(children[0], alpha))]
        elif randomized:  # a child that is a whole mistake behind the other does not matter
            first = yield self.narrow(children[0], -1)
            nodes = [first, (yield self.narrow(children[1], first.lower - self.amounts.one))]
        else:  # Nature needs `alpha` after both labels, or more after one
            strong, weak = children
            nodes = [self.node(strong), (yield self.narrow(weak, alpha - 1))]
            if nodes[1].lower < alpha:
                nodes[0] = yield self.narrow(strong, alpha)
            else:
                nodes[0] = yield self.narrow(strong, alpha - 1)
                if nodes[0].lower < alpha:
                    nodes[1] = yield self.narrow(weak, alpha)
        worth = self.amounts.round
        node.tighten(worth(*[child.lower for child in nodes]), worth(*[child.upper for child in nodes]))
        return node
