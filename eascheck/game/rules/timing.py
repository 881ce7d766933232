"""A horizon, a fixed order or a sampler, for any game in which Nature leads."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from eascheck.game.rules.base import Amount, Game, Options, Reply
from eascheck.game.rules.filtering import FilterGame, Tabulation

Sampler = Callable[[Sequence[tuple[int, int]]], int | None]
State = tuple[Any, Any]


class Timed(Game):
    """A state is a clock and a state of the `inner` game.

    The clock is the rounds that are left or, under a sampler, the history of (instance, label number) pairs.
    An order is already cut at the horizon.
    """

    def __init__(self, inner: Game, order: Sequence[int] | Sampler | None, horizon: int | None) -> None:
        self.inner, self.order, self.H = inner, order, inner.H
        self.rounds = len(order) if isinstance(order, Sequence) else horizon
        self.title, self.unit, self.reveals = str(inner), inner.unit, inner.reveals
        self.ends, self.signed, self.randomized = inner.ends, inner.signed, inner.randomized
        self.monotone = inner.monotone and order is None
        self._sampled: dict[Any, int | None] = {}

    def start(self) -> State:
        return () if callable(self.order) else self.rounds, self.inner.start()

    def questions(self, state: State) -> Iterable[Any]:
        clock, inner = state
        if self.order is None:
            return self.inner.questions(inner) if clock else ()
        if callable(self.order):
            if clock not in self._sampled:
                self._sampled[clock] = self.order(clock)
            x = self._sampled[clock]
        else:
            x = self.order[-clock] if clock else None
        return [x] if x is not None and x in self.inner.questions(inner) else ()

    def actions(self, state: State, x: Any) -> Iterable[Any]:
        return self.inner.actions(state[1], x)

    def allows(self, state: State, x: Any, action: Any) -> bool:
        return self.inner.allows(state[1], x, action)

    def answers(self, state: State, x: Any, action: Any) -> list[Reply]:
        return self._later(state[0], x, self.inner.answers(state[1], x, action))

    def options(self, state: State, x: Any) -> Options:
        return [
            (action, self._later(state[0], x, replies)) for action, replies in self.inner.options(state[1], x)
        ]

    def _later(self, clock: Any, x: Any, replies: list[Reply]) -> list[Reply]:
        if callable(self.order):
            return [(cost, y, ((*clock, (x, self.H.labels.index(y))), inner)) for cost, y, inner in replies]
        return [(cost, told, (clock - 1, inner)) for cost, told, inner in replies]

    def ceiling(self, state: State) -> Amount:
        clock, inner = state
        if callable(self.order):
            return self.inner.ceiling(inner) if self.questions(state) else 0
        return min(self.inner.ceiling_within(inner, clock), self._most_in(clock)) if clock else 0

    def _most_in(self, rounds: int) -> Amount:
        """With coins, guessing uniformly among k labels costs 1 - 1/k a round."""
        labels = len(self.H.labels)
        return Fraction(rounds * (labels - 1), labels) if self.randomized else rounds * self.inner.most

    def canonical(self, state: State) -> Hashable:
        return (state[0], self.inner.canonical(state[1])) if self.order is None else state

    def size(self, state: State) -> int:
        return self.inner.size(state[1]) + (-len(state[0]) if callable(self.order) else state[0])

    @cached_property
    def tabulation(self) -> Tabulation:
        """For a filtering game without lives, under a horizon: each round that matters takes one of its rounds."""
        inner, rounds = cast(FilterGame, self.inner), cast(int, self.rounds)
        table = inner.tabulation
        most = Fraction(max(table.costs, default=0), table.scale)

        def at_most(survivors: int, lives: int) -> Amount:
            return min(inner.at_most(survivors, 0), lives * most)

        return replace(table, lives=[1] * len(table.lives)).bounded(
            self.H.size, rounds, at_most, lambda survivors: 0
        )

    def position(self, state: State) -> tuple[int, int]:
        return state[1][0], state[0]
