import importlib.util
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eascheck import FiniteClass, InputError, check_learner, families
from eascheck.learners import ExternalProgram, FunctionLearner, RiverLearner, SklearnLearner

H = FiniteClass(families.thresholds(7).rows)

SEARCH = """
import json, sys, time
for line in sys.stdin:
    request, answer = json.loads(line), {}
    if request["op"] == "reset":
        low, high = 0, 7
    elif request["op"] == "predict":
        answer = {"prediction": int(2 * request["x"] >= low + high)}
    elif request["y"]:
        high = min(high, request["x"])
    else:
        low = max(low, request["x"] + 1)
    FAULT
    print(json.dumps(answer), flush=True)
"""


def program(fault="pass"):
    return ExternalProgram([sys.executable, "-S", "-c", SEARCH.replace("FAULT", fault)])


def test_a_function_of_the_history():
    def majority(history, x):
        votes = [row[x] for row in H.rows if all(row[a] == y for a, y in history)]
        return int(2 * sum(votes) > len(votes))

    assert check_learner(lambda: FunctionLearner(majority), H, calls=3000).verdict == "not_found"
    assert check_learner(lambda: FunctionLearner(majority), H, order="natural", bound=3).verdict == "proved"
    assert (
        check_learner(lambda: FunctionLearner(lambda past, x: majority(past[-5:], x)), H).verdict
        == "violated"
    )


def test_a_correct_program_passes_without_a_proof_and_its_processes_end():
    with program() as factory:
        report = check_learner(factory, H, calls=1500)
        processes = [connection.process for connection in factory._running]
    assert (report.verdict, report.worst) == ("not_found", 3)
    assert 0 < len(processes) <= 15
    assert all(process.poll() is not None for process in processes)


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("high = 7", "bound", "mistakes"),
        ("low == 6 and sys.exit(9)", "exception", "status 9"),
        ("low == 6 and print('debug')", "exception", "one JSON object"),
        ("answer = {}", "exception", '"prediction"'),
        ("low == 4 and time.sleep(60)", "hang", "did not return"),
    ],
)
def test_a_faulty_program(fault, kind, words):
    with program(fault) as factory:
        witness = check_learner(factory, H, calls=2000, call_timeout=1.5 if kind == "hang" else 15).witness
    assert witness.kind == kind
    assert words in witness.message


def test_a_missing_program_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot run"):
        check_learner(ExternalProgram([tmp_path / "absent"]), H)


def test_libraries_keep_the_users_labels():
    from river.linear_model import Perceptron as RiverPerceptron
    from sklearn.linear_model import Perceptron

    square = families.halfspaces(2)
    for names in (-1, 1), ("no", "yes"):
        named = FiniteClass([[names[y] for y in row] for row in square.rows], features=square.features)
        for learner in RiverLearner(RiverPerceptron(), names), SklearnLearner(Perceptron(), names):
            for x in named.instances * 12:
                learner.update(x, named.label(5, x))
            assert tuple(map(learner.predict, named.instances)) == named.row(5)
    with pytest.raises(InputError, match="partial_fit"):
        SklearnLearner(Perceptron)


def test_the_example_passes_dense_perceptrons_and_finds_both_real_faults():
    path = Path(__file__).parents[2] / "examples" / "real_libraries.py"
    spec = importlib.util.spec_from_file_location("real_libraries", path)
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    reports = dict(example.reports())
    for library in "River's", "scikit-learn's":
        assert reports[f"{library} Perceptron"].verdict == "not_found"
        witness = reports[f"{library} passive-aggressive"].witness
        assert witness.loop == 1
        assert not any(x.any() for x in witness.instances)
    assert reports["scikit-learn's Perceptron, sparse"].witness.kind == "bound"


def test_a_silent_program_is_a_hang_outside_the_main_thread_too():
    with program("low == 4 and time.sleep(60)") as factory, ThreadPoolExecutor(1) as pool:
        assert (
            pool.submit(check_learner, factory, H, calls=2000, call_timeout=1.5).result().witness.kind
            == "hang"
        )


def test_a_program_under_bandit_feedback():
    told = 'request["prediction"] == request["told"]'
    source = SEARCH.replace('request["y"]', told).replace("FAULT", "pass")
    with ExternalProgram([sys.executable, "-S", "-c", source]) as factory:
        report = check_learner(factory, H, game="bandit", calls=600)
    assert (report.verdict, report.worst) == ("not_found", 3)


MAIL = FiniteClass([["ham", "spam"], ["spam", "spam"], ["ham", "ham"]], features=[[0, 1], [1, 0]])


class Tally:
    """Has River's methods, and remembers the label of each instance."""

    def __init__(self):
        self.said = {}

    def predict_one(self, x):
        return self.said.get(tuple(x.values()), False)

    def learn_one(self, x, y):
        self.said[tuple(x.values())] = y


def test_a_bare_model_is_put_in_its_adapter_with_the_games_labels():
    from sklearn.linear_model import Perceptron

    report = check_learner(Tally, MAIL, 2)
    assert (report.verdict, report.worst) == ("proved", 2)
    wrapped = check_learner(
        Perceptron, MAIL, reference=lambda: SklearnLearner(Perceptron(), MAIL.labels), calls=300
    )
    assert wrapped.verdict == "not_found" and wrapped.longest > 0
    witness = check_learner(Tally, MAIL, 1).witness
    assert witness.predictions == ["ham", "ham"]
    with pytest.raises(AssertionError, match="2 mistakes"):
        witness.check(Tally)
    with pytest.raises(InputError, match="RiverLearner"):
        check_learner(Tally, MAIL, game="bandit")


def test_a_bare_model_is_what_its_own_save_and_load_are_given():
    def load(model, saved):
        model.said = saved

    assert check_learner(Tally, MAIL, 2, save=lambda model: dict(model.said), load=load).verdict == "proved"
    assert check_learner(Tally, MAIL, 2, save=lambda model: {}, load=load).witness.kind == "save_load"


def test_an_adapter_for_another_class_is_bad_input_and_no_violation():
    from sklearn.linear_model import Perceptron

    with pytest.raises(InputError, match=r"pass labels=H\.labels"):
        check_learner(lambda: RiverLearner(Tally()), MAIL)
    with pytest.raises(InputError, match="with features="):
        check_learner(Perceptron, FiniteClass(["01", "11"], instances=["fur", "eggs"]))


def test_a_bound_may_take_the_class_too():
    square = families.halfspaces(2)
    assert check_learner(Tally, square, lambda H, target: sum(H.row(target))).verdict == "proved"
    assert check_learner(Tally, square, lambda H, target: sum(H.row(target)) // 2).verdict == "violated"
