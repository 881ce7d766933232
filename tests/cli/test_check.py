import json
import subprocess
import sys

import pytest


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("name,a,b,c\np,0,0,0\nq,1,0,0\nr,1,1,0\ns,1,1,1\nt,1,1,1\n")
    return path


def test_it_says_what_it_read_and_that_it_verified(cli, table):
    result = cli("check", table)
    assert result.status == 0
    for phrase in ["4 named hypotheses", "3 named instances", "1 duplicate row", "2 mistakes", "Certified"]:
        assert phrase in result.out


def test_json(cli, table):
    expected = {"verdict": "bounded", "mistakes": 2, "lower": 2, "upper": 2, "certified": True}
    assert (
        cli("check", table, "--json").json.items() >= (expected | {"hypotheses": 4, "instances": 3}).items()
    )


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--at-most", 2], 0),
        (["--at-most", 1], 1),
        (["--at-most", "3/2", "--randomized"], 0),
        (["--at-most", 1, "--horizon", 1], 0),
        (["--at-most", 1, "--order", "a,b,c"], 0),
        (["--at-most", 1, "--order", "1,0,2"], 1),
        (["--timeout", 0], 3),
        (["--timeout", 0, "--at-most", 1], 3),
        (["--timeout", 0, "--at-most", 2], 0),
        (["--at-most", "1e999999999"], 2),
        (["--order", "a,z"], 2),
        (["--horizon", "-1"], 2),
        (["--no-such-flag"], 2),
    ],
)
def test_exit_status(cli, table, flags, status):
    assert cli("check", table, *flags).status == status


def test_a_certificate_verifies_only_for_its_own_problem(cli, table, tmp_path):
    proof = tmp_path / "proof.json"
    assert cli("check", table, "--certificate", proof).status == 0
    assert cli("verify", table, proof, "--json").json.items() >= {"accepted": True, "mistakes": 2}.items()
    assert cli("verify", table, proof, "--horizon", 1).status == 1
    assert cli("verify", "all-functions:3", proof).status == 1
    proof.write_text(json.dumps(json.loads(proof.read_text()) | {"mistakes": 1}))
    assert "Rejected" in cli("verify", table, proof).out


def test_a_rejection_says_which_game_was_checked(cli, table, tmp_path):
    proof = tmp_path / "proof.json"
    cli("check", table, "--errors", 1, "--randomized", "--certificate", proof)
    assert (
        "Checked for: the standard game, with up to 1 label" in cli("verify", table, proof, "--errors", 1).out
    )
    assert "Checked for" not in cli("verify", table, proof, "--errors", 1, "--randomized").out


@pytest.mark.parametrize("content", [b"", b'{"format": ', b"\xff\xfe\x00", b"[" * 100_000, b"1" * 5_000])
def test_a_file_that_is_not_json_is_bad_input(cli, table, tmp_path, content):
    (tmp_path / "proof.json").write_bytes(content)
    result = cli("verify", table, tmp_path / "proof.json")
    assert (result.status, "not a certificate" in result.err) == (2, True)


def test_a_failed_run_damages_no_file(cli, table, tmp_path):
    proof, before = tmp_path / "proof.json", table.read_text()
    proof.write_text(earlier := '{"format": "eascheck-certificate"}')
    assert cli("check", table, "--certificate", proof, "--timeout", 0).status == 3
    assert cli("check", table, "--certificate", table).status == 2
    assert cli("check", table, "--certificate", tmp_path / "missing" / "proof.json").status == 2
    assert (proof.read_text(), table.read_text()) == (earlier, before)


def test_a_large_answer_is_certified_too(cli):
    result = cli("check", "intervals:300", "--json")
    assert (result.status, result.json["mistakes"], result.json["certified"]) == (0, 14, True)


def test_a_proof_that_the_checker_rejects_is_an_internal_error(cli, table, monkeypatch):
    monkeypatch.setattr("eascheck.solve.littlestone.small.SmallLittlestone.exhibit", lambda *_: [])
    result = cli("check", table)
    assert (result.status, result.out) == (4, "")


def test_names_cannot_steer_the_terminal(cli, tmp_path):
    path = tmp_path / "class.json"
    path.write_text(json.dumps([["\x1b[2J", "[bold]x"]]))
    assert r"\x1b[2J, [bold]x" in cli("check", path).out


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["check", "--help"], ["verify", "x", "y"]])
def test_no_solver_is_loaded(arguments):
    script = f"from eascheck.cli.main import run; run({arguments})"
    script += "; import sys; assert not {'numba', 'z3'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_an_empty_label_is_shown(cli, tmp_path):
    (tmp_path / "ticks.csv").write_text("rule;a;b\nr1;x;\nr2;;x\n")
    assert (
        "labels (empty), x"
        in cli("check", tmp_path / "ticks.csv", "--header", "--row-names", "--literal").out
    )
