"""Every statement holds, is described, and has its row in the docs."""

import os
import re
import subprocess
import sys

import pytest

from proofs.kernel.checking import check
from proofs.registry import ERRATA, LEMMAS, STATEMENTS

NAME = "[a-z]+(?:-[a-z]+)+"


@pytest.mark.parametrize("name", LEMMAS)
def test_lemma_is_proved_symbolically(name):
    result = check(LEMMAS[name])
    assert result.status == "holds", result.steps
    assert {step.method for step in result.steps} <= {"Z3", "SymPy"}


@pytest.mark.parametrize("name", ERRATA)
def test_erratum_is_confirmed(name):
    result = check(ERRATA[name])
    assert result.status in ("holds", "by reading"), result.steps


def test_statements_are_named_and_described():
    for name, statement in STATEMENTS.items():
        assert re.fullmatch(NAME, name)
        assert statement.text.endswith(".")
        assert statement.source.startswith(("A: ", "B: ", "checker: "))


def test_lemmas_rest_only_on_lemmas_that_exist():
    cited = {item for lemma in LEMMAS.values() for item in lemma.assumes if re.fullmatch(NAME, item)}
    assert cited
    assert cited <= set(LEMMAS)


@pytest.mark.parametrize(("page", "registry"), [("proofs.md", []), ("errata.md", ERRATA)])
def test_the_docs_list_exactly_the_registry(page, registry, pytestconfig):
    text = (pytestconfig.rootpath / "docs" / page).read_text(encoding="utf-8")
    assert sorted(re.findall(rf"^\| `({NAME})` \|", text, re.MULTILINE)) == sorted(registry)
    assert set(re.findall(f"`({NAME})`", text)) <= set(STATEMENTS)


@pytest.mark.parametrize("name", ERRATA)
def test_the_docs_say_what_the_erratum_says(name, pytestconfig):
    statement, page = ERRATA[name], pytestconfig.rootpath / "docs" / "errata.md"
    before, row = page.read_text(encoding="utf-8").split(f"\n| `{name}` |")
    row, parts = row.splitlines()[0].replace("`", ""), [statement.repair, statement.outcome]
    assert statement.severity in re.findall("^## .*", before, re.MULTILINE)[-1].lower()
    assert [part for part in [statement.text, *parts] if part not in row] == []


def test_the_proofs_do_not_import_the_package(pytestconfig):
    code = "import sys, proofs.cli; print('eascheck' in sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=pytestconfig.rootpath, capture_output=True, text=True
    )
    assert run.stdout == "False\n"


@pytest.mark.parametrize("names", [[], [next(iter(LEMMAS))]])
def test_a_closed_pipe_ends_the_listing_quietly(names, pytestconfig):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "proofs", "--list", *names]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")
