import networkx as nx
import numpy as np
import pytest
from hypothesis import given, strategies as st

import eascheck as eas
from eascheck import FiniteClass, InputError, LimitError, find_ranking, find_valuation, mistake_tree, play
from eascheck.solve.trees import adversary_tree, building, check_valuation
from tests.brute import problems
from tests.trees.oracle import games


def histories(tree):
    found = {0: ()}
    for above, below in nx.bfs_edges(tree, 0):
        edge = tree[above][below]
        found[below] = (*found[above], (tree.nodes[above]["instance"], edge["label"]), *edge.get("chain", ()))
    return found


@given(games(max_rows=20), st.booleans())
def test_the_vertices_are_the_histories_that_some_row_allows(game, compact):
    tree, expected = mistake_tree(game.H, game.order, compact=compact), game.vertices()
    assert type(tree) is nx.DiGraph and nx.is_arborescence(tree)
    assert list(tree) == list(nx.dfs_preorder_nodes(tree, 0)) == list(range(len(tree)))
    found = histories(tree)
    for vertex, history in found.items():
        assert tree.nodes[vertex]["hypotheses"] == tuple(expected[history])
        assert tree.nodes[vertex]["depth"] == len(history)
        assert (tree.nodes[vertex]["instance"] is None) == (not tree[vertex])
    branching = {h: sum(other[:-1] == h for other in expected if other) for h in expected}
    assert sorted(found.values()) == sorted(h for h in expected if not (compact and h and branching[h] == 1))


def test_names_labels_and_horizons_are_kept():
    H = FiniteClass([["cat", "dog"], ["cat", "cat"]], instances=["fur", "bark"])
    tree = mistake_tree(H, lambda history: "bark" if history else "fur", horizon=3)
    assert histories(tree)[5] == (("fur", "cat"), ("bark", "dog"), ("bark", "dog"))
    assert len(mistake_tree(H, horizon=0)) == 1
    assert find_valuation(mistake_tree(H, horizon=0)).mistakes == 0


@pytest.mark.parametrize("horizon", [0, 1, 6])
def test_a_sequence_class_is_unrolled_to_its_horizon(horizon):
    S = eas.SequenceClass("(02|1)^w")
    assert (
        find_valuation(mistake_tree(S, horizon=horizon)).mistakes
        == eas.mistake_bound(S, horizon=horizon).mistakes
    )
    with pytest.raises(InputError, match="give a horizon"):
        mistake_tree(S)


def by_hand(*edges, **attributes):
    tree = nx.DiGraph()
    for above, below, *label in edges:
        tree.add_edge(above, below, **({"label": label[0]} if label else {}))
    for name, values in attributes.items():
        nx.set_node_attributes(tree, values, name)
    return tree


def test_a_tree_built_by_hand_is_solved():
    tree = by_hand(("r", "b", "y"), ("r", "a", "x"), ("a", "c", "x"), ("c", "d", "x"), ("c", "e", "z"))
    valuation = find_valuation(tree)
    assert valuation.values == {"r": 1, "a": 1, "c": 1, "d": 0, "e": 0, "b": 0}
    assert sum(played.loss for played in play(valuation.learner(), valuation.adversary())) == 1
    ranking = find_ranking(tree, deadline={"b": 0, "e": 1})
    assert dict(zip(ranking.hypotheses, ranking.ranks, strict=True)) == {"b": 0, "e": 1, "d": 2}
    assert find_ranking(tree, deadline=2).conflict == ["d", "e"]
    lone = nx.DiGraph()
    lone.add_node("only")
    assert find_valuation(lone).values == {"only": 0}
    assert find_ranking(lone).deadline == 0


def test_an_edited_tree_is_solved_as_it_now_stands():
    tree = mistake_tree(FiniteClass(["00", "01", "10", "11"]))
    tree.remove_node(2)
    assert find_valuation(tree).mistakes == 1
    assert find_ranking(tree, deadline=1).conflict == [2, 3]


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (nx.DiGraph(), "no vertices"),
        (nx.path_graph(2), "must be a networkx.DiGraph"),
        (by_hand((0, 1, 0), (1, 0, 0)), "has a cycle"),
        (by_hand((0, 1, 0), (2, 3, 0), (3, 2, 0)), "vertex 2 is on or below a cycle"),
        (by_hand((0, 1, 0), (2, 3, 0)), "two roots, 0 and 2"),
        (by_hand((0, 1, 0), (0, 2, 1), (1, 2, 0)), "vertex 2 has two parents"),
        (by_hand((0, 1)), "the edge from 0 to 1 needs a label"),
        (by_hand((0, 1, [0])), "a hashable label"),
        (by_hand((0, 1, float("nan"))), "NaN"),
        (nx.DiGraph([(0, 1, {"label": 0, "chain": [3]})]), "a chain of"),
        (by_hand((0, 1, 5), (0, 2, 5)), "vertex 0 have the same label, 5"),
        (by_hand((0, 1, 0), (1, 2, 0), instance={0: "x"}), "vertex 1 has no instance"),
        (by_hand((0, 1, 0), (1, 2, 1), instance={0: "x", 1: "x"}), "'x' both 0 and 1"),
        (by_hand((0, 1, 0), (0, 2, 1), hypotheses={1: ["h"], 2: ["h"]}), "'h' is at two leaves"),
        (by_hand((0, 1, 0), (0, 2, 1), hypotheses={1: ["h"]}), "leaf 2 needs a list"),
    ],
)
def test_a_malformed_tree_is_explained(tree, message):
    with pytest.raises(InputError, match=message):
        find_valuation(tree)


def test_arguments_that_do_not_fit_a_tree_are_explained():
    tree = by_hand((0, 1, 0), (0, 2, 7))
    with pytest.raises(InputError, match="no row for the label 7"):
        find_valuation(tree, eas.Loss([[0, 1], [1, 0]]))
    with pytest.raises(InputError, match="order and horizon already"):
        find_valuation(tree, horizon=1)
    with pytest.raises(InputError, match="2 has none"):
        check_valuation(tree, {0: 1, 1: 0})
    with pytest.raises(InputError, match="value of vertex 1 must be a whole number"):
        check_valuation(tree, {0: 1, 1: -1, 2: 0})


def test_a_tree_past_the_limit_is_refused_with_the_remedy(monkeypatch):
    H = FiniteClass(np.tri(2501, 2500, -1, np.uint8))
    with pytest.raises(LimitError, match=r"3,128,751 vertices.*compact=True.*has 5,001"):
        mistake_tree(H)
    assert find_valuation(mistake_tree(H, compact=True)).mistakes == 1
    monkeypatch.setattr(building, "MAX_SAMPLED_VERTICES", 50)
    with pytest.raises(LimitError, match="smaller horizon"):
        mistake_tree(H, lambda history: 0)


@given(problems(max_labels=4))
def test_the_free_adversarys_tree_forces_its_claim(problem):
    H, loss = FiniteClass(problem[0]), eas.Loss(problem[1])
    answer = eas.mistake_bound(H, loss)
    tree = adversary_tree(H, answer.certificate, loss)
    assert find_valuation(tree, loss).mistakes == answer.mistakes
    for vertex, history in histories(tree).items():
        assert all(H.rows[h][x] == y for h in tree.nodes[vertex]["hypotheses"] for x, y in history)
