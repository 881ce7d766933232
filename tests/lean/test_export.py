"""Exported theorems: Lean accepts the true ones, and rejects them once they are changed."""

import pickle
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import eascheck as eas
from eascheck.game.rules import GAMES
from eascheck.game.rules.costs import Costs
from tests.lean.sources import MODULES, ROOT

THREE_AXIOMS = "'answer' depends on axioms: [propext, Classical.choice, Quot.sound]"
FORGIVING = eas.Loss([[0, 0, 1, 1], [0, 0, 0, 1], [1, 0, 0, 1], [1, 1, 1, 0]])
INTERVALS = eas.load("intervals:7")  # 29 hypotheses, so its bound of 4 is that of halving
LADDER = eas.load("intervals:12")  # its bound of 5 is below halving's, so it needs claims in both directions


def drawn(seed, labels=3, shape=(14, 4), undefined=None):
    return eas.FiniteClass(np.random.default_rng(seed).integers(labels, size=shape), undefined=undefined)


class Lopsided(eas.FilterGame):
    def feedback(self, x, action):
        for y, rows in self.H.sides(x).items():
            yield (y != action) * (1.5 if y else 1), y, rows


class Careful(eas.FilterGame):
    lives = 1

    def choices(self, x):
        return [None, *self.H.sides(x)]

    def feedback(self, x, action):
        for y, rows in self.H.sides(x).items():
            yield int(action is None), y, rows, action not in (None, y)


class Tolls(eas.FilterGame):
    learner_leads = True

    def choices(self, x):
        return range(self.H.width)

    def feedback(self, x, action):
        for y, rows in self.H.sides(action).items():
            yield action, y, rows


class Wishful(Lopsided):
    def at_most(self, survivors, lives):
        return int(survivors > 1)


COVERED = [
    "standard",
    "bandit",
    "list:2",
    "abstain:1",
    "self-directed",
    "membership",
    "equivalence",
    "absolute",
    "squared",
]
PROBLEMS = {
    **{game: (drawn(seed), {"game": game}) for seed, game in enumerate(COVERED)},
    "costs": (drawn(1), {"game": Costs({0: {0: 0, 1: 2, 2: 0.5}, "other": {0: 1, 1: 0, 2: 0}})}),
    "spare lives": (drawn(2), {"game": "abstain:40"}),
    "no lives": (drawn(2, shape=(6, 4)), {"game": "abstain:0"}),
    "loss": (drawn(3, shape=(30, 4)), {"loss": FORGIVING}),
    "self-directed loss": (drawn(3, shape=(30, 4)), {"loss": FORGIVING, "game": "self-directed"}),
    "partial": (drawn(4, shape=(25, 6), undefined=0), {}),
    "partial bandit": (drawn(5, 4, undefined=2), {"game": "bandit"}),
    "twelve labels": (drawn(6, 12), {}),
    "ten labels and a gap": (drawn(6, 11, (30, 3), undefined=4), {}),
    "one hypothesis": (eas.FiniteClass(["11"]), {}),
    "one hypothesis, asked": (eas.FiniteClass(["01"]), {"game": "membership"}),
    "order": (drawn(7), {"order": [3, 1, 3, 0], "loss": FORGIVING}),
    "empty order": (drawn(7), {"order": "natural", "horizon": 0}),
    "short horizon": (LADDER, {"horizon": 2}),
    "long horizon": (LADDER, {"horizon": 6}),
    **{game.__name__: (drawn(8), {"game": game}) for game in (Lopsided, Careful, Tolls)},
}
GALLERY = sorted((ROOT / "examples/counterexamples").glob("*.csv"))


@pytest.fixture
def export(tmp_path):
    def write(H, compiled=None, **game):
        answer = H if not isinstance(H, eas.FiniteClass) else eas.mistake_bound(H, **game)
        written = eas.to_lean(answer, tmp_path / "Answer.lean", compiled=compiled)
        if (
            isinstance(answer, eas.Answer)
            and not answer.mistakes % 1
            and not isinstance(game.get("game"), type | Costs)
        ):
            assert written.statement.endswith(f" {answer.mistakes}")
        return written.path.read_text(encoding="utf-8")

    return write


@pytest.fixture
def quickly(lean):
    """Run Lean on an export, with the built development imported in place of its text."""

    def run(text):
        imports = ""
        for module, path in MODULES.items():
            if (source := re.sub("(?m)^import .*", "", path.read_text(encoding="utf-8")).strip()) in text:
                imports, text = f"{imports}import {module}\n", text.replace(source, "")
        return lean(imports + text, built=True)

    return run


def assert_by_the_kernel(run):
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, THREE_AXIOMS), run.stdout


def assert_rejected(run):
    assert run.returncode == 1
    assert re.search("proposition.*is false|evaluated that", run.stdout, re.DOTALL), run.stdout


def with_number(text, change):
    changed, count = re.subn(
        r"(?m)^(theorem answer .* )(\d+) :=$", lambda m: f"{m[1]}{int(m[2]) + change} :=", text
    )
    assert count == 1
    return changed


@pytest.mark.lean
@pytest.mark.parametrize(
    ("H", "game"),
    [
        (LADDER, {}),
        (drawn(0, shape=(40, 6)), {"game": "bandit"}),
        (LADDER, {"order": "natural"}),
        PROBLEMS["Lopsided"],
    ],
    ids=["free", "bandit", "order", "own"],
)
def test_a_file_stands_alone(H, game, export, lean):
    assert_by_the_kernel(lean(export(H, **game)))


@pytest.mark.lean
@pytest.mark.parametrize("name", PROBLEMS)
def test_each_game_is_checked_by_the_kernel(name, export, quickly):
    H, game = PROBLEMS[name]
    assert_by_the_kernel(quickly(export(H, **game)))


@pytest.mark.lean
@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.stem)
def test_the_gallery_is_checked_by_the_kernel(path, export, quickly):
    assert_by_the_kernel(
        quickly(export(eas.load(path), order="natural" if path.stem == "kind-order" else None))
    )


@pytest.mark.lean
@pytest.mark.parametrize("game", ["standard", "bandit", "membership"])
def test_the_compiled_searches_serve_too(game, compiled, export, quickly):
    assert_by_the_kernel(quickly(export(drawn(9, shape=(40, 6)), game=game)))


@pytest.mark.lean
def test_a_compiled_proof_says_so(export, lean):
    text = export(LADDER, compiled=True)
    run = lean(text)
    assert run.returncode == 0, run.stdout
    assert "native_decide" in run.stdout
    assert "compiled code" in text.partition("set_option")[0]


@pytest.mark.lean
@pytest.mark.parametrize("change", [-1, 1])
@pytest.mark.parametrize(
    "options",
    [{}, {"compiled": True}, {"order": "natural"}, {"game": "self-directed"}, {"horizon": 9}],
    ids=str,
)
def test_another_number_is_rejected(options, change, export, quickly):
    assert_rejected(quickly(with_number(export(LADDER, **options), change)))


@pytest.mark.lean
@pytest.mark.parametrize("options", [{}, {"order": "natural"}, {"game": "bandit"}], ids=str)
@pytest.mark.parametrize(
    "rows", ["0001111,", "", "0011100,\n  1010101,"], ids=["changed", "dropped", "added"]
)
def test_another_table_is_rejected(options, rows, export, quickly):
    text = export(INTERVALS, **options)
    assert text.count("0011100,") == 1
    assert_rejected(quickly(text.replace("0011100,", rows)))


@pytest.mark.lean
def test_names_stay_inert(export, quickly):
    names = [
        "-/ #eval 7 /-",
        "a\naxiom bad : False",
        "b\r#exit",
        '"',
        "/-",
        "\u2028#exit",
        "DEF x",
        "\u202e",
        "\0",
    ]
    rows = [[names[bit] for bit in row] for row in product((1, 4), repeat=3)]

    class Named(Lopsided):
        title = "\n#exit"

    H = eas.FiniteClass(rows, hypotheses=names[:8], instances=names[6:])
    for text in export(H), export(H, game=Named):
        run = quickly(text)
        assert_by_the_kernel(run)
        assert len(run.stdout.splitlines()) == 2
        assert all(line.isprintable() for line in text.split("\n"))


def test_every_built_in_game_is_covered_or_refused_by_name(export):
    built_in = {name for name, rules in GAMES.items() if rules.__module__.startswith("eascheck.")}
    for name in built_in - {game.partition(":")[0] for game in [*COVERED, "costs"]}:
        with pytest.raises(eas.InputError, match=f"does not cover the game {name}$"):
            export(drawn(0, 2, (4, 3)), game=name, horizon=2 if GAMES[name].signed else None)


@pytest.mark.parametrize(
    ("H", "game", "name"),
    [
        (INTERVALS, {"errors": 1, "horizon": 2}, "errors"),
        (INTERVALS, {"randomized": True}, "a randomized learner"),
        (INTERVALS, {"order": lambda history: None if history else 0}, "a sampler"),
        (INTERVALS, {"order": "natural", "game": "bandit"}, "the game bandit with an order"),
        (drawn(0, undefined=0), {"horizon": 2}, "a partial class with a horizon"),
        (eas.SequenceClass("0*1^w"), {}, "a sequence class"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(H, game, name, tmp_path):
    with pytest.raises(eas.InputError, match=f"does not cover {name}$"):
        eas.to_lean(eas.mistake_bound(H, **game), tmp_path / "Answer.lean")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", PROBLEMS)
def test_writing_needs_no_lean_and_leaves_the_answer_whole(name, route, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    H, game = PROBLEMS[name]
    answer = eas.mistake_bound(H, **game)
    written = eas.to_lean(answer, tmp_path / "Answer.lean")
    text = written.path.read_text(encoding="utf-8")
    assert f"theorem answer : {written.statement} :=" in text
    assert not re.search(r"(?m)^import|\bsorry\b|native_decide|^axiom", text)
    assert answer.verify()


def test_the_file_holds_the_table_as_it_was_given(export):
    text = export(eas.FiniteClass([["b", "a"], ["a", "c"], ["b", "a"], ["a", "a"]], hypotheses="wxyz"))
    assert " [10,  -- 'w'\n  02,  -- 'x'\n  00]]  -- 'z'" in text
    assert "-- Label 2 is 'c'" in text


def test_fractions_are_made_whole(export):
    text = export(eas.FiniteClass([[0], [0.5]]), game=Costs({0: {0: 0, 0.5: 0.75}, 1: {0: 2, 0.5: 0}}))
    assert "multiplied by 4" in text
    assert "game.Value table.all (lives := 0) 3 :=" in text


def test_a_finding_is_exported_with_its_loss(export):
    assert "OptimalBound loss hypotheses 2 :=" in export(eas.find("vc == 1 and littlestone == 2"))
    assert "a y == 1" in export(eas.find("littlestone == 1", loss=FORGIVING))
    with pytest.raises(eas.InputError, match="found no class"):
        export(eas.find("vc > littlestone", max_instances=2))
    with pytest.raises(eas.InputError, match="must be an Answer or a Finding"):
        export("intervals:4")


def test_an_answer_from_another_process_is_exported(route, export):
    assert export(pickle.loads(pickle.dumps(eas.mistake_bound(LADDER)))) == export(LADDER)


def test_a_false_ceiling_is_found_out(export):
    with pytest.raises(eas.InputError, match="is its at_most or at_least false"):
        export(LADDER, game=Wishful)


def test_limits_write_nothing(tmp_path, monkeypatch):
    path = tmp_path / "Answer.lean"
    with pytest.raises(eas.OutOfBudget):
        eas.to_lean(eas.mistake_bound(LADDER), path, timeout=0)
    with pytest.raises(eas.InputError, match="this answer is unknown"):
        eas.to_lean(eas.mistake_bound(LADDER, timeout=0), path)
    with pytest.raises(eas.LimitError, match="more replies than"):
        eas.to_lean(eas.mistake_bound(drawn(0), game="list:30"), path)
    monkeypatch.setattr("eascheck.lean.writing.MAX_CLAIM_BYTES", 1000)
    with pytest.raises(eas.LimitError, match="limit of 4 claims"):
        eas.to_lean(eas.mistake_bound(LADDER), path)
    assert not path.exists()


def test_only_an_earlier_export_is_replaced(export, tmp_path):
    assert export(LADDER) != export(INTERVALS)
    own = Path(tmp_path, "Answer.lean")
    own.write_text("theorem mine : True := trivial")
    with pytest.raises(eas.InputError, match="is not replaced"):
        export(LADDER)
    assert own.read_text() == "theorem mine : True := trivial"
