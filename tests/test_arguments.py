"""The natural argument works, and a wrong one is refused with what to pass."""

import inspect
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import eascheck as eas
from eascheck.learners import Halving

H, S = eas.load("thresholds:3"), eas.SequenceClass("(0|1)*2^w")
ANSWER = eas.mistake_bound(H)
RIGHT = {
    **dict.fromkeys(["hypotheses", "tree"], H),
    **dict.fromkeys(["g", "h", "target", "horizon", "mistakes", "at_most", "ranks", "given"], 1),
    "answer": ANSWER,
    "certificate": ANSWER.certificate,
    "factory": partial(Halving, H),
    "loss": eas.Loss([[0, 1], [1, 0]]),
    "classes": [H],
    "values": {},
    "game": [(0, 0)],
    "folder": "plots",
    "path": "out.json",
}
SWEPT = {
    "hypotheses",
    "tree",
    "answer",
    "certificate",
    "factory",
    "given",
    "loss",
    "path",
    "classes",
    "growth",
    "results",
}
WRONG = ["thresholds:3", Path("none.csv"), [[0, 1]], np.eye(2), H, S, ANSWER, Halving(H), Halving, None]


def public():
    """Every function, and the learners."""
    for package in (eas, eas.display, eas.formats, eas.learners, eas.simulations, eas.testing):
        for name in set(package.__all__) - {"UniversalClassifier"}:  # which needs an extra
            one = getattr(package, name)
            if inspect.isfunction(one) or (package is eas.learners and hasattr(one, "predict")):
                yield name, one


PUBLIC = dict(sorted(public(), key=lambda pair: pair[0]))


def required(name):
    parameters = inspect.signature(PUBLIC[name]).parameters.values()
    return [p.name for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]


@pytest.mark.parametrize(
    ("name", "argument"), [(name, one) for name in PUBLIC for one in required(name) if one in SWEPT]
)
def test_a_wrong_argument_raises_nothing_but_an_input_error(name, argument, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quick = {"examples": 2} if name.endswith("on_classes") else {"calls": 20} if name == "audit" else {}
    refused = len(WRONG)
    for wrong in WRONG:
        with suppress(eas.InputError):
            with suppress(*[AssertionError] * name.startswith("assert_")):
                PUBLIC[name](*(wrong if one == argument else RIGHT[one] for one in required(name)), **quick)
            refused -= 1
    assert refused >= 6


def test_like_arguments_have_one_name_default_and_order():
    for name, function in PUBLIC.items():
        parameters = inspect.signature(function).parameters
        assert not {"H", "S", "sequences", "seconds", "n_jobs", "random_state"} & set(parameters), name
        game = [one for one in ("hypotheses", "loss", "order", "horizon") if one in parameters]
        assert game == [one for one in parameters if one in game], name
        for one, default in {"loss": None, "order": None, "game": None, "errors": 0, "jobs": 1}.items():
            assert one not in parameters or parameters[one].default in (default, inspect.Parameter.empty), (
                name
            )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eas.mistake_bound("thresholds:3"), "with load(source)"),
        (lambda: eas.draw_tree(Path("class.csv")), "with load(source)"),
        (lambda: eas.find_ranking([[0, 1], [1, 1]]), "got list. Wrap a table in FiniteClass(rows)"),
        (lambda: eas.learners.Winnow(np.eye(2)), "got ndarray. Wrap a table"),
        (lambda: eas.dimensions(ANSWER), "Pass answer.problem.hypotheses"),
        (lambda: eas.dimensions(eas.find("vc > 0")), "Pass finding.hypotheses"),
        (lambda: eas.dimensions(S), "prefixes(hypotheses, horizon)"),
        (lambda: eas.dimensions(H, "vc", all=True), "not both"),
        (
            lambda: eas.sequence_ranking(S),
            "must be an Answer; got SequenceClass. Pass mistake_bound(hypotheses)",
        ),
        (lambda: eas.verify(H, ANSWER), "Pass its .certificate"),
        (lambda: eas.mistake_bound(H, "loss.csv"), "load_loss(path)"),
        (lambda: eas.mistake_bound(H, lambda a, b: a != b), "Loss.from_function"),
        (lambda: eas.ranking_of(H, Halving(H)), "such as its class"),
        (lambda: eas.check_learner(lambda seed: Halving(H), H), "pass randomized=True"),
        (lambda: eas.check_learner(lambda width: Halving(H), H), "without arguments"),
        (lambda: eas.draw_automaton(H), "use draw_tree"),
        (lambda: eas.draw_adversary(ANSWER, ANSWER.certificate), "already"),
        (lambda: eas.draw_tree(ANSWER, horizon=1), "already"),
        (lambda: eas.draw_tree(ANSWER, compact=True), "fixed order"),
        (lambda: eas.draw_tree(H, ranking=[0, 1, 2, 3]), "ranking_of(hypotheses, ranks)"),
        (lambda: ANSWER.certificate.save(3), "path must be a string or a path; got int"),
    ],
)
def test_the_error_says_what_to_pass(call, message):
    with pytest.raises(eas.InputError, match=re.escape(message)):
        call()


def test_the_drawings_take_a_class_or_an_answer():
    automaton, strategy = str(eas.draw_automaton(eas.mistake_bound(S))), str(eas.draw_strategy(ANSWER))
    for draw in (eas.draw_automaton, eas.draw_adversary):
        assert str(draw(S)) == automaton
    assert str(eas.draw_tree(eas.mistake_bound(S))) == automaton
    for drawing in (
        eas.draw_adversary(ANSWER),
        eas.draw_adversary(H),
        eas.draw_strategy(H),
        eas.draw_tree(ANSWER),
    ):
        assert str(drawing) == strategy
    assert "forces 1 mistake" in str(eas.draw_adversary(H, horizon=1))


@pytest.mark.parametrize(
    ("hypotheses", "game"),
    [
        (eas.FiniteClass(H.rows, instances="abc"), {"order": ["b", "a", "c"]}),
        (H, {"order": "natural", "horizon": 2}),
        (H, {"order": lambda history: (1, 0, 2, None)[len(history)]}),
        (S, {"horizon": 2, "loss": eas.Loss.from_function(lambda a, b: abs(a - b) > 1, range(3))}),
    ],
)
def test_the_tree_of_an_answer_is_that_of_its_game(hypotheses, game):
    assert str(eas.draw_tree(eas.mistake_bound(hypotheses, **game))) == str(eas.draw_tree(hypotheses, **game))


def test_a_learners_class_is_given_the_hypotheses():
    assert eas.check_learner(Halving, H, reference=lambda H: Halving(H)).verdict == "proved"
    assert eas.check_learner(eas.learners.Hedge, H, 9, horizon=2, randomized=True, calls=200).witness is None
    assert eas.ranking_of(H, Halving).ranks == eas.ranking_of(H, partial(Halving, H)).ranks


def test_one_simulation_can_be_saved(tmp_path):
    assert eas.simulations.save(eas.simulate("doubling-trick", quick=True), tmp_path).exists()
