"""Certificates of the kind "tallies": each rule refuses a forgery, and the bounds that need no entry are true."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import eascheck as eas
from eascheck import families
from eascheck.checker import tallies
from eascheck.model.certificates import _for_checker
from eascheck.model.problems import pose
from eascheck.runtime.budget import Budget
from tests.errors_and_coins.games import Game

EXPERTS = families.experts(3)  # the instance x has the label 1 from the hypotheses that are the bits of x
CHAIN = eas.FiniteClass(["000", "001", "011", "111"])
CUBE = families.all_functions(3)
ONE = tallies.GRAIN


def proof(mistakes, **fields):
    empty = {key: [] for key in ("states", "lower", "upper", "blocks", "views")}
    return eas.Certificate.of("bounded", mistakes, {"kind": "tallies"} | empty | fields).data


def test_a_true_block_is_accepted():
    assert eas.verify(EXPERTS, proof(3, blocks=[[2, 0, 1]]), errors=1).mistakes == 3


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        ([[0, 1]], "cannot be swapped"),
        ([[0, 3, 1]], "cannot be swapped"),
        ([[0, 0]], "twice"),
        ([[0, 4]], "a hypothesis must be"),
        ([[]], "too few"),
    ],
)
def test_a_false_block(blocks, reason):
    H = eas.FiniteClass(["000", "001", "010", "111"])
    genuine = eas.mistake_bound(H, errors=1).certificate.data
    assert eas.verify(H, genuine, errors=1)
    assert reason in eas.verify(H, genuine | {"blocks": blocks}, errors=1).reason


def test_overlapping_blocks_cannot_lead_lower_entries_in_a_circle():
    """Each block is true, but together they would turn the states 1 and 2 into each other at no cost."""
    circle = {"states": [[0, 2], [1, 0]], "lower": [[0, 5, 1], [1, 5, 0], [2, 5, 0]], "upper": [[0, 5]]}
    forgery = proof(5, blocks=[[0, 1], [2, 0], [1, 2]], **circle)
    assert "twice" in eas.verify(EXPERTS, forgery, errors=1).reason


@pytest.mark.parametrize("randomized", [False, True])
def test_a_lower_entry_cannot_rest_on_itself(randomized):
    H, game = eas.FiniteClass(["0"]), {"errors": 1, "randomized": randomized}
    assert eas.verify(H, proof(1, lower=[[0, 1, 0]], upper=[[0, 1]]), **game).mistakes == 1
    assert "cannot force" in eas.verify(H, proof(2, lower=[[0, 2, 0]], upper=[[0, 2]]), **game).reason
    again = proof(2, states=[[0, 0]], lower=[[1, 2, 0], [0, 2, 0]], upper=[[0, 2]])
    assert "cannot force" in eas.verify(H, again, **game).reason


@pytest.mark.parametrize("horizon", [None, 1])
def test_stalling_wins_nothing_when_no_error_is_left(horizon):
    forgery = proof(1, lower=[[0, 1, 0]], upper=[[0, 1]])
    H = eas.FiniteClass(["00", "01"])
    assert "cannot force" in eas.verify(H, forgery, randomized=True, horizon=horizon).reason


def test_stalling_is_not_free_against_a_coin_and_a_horizon():
    H, game = eas.FiniteClass(["0"]), {"errors": 1, "randomized": True, "horizon": 3}
    assert eas.mistake_bound(H, **game).mistakes == Fraction(7, 8)
    assert "cannot force" in eas.verify(H, proof(1, lower=[[0, 1, 0]], upper=[[0, 1]]), **game).reason


@pytest.mark.parametrize(
    ("game", "states", "entry"),
    [({"order": [1, 2]}, [], [0, 1, 2]), ({"randomized": True, "horizon": 1}, [[0, 0]], [1, "1/2", 1])],
)
def test_an_instance_out_of_turn_or_after_the_end(game, states, entry):
    forgery = proof(1, states=states, lower=[entry])
    assert "cannot be asked" in eas.verify(CHAIN, forgery, errors=1, **game).reason


def test_a_state_needs_a_hypothesis():
    assert "no hypothesis" in eas.verify(CHAIN, proof(1, states=[[0, 0], [1, 1]]), randomized=True).reason


def halves(*views):
    """The cube is worth 3/2, since both labels of the instance 0 leave a square. Only the first has an entry."""
    return proof(
        Fraction(3, 2), states=[[0, 0], [0, 1], [1, 2]], lower=[[0, "3/2", 0], [1, 1, 1]], views=[*views]
    )


def test_the_clock_counts_until_it_outlasts_the_instances():
    endless = halves([[1, 2, 4], [2, 5, 2]])
    assert eas.verify(CUBE, endless, randomized=True, horizon=3).mistakes == Fraction(3, 2)
    assert not eas.verify(CUBE, endless, randomized=True, horizon=2)


def test_a_view_lends_its_bounds():
    assert eas.verify(CUBE, halves([[1, 2, 4], [2, 5, 2]]), randomized=True).mistakes == Fraction(3, 2)
    assert "cannot force" in eas.verify(CUBE, halves(), randomized=True).reason


@pytest.mark.parametrize(
    ("views", "reason"),
    [
        ([[1, 2], [2, 2]], "leaves out"),
        ([[1, 2, 4], [2, 2, 3]], "leaves out"),
        ([[1, 2, 4], [3, 2, 4]], "different games"),
        ([[1, 2, 4], [2, 2, 6]], "must list sides"),
        ([[1, 2, 4], [2, 2, -2]], "must list sides"),
        ([[1, 2, 4], [2]], "missing"),
        ([], "missing"),
    ],
)
def test_a_false_view(views, reason):
    assert reason in eas.verify(CUBE, halves(views), randomized=True).reason


def test_a_view_shows_the_errors_the_clock_and_an_instance_on_which_all_agree():
    H = eas.FiniteClass(["00", "01"])

    def reason(states, views, **game):
        return eas.verify(H, proof(3, states=states, views=[views]), errors=1, **game).reason

    assert reason([[0, 2], [0, 3]], [[1, 0, 2], [2, 0, 3]]) is None
    assert "different games" in reason([[0, 2], [0, 3]], [[1, 0, 2], [2, 0, 2]])
    assert "leaves out" in reason([[0, 2], [0, 3]], [[1, 2], [2, 3]])
    assert "different games" in reason([[0, 0]], [[0, 0, 2], [1, 0, 2]], randomized=True, horizon=4)


@pytest.mark.parametrize(
    "game",
    [
        {"errors": 1},
        {"randomized": True},
        {"errors": 1, "randomized": True},
        {"errors": 1, "randomized": True, "horizon": 5},
        {"errors": 1, "order": [0, 1, 2, 3] * 2},
        {"errors": 1, "order": [0, 1, 2, 3] * 2, "randomized": True},
    ],
)
def test_a_claim_that_is_off_by_the_least_amount(game):
    H = families.intervals(4)
    answer = eas.mistake_bound(H, **game)
    genuine, step = answer.certificate.data, Fraction(1, 2**90) if game.get("randomized") else 1
    x = next((x for n, _, x in genuine["lower"] if n == 0), 0)
    for shift, reason in (step, "cannot force"), (-step, "cannot keep"):
        value = proof(answer.mistakes + shift)["mistakes"]
        entries = {"lower": [*genuine["lower"], [0, value, x]], "upper": [*genuine["upper"], [0, value]]}
        assert reason in eas.verify(H, genuine | entries | {"mistakes": value}, **game).reason
        assert "not the number claimed" in eas.verify(H, genuine | {"mistakes": value}, **game).reason


@pytest.mark.parametrize(
    ("fields", "randomized", "reason"),
    [
        ({"upper": [[0, 2**62]]}, False, "more than all the hypotheses can err"),
        ({"upper": [[0, "9" * 4000 + "/1"]]}, False, "more than all the hypotheses can err"),
        ({"upper": [[0, "7/2"]]}, False, "no state can have"),
        ({"upper": [[0, f"1/{10**3999 + n}"] for n in (1, 3)]}, True, "no state can have"),
        ({"upper": [[0, "1/" + "9" * 4000]]}, True, "cannot keep"),
        ({"upper": [[0, "1/" + "9" * 4001]]}, True, "a value must be"),
        ({"lower": [[0, "9" * 4000 + "/1", 0]]}, True, "cannot force"),
        ({"lower": [[0, 1, 2**62]]}, True, "cannot be asked"),
        ({"blocks": [[0, 2**62]]}, False, "a hypothesis must be"),
        ({"blocks": [list(range(8))]}, False, "too many"),
        ({"views": [[[0, *[0, 2, 4] * 1000]]]}, False, "more sides than"),
    ],
)
def test_a_size_is_refused_before_it_is_used(fields, randomized, reason):
    assert reason in eas.verify(CUBE, proof(4, **fields), errors=1, randomized=randomized).reason


def test_it_does_not_apply_to_a_sampler_or_to_more_labels():
    for H, order in (CHAIN, lambda history: 0), (eas.FiniteClass(["0", "1", "2"]), None):
        assert "another game" in eas.verify(H, proof(1), order=order, horizon=1, errors=1).reason


def played(game):
    """The checker's game, and some of its states, each with its value as a function of any further rounds."""
    H, random, value = eas.FiniteClass(game.rows), Random(0), game.values()
    stated = _for_checker(pose(H, **game.flags()), Budget())
    one = ONE if game.randomized else 1
    rules = tallies.Free(stated, one, []) if game.order is None else tallies.FixedOrder(stated, one)
    for _ in range(4):
        state, history = rules.start, ()
        while len(history) < 6:
            yield rules, state, lambda *more, history=history: one * value((*history, *more))
            if not (instances := game.instances(history)):
                break
            x = random.choice(instances)
            y = random.choice(game.labels(history, x))
            state, history = rules.after(state, rules.sides[2 * x + y]), (*history, (x, y))
            if game.horizon:  # the checker may have dropped the clock, while these rounds go on using it up
                state = rules.rewritten(game.horizon - len(history), state[1])


def tables():
    random = Random(0)
    yield from (H.rows for H in (EXPERTS, CHAIN))
    for height in range(1, 6):
        yield [random.choices((0, 1), k=3) for _ in range(height)]


@pytest.mark.parametrize(("errors", "randomized"), [(0, True), *product((1, 2), (False, True))])
def test_every_state_lies_between_its_floor_and_its_ceiling(errors, randomized):
    timings = [{}, {"order": [0, 1, 2, 1, 0, 2]}, *[{"horizon": 4}] * randomized]
    for rows, timing in product(tables(), timings):
        for rules, state, value in played(Game(rows, errors, randomized, **timing)):
            assert rules.floor(state) <= value() <= rules.ceiling(state)
            if randomized:
                sizes = tuple(map(int.bit_count, state[1]))
                assert value() / ONE <= tallies.weighted(sizes) + 1e-6


@pytest.mark.parametrize("errors", [1, 2])
def test_a_round_that_is_no_threat_leaves_less_after_some_label(errors):
    dismissed = 0
    for rows in tables():
        for rules, (_, tally), value in played(Game(rows, errors)):
            for x, bound in product(range(3) if any(tally[:-1]) else (), range(value() + 1)):
                if not tallies.threats(tally, {rules.sides[2 * x]}, bound):
                    assert min(value((x, 0)), value((x, 1))) < bound
                    dismissed += 1
    assert dismissed > 100
