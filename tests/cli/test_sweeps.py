"""Sweeps and tables on the command line."""

import csv
import json

import pytest

import eascheck as eas


def test_a_sweep_is_one_table_of_the_single_answers(cli):
    head, *rows = csv.reader(
        cli("check", "intervals:2..5", "--randomized", "--table", "csv").out.splitlines()
    )
    assert head == ["n", "hypotheses", "instances", "expected mistakes", "certified"]
    for n, row in zip(range(2, 6), rows, strict=True):
        H = eas.families.intervals(n)
        assert row == list(map(str, [n, len(H), n, eas.mistake_bound(H, randomized=True).mistakes, "yes"]))


def test_a_refused_class_leaves_a_row_and_a_reason(cli):
    done = cli("check", "thresholds:0..2", "--json")
    assert done.json["rows"] == [[0, None, None, None, None], [1, 2, 1, 1, True], [2, 3, 2, 1, True]]
    assert done.json["results"][2]["class"] == "thresholds:2"
    assert done.status == 2 and done.err.startswith("thresholds:0: n must be")
    assert "n must be" in cli("check", "thresholds:-1..0", "--json").json["error"]


def test_unknowns_limits_and_other_classes(cli):
    done = cli("check", "random-table:3000..3000,40", "--timeout", 0, "--json")
    assert done.status == 3 and done.json["columns"][0] == "hypotheses asked"
    assert done.json["rows"][0][3]["upper"] == 11
    done = cli("check", "thresholds:3..4", "pattern:(0|1)^w", "pattern:(0|1)*0^w", "--at-most", 2, "--json")
    assert [(row[0], row[3], row[5]) for row in done.json["rows"]] == [
        ("thresholds:3", 2, "yes"),
        ("thresholds:4", 2, "yes"),
        ("pattern:(0|1)^w", "inf", "no"),
        ("pattern:(0|1)*0^w", "finite", "no"),
    ]
    assert done.status == 1


@pytest.mark.parametrize("suffix", ["txt", "csv", "json", "tex", "png"])
def test_an_output_replaces_only_its_own_kind(cli, tmp_path, suffix):
    path = tmp_path / f"table.{suffix}"
    assert cli("check", "thresholds:1..2", "--out", path).status == 0
    first = path.read_bytes()
    assert cli("check", "thresholds:1..4", "--out", path).status == 0 and path.read_bytes() != first
    path.write_text("n,notes\n1,mine\n")
    assert cli("check", "thresholds:1..2", "--out", path).status == 2 and "mine" in path.read_text()


def test_certificates_go_to_a_folder(cli, tmp_path):
    assert cli("check", "thresholds:3..4", "--certificate", tmp_path).status == 0
    assert json.loads((tmp_path / "thresholds:4.proof.json").read_text())["mistakes"] == 2
    both = tmp_path / "both.json"
    assert (
        cli("check", "thresholds:3", "--certificate", both, "--out", both).status == 2 and not both.exists()
    )


def test_dims_sweeps_too(cli):
    table = cli("dims", "thresholds:1..3..2", "--only", "ldim,density,vc", "--table", "csv").out.splitlines()
    assert table == ["n,hypotheses,instances,littlestone,density,vc", "1,2,1,1,1/2,1", "3,4,3,2,3/4,1"]
    assert cli("dims", "all-functions:1,2..3", "--only", "vc", "--table", "csv").out.endswith("3,3,1,\n")


def test_dims_makes_one_table_of_several_classes(cli):
    done = cli("dims", "thresholds:4", "intervals:4", "--only", "vc", "--json")
    assert done.json["rows"] == [["thresholds:4", 5, 4, 1], ["intervals:4", 11, 4, 2]]
