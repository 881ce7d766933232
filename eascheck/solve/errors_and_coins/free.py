"""The search when Nature picks instances freely. Balanced rounds come first, and their smaller side first."""

from itertools import accumulate
from operator import sub
from typing import Any

import numpy as np

from eascheck.game.rules.mistakes import ceiling_of, path_weights
from eascheck.runtime.recursion import Call
from eascheck.solve.errors_and_coins.rules import BinaryGame, State
from eascheck.solve.errors_and_coins.search import Bracket, TallySearch
from eascheck.solve.errors_and_coins.symmetry import canonical_form, interchangeable

FEWEST_ROWS_TO_COMPARE = 5  # below this, searching a state costs less than recognising it
VIEW_BYTES = 300  # for a state's view and the way to it, its instances aside

Way = tuple[State, int]  # a state, and the side 2x + y that was played in it


class FreeSearch(TallySearch):
    """No state is worth less than a later one, so a round is worth its `split`.

    Of states that are the same game, only the first is ever expanded. `ways` and `views` are kept for the proof.
    """

    def __init__(self, rules: BinaryGame, memory: int) -> None:
        super().__init__(rules, memory)
        self._inherited: dict[tuple[int, ...], list[int]] = {}  # the instances that mattered a round earlier
        self._given: dict[tuple[Any, ...], tuple[int, int]] = {}  # by the clock and the sizes
        self.ways: dict[State, Way] = {}
        self.views: dict[State, np.ndarray] = {}
        self.blocks = interchangeable(rules.table, rules.ones)
        self._firsts = [list(accumulate((1 << h for h in block), initial=0)) for block in self.blocks]

    def forget(self) -> None:
        super().forget()
        self._given, self.ways, self.views = {}, {}, {}

    def view(self, state: State) -> State:
        """With each block's best rows first, and without a clock if the game is sure to end before the horizon."""
        clock, sets = state
        for first in self._firsts:
            sets = tuple([rows ^ (inside := rows & first[-1]) | first[inside.bit_count()] for rows in sets])
        if clock is None or not self.amounts.randomized or any(sets[:-1]):
            return clock, sets
        return None if clock >= min(sets[-1].bit_count() - 1, self.rules.width) else clock, sets

    def children(self, state: State, x: int) -> tuple[State, State]:
        """After the labels 0 and 1, which must both be legal."""
        zero, one = self.rules.after(state, x).values()
        return (self.view(zero), self.view(one)) if self._firsts or state[0] else (zero, one)

    def _instances(self, state: State, offered: list[int] | None = None) -> list[int]:
        """The last instance for each different round with two legal labels."""
        ones, sets = self.rules.ones, state[1]
        alive = sets[-1]
        lowest = alive & -alive
        candidates = offered or self._inherited.get(sets) or range(self.rules.width)
        found = {(side ^ alive if (side := ones[x] & alive) & lowest else side): x for x in candidates}
        if not any(sets[:-1]):
            found.pop(0, None)
        return sorted(found.values())

    def guess(self, state: State) -> Bracket:
        return Bracket(*self.given(state))

    def given(self, state: State) -> tuple[int, int]:
        """Nature can have one row err as often as it may, or first make two rows do so together."""
        clock, sets = state
        if (bounds := self._given.get(key := (clock, *map(int.bit_count, sets)))) is None:
            spare = len(sets) - 1 - sets.count(0)
            second = sum([size > 1 for size in key[1:]])  # 1 + what the next best row has to spare
            rounds, upper = spare + second, self.ceiling(sets)
            if clock is not None:
                rounds, upper = min(rounds, clock), min(upper, self.rules.most_in(clock))
            elif self.amounts.randomized:
                rounds = max(rounds, 2 * spare)
            self.used += self.entry_bytes
            bounds = self._given[key] = self.rules.most_in(rounds), upper
        return bounds

    def narrow(
        self, state: State, alpha: int, instances: list[int] | None = None, way: Way | None = None
    ) -> Call[Bracket]:
        node = self.node(state)
        if self._decides(node, alpha):
            return node
        clock, sets = state
        if clock is not None and not self.amounts.randomized:  # the horizon only caps the value
            endless = yield self.narrow((None, sets), alpha, instances)
            node.tighten(min(clock, endless.lower), endless.upper)
            self.remember(state, node)
            return node
        if node.state is None:
            instances = self._instances(state, instances)
            node = self._recognised(state, node, instances)
            if way:
                self.ways.setdefault(state, way)
        elif node.state == state:
            instances = self._instances(state, instances)
        if not self._decides(node, alpha):
            yield from self.expand(node.state, node, alpha, instances if node.state == state else None)
        return node

    def _recognised(self, state: State, node: Bracket, instances: list[int]) -> Bracket:
        """The bounds of a new state, which it shares with any that is the same game."""
        clock, sets = state
        if sets[-1].bit_count() >= FEWEST_ROWS_TO_COMPARE:
            form, self.views[state] = canonical_form(self.rules.table, sets, instances)
            twin = self.nodes.get(key := (clock, *map(int.bit_count, sets), form), node)
            twin.tighten(node.lower, node.upper)
            self.remember(key, node := twin)
        self.remember(state, node, VIEW_BYTES + 4 * len(instances))
        node.state = node.state or state
        return node

    def expand(
        self, state: State, node: Bracket, alpha: int, instances: list[int] | None = None
    ) -> Call[None]:
        """Tighten `node` about `alpha`, from the states that follow."""
        step = self._maximise if self.amounts.randomized else self._decide
        return step(state, node, alpha, instances or self._own_instances(state))

    def _own_instances(self, state: State) -> list[int]:
        view = self.views.get(state)
        return self._instances(state) if view is None else sorted((view >> 1).tolist())

    def _decides(self, node: Bracket, alpha: int) -> bool:
        if self.amounts.randomized:
            return node.upper <= alpha or node.lower == node.upper
        return node.upper <= alpha or node.lower > alpha

    def _decide(self, state: State, node: Bracket, alpha: int, instances: list[int]) -> Call[None]:
        """Whether some round leaves at least `alpha` after both labels."""
        for paths, x, small in self._by_balance(state, instances, alpha):
            if paths < 1 << alpha:
                break
            children = self.children(state, x)
            for y in small, 1 - small:
                if children[y] != state:
                    child = yield self.narrow(children[y], alpha - 1, instances, (state, 2 * x + y))
                    if child.lower < alpha:
                        break
            else:
                if node.lower <= alpha:
                    node.lower, node.best = alpha + 1, x
                return
        node.tighten(node.lower, alpha)

    def _maximise(self, state: State, node: Bracket, alpha: int, instances: list[int]) -> Call[None]:
        """The best round, if it beats `alpha`. Neither child of that round is a whole mistake below it."""
        one, split = self.amounts.one, self.amounts.split
        upper, spare = node.lower, any(state[1][:-1])
        for _, x, small in self._by_balance(state, instances):
            goal = max(alpha, node.lower)
            children, side = self.children(state, x), 2 * x + small
            a, b = children[small], children[1 - small]
            if not spare and (most := split(self.ceiling(a[1]), self.ceiling(b[1]))) <= goal:
                upper = max(upper, most)  # the ceiling is concave, so no later round does better
                break
            if state in (a, b):
                child, side = (b, side ^ 1) if a == state else (a, side)
                lied = yield self.narrow(child, goal - one, instances, (state, side))
                least, most = one + lied.lower, one + lied.upper
            else:
                A, B, needed = self.node(a), self.node(b), 2 * goal - one
                if A.upper + B.upper > needed and min(A.upper, B.upper) > goal - one:
                    A = yield self.narrow(a, max(needed - B.upper, goal - one), instances, (state, side))
                    if A.upper + B.upper > needed and A.upper > goal - one:
                        B = yield self.narrow(
                            b, max(needed - A.upper, goal - one), instances, (state, side ^ 1)
                        )
                least = split(A.lower, B.lower)
                most = min(split(A.upper, B.upper), one + min(A.upper, B.upper))
            if least > node.lower:
                node.lower, node.best = least, x
            upper = max(upper, most)
            if node.lower >= node.upper:
                return
            if len(instances) > 1000:
                yield
        node.tighten(node.lower, max(upper, node.lower))

    def _by_balance(
        self, state: State, instances: list[int], rounds: int | None = None
    ) -> list[tuple[int, int, int]]:
        """Rounds by how many paths of a tree of depth `rounds` their weaker label can fill, with that label."""
        sets, ones = state[1], self.rules.ones
        if rounds is None:
            rounds = int(ceiling_of(tuple(map(int.bit_count, sets)), False)) - 1
        weights = path_weights(rounds, len(sets) - 1)
        either_way = [*weights[1:], 0]
        certain = contested = 0
        agreeing = [0] * len(instances)
        for rows, shared, extra in zip(sets, either_way, map(sub, weights, either_way), strict=True):
            if rows:
                certain += shared * rows.bit_count()
                contested += extra * rows.bit_count()
                agreeing = [
                    paths + extra * (ones[x] & rows).bit_count()
                    for paths, x in zip(agreeing, instances, strict=True)
                ]
        rated = [
            (certain + paths, x, 1) if 2 * paths < contested else (certain + contested - paths, x, 0)
            for paths, x in zip(agreeing, instances, strict=True)
        ]
        return sorted(rated, reverse=True)

    def rounds(self, state: State, depth: int | None) -> list[tuple[int, int, int]]:
        return self._by_balance(state, self._own_instances(state), depth)

    def first_choice(self, state: State) -> list[State]:
        instances = self._instances(state)
        _, x, _ = self._by_balance(state, instances)[0]
        if len(self._inherited) * (self.entry_bytes + 4 * self.rules.width) > self.memory // 4:
            self._inherited.clear()
        for y, child in enumerate(children := self.children(state, x)):
            self._inherited[child[1]] = instances
            if child != state:
                self.ways.setdefault(child, (state, 2 * x + y))
        return list(children)
