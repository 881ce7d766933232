import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import eascheck as eas
from eascheck.display.drawing import Drawing
from eascheck.display.markup import AMBER, GREEN, RED
from eascheck.display.results import plot_results
from eascheck.formats.results import Between, ResultTable
from tests.kernel import executed

MARKUP = '<img src="x">&amp;$a$'
TAGS = {"div", "b", "table", "tr", "th", "td", "pre"}
NAMED = eas.FiniteClass([[MARKUP, 0], [0, 0], [0, 1]], hypotheses=[MARKUP, "b", "c"], instances=[MARKUP, "y"])


def formats(thing):
    return DisplayFormatter().format(thing)[0]


def page(thing):
    soup = BeautifulSoup(formats(thing)["text/html"], "html.parser")
    assert {tag.name for tag in soup.find_all()} <= TAGS
    return soup


def grid(thing):
    return [[cell.text for cell in row] for row in page(thing).find_all("tr")]


@pytest.mark.parametrize(
    "make",
    [
        lambda: NAMED,
        lambda: eas.FiniteClass([[0, MARKUP]], undefined=MARKUP),
        lambda: eas.SequenceClass(
            {"acceptance": "safety", "start": MARKUP, "edges": [[MARKUP, MARKUP, MARKUP]]}
        ),
        lambda: eas.Loss.classification([MARKUP, "b"]),
        lambda: eas.Answer.unknown(eas.mistake_bound(NAMED).problem, MARKUP),
        lambda: eas.find_ranking(NAMED),
        lambda: eas.find_ranking(NAMED[:2, :], deadline=0),
        lambda: ResultTable(MARKUP, [(MARKUP, {MARKUP: MARKUP})]),
    ],
)
def test_users_text_stays_text(make):
    soup = page(make())
    assert MARKUP in soup.text and "mathjax_ignore" in soup.div["class"]


def test_a_class_shows_its_distinct_rows_under_their_own_names():
    H = eas.FiniteClass(["0*", "0*", "11"], undefined="*")
    assert grid(H) == [["", "x0", "x1"], ["h0", "0", "*"], ["h2", "1", "1"]]
    assert all(
        part in page(H).text for part in ("2 partial hypotheses", "1 duplicate row", "Undefined where *")
    )
    assert grid(eas.families.neighbourhoods(nx.path_graph(2)))[1][1:] == ["1", "1"]


def test_a_large_class_shows_its_corners_and_builds_no_rows():
    cells = np.random.default_rng(0).integers(0, 9, (5000, 300))
    H = eas.FiniteClass(cells, hypotheses=["n" * 1000 + str(h) for h in range(5000)])
    head, first, *_, last = rows = grid(H)
    assert (len(rows), head[-1], head.count("⋯"), len(first[0])) == (18, "x299", 1, 40)
    assert (first[1:4], last[-3:]) == ([*map(str, cells[0, :3])], [*map(str, cells[-1, -3:])])
    assert "rows" not in vars(H)


def test_a_sequence_class_shows_its_edges():
    S = eas.SequenceClass(
        {"acceptance": "buchi", "start": "a", "accepting": ["b"], "edges": [["a", 0, "b"], ["b", 1, "b"]]}
    )
    assert grid(S)[1:] == [["→ a", "0", "b"], ["◎ b", "1", "b"]]
    assert len(formats(eas.SequenceClass("01" * 2000 + "0^w"))["text/html"]) < 10_000


def test_yes_no_and_unknown_look_different_and_showing_certifies_nothing():
    bounded = eas.mistake_bound(NAMED)
    for answer, colour, words in [
        (bounded, GREEN, "Bounded: 1 mistake."),
        (eas.mistake_bound(eas.SequenceClass("(0|1)^w")), RED, "Unlearnable"),
        (eas.Answer.unknown(bounded.problem, "time ran out"), AMBER, "Unknown: time ran out"),
    ]:
        soup = page(answer)
        assert colour in soup.div["style"] and soup.b.text.startswith(words)
        assert ("verify()" in soup.text) == (colour != AMBER) and answer._certificate is None


def test_rankings():
    H = eas.FiniteClass(["000", "100", "110", "111"], hypotheses="abcd")
    assert grid(eas.find_ranking(H, deadline=[0, 1, 2, 3]))[3] == ["c", "2", "2", "2"]
    assert "demands on c and d" in page(eas.find_ranking(H, deadline=2)).text
    assert "Unknown: late" in page(eas.Ranking("unknown", reason="late")).text


def test_dimensions_keep_unknown_and_undefined_apart_from_values():
    found = eas.dimensions(eas.FiniteClass(["0", "1", "2"]), only="vc,littlestone")
    assert (
        grid(found) == [["measure", "value"], ["littlestone", "1"]]
        and "vc does not apply" in page(found).text
    )
    found.details["littlestone"].upper, found.details["littlestone"].reason = 4, MARKUP
    assert grid(found) == [] and "1 ≤ littlestone ≤ 4, unknown" in page(found).text
    assert AMBER in page(found).div["style"]


def test_findings():
    found = eas.find("vc == 1")
    assert grid(found) == grid(found.hypotheses) and "Minimal" in page(found).text
    nothing = eas.find("vc > littlestone", max_instances=2)
    assert grid(nothing) == [] and page(nothing).b.text == "None exists within the limits."
    assert "prediction \\ label" in page(eas.find("littlestone == 1", labels=3, loss="any")).text


def test_a_report_says_what_it_prints():
    class Stubborn:
        def predict(self, x):
            return 1

        def update(self, x, y):
            pass

    violated = eas.check_learner(Stubborn, NAMED[:2, :1], 1)
    proved = eas.check_learner(lambda: eas.learners.Halving(NAMED), NAMED)
    for result in violated, proved:
        assert page(result).get_text("\n").split() == str(result).split()
    assert MARKUP in page(violated).pre.text
    assert RED in page(violated).div["style"] and GREEN in page(proved).div["style"]
    violated.notes = ("note " * 1000,) * 5000
    assert len(page(violated).text) < 100_000 and "more lines" in page(violated).text


def test_a_witness_is_escaped_and_cut_short():
    class Raises:
        def predict(self, x):
            raise ValueError(MARKUP)

        def update(self, x, y):
            pass

    witness = eas.check_learner(Raises, NAMED).witness
    text = page(witness).text
    assert text.startswith("Witness (exception)") and "Traceback" in text and text.count(MARKUP) >= 2
    long = replace(witness, script="\n".join([MARKUP * 100] * 10_000))
    assert "more lines" in page(long).text and len(page(long).text) < 100_000


def test_a_simulation_shows_its_invariants_and_first_plots_and_is_never_green():
    result = eas.simulate("doubling-trick", quick=True)
    plot = replace(result.plots[0], title=MARKUP, caption=MARKUP)
    soup = BeautifulSoup(formats(replace(result, plots=(plot,) * 5))["text/html"], "html.parser")
    assert [(one["alt"], one["src"][:15]) for one in soup("img")] == [(MARKUP, "data:image/png;")] * 4
    assert all(words in soup.text for words in (MARKUP, "invariants held", "do not prove", "1 more plot,"))
    assert AMBER in soup.div["style"]
    failed = replace(result, plots=(), invariants=(eas.simulations.Deterministic(MARKUP, "", False),))
    assert RED in page(failed).div["style"] and f"VIOLATED: {MARKUP}" in page(failed).text


def test_a_table_of_results_and_its_plot():
    table = ResultTable("n", [(1, {"value": 2, "sure": True}), (2, {"value": Between(2, 5)})])
    assert grid(table) == [["n", "value", "sure"], ["1", "2", "yes"], ["2", "2..5", "-"]]
    assert "image/png" in formats(plot_results(table))


def test_a_large_drawing_is_cut_short():
    assert "x0?" in formats(eas.draw_tree(eas.FiniteClass(["0", "1"])))["image/svg+xml"]
    ((kind, text),) = formats(Drawing(nx.balanced_tree(2, 9, nx.DiGraph))).items()
    assert (kind, text.count("\n")) == ("text/plain", 300) and "1,023 vertices" in text


def test_showing_loads_nothing_heavy():
    program = (
        "import sys, eascheck as eas; H = eas.FiniteClass(['0', '1']); H._repr_html_(); "
        "eas.mistake_bound(H)._repr_html_(); print({'IPython', 'matplotlib', 'numba', 'z3'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_long_jobs_share_one_status_line_a_cell_and_leave_it_empty(tmp_path):
    seen = []

    class Watching(NotebookClient):
        def process_message(self, message, cell, index):
            if message["msg_type"].endswith("display_data"):
                seen.append(message["content"]["data"]["text/plain"])
            return super().process_message(message, cell, index)

    quick = "import time\nfrom eascheck.runtime.progress import progress\nwith progress('quick'): pass"
    slow = "for _ in range(2):\n  with progress('outer'), progress('') as update: update('<b>\\x1b'); time.sleep(1)"
    cells = executed(new_notebook(cells=[*map(new_code_cell, [quick, slow, slow])]), tmp_path, Watching).cells
    assert any(text.startswith("outer: <b>\\x1b (") for text in seen)
    empty = [{"text/plain": ""}]
    assert [[output.data for output in cell.outputs] for cell in cells] == [[], empty, empty]
