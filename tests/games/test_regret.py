"""The ceiling on regret, which the checker takes on trust."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import eascheck as eas
from eascheck import families
from eascheck.game.rules import regret
from eascheck.game.rules.regret import regret_ceiling
from tests.games.definitions import regrets


@pytest.mark.parametrize(("labels", "randomized"), list(product((2, 3), (False, True))))
def test_no_state_is_worth_more_than_the_ceiling(labels, randomized):
    random, attained = Random(0), 0
    for height in 2, 3, 4:
        columns = random.sample(sorted(product(range(labels), repeat=height)), 4)
        value = regrets(list(zip(*columns, [h % labels for h in range(height)], strict=True)), randomized)
        for behind, rounds in product(product((0, 1, 3), repeat=height - 1), range(1, 7 - labels)):
            losses = (0, *behind)
            sizes = tuple(sum(n <= d for n in losses) for d in range(max(losses) + 1))
            ceiling = regret_ceiling(sizes, rounds, randomized and labels == 2)
            assert value(losses, rounds) <= ceiling
            attained += value(losses, rounds) == ceiling
    assert attained


def test_a_game_too_long_to_count_falls_back_on_the_horizon(monkeypatch):
    monkeypatch.setattr(regret, "MAX_COUNTED_ROUNDS", 2)
    answer = eas.mistake_bound(families.experts(3), game="regret", horizon=4, randomized=True)
    rules = answer.problem.rules
    assert rules.ceiling(rules.start()) == 2 and answer.verify().mistakes == Fraction(17, 16)
