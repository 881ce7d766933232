"""The two games by minimax over each row's count of errors, and random instances of them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

import eascheck as eas
from tests.brute import tables

BINARY = eas.Loss([[0, 1], [1, 0]])


@dataclass
class Game:
    rows: list
    errors: int = 0
    randomized: bool = False
    order: object = None
    horizon: int | None = None

    def flags(self):
        names = ("errors", "randomized", "order", "horizon")
        return {"loss": BINARY} | {name: getattr(self, name) for name in names}

    def solve(self, **options):
        return eas.mistake_bound(eas.FiniteClass(self.rows), **self.flags(), **options)

    def instances(self, history):
        if len(history) == self.horizon:
            return []
        if self.order is None:
            return range(len(self.rows[0]))
        if callable(self.order):
            return [x for x in [self.order(history)] if x is not None]
        return self.order[len(history) : len(history) + 1]

    def wrong(self, history):
        return tuple(min(self.errors + 1, sum(row[x] != y for x, y in history)) for row in self.rows)

    def labels(self, history, x):
        return [y for y in (0, 1) if min(self.wrong((*history, (x, y)))) <= self.errors]

    def least_risk(self, later):
        """The learner's best chance p of predicting 1, against the worse label. Both risks are linear in p."""
        chances = [0, 1]
        if self.randomized and len(later) == 2 and abs(later[1] - later[0]) <= 1:
            chances.append(Fraction(1 + later[1] - later[0], 2))
        return min(max(abs(y - p) + value for y, value in later.items()) for p in chances)

    def key(self, history):
        timed = self.order is not None or self.horizon is not None
        return history if callable(self.order) else (self.wrong(history), timed and len(history))

    def optimum(self):
        return self.values()(())

    def values(self):
        """What is still to be had, as a function of the history."""
        known = {}

        def value(history):
            if self.key(history) not in known:
                known[self.key(history)] = max(
                    (worth(history, x) for x in self.instances(history)), default=0
                )
            return known[self.key(history)]

        def worth(history, x):
            after = {y: (*history, (x, y)) for y in self.labels(history, x)}
            later = {y: value(longer) for y, longer in after.items() if self.key(longer) != self.key(history)}
            if len(later) < len(after):  # Nature can repeat this round until the learner trusts the rows
                return 1 + max(later.values(), default=-1)
            return self.least_risk(later)

        return value


@cache
def sampler(width, rounds, salt):
    def follow(history):
        ones = sum(y for _, y in history)
        return None if len(history) + (ones & salt & 1) >= rounds else (salt * ones + len(history)) % width

    return follow


@st.composite
def games(draw, max_rows=7, max_columns=4, max_errors=2):
    rows = draw(tables(2, max_rows, max_columns))
    width, errors = len(rows[0]), draw(st.integers(0, max_errors if len(rows) < 6 else 1))
    fixed = st.lists(st.integers(0, width - 1), max_size=7)
    adaptive = st.builds(sampler, st.just(width), st.integers(0, 6), st.integers(0, 3))
    order = draw(st.one_of(st.none(), st.none().map(lambda _: None), fixed, adaptive))
    return Game(rows, errors, not errors or draw(st.booleans()), order, draw(st.none() | st.integers(0, 6)))
