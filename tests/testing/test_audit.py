"""`audit`, on learners that are broken in one way each, on correct ones, and on real libraries."""

import math
import random
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest

import eascheck as eas
from benchmarks.audits import reproduces
from eascheck.testing import Witness

CALLS = 12_000


class Perceptron:
    """For dictionaries of features, and two labels."""

    def __init__(self):
        self.weights, self.rounds = {}, 0

    def score(self, x):
        return self.weights.get(None, 0.0) + sum(
            self.weights.get(name, 0.0) * value for name, value in x.items()
        )

    def predict(self, x):
        return int(self.score(x) > 0)

    def update(self, x, y):
        self.rounds += 1
        if Perceptron.predict(self, x) != y:
            for name, value in [*x.items(), (None, 1.0)]:
                self.weights[name] = self.weights.get(name, 0.0) + (2 * y - 1) * value


class Signed:
    """For exactly five features, and the labels -1 and 1."""

    def __init__(self):
        self.weights = np.zeros(6)

    def predict(self, x):
        return 1 if self.weights @ np.append(x, 1) > 0 else -1

    def update(self, x, y):
        self.weights += y * np.append(x, 1) * (self.predict(x) != y)


class Softmax:
    """For four features and three labels, and it refuses what is negative."""

    def __init__(self, seed=0):
        self.weights, self.coins = np.zeros((3, 5)), random.Random(seed)

    def probabilities(self, x):
        if min(x) < 0:
            raise ValueError("counts cannot be negative")
        scores = self.weights @ np.append(x, 1)
        weights = np.exp(scores - self.shift(scores))
        return dict(enumerate(weights / weights.sum()))

    def shift(self, scores):
        return scores.max()

    def predict(self, x):
        chances = self.probabilities(x)
        return max(chances, key=chances.get)

    def update(self, x, y):
        errors = np.array(list(self.probabilities(x).values())) - np.eye(3)[y]
        self.weights -= 0.5 * np.outer(errors, np.append(x, 1))


class Words(Perceptron):
    def predict(self, x):
        return super().predict(dict.fromkeys(x.split(), 1.0))

    def update(self, x, y):
        super().update(dict.fromkeys(x.split(), 1.0), y)


@pytest.mark.parametrize("learner", [Perceptron, Signed, Softmax, Words])
def test_a_correct_learner_passes(learner):
    report = eas.audit(learner, calls=CALLS).raise_unless_passed()
    assert (report.verdict, bool(report)) == ("not_found", False)
    assert all("extreme" in w.message or "after one value of" in w.message for w in report.weaknesses), report
    assert ("counts cannot be negative" in str(report.not_applicable)) == (learner is Softmax)


class Normalises(Perceptron):
    def update(self, x, y):
        norm = math.hypot(*x.values())
        super().update({name: value / norm for name, value in x.items()}, y)


class FixesItsFeatures(Perceptron):
    def update(self, x, y):
        self.seen = getattr(self, "seen", dict.fromkeys(x, 0))
        for name in x:
            self.seen[name] += 1
        super().update(x, y)


class Unstable(Softmax):
    def shift(self, scores):
        return 0


class AddsABias(Perceptron):
    def update(self, x, y):
        x["bias"] = 1.0
        super().update(x, y)


class LearnsWhilePredicting(Perceptron):
    def predict(self, x):
        self.weights[None] = self.weights.get(None, 0.0) - 0.25
        return super().predict(x)


class Shares(Perceptron):
    def __init__(self, weights={}):  # noqa: B006
        weights.clear()
        self.weights, self.rounds = weights, 0


class DropsItsBias(Perceptron):
    def __getstate__(self):
        return vars(self) | {"weights": self.weights | {None: 0.0}}

    def __deepcopy__(self, memo):
        twin = type(self)()
        vars(twin).update(deepcopy(vars(self)))
        return twin


class CopiesShallowly(Perceptron):
    def __deepcopy__(self, memo):
        twin = type(self)()
        vars(twin).update(vars(self))
        return twin


class KeepsALambda(Perceptron):
    def update(self, x, y):
        super().update(x, y)
        self.rate = (lambda: 1) if self.rounds > 30 else None


class Undecided(Perceptron):
    def predict(self, x):
        return 0.5 if self.rounds > 3 and not any(x.values()) else super().predict(x)


class Unseeded(Perceptron):
    def predict(self, x):
        return super().predict(x) if self.rounds > 40 else random.randrange(2)


class NoBias(Perceptron):
    def score(self, x):
        return super().score(x) - self.weights.get(None, 0.0)


class Hasty(Perceptron):
    """Takes twenty equal labels at the start for the whole truth."""

    first = ()

    def update(self, x, y):
        self.first = (*self.first, y)[:20]
        if self.rounds < 20 or len(set(self.first)) > 1:
            super().update(x, y)


@pytest.mark.parametrize(
    ("learner", "kind", "most_steps"),
    [
        (Normalises, "exception", 1),
        (FixesItsFeatures, "exception", 2),
        (Unstable, "probabilities", 3),
        (AddsABias, "changed_input", 1),
        (LearnsWhilePredicting, "extra_prediction", 7),
        (Shares, "shared_state", 8),
        (DropsItsBias, "save_load", 8),
        (CopiesShallowly, "copy", 4),
        (KeepsALambda, "save_load", 32),
        (Undecided, "invalid_label", 5),
        (NoBias, "repeated_example", None),
        (Hasty, "separable_stream", None),
    ],
)
def test_each_finding_is_reported_once_and_can_be_reproduced(learner, kind, most_steps, tmp_path):
    report = eas.audit(learner, calls=2 * CALLS)
    if most_steps is None:
        assert report.witness is None
        witness = next(weakness for weakness in report.weaknesses if weakness.kind == kind)
    else:
        witness = report.witness
        assert (witness.kind, report.other_witnesses) == (kind, ()), report
        assert len(witness.steps) <= most_steps
    assert "eascheck" not in witness.script
    assert len(witness.script.splitlines()) < 25 + (most_steps or 0)
    assert reproduces(witness, learner), witness.script
    witness.save(tmp_path / "game.json")
    with pytest.raises(AssertionError):
        Witness.load(tmp_path / "game.json").check(learner)
    correct = Softmax if learner is Unstable else Perceptron
    witness.check(correct)
    witness.script = witness.script.replace(learner.__name__, correct.__name__)
    assert not reproduces(witness, correct)


def test_the_script_for_a_stream_of_vectors():
    class Deaf(Signed):
        def update(self, x, y):
            self.predict(x)

    weakness = eas.audit(Deaf, labels=[-1, 1], calls=CALLS).weaknesses[-1]
    assert weakness.kind == "separable_stream"
    assert reproduces(weakness, Deaf)
    assert not reproduces(weakness, Signed)


def test_contracts_can_be_left_out_and_coins_need_a_seed():
    assert eas.audit(Unseeded, calls=2000).witness.kind == "repeatability"
    assert eas.audit(LearnsWhilePredicting, contracts=["copy"], calls=2000).witness is None


def test_the_users_own_saving_is_given_the_model():
    def load(model, weights):
        model.weights = {name: round(weight) for name, weight in weights.items()}

    assert (
        eas.audit(Perceptron, save=lambda model: model.weights, load=load, calls=2000).witness.kind
        == "save_load"
    )
    assert eas.audit(Perceptron, save=deepcopy, load=lambda saved: saved, calls=2000).witness is None


def test_what_cannot_be_fed_is_no_fault_and_no_pass():
    report = eas.audit(lambda: eas.learners.Halving(eas.FiniteClass(["01"], instances="ab")))
    assert (report.witness, report.inconclusive) == (None, True)
    assert "Does not apply" in str(report)
    with pytest.raises(AssertionError, match="Too little"):
        report.raise_unless_passed()
    assert eas.audit(Perceptron, timeout=0).inconclusive


def test_a_hang_ends_the_audit():
    class Spins(Perceptron):
        def predict(self, x):
            while self.rounds > 30:
                pass
            return super().predict(x)

    assert eas.audit(Spins, call_timeout=0.2).witness.kind == "hang"


@pytest.mark.parametrize(
    ("factory", "options", "message"),
    [
        (7, {}, "expected a River"),
        (list, {}, "has neither"),
        (lambda: 1 / 0, {}, "ZeroDivisionError"),
        (Perceptron, {"labels": [1]}, "two labels"),
        (Perceptron, {"features": 0}, "features"),
        (Perceptron, {"save": repr}, "together with load"),
        (Perceptron, {"contracts": ["copi"]}, "Did you mean 'copy'"),
    ],
)
def test_bad_arguments(factory, options, message):
    with pytest.raises(eas.InputError, match=message):
        eas.audit(factory, **options)


def test_real_faults_in_river():
    from river import forest, linear_model

    for model, kind, words in (
        (linear_model.PAClassifier(), "repeated_example", "zero vector"),
        (forest.AMFClassifier, "separable_stream", "two corners"),
    ):
        report = eas.audit(model, calls=CALLS)
        assert (report.witness, report.weaknesses[0].kind) == (None, kind)
        assert words in report.weaknesses[0].message
    eas.audit(linear_model.LogisticRegression, calls=CALLS).raise_unless_passed()


def test_real_faults_in_scikit_learn():
    from sklearn.linear_model import Perceptron
    from sklearn.naive_bayes import GaussianNB

    weakness = eas.audit(Perceptron, calls=2500).weaknesses[0]
    assert "sparse" in weakness.message
    assert reproduces(weakness, None)
    witness = eas.audit(GaussianNB, calls=600).witness
    assert (witness.kind, len(witness.steps)) == ("probabilities", 2)
    assert reproduces(witness, None)


def test_the_command_writes_a_test_that_runs_as_it_is(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my-model.py").write_text(
        "class Memory:\n    last = 0\n    def predict(self, x): return self.last\n"
        "    def update(self, x, y): self.last = y\n"
        "class Model(Memory):\n    def update(self, x, y): self.last = y * round(sum(x.tolist()) / sum(x.tolist()))\n"
    )
    result = cli("audit", "my-model.py:Model", "--calls", 3000, "--regression", "test_it.py", "--json")
    assert (result.status, result.json["witness"]["kind"]) == (1, "exception")
    run = [sys.executable, "-c", "import test_it; test_it.test_exception_regression()"]
    assert "ZeroDivisionError" in subprocess.run(run, capture_output=True, text=True, timeout=60).stderr
    assert cli("audit", "my-model.py:Memory", "--calls", 9000, "--labels", "-1,0").status == 0
    assert cli("audit", "my-model.py:Memory", "--calls", 9000, "--strict").status == 1
    assert cli("audit", "my-model.py:Memory", "--timeout", 0).status == 3
    assert cli("audit", "my-model.py:Memory", "--regression", "my-model.py").status == 2


def test_weights_that_a_class_shares_are_named_as_such():
    class Shared:
        weights = [0.0] * 100

        def predict(self, x):
            return int(np.dot(self.weights[: len(x) + 1], [1, *x]) > 0)

        def update(self, x, y):
            step = y - self.predict(x)
            for at, value in enumerate([1, *x]):
                self.weights[at] += step * value

    report = eas.audit(Shared, calls=8000, features=3)
    kinds = {witness.kind for witness in (report.witness, *report.other_witnesses)}
    assert "shared_state" in kinds and "repeatability" not in kinds and not report.weaknesses


def test_an_instance_that_is_kept_and_changed_later():
    class Sums:
        def __init__(self):
            self.sums = {}

        def predict(self, x):
            return max(self.sums, key=lambda y: np.dot(self.sums[y], x), default=0)

        def update(self, x, y):
            if self.sums.setdefault(y, x) is not x:
                self.sums[y] += x

    witness = eas.audit(Sums, calls=3000, features=3).witness
    assert witness.kind == "changed_input"
    with pytest.raises(AssertionError):
        exec(witness.script, {"factory": Sums})


class LikeRiver:
    """For two labels, and from no library."""

    def __init__(self):
        self.inner = Perceptron()

    def predict_one(self, x):
        return self.inner.predict(x) == 1

    def learn_one(self, x, y):
        self.inner.update(x, int(bool(y)))


def test_a_binary_model_is_blamed_for_a_third_label_only_if_it_claims_to_take_one():
    class Boastful(LikeRiver):
        _multiclass = True

    report = eas.audit(LikeRiver, calls=40_000)
    assert not report.weaknesses and "more than two labels" in str(report.not_applicable)
    assert [one.kind for one in eas.audit(Boastful, calls=40_000).weaknesses] == ["separable_stream"]


def test_a_weakness_fails_only_a_strict_test():
    class Deaf(Perceptron):
        def update(self, x, y):
            pass

    report = eas.audit(Deaf, calls=CALLS)
    assert report.raise_unless_passed() is report
    with pytest.raises(AssertionError, match="found a weakness"):
        report.raise_unless_passed(strict=True)


def test_every_label_that_is_given_must_be_learnt():
    (weakness,) = eas.audit(LikeRiver, labels=[0, 1, 2], calls=40_000).weaknesses
    assert weakness.kind == "separable_stream" and reproduces(weakness, LikeRiver)
