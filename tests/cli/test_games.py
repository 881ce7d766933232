"""--game, on each verb that takes it."""

import pytest

import eascheck as eas
from eascheck.formats import load_costs

OWN = """
import eascheck as eas

class Bandit(eas.FilterGame):
    def __init__(self, price=1):
        self.price = price

    def feedback(self, x, action):
        return [(self.price * (y != action), y, rows) for y, rows in self.H.sides(x).items()]
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(OWN)
    (tmp_path / "costs.csv").write_text(",0,1\n0,0,2\n1,2,0\npass,1/2,0.5\n")


@pytest.mark.parametrize(
    ("flags", "value", "words"),
    [
        ("bandit", 3, "3 mistakes"),
        ("list:2", 0, "0 mistakes"),
        ("abstain:1", 2, "2 abstentions"),
        ("membership", 3, "3 questions"),
        ("costs:costs.csv", "5/2", "5/2 units of cost"),
        ("regret --horizon 2 --randomized", 1, "1 expected extra mistake."),
        ("own.py:Bandit:5", 15, "15 mistakes"),
    ],
)
def test_a_game_is_checked_verified_and_drawn(cli, flags, value, words):
    stated = ["--game", *flags.split()]
    found = cli("check", "thresholds:7", *stated, "--certificate", "proof.json", "--json").json
    assert (found["mistakes"], found["certified"]) == (value, True)
    said = cli("check", "thresholds:7", *stated).out
    assert f"Bounded: {words}" in said and f"Game: {found['game']}." in said
    for route in [], ["--stdlib"]:
        assert (
            cli("verify", "thresholds:7", "proof.json", *stated, *route, "--json").json["mistakes"] == value
        )
    assert cli("verify", "thresholds:7", "proof.json", "--game", "self-directed").status == 1
    assert f"Nature forces {words.strip('.')}" in cli("tree", "thresholds:7", *stated).out


@pytest.mark.parametrize(
    ("game", "side", "value"), [("best-order", "at most", 1), ("worst-order", "at least", 3)]
)
def test_an_order_game_is_certified_in_one_direction(cli, game, side, value):
    said = cli("check", "thresholds:7", "--game", game, "--certificate", "proof.json").out
    assert "Certified in one direction" in said and "That order is" in said
    assert cli("check", "thresholds:7", "--game", game, "--json").json["certified_side"] == side.replace(
        " ", "_"
    )
    assert f"is {side} {value}." in cli("verify", "thresholds:7", "proof.json", "--game", game).out


def test_a_game_from_a_file_reaches_the_workers(cli):
    found = cli(
        "check", "thresholds:3", "thresholds:7", "--game", "own.py:Bandit:2", "--jobs", 2, "--json"
    ).json
    assert [one["mistakes"] for one in found["results"]] == [4, 6]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check --game own.py", "own.py:MyGame"),
        ("check --game own.py:eas", "is not a game"),
        ("check --game none.py:Bandit", "no file"),
        ("check --game own.py:Bandit:x", "write this game as"),
        ("check --game costs:costs.csv --certificate costs.csv", "costs.csv"),
        ("tree --game bandit --out tree.smt2", ".smt2 is for the mistake tree"),
        ("tree --randomized --compact", "--compact is for the mistake tree"),
    ],
)
def test_refusals(cli, arguments, message):
    verb, *flags = arguments.split()
    result = cli(verb, "thresholds:3", *flags)
    assert result.status == 2 and message in result.err


@pytest.mark.parametrize(
    "text",
    [
        ",0,1\n0,0,3\n1,0.5,0\n",
        "prediction;1;0\r\n1;0;0,5\r\n0;3;0\r\n",
        '"","0","1"\n"0",0,3\n"1",1/2,0\n',
        "0\t3\n0.5\t0\n",
        "# costs\n0 3\n5e-1 0\n",
    ],
)
def test_costs_as_people_write_them(tmp_path, text):
    (tmp_path / "table.txt").write_bytes(text.encode())
    assert load_costs("table.txt") == {0: {0: 0, 1: 3}, 1: {0: 0.5, 1: 0}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,2\n1,0,1\n2,1,0\n", "could be the labels or the first row"),
        (",0,1\n0,0,-1\n1,1,0\n", "line 2, column 3 is '-1'"),
        (",0,1\n0,0,\n1,1,0\n", "line 2, column 3 is empty"),
        (",0,1\n0,0,1\n0,1,0\n", "each prediction needs one row"),
        (";0;1\n0;0;1,000\n1;1;0\n", "decimals or thousands"),
        (";0;1\n0;0;1.000\n1;0,5;0\n", "decimals or thousands"),
        (",0,0\n0,0,1\n1,1,0\n", "each once"),
        (",0,2\n0,0,1\n1,1,0\n", "is missing"),
        (",0,1\n0,0,1\n1,1,1\n", "no prediction that costs nothing"),
    ],
)
def test_bad_costs(tmp_path, text, message):
    (tmp_path / "table.csv").write_text(text)
    with pytest.raises(eas.InputError, match=message):
        eas.mistake_bound(eas.families.thresholds(3), game="costs:table.csv")


def test_a_game_may_be_written_as_its_measure_is_and_the_reverse(cli):
    assert cli("check", "all-functions:2,3", "--game", "list(2)", "--json").json["mistakes"] == 2
    assert cli("find", "Self-Directed == 1", "--json").json["rows"] == [[0], [1]]


@pytest.mark.parametrize(
    ("verb", "game", "advice"),
    [
        ("check", "errors(1)", "--errors K"),
        ("check", "coins", "--randomized"),
        ("check", "regret:4", "--horizon T"),
        ("dims", "regret", "--only 'regret(5)'"),
    ],
)
def test_an_option_given_as_a_game_is_pointed_to(cli, verb, game, advice):
    done = cli(verb, "thresholds:3", "--game", game)
    assert done.status == 2 and advice in done.err
