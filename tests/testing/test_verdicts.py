"""Verdicts against brute force, in each kind of game."""

import random
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.corpus import BATCHES
from benchmarks.corpus.plain import Counting, Halving
from benchmarks.tester import is_genuine, run
from eascheck import (
    FiniteClass,
    InputError,
    Loss,
    SequenceClass,
    check_learner,
    families,
    find_ranking,
    learners,
    mistake_bound,
)
from eascheck.testing import assert_learner
from tests.brute import problems

LINE = FiniteClass(families.thresholds(7).rows)


def worst_on_each_target(rows, loss, guess, order):
    """By recursion over version spaces, for a learner that predicts `guess[alive, x]`."""

    def on(target):
        @cache
        def worst(alive, step):
            best = 0
            for x in range(len(target)) if order is None else order[step : step + 1]:
                left = tuple(row for row in alive if row[x] == target[x])
                cost = loss[guess(alive, x)][target[x]]
                if order is None and left == alive:
                    best = max(best, cost and float("inf"))
                else:
                    best = max(best, cost + worst(left, step + (order is not None)))
            return best

        return worst(tuple(rows), 0)

    return [on(row) for row in rows]


class Tabulated:
    def __init__(self, rows, table):
        self.alive, self.table = rows, table

    def predict(self, x):
        return self.table[self.alive, x]

    def update(self, x, y):
        self.alive = tuple(row for row in self.alive if row[x] == y)


@settings(max_examples=120)
@given(problems(max_labels=4, max_rows=6, max_columns=3), st.integers(0, 999), st.booleans(), st.data())
def test_any_learner_gets_the_verdict_of_brute_force(problem, seed, ordered, data):
    rows, loss = tuple(map(tuple, problem[0])), problem[1]
    coins, table = random.Random(seed), {}

    def guess(alive, x):
        sloppy = coins.random() < 0.03
        return table.setdefault((alive, x), coins.randrange(len(loss)) if sloppy else coins.choice(alive)[x])

    order = data.draw(st.lists(st.integers(0, len(rows[0]) - 1), max_size=5)) if ordered else None
    worst = worst_on_each_target(rows, loss, guess, order)
    bounds = [min(count, 9) for count in worst]
    if seed % 2:
        bounds[seed % len(rows)] = max(0, bounds[seed % len(rows)] - 1)
    report = check_learner(
        lambda: Tabulated(rows, table), FiniteClass(rows), bounds, loss=Loss(loss), order=order
    )
    if all(count <= bound for count, bound in zip(worst, bounds, strict=True)):
        assert (report.verdict, report.worst) == ("proved", max(worst))
        return
    witness, learner, mistakes = report.witness, Tabulated(rows, table), 0
    for x in witness.instances:
        mistakes += loss[learner.predict(x)][rows[witness.target][x]]
        learner.update(x, rows[witness.target][x])
    assert mistakes == witness.mistakes > bounds[witness.target]
    assert order is None or witness.instances == order[: len(witness.instances)]


SAMPLE = [
    "CacheNeverCleared",
    "TieByIntegerDivision",
    "MaskOf64Bits",
    "CountWrapsAt256",
    "OneRowMissing",
    "WeightsUnderflow",
    "WeightsOverflow",
    "WindowOf20",
    "DropsEvery97thUpdate",
    "StopsAfter50Right",
    "IgnoresInstance137",
    "IgnoresLabelFour",
    "state_in_a_closure",
]


@pytest.mark.parametrize("case", [c for c in BATCHES["first"] if c.name in SAMPLE], ids=lambda c: c.name)
@pytest.mark.parametrize("disguise", [None, "uncopyable"])
def test_each_sort_of_fault_is_caught(case, disguise):
    witness = run(case, 0, disguise).witness
    assert witness.kind == "bound"
    assert is_genuine(case, witness)


@pytest.mark.parametrize("case", BATCHES["correct"], ids=lambda case: case.name)
def test_no_correct_learner_is_accused(case):
    report = run(case, 0, None, calls=8_000)
    assert report.witness is None, report


@pytest.mark.parametrize("calls", [1, 2, 7, 100, 5001])
def test_the_calls_are_counted_exactly_and_never_exceeded(calls):
    made = []

    class Logged(Halving):
        def predict(self, x):
            made.append(x)
            return super().predict(x)

        def update(self, x, y):
            made.append(x)
            super().update(x, y)

    report = check_learner(lambda: Logged(LINE.rows), LINE, calls=calls)
    assert calls - 2 < report.calls == len(made) <= calls
    assert report.verdict == "not_found"
    assert not report
    assert "Proved" not in str(report)
    assert not report.assumptions


def test_a_long_chain_of_mistakes_that_each_cost_one_row():
    H = families.thresholds(400)
    assert (
        check_learner(lambda: learners.Consistent(H), H, 399, calls=8000, shrink_calls=0).witness.mistakes
        == 400
    )


@pytest.mark.parametrize("randomized", [False, True])
def test_a_game_of_no_rounds_ends(randomized):
    report = check_learner(lambda seed=0: Halving(LINE.rows), LINE, horizon=0, randomized=randomized)
    assert (report.witness, report.calls) == (None, 0)


def test_a_seed_fixes_the_search():
    def report(seed):
        return str(check_learner(lambda: Counting(LINE.rows), LINE, calls=9000, seed=seed))

    assert report(3) == report(3)


def test_the_target_is_a_row_as_given_and_instances_and_labels_keep_their_names():
    H = FiniteClass(["nn", "nn", "yn", "nn", "yy"], instances=["rain", "snow"])
    witness = check_learner(lambda: learners.Consistent(H), H, [5, 5, 5, 5, 1]).witness
    assert (witness.target, witness.instances, witness.labels) == (4, ["rain", "snow"], ["y", "y"])
    assert check_learner(lambda: learners.Halving(H), H, [5, 5, 5, 0, 5]).witness.target == 3


def test_horizons_and_samplers_end_the_game():
    def consistent():
        return learners.Consistent(LINE)

    assert check_learner(consistent, LINE, 3, horizon=3).worst == 3
    assert check_learner(consistent, LINE, 3, horizon=4).witness.mistakes == 4

    def until_a_one(history):
        return None if len(history) == 7 or (history and history[-1][1]) else len(history)

    assert check_learner(consistent, LINE, 7, order=until_a_one).verdict == "proved"
    assert check_learner(consistent, LINE, order=until_a_one).witness.instances == [0, 1]


def test_deadlines():
    H = FiniteClass(["0000", "1000", "1100", "0010"])
    for order in "natural", [2, 1, 0, 3]:
        ranking = find_ranking(H, order=order)
        assert check_learner(ranking.learner, H, deadline=ranking).verdict == "proved"
        assert check_learner(ranking.learner, H, deadline=ranking.deadline, order=order).verdict == "proved"
        witness = check_learner(ranking.learner, H, deadline=ranking.deadline - 1, order=order).witness
        assert (witness.kind, len(witness.instances), witness.losses[-1]) == ("deadline", ranking.deadline, 1)


def test_labels_that_may_be_wrong():
    H = FiniteClass(["00", "01", "11"])
    answer = mistake_bound(H, errors=1)
    assert assert_learner(answer.learner, H, errors=1, calls=4000).worst == answer.mistakes
    assert assert_learner(answer.learner, H, answer, calls=4000).worst == answer.mistakes
    witness = check_learner(lambda: Halving(H.rows), H, errors=1).witness
    assert witness.mistakes == answer.mistakes + 1
    assert sum(H.label(witness.target, x) != y for x, y in witness.steps) == 1


class Coin(Halving):
    """Follows a random survivor."""

    def __init__(self, rows, seed):
        super().__init__(rows)
        self.coins = random.Random(seed)

    def predict(self, x):
        return self.rows[self.coins.choice(self.alive)][x]


@pytest.mark.parametrize("seed", range(4))
def test_a_randomized_learner_at_its_bound_raises_no_alarm(seed):
    H = FiniteClass(families.intervals(3).rows)
    learner = mistake_bound(H, randomized=True).learner()
    report = check_learner(learner.with_seed, H, randomized=True, calls=12_000, seed=seed)
    assert (report.verdict, report.false_alarm) == ("not_found", 1e-6)
    assert "11/8" in report.claim
    assert report.worst > Fraction(11, 8)


def test_a_randomized_learner_above_its_bound_is_caught_in_a_fixed_game():
    witness = check_learner(lambda seed: Coin(LINE.rows, seed), LINE, randomized=True).witness
    alive, expected = LINE.rows, 0
    for x, y in witness.steps:
        left = [row for row in alive if row[x] == y]
        alive, expected = left, expected + 1 - Fraction(len(left), len(alive))
    assert witness.kind == "expected_mistakes"
    assert expected > witness.allowed == Fraction(3, 2)
    harmonic = sum(Fraction(1, n) for n in range(2, 9))
    assert_learner(lambda seed: Coin(LINE.rows, seed), LINE, harmonic, randomized=True, calls=30_000)


def test_a_randomized_learner_that_wears_out():
    class Tiring(Coin):
        rounds = 0

        def update(self, x, y):
            self.rounds += 1
            super().update(x, y)
            self.alive = self.alive if self.rounds < 900 else list(range(8))

    report = check_learner(lambda seed: Tiring(LINE.rows, seed), LINE, 2, randomized=True, shrink_calls=0)
    assert report.witness.kind == "expected_mistakes"


class Repeat:
    def __init__(self, patience=float("inf")):
        self.last, self.patience = 0, patience

    def predict(self, x):
        return self.last if x <= self.patience else 0

    def update(self, x, y):
        self.last = y


def test_a_bounded_sequence_class():
    S = SequenceClass("0*1^w")
    assert check_learner(Repeat, S, calls=5000).verdict == "not_found"
    assert check_learner(Repeat, S, horizon=6).verdict == "proved"
    assert check_learner(mistake_bound(S, horizon=6).learner, S, horizon=6).verdict == "proved"
    witness = check_learner(lambda: Repeat(700), S).witness
    assert witness.target in S
    assert witness.labels == list(map(witness.target, witness.instances))
    assert witness.mistakes == 2


def test_a_sequence_class_without_a_common_bound_holds_each_target_to_its_rank():
    S = SequenceClass("(0|1)*0^w")
    answer = mistake_bound(S)
    assert assert_learner(answer.learner, S, calls=5000).worst > 100
    assert assert_learner(answer.learner, S, deadline=answer, calls=3000).worst > 100
    witness = check_learner(Repeat, S).witness
    assert (str(witness.target), witness.mistakes, witness.allowed) == ("10^w", 2, 1)
    assert_learner(Repeat, S, lambda target: 2 * sum(target.prefix), calls=3000)


def test_an_unlearnable_sequence_class_beats_any_bound():
    S = SequenceClass("(02|1)^w")
    assert check_learner(Repeat, S, 20).witness.mistakes == 21
    with pytest.raises(InputError, match="unlearnable"):
        check_learner(Repeat, S)


def test_a_time_limit_is_no_answer():
    for bound in None, 3:
        report = check_learner(lambda: Halving(LINE.rows), LINE, bound, timeout=0)
        assert report.verdict == "not_found"
        assert "time limit" in str(report)


def good():
    return Halving(LINE.rows)


@pytest.mark.parametrize(
    ("factory", "options", "message"),
    [
        (good(), {}, "such as its class"),
        (Halving, {}, "without arguments"),
        (list, {}, "lacks predict"),
        (good, {"randomized": True}, "take a seed"),
        (good, {"bound": -1}, "at least 0"),
        (good, {"bound": float("nan")}, "at least 0"),
        (good, {"bound": "7"}, "must be a number"),
        (good, {"bound": [1, 2]}, "one for each row"),
        (good, {"bound": lambda target: None}, "target 0"),
        (good, {"bound": lambda: 3}, r"must take \(target\) or \(H, target\)"),
        (good, {"game": "bandit"}, r"needs update\(x, prediction, told\), which Halving lacks"),
        (good, {"bound": "own"}, "needs a method"),
        (good, {"bound": 1, "deadline": 1}, "cannot be combined"),
        (good, {"calls": 0}, "calls"),
        (good, {"call_timeout": 0}, "call_timeout"),
        (good, {"false_alarm": 1}, "false_alarm"),
    ],
)
def test_bad_arguments(factory, options, message):
    with pytest.raises(InputError, match=message):
        check_learner(factory, LINE, **options)
