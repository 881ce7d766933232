"""Each operation on classes against its definition."""

import operator
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import eascheck as eas
from eascheck import FiniteClass
from eascheck.model import pointwise

PETS = FiniteClass(
    ["10", "01", "10", "11"], hypotheses=["cat", "hen", "dog", "platypus"], instances=["fur", "eggs"]
)


def classes(width=3, marks=((0, 1), (1, 2, "a"), (0, 1, "*"), (0, "*"))):
    def rows(some):
        return st.lists(st.tuples(*[st.sampled_from(some)] * width), min_size=1, max_size=7)

    tables = st.sampled_from(marks).flatmap(rows).filter(lambda rows: set(sum(rows, ())) != {"*"})
    return tables.map(lambda rows: FiniteClass(rows, undefined="*"))


def assert_is(build, rows):
    """`build()` has just these rows, and knows its labels and its undefined cells; or is refused as empty."""
    rows = set(rows)
    cells = set(sum(rows, ()))
    if cells <= {"*"}:
        with pytest.raises(eas.InputError, match=r"empty|undefined"):
            build()
        return
    H = build()
    assert (set(H.rows), set(H.labels), H.partial) == (rows, cells - {"*"}, "*" in cells)


@given(classes(), classes(), classes(2))
def test_set_operations_and_products(A, B, C):
    a, b = set(A.rows), set(B.rows)
    assert_is(lambda: A | B, a | b)
    assert_is(lambda: A & B, a & b)
    assert_is(lambda: A - B, a - b)
    assert_is(lambda: A.intersection(A | B, B), a & b)
    assert list(A.product(C, B)) == [h + f + g for h in A for f in C for g in B]
    assert_is(lambda: A * C, (h + f for h in a for f in C.rows))


@given(classes(), st.lists(st.integers(0, 2), min_size=1, unique=True), st.sampled_from([0, 1, "*"]))
def test_dual_restriction_and_projection(H, columns, label):
    assert_is(H.dual, zip(*dict.fromkeys(H.rows), strict=True))
    assert_is(lambda: H.project(columns), (tuple(row[x] for x in columns) for row in H.rows))
    fitting = [row for row in H.rows if all(row[x] == label != "*" for x in columns)]
    assert_is(lambda: H.restrict(dict.fromkeys(columns, label)), fitting)


@given(classes(marks=[(0, 1), (0, 1, "*"), (1,)]))
def test_complement(H):
    assert_is(lambda: ~H, (tuple({0: 1, 1: 0, "*": "*"}[y] for y in row) for row in H.rows))


def combined(function, *classes):
    for rows in product(*(H.rows for H in classes)):
        yield tuple("*" if "*" in case else function(*case) for case in zip(*rows, strict=True))


@given(classes(), classes(), st.randoms(use_true_random=True))
def test_any_function_of_labels(A, B, random):
    table = {case: random.choice([0, 1, "b"]) for case in product([0, 1, 2, "a"], repeat=3)}

    def function(*case):
        return table[case]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pointwise, "BLOCK_CELLS", random.choice([1, 50, 1000]))
        assert_is(lambda: A.combine(function, B, A), combined(function, A, B, A))
        assert_is(lambda: B.combine(function, k=3), combined(function, B, B, B))


@settings(max_examples=30)
@given(classes(4, [(0, 1), (0, 1, "*")]), st.integers(1, 4))
def test_combinations_by_name(H, k):
    rules = {
        "or": any,
        "and": all,
        "xor": lambda c: sum(c) % 2,
        "majority": lambda c: c.count(1) > c.count(0),
    }
    for name, rule in rules.items():
        assert_is(
            lambda name=name: H.combine(name, k=k),
            combined(lambda *case, rule=rule: int(rule(case)), *[H] * k),
        )


def test_known_identities():
    families = eas.families
    assert set(families.intervals(14).combine("or", k=5)) == set(families.interval_unions(14, 5))
    assert set(families.thresholds(6).combine("and", ~families.thresholds(6))) == set(families.intervals(6))
    assert eas.mistake_bound(families.thresholds(7) * families.singletons(4)).mistakes == 3 + 1
    assert eas.dimensions(families.experts(4).dual(), "vc").vc == 4
    assert list(FiniteClass([[-1, 1], [1, 1]]).combine("xor", k=2)) == [(-1, -1), (1, -1)]
    assert len(FiniteClass([[y] for y in range(300)]).combine(operator.add, k=2)) == 599


def test_names_follow_their_rows_and_columns():
    other = FiniteClass(["00", "10"], hypotheses=["whale", "owl"], instances=["eggs", "fur"])
    assert (PETS | other).hypothesis_names == ("cat", "hen", "platypus", "whale")
    assert list(PETS & other) == [(0, 1)] and (PETS & other).instance_names == ("fur", "eggs")
    assert (PETS.dual().hypothesis_names, PETS.dual().instance_names) == (
        ("fur", "eggs"),
        ("cat", "hen", "platypus"),
    )
    assert PETS.restrict({"eggs": 1}).hypothesis_names == ("hen", "platypus")
    assert (PETS.project(["eggs"]).hypothesis_names, PETS.project(["eggs"]).instance_names) == (
        ("cat", "hen"),
        ("eggs",),
    )
    assert (PETS * other).instance_names == ((0, "fur"), (0, "eggs"), (1, "eggs"), (1, "fur"))
    assert (PETS * other).hypothesis_names[1] == ("cat", "owl")
    assert (~PETS)["hen"] == (1, 0)
    both = PETS.combine("xor", other)
    for (first, second), row in zip(both.hypothesis_names, both, strict=True):
        assert row == tuple(PETS[first, x] ^ other[second, x] for x in ("fur", "eggs"))


def test_features_are_kept_and_compared():
    H = eas.families.parities(2)
    assert H.project([(1, 1), (0, 1)]).features.tolist() == [[1, 1], [0, 1]]
    assert np.array_equal((H | ~H).restrict([([0, 0], 1)]).features, H.features)
    with pytest.raises(eas.InputError, match="different features"):
        H | H[:, ::-1]


def test_a_class_is_the_collection_of_its_distinct_rows():
    assert list(PETS) == [PETS[h] for h in range(len(PETS))] == [(1, 0), (0, 1), (1, 1)]
    assert (PETS[-1], PETS["dog"], PETS["hen", "eggs"], PETS[0, -1], PETS[:, "fur"]) == (
        (1, 1),
        (1, 0),
        1,
        0,
        (1, 0, 1),
    )
    assert (
        PETS[1:].hypothesis_names == PETS[np.asarray(PETS)[:, 1] == 1].hypothesis_names == ("hen", "platypus")
    )
    assert list(PETS[["hen", 0], ["eggs", "fur"]]) == [(1, 0), (0, 1)]
    assert ((0, 1) in PETS, "11" in PETS, (0, 0) in PETS, (1,) in PETS, (2, 0) in PETS) == (
        True,
        True,
        False,
        False,
        False,
    )
    with pytest.raises(IndexError):
        PETS[3]


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        ((3, -1), "i"),
        ((False, True), "b"),
        ((0.5, 1), "f"),
        (("no", "yes"), "U"),
        ((1, "1"), "O"),
        (((1, 2), (3, 4)), "O"),
        ((0.5, 2**60 + 1), "O"),
    ],
)
def test_arrays_and_frames_keep_the_labels(labels, kind):
    H = FiniteClass([labels, labels[::-1], labels], hypotheses=[("h", 1), ("h", 2), ("h", 3)], instances="ab")
    assert np.asarray(H).dtype.kind == kind and np.asarray(H).tolist() == list(map(list, H))
    again = FiniteClass(H.to_frame(), row_names=False)
    assert (again.rows, again.hypothesis_names, again.instance_names) == (
        tuple(H),
        H.hypothesis_names[:2],
        ("a", "b"),
    )


def test_undefined_cells_stay_undefined():
    H = FiniteClass(["0*", "11"], undefined="*")
    assert np.asarray(H).tolist() == [[0, "*"], [1, 1]] and FiniteClass(H).partial
    assert pd.isna(H.to_frame()).to_numpy().tolist() == [[False, True], [False, False]]
    assert FiniteClass(H.to_frame(), undefined="*").rows == H.rows
    assert list(H | FiniteClass(["0?", "?1"], undefined="?")) == [(0, "*"), (1, 1), ("*", 1)]


def test_from_sets_and_functions():
    H = FiniteClass.from_sets({"low": [2, 10], "none": []})
    assert (H.rows, H.hypothesis_names, H.instance_names) == (((1, 1), (0, 0)), ("low", "none"), (2, 10))
    assert FiniteClass.from_sets([{(10, 0)}, {(2, 0)}]).instance_names == ((2, 0), (10, 0))
    assert FiniteClass.from_sets(({x} for x in range(3)), range(3)).rows == eas.families.singletons(3).rows
    steps = FiniteClass.from_functions([lambda x, t=t: int(x >= t) for t in range(5)], range(4))
    assert (steps.rows, steps.instance_names) == (eas.families.thresholds(4).rows, None)
    signs = FiniteClass.from_functions({"sum": lambda v: v @ [1, 1] > 0}, np.array([[1, 2], [1, -3]]))
    assert (signs["sum"], signs.features.tolist()) == ((True, False), [[1, 2], [1, -3]])
    assert FiniteClass.from_functions([{"a": 1}.get], "ab", undefined="*").partial


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PETS | eas.families.thresholds(3), "2 and 3 instances"),
        (lambda: PETS | FiniteClass(["00"], instances=["fur", "fins"]), "instance 'eggs'"),
        (lambda: PETS | [[0, 0]], "must be a FiniteClass"),
        (lambda: FiniteClass(["0*"]) | FiniteClass(["0*"], undefined="*"), "is a label in another"),
        (lambda: ~FiniteClass(["012"]), "swaps two labels"),
        (lambda: ~FiniteClass(["aa"]), "swaps two labels"),
        (lambda: PETS.restrict(["fur"]), "use project"),
        (lambda: PETS.project(["fur", 0]), "listed twice"),
        (lambda: PETS.project([]), "no instances"),
        (lambda: PETS["emu"], "no hypothesis is named"),
        (lambda: FiniteClass(["0", "1"], hypotheses="aa")["a"], "several"),
        (lambda: PETS["cat":"hen"], "takes no names"),
        (lambda: PETS[[True]], "needs 3"),
        (lambda: PETS.combine("or"), "say what to combine"),
        (lambda: PETS.combine("majorty", k=3), "Did you mean"),
        (lambda: PETS.combine("or", PETS, k=2), "not both"),
        (lambda: FiniteClass(["ab"]).combine("or", k=2), "give a function"),
        (lambda: FiniteClass(["0*"], undefined="*").combine(lambda y: "*"), "marks undefined"),
        (lambda: FiniteClass.from_sets([{5}], range(3)), "not among the instances"),
        (lambda: FiniteClass.from_sets([[[1]]]), "hashable"),
        (lambda: FiniteClass.from_functions([{}.get], "a"), "returns None"),
        (lambda: FiniteClass.from_functions([1], "a"), "expected functions"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(eas.InputError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda H: H * H,
        lambda H: H.combine("xor", k=2),
        lambda H: H.combine("or", k=10**9),
        lambda H: FiniteClass([range(100)]).combine(max, k=5),
        lambda H: FiniteClass.from_functions([abs], range(10**12)),
    ],
)
def test_limits(call):
    with pytest.raises(eas.LimitError):
        call(eas.families.all_functions(14))
