"""`print` gives what the command line does."""

import subprocess
import sys

import pytest

import eascheck as eas
from eascheck.cli.main import run
from eascheck.formats.results import Between, ResultTable

H, S = eas.load("thresholds:3"), eas.SequenceClass("(0|1)*2^w")


@pytest.mark.parametrize(
    ("command", "make"),
    [
        ("check thresholds:3", lambda: eas.mistake_bound(H)),
        ("check thresholds:3 --game bandit", lambda: eas.mistake_bound(H, game="bandit")),
        ("check pattern:(0|1)*2^w", lambda: eas.mistake_bound(S)),
        ("check pattern:(0|1)*2^w", lambda: eas.iid_learnability(S)),
        ("check pattern:(0|1)^w", lambda: eas.iid_learnability(eas.SequenceClass("(0|1)^w"))),
        ("verify thresholds:3 proof.json", lambda: eas.verify(H, "proof.json")),
        ("verify thresholds:2 proof.json", lambda: eas.verify(eas.load("thresholds:2"), "proof.json")),
        ("dims thresholds:3 --all", lambda: eas.dimensions(H, all=True)),
        ("dims thresholds:3 --only vc", lambda: eas.dimensions(H, "vc").details["vc"]),
        ("find littlestone>vc", lambda: eas.find("littlestone>vc")),
        ("find vc>2 --max-instances 2", lambda: eas.find("vc>2", max_instances=2)),
        ("find vc>0 --lean A.lean", lambda: eas.to_lean(eas.find("vc>0"), "A.lean")),
        ("rank thresholds:3", lambda: eas.find_ranking(H)),
        ("rank thresholds:3 --deadline 3 --fewest", lambda: eas.find_ranking(H, deadline=3, fewest=True)),
        ("rank thresholds:3 --deadline 1", lambda: eas.find_ranking(H, deadline=1)),
        (
            "test eascheck.learners:Consistent thresholds:3",
            lambda: eas.check_learner(eas.learners.Consistent, H),
        ),
    ],
)
def test_a_result_prints_the_lines_of_its_command(command, make, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    eas.mistake_bound(H).certificate.save("proof.json")
    run(command.split())
    result = make()
    assert f"\n{result}\n" in "\n" + capsys.readouterr().out
    assert str(result) not in ("", repr(result))


def test_a_simulation_prints_all_but_where_it_was_saved(capsys, tmp_path):
    run(["simulate", "doubling-trick", "--quick", "--out", str(tmp_path)])
    assert capsys.readouterr().out.startswith(f"{eas.simulate('doubling-trick', quick=True)}\nPlots and data")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: eas.find_valuation(H), "Bounded: the least value of the root is 1."),
        (lambda: eas.find_valuation(H, at_most=0), "Exceeded: the least value of the root is 1."),
        (lambda: eas.Valuation("unknown", None, reason="time ran out"), "Unknown: time ran out."),
        (lambda: eas.Ranking("unknown", reason="time ran out"), "Unknown: time ran out."),
        (lambda: eas.check_ranking(H, [0, 1, 2, 3], deadline=3), "Valid: "),
        (lambda: eas.check_ranking(H, 0, deadline=0), "Invalid: at vertex 0"),
        (lambda: eas.effective_cover(H), "A least cover has 4 members."),
        (lambda: eas.error_probabilities(eas.learners.Halving, H, 0), "Expected number of errors: 4/3"),
        (lambda: eas.error_probabilities(eas.learners.Halving, H, 0, max_states=1), "Unknown: "),
        (lambda: eas.formula_growth("x >= a", [1, 3]), "Evidence, not proof"),
        (lambda: ResultTable("n", [(2, {"mistakes": Between(1, 3)})]), "n  mistakes\n2      1..3"),
        (lambda: eas.find_ranking(eas.load("thresholds:40")), "and 1 more row, which `ranks`"),
    ],
)
def test_results_with_no_command_of_their_own(make, words):
    result = make()
    assert words in str(result) and words.split()[0] in result._repr_html_()


def test_a_conflict_between_orders_is_told_by_name():
    named = eas.FiniteClass(["00", "01"], hypotheses=["low", "high\x1b"])
    assert r"low and high\x1b" in str(eas.find_ranking(named, deadline=1, orders=[[1, 0], [0, 1]]))


def test_a_finding_prints_the_loss_that_it_needs():
    near = eas.Loss.from_function(lambda a, b: abs(a - b) > 1, range(4))
    assert "Under the loss:\n   0  1  2  3\n0  0  0  1  1" in str(eas.find("littlestone >= 1", loss=near))


def test_reprs_count_in_good_english():
    assert repr(eas.FiniteClass(["0"])) == "<FiniteClass: 1 hypothesis, 1 instance, 1 label>"
    one = eas.SequenceClass({"acceptance": "safety", "start": "q", "edges": [["q", 0, "q"]]})
    assert repr(one) == "<SequenceClass: safety, 1 state, 1 label>"


def test_printing_loads_nothing_heavy():
    code = (
        "import sys, eascheck as eas; H = eas.load('thresholds:3'); str(eas.mistake_bound(H)), str(eas.dimensions(H))\n"
        "print({'numba', 'z3', 'sympy', 'matplotlib', 'cyclopts'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
