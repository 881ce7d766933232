"""The notebooks run, and show what their text says."""

from pathlib import Path

import nbformat
import pytest

from tests.kernel import executed

EXAMPLES = Path(__file__).parents[1] / "examples"

SHOWN = {  # in this order
    "audit_a_learner": [
        "Violated (extra_prediction)",
        "Not found",
        "the zero vector",
        "Violated (bound)",
        "def test_bound_regression",
        "Proved",
    ],
    "conjecture_to_lean": [
        "None exists within the limits",
        "5 × 9",
        "halving_best = 3, littlestone = 2",
        "Minimal",
        ">recursive_teaching<",
        "3 mistakes against row",
        "forces 2 mistakes",
        "accepted=True",
        "OptimalBound loss hypotheses 2",
        "{tabular}",
    ],
    "mistake_bounds": [
        "8 hypotheses, 7 instances",
        "Mistakes: 7",
        "Bounded: 3 mistakes",
        "forces 3 mistakes on any learner",
        "Mistakes: 3",
        "at most 1 mistake",
        "least common deadline is 4",
        ">3/2<",
        "Finite in the order",
    ],
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebook(path, tmp_path):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "store it without outputs"
    outputs = [output for cell in executed(notebook, tmp_path).cells for output in cell.get("outputs", ())]
    rest = "\n".join(
        str(part) for one in outputs for part in [one.get("text"), *one.get("data", {}).values()]
    )
    for phrase in SHOWN[path.stem]:
        assert phrase in rest
        rest = rest.partition(phrase)[2]


def test_the_readme_shows_what_the_demo_prints(cli, monkeypatch):
    monkeypatch.chdir(EXAMPLES.parent)
    assert cli("check", "examples/animals.csv").out in (EXAMPLES.parent / "README.md").read_text(
        encoding="utf-8"
    )
