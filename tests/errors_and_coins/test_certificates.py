"""Certificates of classes with symmetry, and of a search that has been used, emptied or copied since."""

import json
import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random

import pytest

import eascheck as eas
from eascheck import families
from tests.checker.damage import damaged, forged
from tests.errors_and_coins.games import Game

BLOCKS = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 1, 1, 1]]
ARCS = [[int((x - h) % 5 < 2) for x in range(5)] for h in range(5)]  # alike by turning, though no two swap
VARIANTS = [(0, True), *product((1, 2), (False, True))]


def verified(game, data):
    return eas.verify(eas.FiniteClass(game.rows), json.loads(json.dumps(data)), **game.flags())


@pytest.mark.parametrize(("errors", "randomized"), VARIANTS)
@pytest.mark.parametrize("rows", [BLOCKS, ARCS, families.experts(3).rows], ids=["blocks", "arcs", "experts"])
def test_a_class_with_symmetry(rows, errors, randomized):
    for order, horizon in product((None, [0, 1, 2, 3, 1, 2, 1]), (None, 0, 4)):
        game = Game(rows, errors, randomized, order, horizon)
        answer = game.solve()
        assert answer.mistakes == verified(game, answer.certificate.data).mistakes == game.optimum()
        assert answer.certificate.data["kind"] == ("order" if order and not errors else "tallies")


@pytest.mark.parametrize(
    ("game", "field"),
    [
        (Game(BLOCKS, 1, True), "blocks"),
        (Game(families.singletons(6).rows, 1), "blocks"),
        (Game(ARCS, 1, True), "views"),
        (Game(families.intervals(5).rows, 0, True), "views"),
    ],
)
def test_a_damaged_proof_with_symmetry(game, field):
    random, optimum, genuine = Random(0), game.optimum(), game.solve().certificate.data
    assert genuine[field] and verified(game, genuine).mistakes == optimum
    for _ in range(40):
        symmetry = damaged({field: genuine[field], "spare": [0] * 3}, random)
        for data in damaged(genuine, random), genuine | symmetry:
            result = verified(game, data)
            assert result.mistakes == optimum if result else result.reason
    assert not any(verified(game, data) for data in forged(genuine, random))


@pytest.mark.parametrize("forgets", [False, True])
@pytest.mark.parametrize(
    "flags",
    [
        {"errors": 1},
        {"errors": 2, "horizon": 6},
        {"randomized": True},
        {"errors": 1, "randomized": True, "horizon": 6},
        {"errors": 1, "order": [0, 1, 2, 3] * 2},
    ],
)
def test_a_certificate_after_the_players_were_used(flags, forgets):
    for seed, rows in enumerate([BLOCKS, ARCS, families.intervals(4).rows]):
        game, random, history = Game(rows, **flags), Random(seed), ()
        answer = game.solve()
        if forgets:  # as when a player's questions fill the memory
            answer.evidence.forget()
        learner = answer.learner()
        for _ in range(4):
            x = random.choice(game.instances(history))
            history = (*history, (x, random.choice(game.labels(history, x))))
            learner.predict(x)
            learner.update(*history[-1])
        list(eas.play(answer.learner(), answer.adversary()))
        assert answer.verify().mistakes == answer.mistakes


@pytest.mark.parametrize(
    ("game", "history"),
    [
        (Game(families.intervals(3).rows, 1, True), [(0, 1), (1, 0), (0, 1), (0, 1)]),
        (Game(families.all_functions(3).rows, 2), [(0, 0), (2, 0), (1, 1), (2, 0)]),
    ],
)
def test_a_bound_that_a_player_found_for_a_twin_is_proved_again(game, history):
    answer = game.solve()
    answer.evidence.forget()
    learner = answer.learner()
    for x, y in history:
        learner.predict(x)
        learner.update(x, y)
    assert answer.verify().mistakes == game.optimum()


def test_a_certificate_after_a_player_has_filled_the_memory():
    answer = eas.mistake_bound(families.intervals(7), errors=2, memory=1 << 20)
    learner = answer.learner()
    for x, y in (2, 0), (4, 0), (0, 1), (2, 0):
        learner.predict(x)
        learner.update(x, y)
    assert answer.verify().mistakes == answer.mistakes is not None


def test_another_process_certifies_a_pickled_answer():
    games = [Game(BLOCKS, 1), Game(ARCS, 1, True), Game(ARCS, 1, order=[0, 1, 2, 3, 4])]
    script = "import pickle, sys; print(*(a.verify().mistakes for a in pickle.load(sys.stdin.buffer)))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps([game.solve() for game in games]),
        cwd=Path(eas.__file__).parents[1],
    )
    assert printed.decode().split() == [str(game.optimum()) for game in games]
