"""The bounds that the checker takes from a game's rules are the very ones that are proved."""

import json
from fractions import Fraction
from itertools import count, product

import pytest

import eascheck as eas
from eascheck.game.rules import GAMES, FilterGame, Game
from eascheck.game.rules.costs import Costs
from eascheck.game.rules.mistakes import ceiling_of
from eascheck.model.problems import pose
from proofs.lemmas.binary_rounds import line
from proofs.lemmas.ceilings import guessing_cost, volume

SIZES = [*range(1, 70), 127, 128, 242, 243, 1000]
FORGIVING = eas.Loss([[0, 0, 1], [0, 0, 1], [1, 1, 0]])


class Dear(FilterGame):
    def feedback(self, x, action):
        for y, rows in self.H.sides(x).items():
            yield 3 * (y != action), y, rows


def cube(labels, width=5):
    return eas.FiniteClass(list(product(range(labels), repeat=width)))


def cases():
    """Rules, lives, and Lean's tests of a ceiling and of a floor."""
    for game, H, loss, ceiling, floor in [
        ("standard", cube(3), FORGIVING, "costsCeiling 1", "Game.noBound"),
        ("best-order", cube(2), None, "costsCeiling 1", "Game.noBound"),
        ("worst-order", cube(2), None, "costsCeiling 1", "Game.noBound"),
        ("absolute", cube(4), None, "costsCeiling 3", "Game.noBound"),
        ("squared", cube(4), None, "costsCeiling 9", "Game.noBound"),
        (Costs({0: {0: 0, 1: 5}, 1: {0: 2, 1: 0}}), cube(2), None, "costsCeiling 5", "Game.noBound"),
        *(("bandit", cube(k), None, f"banditCeiling {k}", "twoFloor") for k in (2, 3, 5)),
        ("bandit", eas.FiniteClass(["01*", "2*1"], undefined="*"), None, "banditCeiling 3", "Game.noBound"),
        *((f"list:{k}", cube(4), None, f"listsCeiling {k}", "Game.noBound") for k in (1, 2, 3)),
        ("abstain:3", cube(2), None, "abstentionCeiling", "Game.noBound"),
        ("self-directed", cube(3), None, "selfDirectedCeiling", "twoFloor"),
        ("self-directed", cube(3), FORGIVING, "selfDirectedCeiling", "Game.noBound"),
        *(("membership", cube(k), None, "membershipCeiling 5", f"membershipFloor {k}") for k in (2, 3)),
        ("equivalence", cube(2), None, "equivalenceCeiling", "twoFloor"),
        (Dear(), cube(2), None, "defaultCeiling 3", "Game.noBound"),
    ]:
        rules = pose(H, loss, game=game).rules
        for lives in range(rules.lives + 1):
            yield rules, lives, ceiling, floor


def test_every_game_that_has_bounds_has_a_case():
    bounded = {
        rules
        for rules in GAMES.values()
        if rules.ceiling is not Game.ceiling or rules.floor is not Game.floor
    }
    built_in = {rules for rules in bounded if rules.__module__.startswith("eascheck.")}
    assert built_in == {type(rules) for rules, *_ in cases()} - {Dear}


@pytest.mark.lean
def test_the_ceilings_and_floors_are_those_proved_in_lean(lean):
    text = "".join(
        f"import Eas.Bounds.{name}\n"
        for name in ["Abstention", "Bandit", "Costs", "Default", "Lists", "Queries"]
    )
    text += (
        "open Eas\npartial def first (p : Nat → Bool) (d := 0) : Nat := if p d then d else first p (d + 1)\n"
    )
    expected = []

    def ask(term, values):
        nonlocal text
        text += f"#eval IO.println ({SIZES}.map fun n => {term})\n"
        expected.append(values)

    for rules, lives, ceiling, floor in cases():
        ask(f"first ({ceiling} n {lives})", [rules.at_most(n, lives) for n in SIZES])
        ask(f"first (!{floor} n {lives} ·)", [rules.at_least(n) for n in SIZES])
    leading = pose(cube(2), game="membership").rules
    ask("(overCeiling n 0 0).toNat", [int(FilterGame.at_most(leading, n, 0) == 0) for n in SIZES])
    timed = pose(cube(4), horizon=4, game="absolute").rules
    for rounds in range(5):
        term = f"min (first (costsCeiling 3 n 0)) (horizonCeiling 3 {rounds})"
        ask(term, [timed.ceiling((rounds, ((1 << n) - 1, 0))) for n in SIZES])
        ask(term, [timed.tabulation.ceilings[rounds][n] for n in SIZES])
    run = lean(text, built=True)
    assert run.returncode == 0, run.stdout
    assert list(map(json.loads, run.stdout.splitlines())) == expected


@pytest.mark.parametrize("errors", range(4))
def test_the_ceiling_with_errors_is_the_volume_bound(errors):
    for counts in product((0, 1, 2, 7), repeat=errors + 1):  # of the hypotheses that have erred 0, 1, … times
        if spares := [errors - erred for erred, n in enumerate(counts) for _ in range(n)]:
            sizes = tuple(sum(counts[: erred + 1]) for erred in range(errors + 1))
            assert ceiling_of(sizes, False) == next(q for q in count() if volume(q, spares) < 2**q) - 1


def test_the_ceiling_with_a_coin_is_the_lowest_line():
    for n in SIZES:
        lowest = min(line(k, Fraction(n, 2**k)) for k in range(12))
        assert ceiling_of((n,), True) == ceiling_of((0, n), True) == lowest


@pytest.mark.parametrize("labels", [2, 3, 5])
def test_the_ceiling_under_a_horizon_with_a_coin_is_that_of_guessing(labels):
    for rounds in range(6):
        rules = pose(cube(labels, 2), horizon=rounds, randomized=True, errors=5).rules
        assert rules.ceiling(rules.start()) == guessing_cost(rounds, Fraction(labels))
