"""Learnability under every distribution, against methods that know nothing of periods and phases."""

import json
import pickle
from collections import Counter
from copy import deepcopy
from fractions import Fraction
from itertools import count, islice, product
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

import eascheck as eas
from eascheck.simulations.framework.tails import binomial_at_least
from eascheck.solve.sequences import prefixes
from eascheck.solve.sequences.iid import examples
from eascheck.solve.sequences.iid.words import least_rotation
from tests.checker.damage import damaged
from tests.sequences.infinite_game import Reference, games

EXAMPLE_2 = eas.Loss([[0, 0, 1], [0, 0, 1], [1, 1, 0]])
randoms = st.randoms(use_true_random=True)


@st.composite
def periodic_games(draw):
    """A game whose automaton is multiplied by a clock, with some edges dropped, so that periods are common."""
    (fields, table), random = draw(games(3)), draw(randoms)
    p = random.randint(2, 3)
    fields["edges"] = [
        [s * p + i, random.choice([y, y, i % len(table)]), t * p + (i + 1) % p]
        for s, y, t in fields["edges"]
        for i in range(p)
        if random.random() < 0.85
    ] + [[0, 0, 1]]
    for key in {"states", "accepting", "rejecting"} & set(fields):
        fields[key] = [s * p + i for s in fields[key] for i in range(p)]
    return fields | {"start": [s * p for s in fields["start"]]}, table


any_games = st.one_of(games(), periodic_games())


def decided(game):
    reference = Reference(*game)
    assume(not reference.empty)
    S, loss = eas.SequenceClass(game[0]), eas.Loss(game[1])
    return S, loss, reference, eas.iid_learnability(S, loss)


def has_independent_conflicts(reference):
    """Whether closed walks of one length at an accepting state have labels with no cover at one place."""
    reached = set(reference.start)
    for _ in reference.edges:
        reached |= {t for s, _, t in reference.edges if s in reached}
    for home in reached & reference.accepting:
        ahead, behind = [frozenset([home])], [frozenset([home])]
        for _ in range(len(reached) ** 2 + len(reached)):
            ahead.append(frozenset(t for s, _, t in reference.edges if s in ahead[-1]))
            behind.append(frozenset(s for s, _, t in reference.edges if t in behind[-1]))
        for sources, targets in product(set(ahead), set(behind)):
            labels = {y for s, y, t in reference.edges if s in sources and t in targets}
            if all(any(row[y] for y in labels) for row in reference.loss):
                return True
    return False


@pytest.mark.parametrize(
    ("pattern", "loss", "effectively_countable", "littlestone_finite"),
    [
        ("(0|1)^w", EXAMPLE_2, True, None),
        ("(20|21)^w", EXAMPLE_2, True, None),
        ("(02|1)^w", EXAMPLE_2, False, None),
        ("(0|2)^w", EXAMPLE_2, False, None),
        ("(02|10)^w", EXAMPLE_2, False, None),
        ("0^w|1^w", None, True, True),
        ("0*10^w", None, True, True),
        ("(01)*00(01)^w", None, True, True),
        ("(01)*1(1010)^w", None, True, True),
        ("0*1^w", None, True, False),
        ("(01)*0(01)^w", None, True, False),
        ("(0|1)*0^w", None, True, False),
        ("(0|1)^w", None, False, False),
    ],
)
def test_known_patterns(pattern, loss, effectively_countable, littlestone_finite):
    answer = eas.mistake_bound(eas.SequenceClass(pattern), loss)
    assert answer.facts["effectively_countable"] is effectively_countable
    assert answer.facts["littlestone_finite"] is littlestone_finite
    assert answer.verify().iid == (
        "effectively_countable" if effectively_countable else "effectively_uncountable"
    )


@settings(max_examples=500)
@given(any_games)
def test_the_criterion_agrees_with_closed_walks_of_equal_length(game):
    S, loss, reference, found = decided(game)
    assert bool(found) != has_independent_conflicts(reference)
    assert eas.verify(S, json.loads(json.dumps(found.certificate.data)), loss).verdict == found.verdict
    assert not found or eas.mistake_bound(S, loss)


@settings(max_examples=150)
@given(any_games)
def test_under_classification_loss_it_agrees_with_the_parity_game(game):
    strict = 1 - np.eye(len(game[1]), dtype=int)
    _, _, reference, found = decided((game[0], strict.tolist()))
    assert bool(found) == found.full_support != reference.nature_wins()


def test_finite_littlestone_dimension_means_that_the_prefixes_stop_growing():
    random, seen = Random(0), Counter()
    for _ in range(80):
        loop = random.choice(["0", "01", "01", "001"])
        turns = [loop[i:] + loop[:i] for i in range(len(loop))] * 3 + ["1", loop * 2]
        middle = "|".join(
            "".join(random.choices("01", k=random.randint(1, 3))) for _ in range(random.randint(1, 2))
        )
        S = eas.SequenceClass(f"1?({loop})*({middle})({random.choice(turns)})^w")
        short, long = (eas.mistake_bound(prefixes(S, length)).mistakes for length in (16, 66))
        finite = eas.iid_learnability(S).littlestone_finite
        assert finite == (short == long), S
        seen[finite] += 1
    assert min(seen[True], seen[False]) > 10


def test_least_rotation():
    for word in (word for n in range(1, 8) for word in product(range(3), repeat=n)):
        root, start = least_rotation(word)
        turned = word[start:] + word[:start]
        assert root * (len(word) // len(root)) == turned == min(word[i:] + word[:i] for i in range(len(word)))
        assert all(root != root[i:] + root[:i] for i in range(1, len(root)))


@settings(max_examples=150)
@given(any_games, randoms)
def test_a_corrupted_certificate_proves_nothing_false(game, random):
    S, loss, _, found = decided(game)
    alone, within = found.certificate.data, eas.mistake_bound(S, loss).certificate.data
    for _ in range(20):
        assert eas.verify(S, damaged(alone, random), loss).iid in (None, found.verdict)
        assert eas.verify(
            S, within | damaged({"iid": within["iid"], "a": 0, "b": 0, "c": 0}, random), loss
        ).iid in (None, found.verdict)


@settings(max_examples=200)
@given(any_games, randoms)
def test_the_certificate_of_a_neighbouring_problem_proves_nothing_false(game, random):
    (fields, table), data = game, decided(game)[3].certificate.data
    for _ in range(8):
        edges = deepcopy(fields["edges"])
        place = random.randrange(3)
        random.choice(edges)[place] = (
            random.randrange(len(table)) if place == 1 else random.choice(fields["states"])
        )
        a, b = random.sample(range(len(table)), 2)
        other = deepcopy(table)
        other[a][b] = other[b][a] = random.randrange(2)
        reference = Reference(fields | {"edges": edges}, other)
        if not reference.empty:
            checked = eas.verify(eas.SequenceClass(fields | {"edges": edges}), data, eas.Loss(other))
            assert not checked or (checked.iid == "effectively_uncountable") == has_independent_conflicts(
                reference
            )


@pytest.mark.parametrize(
    ("edges", "proof", "reason"),
    [
        (
            [[0, 0, 1], [1, 1, 0]],
            {"state": 0, "loops": [[[0, 1], [1, 0]]] * 2, "places": [0, 1]},
            "one instance",
        ),
        ([[0, 0, 1], [1, 1, 0]], {"state": 0, "loops": [[[0], [0]], [[1], [0]]], "places": [0, 0]}, "leaves"),
        (
            [[0, 0, 0], [1, 0, 1], [1, 1, 1]],
            {"state": 1, "loops": [[[0], [1]], [[1], [1]]], "places": [0, 0]},
            "reached",
        ),
        (
            [[0, 0, 1], [0, 1, 1], [1, 0, 1]],
            {"state": 0, "loops": [[[0], [1]], [[1], [1]]], "places": [0, 0]},
            "back",
        ),
        ([[0, 0, 1], [1, 1, 0], [0, 0, 0]], {"cycles": [[0, [0, 1]]]}, "out of step"),
        ([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]], {"cycles": [[0, [0]]]}, "no predictions"),
    ],
)
def test_forgeries(edges, proof, reason):
    S = eas.SequenceClass({"acceptance": "safety", "start": 0, "edges": edges})
    verdict = "effectively_countable" if "cycles" in proof else "effectively_uncountable"
    assert eas.iid_learnability(S).verdict != verdict
    assert reason in eas.verify(S, eas.Certificate.of(verdict, None, {"kind": "iid", **proof})).reason


def random_member(S, random):
    word = []
    for _ in range(random.randrange(9)):
        word.append(random.choice(S.next_labels(word)))
    return S.complete(word)


@pytest.mark.parametrize("followed", [0, 512])
@settings(max_examples=150)
@given(game=any_games, random=randoms)
def test_the_learner_keeps_its_bound_in_any_order(followed, game, random):
    S, loss, _, found = decided(game)
    if not found:
        return
    target = random_member(S, random)
    instances = [1 + random.getrandbits(random.choice([2, 3, 4, 8, 70, 900])) for _ in range(60)]
    instances.sort(key=random.choice([lambda x: x, lambda x: -x, lambda x: 0]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "MAX_FOLLOWED_STATES", followed)
        learner = eas.iid_learner(S, loss)
    wrong = [
        played.instance for played in eas.play(learner, eas.Target(target, instances), loss) if played.loss
    ]
    assert len(set(wrong)) == len(wrong)
    assert sum(x > len(target.prefix) for x in wrong) < learner.experts
    assert found.cover.countable
    assert any(
        eas.Lasso(map(target, range(1, start)), tail.loop) in found.cover
        and not any(loss(tail(1 + i), target(start + i)) for i in range(len(tail.loop) * len(target.loop)))
        for tail in found.tails
        for start in range(len(target.prefix) + 2, len(target.prefix) + 2 + len(tail.loop))
    )


@settings(max_examples=150)
@given(any_games, randoms)
def test_the_possible_labels_are_those_of_the_members_that_fit(game, random):
    S, _, reference, _ = decided(game)
    target, seen, length = random_member(S, random), examples.Examples(S), 120

    def fits(labels):
        states = reference.start
        for x in range(1, max(labels) + 1):
            allowed = [labels[x]] if x in labels else reference.labels
            states = frozenset().union(*(reference.after(states, y) for y in allowed))
        return bool(states & reference.live)

    known = {}
    for x in [random.randint(1, random.choice([8, length])) for _ in range(8)]:
        assert set(S.labelled(seen.possible(x))) == {
            y for y in S.labels if known.get(x, y) == y and fits(known | {x: y})
        }
        known[x] = target(x)
        seen.add(x, S.code[known[x]])


def test_a_threshold_far_out_costs_few_mistakes():
    random = Random(0)
    nature = eas.Target(lambda x: int(x > 10**17), (random.randrange(1, 10**18) for _ in count()))
    assert (
        sum(
            played.loss
            for played in eas.play(eas.iid_learner(eas.SequenceClass("0*1^w")), nature, rounds=2000)
        )
        < 25
    )


def test_the_learner_copies_pickles_and_refuses_what_is_no_example():
    learner = eas.iid_learner(eas.SequenceClass("0^w|1^w"))
    twin = deepcopy(learner)
    learner.update(np.int64(5), 1)
    twin.update(10**5000, 0)
    assert (pickle.loads(pickle.dumps(learner)).predict(9), twin.predict(9)) == (1, 0)
    for x, y in [(5, 0), (10**5000, 0), (6, "one"), (0, 1), (1.5, 1)]:
        with pytest.raises(eas.InputError, match=r"leaves the class|whole number"):
            learner.update(x, y)
    assert learner.predict(5) == 1


def test_what_does_not_exist_is_refused():
    with pytest.raises(eas.InputError, match="effectively uncountable"):
        eas.iid_learner(eas.SequenceClass("(02|1)^w"), EXAMPLE_2)
    with pytest.raises(eas.InputError, match="no distribution"):
        eas.iid_learnability(eas.SequenceClass("0^w")).adversary()
    with pytest.raises(eas.InputError, match="must be a SequenceClass"):
        eas.iid_learner(eas.families.thresholds(3))
    learner = eas.mistake_bound(eas.SequenceClass("0*1^w")).learner()
    learner.update(9, 1)
    with pytest.raises(eas.InputError, match="use iid_learner"):
        learner.update(3, 0)


def assert_is_hard(S, loss, hard):
    keys = [hard.first + hard.gap * n for n in range(2)]
    assert not loss.coverable(hard.labels)
    targets = [hard.target(seed) for seed in range(16 * len(hard.labels) ** 2)]
    assert {tuple(map(target, keys)) for target in targets} == set(product(hard.labels, repeat=2))
    start = next(x for x in count(1) if hard.block(x) == 1)
    for target in targets[:4]:
        word = [target(x) for x in range(1, start + 3 * hard.gap)]
        assert eas.Lasso(word[: start - 1], word[start - 1 :]) in S
    assert sum(map(hard.probability, range(1, start + 2 * hard.gap))) == Fraction(3, 4)


@settings(max_examples=150)
@given(any_games)
def test_the_hard_targets_are_members_with_independent_labels(game):
    S, loss, _, found = decided(game)
    if not found:
        assert_is_hard(S, loss, found.distribution)


@pytest.mark.parametrize(
    "pattern", ["(0{5}1|0{10}|0{15})^w", "22(010101|0101010101|0{15})^w", "(0{19}|10{17})^w"]
)
def test_loops_that_need_padding(pattern):
    S = eas.SequenceClass(pattern)
    found = eas.iid_learnability(S)
    assert found.verify()
    assert_is_hard(S, eas.Loss.classification(S.labels), found.distribution)


def test_the_certificate_is_linear_where_words_of_one_length_are_quadratic():
    n = 2000
    edges = [[s, int(s == 0), (s + 1) % n] for s in range(n)] + [[n - 2, 0, 0]]
    found = eas.iid_learnability(eas.SequenceClass({"acceptance": "safety", "start": 0, "edges": edges}))
    assert found.verify() and sum(len(labels) for labels, _ in found.certificate.data["loops"]) <= 3 * n
    assert {found.distribution.target(seed)(found.distribution.first) for seed in range(20)} == {0, 1}


def test_draws_follow_the_stated_probabilities():
    hard, draws = eas.iid_learnability(eas.SequenceClass("2(02|1)^w"), EXAMPLE_2).distribution, 20_000
    counts = Counter(islice(hard.draws(0), draws))
    for x in range(1, 16):
        p = float(hard.probability(x))
        assert (
            min(binomial_at_least(counts[x], draws, p), binomial_at_least(draws - counts[x], draws, 1 - p))
            > 1e-4
        )


def test_the_rule_of_example_2_keeps_erring_under_the_hard_distribution():
    from eascheck.learners.almost_sure.predecessor import PredecessorRule

    found = eas.iid_learnability(eas.SequenceClass("(02|1)^w"), EXAMPLE_2)
    for learner in (PredecessorRule(), found.attempt()):
        wrong = [
            played.number
            for played in eas.play(learner, found.adversary(1), EXAMPLE_2, 16_000)
            if played.loss
        ]
        assert sum(number > 4000 for number in wrong) > 15


def test_the_commands(cli, tmp_path):
    proof = tmp_path / "proof.json"
    checked = cli("check", "pattern:0*1^w", "--certificate", proof, "--json").json
    assert (checked["effectively_countable"], checked["littlestone_finite"]) == (True, False)
    assert cli("verify", "pattern:0*1^w", proof, "--json").json["effectively_countable"] is True
    data = json.loads(proof.read_text())
    data["iid"]["cycles"][0][1] = [0]
    proof.write_text(json.dumps(data))
    assert cli("verify", "pattern:0*1^w", proof).status == 1
    assert "Littlestone dimension is finite" in cli("check", "pattern:0^w|1^w").out


def test_it_is_decided_where_the_subsets_explode():
    answer = eas.mistake_bound(eas.SequenceClass("(0|1)*1(0|1){60}2^w"), EXAMPLE_2, memory=1 << 20)
    assert answer.verdict == "unknown" and answer.facts["effectively_countable"]
