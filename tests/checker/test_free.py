"""The checker accepts no false claim about the free game, and never crashes, whatever it is given."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import eascheck as eas
from eascheck import checker, families
from eascheck.checker.free import PRIME, times
from eascheck.checker.subclasses import ALIKE, AT_MOST, MORE_THAN, PATH, SAME
from eascheck.model.certificates import verify_problem
from eascheck.runtime.budget import Budget
from eascheck.runtime.resources import Resources
from tests.brute import minimax, opposites, problems
from tests.checker.damage import damaged, forged

FIELDS = ("depths", "sides", "reasons", "numbers")


def verify(H, data, *game, **options):
    """The verdict of the standard library, which the compiled check must share."""
    plain, native = (eas.verify(H, data, *game, **options, compiled=choice) for choice in (False, True))
    assert (plain.verdict, plain.mistakes) == (native.verdict, native.mistakes)
    return plain


def listed(answer):
    return {
        key: part.tolist() if isinstance(part, memoryview) else part
        for key, part in answer.certificate.fields.items()
    }


@pytest.mark.parametrize(
    ("H", "loss"),
    [
        (families.intervals(8), None),
        (families.subsets(6, 2), None),
        (families.interval_unions(10, 2), None),
        (families.random_table(60, 5, 0.4, labels=3), None),
        (families.random_table(40, 3, labels=4), eas.Loss(opposites(4))),
    ],
)
def test_corrupted_anywhere(H, loss, route):
    answer, random = eas.mistake_bound(H, loss), Random(0)
    genuine, rejected = listed(answer), 0
    for data in [*(damaged(genuine, random) for _ in range(200)), *forged(genuine, random)]:
        verification = verify(H, data, loss)
        assert not verification or verification.mistakes == answer.mistakes
        rejected += not verification
    assert rejected > 100


@given(st.integers(0, PRIME - 1) | st.just(PRIME - 1), st.integers(0, PRIME - 1) | st.just(PRIME - 1))
def test_multiplying_modulo_the_prime(a, b):
    assert times(a, b) == a * b % PRIME


@settings(max_examples=150)
@given(problems(max_labels=4, max_rows=24), st.data())
def test_the_class_loss_or_horizon_changed_under_a_certificate(route, problem, data):
    rows, loss = problem
    certificate = eas.mistake_bound(eas.FiniteClass(rows), eas.Loss(loss)).certificate
    label = st.integers(0, len(loss) - 1)
    rows = [*rows[data.draw(st.integers(0, min(2, len(rows) - 1))) :]]
    rows += data.draw(st.lists(st.lists(label, min_size=len(rows[0]), max_size=len(rows[0])), max_size=4))
    a, b = data.draw(label), data.draw(label)
    loss[a][b] = loss[b][a] = int(a != b and data.draw(st.booleans()))
    horizon = data.draw(st.none() | st.integers(0, 3))
    verification = verify(eas.FiniteClass(rows), certificate, eas.Loss(loss), horizon=horizon)
    assert not verification or verification.mistakes == minimax(rows, loss, horizon)


def test_rows_added_until_the_bound_rises_defeat_a_certificate_with_views(compiled):
    H = families.interval_unions(12, 2)
    answer, rng = eas.mistake_bound(H), np.random.default_rng(0)
    larger = H
    while eas.mistake_bound(larger).mistakes == answer.mistakes:
        larger = eas.FiniteClass(np.vstack([larger.table, rng.integers(2, size=(3, H.width))]))
    assert not verify(larger, answer.certificate)


class TestForgeries:
    """Each claims that all functions on 4 points allow only 3 mistakes, and fails for its own reason."""

    H = families.all_functions(4)
    ROOT = (0, 0, AT_MOST, 3)

    def reason(self, *entries):
        data = listed(eas.mistake_bound(self.H, horizon=3)) | {
            key: [e[at] for e in entries] for at, key in enumerate(FIELDS)
        }
        verification = verify(self.H, data)
        assert not verification
        return verification.reason

    def sides(self, reason, *numbers):
        return self.reason(self.ROOT, *((1, 2 * x, reason, number) for x, number in enumerate(numbers)))

    def test_no_claim_about_the_whole_class(self):
        assert "does not bound the whole class" in self.reason()
        assert "does not bound the whole class" in self.reason((0, 0, AT_MOST, 4))
        assert "does not bound the whole class" in self.reason((0, 0, PATH, 3))

    def test_unsettled_instances(self):
        assert "does not follow" in self.reason(self.ROOT)
        assert "does not follow" in self.reason((0, 0, MORE_THAN, 3))
        for reason, bound in (PATH, 2), (AT_MOST, 2), (AT_MOST, 3), (MORE_THAN, 2):
            assert "does not follow" in self.sides(reason, *[bound] * 4)

    def test_circular_links(self):
        assert "malformed" in self.sides(SAME, 2, 3, 4, 1)
        assert "malformed" in self.sides(ALIKE, 2, 3, 4, 1)

    def test_citing_the_root(self):
        assert "does not follow" in self.sides(SAME, 0, 0, 0, 0)


def test_a_link_must_hold_all_the_rows_and_views_must_be_whole_and_equal(compiled):
    H = families.interval_unions(12, 2)
    data = listed(eas.mistake_bound(H, threads=1))
    reasons, numbers, views = data["reasons"], data["numbers"], data["views"]
    link = reasons.index(SAME)
    deepest = max((n for n, why in enumerate(reasons) if why == AT_MOST), key=data["depths"].__getitem__)
    assert (
        "not inside" in verify(H, data | {"numbers": [*numbers[:link], deepest, *numbers[link + 1 :]]}).reason
    )
    narrowed, at = [], 0
    while at < len(views):
        narrowed, at = [*narrowed, views[at], 1, views[at + 2]], at + 2 + views[at + 1]
    assert "does not follow" in verify(H, data | {"views": narrowed}).reason
    assert (
        "different view"
        in verify(
            H,
            data | {"views": [*views[:2], *(v ^ 1 for v in views[2 : 2 + views[1]]), *views[2 + views[1] :]]},
        ).reason
    )
    assert "different view" in verify(H, data | {"views": []}).reason


def test_a_large_certificate_is_packed_and_comes_back(tmp_path):
    H = families.random_table(20_000, 16)
    answer = eas.mistake_bound(H)
    answer.certificate.save(tmp_path / "proof.json")
    packed = json.loads((tmp_path / "proof.json").read_text())["adversary"]
    assert eas.verify(H, tmp_path / "proof.json").mistakes == answer.mistakes
    assert isinstance(packed, str) and not verify(H, answer.certificate.data | {"adversary": packed[:-8]})


def test_the_checker_hears_the_clock_however_many_labels_there_are():
    H, checks = families.random_table(2000, 100, labels=1000), iter(range(10**9))

    class Impatient(Budget):
        expired = property(lambda self: next(checks) > 3)

    answer = eas.mistake_bound(H)
    with pytest.raises(eas.OutOfBudget):
        verify_problem(answer.problem, answer.certificate, Impatient(), Resources(), compiled=False)


def test_it_is_about_the_class_not_the_order_of_its_rows():
    H = families.intervals(12)
    certificate = eas.mistake_bound(H).certificate
    assert eas.verify(eas.FiniteClass([*H.rows[::-1], H.row(3)]), certificate)


def test_a_certificate_is_for_one_game():
    H = families.thresholds(7)
    certificate = eas.mistake_bound(H).certificate
    for game in [{"order": "natural"}, {"horizon": 2}, {"errors": 1}, {"randomized": True}, {"deadline": 3}]:
        assert not eas.verify(H, certificate, **game)


def test_every_version_as_released_still_verifies():
    for path in (Path(__file__).parent / "released").glob("*.json"):
        stored = json.loads(path.read_text())
        H, data = eas.load(stored["class"]), stored["certificate"]
        claim, random = verify(H, data, **stored["game"]), Random(0)
        assert claim, path.name
        for _ in range(30 if data["kind"] in ("free", "states") else 0):
            assert eas.verify(H, damaged(data, random), **stored["game"]).mistakes in (None, claim.mistakes)
    assert path


def test_the_checker_loads_only_the_standard_library():
    root = Path(checker.__file__).parents[2]
    script = (
        "import sys, eascheck.checker;"
        "print(*sorted(m for m in sys.modules if m.split('.')[0] not in {*sys.stdlib_module_names, '__main__'}))"
    )
    loaded = subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=root, capture_output=True, text=True, check=True
    )
    assert all(name == "eascheck" or name.startswith("eascheck.checker") for name in loaded.stdout.split())
    assert "eascheck.checker.free" in loaded.stdout
