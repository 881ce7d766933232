import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import eascheck as eas
from tests.brute import tables


@given(st.integers(1, 5).flatmap(lambda k: tables(k, max_columns=70)), st.sampled_from([list, np.array]))
def test_rows_come_back_as_given_and_duplicates_merge(rows, container):
    H = eas.FiniteClass(container(rows + rows[:2]))
    distinct = list(dict.fromkeys(map(tuple, rows)))
    assert H.rows == tuple(map(tuple, rows + rows[:2]))
    assert [H.row(h) for h in H.representatives] == distinct
    assert (H.table[H.distinct_index] == H.codes).all()
    assert sorted(H.sorted_order) == list(range(len(H)))


def test_any_hashable_labels():
    rows = [[("a", 1), None], [frozenset([2]), "x"], [2.5, None]]
    assert [list(row) for row in eas.FiniteClass(rows).rows] == rows
    assert eas.FiniteClass(np.array([[True, False]])).row(0)[0] is True
    assert eas.FiniteClass(np.array([["b", "a"]])).labels == ("a", "b")
    assert eas.FiniteClass(np.array([[-1.0, 1.0], [0.5, 1.0]])).labels == (-1.0, 0.5, 1.0)
    assert eas.FiniteClass(np.full((2, 2), 7)).labels == (7,)


def test_the_class_does_not_share_the_callers_array():
    rows = np.array([[0, 1], [1, 1]], np.uint8)
    H = eas.FiniteClass(rows)
    rows[0, 0] = 1
    assert H.row(0) == (0, 1)


def test_a_dataframe_gives_names_and_keeps_each_columns_labels():
    H = eas.FiniteClass(pd.DataFrame({"a": [1, 2], "b": ["u", "v"]}, index=["p", "q"]))
    assert (H.instances, H.hypothesis_names, H.row(1), H.label(0, "b")) == (
        ("a", "b"),
        ("p", "q"),
        (2, "v"),
        "u",
    )
    assert list(eas.FiniteClass(pd.DataFrame([[0, 1]])).instances) == [0, 1]


def test_features_are_what_learners_see():
    H = eas.FiniteClass(["01", "11"], features=[[0, 0], [2, 1]])
    assert H.instances[1].tolist() == [2, 1]
    assert H.position(H.instances[1]) == H.position((2.0, 1.0)) == H.position(1) == 1
    with pytest.raises(ValueError, match="read-only"):
        H.instances[0][0] = 5


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "empty"),
        ([[]], {}, "no instances"),
        ([[0, 1], [0]], {}, "row 1 .* has 1 label,"),
        ([0, 1], {}, "row 0"),
        ("class.csv", {}, "load"),
        (np.zeros((2, 2, 2)), {}, "must be a table"),
        ([[0, [1]]], {}, "hashable"),
        ([[0, float("nan")]], {}, "row 0, column 1"),
        (np.array([[0, 1], [np.nan, 1]]), {}, "row 1, column 0"),
        (pd.DataFrame([["a", None]]), {}, "row 0, column 1"),
        (np.arange(5000).reshape(-1, 1), {}, "limit is 4,096"),
        (np.broadcast_to(0, (1 << 20, 1 << 20)), {}, "cells"),
        ([[0, 1]], {"instances": ["a", "a"]}, "named 'a'"),
        ([[0, 1]], {"hypotheses": ["a", "b"]}, "1 hypothesis names"),
        ([[0, 1]], {"features": [[1], [1]]}, "equal features"),
        ([[0, 1]], {"features": [[1], [1, 2]]}, "one length"),
    ],
)
def test_bad_tables_are_refused_with_the_place(rows, options, message):
    with pytest.raises(eas.InputError, match=message):
        eas.FiniteClass(rows, **options)


def test_an_undefined_cell_is_no_label():
    H = eas.FiniteClass(["a*", "za", "a*"], undefined="*")
    assert (H.partial, H.labels, len(H), H.row(0)) == (True, ("a", "z"), 2, ("a", "*"))
    assert H.distinct_cells.tolist() == [[0, 2], [1, 0]]
    with pytest.raises(eas.InputError, match="partial"):
        eas.find_ranking(H)
    assert not eas.FiniteClass(["01"], undefined="*").partial


ANIMALS = pd.DataFrame({"animal": ["ant", "bee", "cat"], "fur": [0, 0, 1], "wings": [0, 1, 0]})


@pytest.mark.parametrize(
    "frame",
    [
        ANIMALS,
        ANIMALS.replace({0: "no", 1: "yes"}),
        ANIMALS.assign(animal=range(3)),
        ANIMALS.assign(animal=[7, 2, 5]).rename(columns={"animal": "Unnamed: 0"}),
        ANIMALS.drop(columns="animal").reset_index(),
    ],
)
def test_a_dataframe_that_starts_with_names_must_say_so(frame):
    with pytest.raises(eas.InputError, match="row_names=True"):
        eas.FiniteClass(frame)
    H = eas.FiniteClass(frame, row_names=True)
    assert (H.instance_names, H.codes.tolist()) == (("fur", "wings"), [[0, 0], [0, 1], [1, 0]])
    assert eas.FiniteClass(frame, row_names=False).width == 3


@given(st.integers(1, 5).flatmap(tables))
def test_a_dataframe_of_labels_needs_no_argument(rows):
    assert eas.FiniteClass(pd.DataFrame(rows)).rows == tuple(map(tuple, rows))


def test_a_dataframes_missing_values_can_be_undefined():
    H = eas.FiniteClass(pd.DataFrame([[0, None], [1, 1]]), undefined="*")
    assert (H.partial, H.rows) == (True, ((0, "*"), (1, 1)))


@pytest.mark.parametrize(
    "kind",
    [np.longdouble, np.float16, complex, np.clongdouble, "M8[D]", "m8[s]", "S1", [("a", int), ("b", float)]],
)
@pytest.mark.parametrize("labels", [2, 3])
def test_arrays_of_any_type(kind, labels):
    table = np.array([[0, 1], [1, 1], [1, labels - 1], [0, 0]])
    H = eas.FiniteClass(table.astype(kind))
    assert list(map(list, H.rows)) == table.astype(kind).tolist()
    assert not any(isinstance(y, np.generic) for y in H.labels)
    assert eas.mistake_bound(H).verify()


def test_array_values_that_are_no_labels():
    with pytest.raises(eas.InputError, match="row 0, column 1"):
        eas.FiniteClass(np.array([["2026-01-01", "NaT"]], "M8[D]"))
    if (close := np.nextafter(np.longdouble(1), 2)) != float(close):
        with pytest.raises(eas.InputError, match="more digits"):
            eas.FiniteClass(np.array([[1, close]]))
