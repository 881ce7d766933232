import sys
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, strategies as st
from matplotlib.image import imread
from pygraphviz import AGraph

from eascheck import FiniteClass, InputError, LimitError, find_ranking, find_valuation, mistake_tree
from eascheck.display.drawing import Drawing
from eascheck.display.trees import draw_adversary, draw_tree
from eascheck.display.trees_layout import _place
from eascheck.formats.trees import save_graphml
from tests.trees.oracle import games

NAMES = ['<b a="1">&amp;', "$\\frac$ \\N", "[red]\x1b\n日本"]
SHOWN = ['<b a="1">&amp;', "$\\frac$ \\N", "[red]\\x1b\\n日本"]
AWKWARD = FiniteClass([[0, 0], [0, 1], [1, 1]], hypotheses=NAMES)


def texts(svg):
    return {element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")}


def test_users_text_stays_text_in_every_format(tmp_path):
    drawing = draw_tree(AWKWARD)
    assert set(SHOWN) <= texts(drawing.svg())
    assert set(SHOWN) <= texts(AGraph(string=drawing.dot()).draw(format="svg", prog="dot"))
    assert all(name in drawing.text() for name in SHOWN)
    assert imread(BytesIO(drawing.png())).std() > 0
    save_graphml(find_valuation(AWKWARD), tmp_path / "tree.graphml")
    leaves = nx.get_node_attributes(nx.read_graphml(tmp_path / "tree.graphml"), "hypotheses")
    assert list(leaves.values()) == SHOWN


def test_trees_need_no_graphviz_and_other_graphs_name_the_extra(monkeypatch):
    cycle = Drawing(nx.DiGraph([(0, 1, {"text": "a"}), (1, 0, {"text": "b"})]))
    assert {"0", "1", "a", "b"} <= texts(cycle.svg())
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert "x0?" in texts(draw_tree(AWKWARD)._repr_svg_())
    with pytest.raises(InputError, match='"draw" extra'):
        cycle.png()
    assert cycle._repr_svg_() is None and "─ a ─▶ 1" in repr(cycle)


def test_an_unknown_format_and_a_huge_picture_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot tell the format"):
        draw_tree(AWKWARD).save(tmp_path / "tree.jpg")
    with pytest.raises(LimitError, match="at most 2,000 vertices"):
        Drawing(nx.path_graph(2001, nx.DiGraph)).save(tmp_path / "tree.svg")
    assert not list(tmp_path.iterdir())


@given(st.integers(2, 60), st.randoms(use_true_random=True))
def test_boxes_of_one_level_keep_their_order_and_never_overlap(size, chance):
    tree = nx.DiGraph((chance.randrange(vertex), vertex) for vertex in range(1, size))
    widths = {vertex: chance.uniform(10, 90) for vertex in tree}
    x, level = _place(tree, 0, widths), [0]
    while level := [child for vertex in level for child in tree[vertex]]:
        ends = [x[vertex] + side * widths[vertex] / 2 for vertex in level for side in (-1, 1)]
        assert ends == sorted(ends)


@given(games(max_rows=60, labels=(2, 3, 6)), st.sampled_from([1, 8, 20, 35, None]))
def test_however_it_folds_the_worst_path_shows_every_mistake(game, limit):
    valuation = find_valuation(game.H, game.loss, order=game.order)
    graph = draw_tree(valuation, max_vertices=limit).graph
    assert nx.is_arborescence(graph)
    bold = [data["text"] for _, _, data in graph.edges(data=True) if data.get("highlight")]
    assert sum("✗" in text for text in bold) == valuation.mistakes
    assert len(bold) + 1 == sum(bool(data.get("highlight")) for data in graph.nodes.values())
    if limit is None:
        assert len(graph) == len(game.vertices())
    else:
        assert len(graph) <= max(limit, 1 + 5 * len(bold))


def test_a_long_worst_path_is_shortened():
    square = [[0] * 298 + [a, b] for a in (0, 1) for b in (0, 1)]
    graph = draw_tree(FiniteClass(np.vstack([np.eye(298, 300, dtype=int), square]))).graph
    assert len(graph) <= 35
    assert "0 (+297)" in nx.get_edge_attributes(graph, "text").values()


def test_graphml_holds_the_whole_tree_with_values_and_ranks(tmp_path):
    H = FiniteClass(np.random.default_rng(0).integers(0, 3, (30, 6)))
    for compact in (False, True):
        tree = mistake_tree(H, compact=compact)
        valuation, ranking = find_valuation(tree), find_ranking(tree, budget=3)
        save_graphml(valuation, tmp_path / "tree.graphml", ranking, compact=compact)
        back = nx.read_graphml(tmp_path / "tree.graphml", node_type=int)
        assert list(back.edges(data="label")) == [(u, v, str(y)) for u, v, y in tree.edges(data="label")]
        assert dict(back.nodes(data="value")) == valuation.values
        assert [vertex for vertex, worst in back.nodes(data="worst") if worst] == valuation.worst_path
        for vertex, rows in tree.nodes(data="hypotheses"):
            assert back.nodes[vertex]["rank"] == min(ranking.ranks[h] for h in rows)
    with pytest.raises(InputError, match="no ranks for this tree"):
        draw_tree(AWKWARD, ranking=ranking)


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        ({}, "in natural order"),
        ({"order": [1, 0]}, "in the order drawn"),
        ({"horizon": 1}, "in the order drawn"),
        ({"order": lambda history: None if history else 0}, "on this tree"),
    ],
)
def test_a_title_says_for_which_order_its_bound_holds(game, ending):
    assert draw_tree(AWKWARD, **game).text().splitlines()[0].endswith(ending)


def test_the_command_says_when_it_chose_the_order(cli, tmp_path):
    arguments = "tree", "intervals:4", "--out", tmp_path / "tree.txt"
    assert "With Nature free" in cli(*arguments).out
    assert "With Nature free" not in cli(*arguments, "--order", "natural").out


def test_an_instance_that_is_a_number_is_asked_alike_in_trees_and_strategies():
    H = FiniteClass(["0", "1"], instances=[6])
    assert "x = 6?" in draw_tree(H).text() and "x = 6?" in draw_adversary(H).text()
