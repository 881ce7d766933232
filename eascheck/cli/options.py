"""The arguments that verbs share, and turning them into a class, a loss and an order."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from eascheck.cli.importing import find_object
from eascheck.runtime.errors import InputError
from eascheck.runtime.text import counted, printable

if TYPE_CHECKING:
    from eascheck.game.rules import Game
    from eascheck.model.classes import FiniteClass
    from eascheck.model.losses import Loss
    from eascheck.model.sequences import SequenceClass

_CLASS_HELP = "A file, - for standard input, a family such as thresholds:16, or pattern:(02|1)^w."

ClassName = Annotated[str, Parameter(name="CLASS", help=_CLASS_HELP)]
LossFile = Annotated[
    str | None, Parameter(help="A square 0/1 table, its labels in the first row and column.")
]
OrderText = Annotated[str | None, Parameter(help="natural, or instances as I,J,… by name or number from 0.")]
Orders = Annotated[
    list[str] | None,
    Parameter(negative="", help="natural or I,J,…; repeat it for a ranking of several orders."),
]
Deadlines = Annotated[
    str | None, Parameter(help="The rounds after which no mistake is allowed: N, or N,N,… by row.")
]
Budgets = Annotated[str | None, Parameter(help="The mistakes that are allowed: B, or B,B,… by row.")]
GameName = Annotated[
    str | None,
    Parameter(
        metavar="NAME[:ARGUMENT]",
        help="bandit, list:K, abstain:K, self-directed, best-order, worst-order, membership, equivalence, "
        "absolute, squared, costs:FILE, apple or regret; or FILE.py:NAME for your own.",
    ),
]
Horizon = Annotated[int | None, Parameter(help="The most rounds that are played.")]
Errors = Annotated[int, Parameter(help="In how many rounds the best hypothesis may be wrong.")]
Randomized = Annotated[
    bool, Parameter(negative="", help="The learner may toss coins; count expected mistakes.")
]
Timeout = Annotated[float | None, Parameter(help="Seconds, after which the answer is unknown.")]
Threads = Annotated[int | None, Parameter(help="Threads to work with; one a core by default.")]
Stdlib = Annotated[
    bool,
    Parameter(negative="", help="Check the proof with the standard library alone, and no compiled code."),
]
Jobs = Annotated[int, Parameter(help="Local processes to work on; -1 for one a core.")]
Scheduler = Annotated[str | None, Parameter(help="The address of a Dask scheduler to work on instead.")]
AsJson = Annotated[bool, Parameter(name="--json", negative="", help="Print one JSON object.")]


_FORMAT_HELP = "table, strings, edges, adjacency, json, hoa, npy, xlsx, graphml, gml, graph6 or sparse6."
_UNDEFINED_HELP = "Cells with this mark are undefined: '' for empty ones, null in JSON. It may be repeated."


@Parameter(name="*", group=Group("Reading the class"), show_default=False)
@dataclass(frozen=True, kw_only=True)
class Reading:
    format: Annotated[str | None, Parameter(help=_FORMAT_HELP, metavar="NAME")] = None
    transpose: Annotated[bool, Parameter(negative="", help="The rows are instances.")] = False
    header: Annotated[
        bool | None, Parameter(negative="--no-header", help="Whether the first row holds names.")
    ] = None
    row_names: Annotated[
        bool | None, Parameter(negative="--no-row-names", help="Whether the first column holds names.")
    ] = None
    header_rows: Annotated[int | None, Parameter(help="How many rows hold names, if several do.")] = None
    name_columns: Annotated[int | None, Parameter(help="How many columns hold names, if several do.")] = None
    drop_rows: Annotated[int | None, Parameter(help="How many last rows hold totals or notes.")] = None
    drop_columns: Annotated[int | None, Parameter(help="How many last columns do.")] = None
    undefined: Annotated[
        list[str] | None,
        Parameter(negative="", help=_UNDEFINED_HELP, metavar="MARK", allow_leading_hyphen=True),
    ] = None
    literal: Annotated[bool, Parameter(negative="", help="Take odd cells, such as * or NA, for labels.")] = (
        False
    )
    comments: Annotated[
        bool | None, Parameter(negative="--no-comments", help="Whether a doubtful # or % starts a comment.")
    ] = None
    separator: Annotated[
        str | None, Parameter(help="The character between cells, or tab or space.", allow_leading_hyphen=True)
    ] = None
    sheet: Annotated[str | None, Parameter(help="The sheet of a workbook.", metavar="NAME")] = None

    def load(self, source: str, timeout: float | None = None) -> "FiniteClass | SequenceClass":
        """`timeout` limits the search for a formula's behaviours."""
        from eascheck.formats import load

        given = asdict(self)
        for name, count in (("header", "header_rows"), ("row_names", "name_columns")):
            if given[name] is not None and given[count] is not None:
                raise InputError(f"give --{name} or --{count}, not both".replace("_", "-"))
            given[name] = given[name] if (number := given.pop(count)) is None else number
        return load(source, timeout=timeout, **given)


AS_WRITTEN = Reading()


def read_loss(path: str | None) -> "Loss | None":
    from eascheck.formats import load_loss

    return None if path is None else load_loss(path)


_OWN_GAME = re.compile(r"(?!costs:)(.+\.py):([^:]+)(?::([^:]*))?")


def file_of_game(text: str | None) -> str | None:
    own = _OWN_GAME.fullmatch(text or "")
    return own[1] if own else (text and text.partition("costs:")[2]) or None


def read_game(text: str | None) -> "Game":
    """A built-in game, or FILE.py:NAME with any numbers that it takes, as in FILE.py:Delayed:2."""
    from eascheck.game.rules import Game, register_game
    from eascheck.game.rules.registry import built
    from eascheck.model import problems

    own = _OWN_GAME.fullmatch(text or "")
    if own is None:
        if text and text.endswith(".py"):
            raise InputError(f"name the game in that file too, as in --game {text}:MyGame")
        return problems.read_game(text)
    found = find_object(f"{own[1]}:{own[2]}", by_value=True)
    if isinstance(found, type) and issubclass(found, Game):
        with suppress(InputError):  # under a built-in game's name it can be played, but is no measure
            register_game(found)
        return built(found, own[3] or "")
    if not isinstance(found, Game) or own[3]:
        raise InputError(f"{text} is not a game. Define a subclass of eascheck.Game or eascheck.FilterGame")
    return found


def read_order(text: str | None, hypotheses: "FiniteClass | SequenceClass") -> Any:
    """The value for `order=`. A word is an instance's name if it is one, and otherwise a column number."""
    if text is None or text == "natural":
        return text
    names = {str(name): name for name in getattr(hypotheses, "instance_names", None) or ()}
    words = [word.strip() for word in text.strip().removesuffix(",").split(",")]
    if all(word in names for word in words):
        return [names[word] for word in words]
    for word in words:
        if word in names and word.isdecimal() and list(names).index(word) != int(word):
            raise InputError("this class's instances are named by numbers, so --order must use those names")
        if word not in names and not re.fullmatch("[0-9]{1,18}", word):
            raise InputError(f"--order takes natural, or instances separated by commas; {word!r} is neither")
    return [names[word] if word in names else int(word) for word in words]


def read_numbers(flag: str, text: str | None) -> int | list[int] | None:
    """One whole number, or several separated by commas."""
    if text is None:
        return None
    if not re.fullmatch(r"\s*[0-9]{1,18}\s*(,\s*[0-9]{1,18}\s*)*", text):
        raise InputError(
            f"{flag} takes a whole number, or one for each row separated by commas; got {text!r}"
        )
    numbers = [int(word) for word in text.split(",")]
    return numbers if len(numbers) > 1 else numbers[0]


def what_was_read(source: str, hypotheses: "FiniteClass | SequenceClass") -> tuple[dict[str, Any], str]:
    """The keys for `--json` and the line for a person that say how the class was understood."""
    from eascheck.model.classes import FiniteClass
    from eascheck.model.graphs import Neighbourhoods

    labels = list(hypotheses.labels)
    words = (printable(label) or "(empty)" for label in labels)
    shown = f"labels {', '.join(words)}" if len(labels) <= 8 else counted(len(labels), "label")
    if not isinstance(hypotheses, FiniteClass):
        states = hypotheses.automaton.size
        return {
            "states": states,
            "labels": labels,
        }, f"{source}: an automaton of {counted(states, 'state')}, {shown}"
    H = hypotheses
    facts: dict[str, Any] = {
        "hypotheses": len(H),
        "instances": H.width,
        "labels": labels,
        "duplicates": H.duplicates,
    }
    facts |= {"partial": H.partial, "graph": isinstance(H, Neighbourhoods)}
    named = "named " * bool(H.hypothesis_names) + "partial " * H.partial
    parts = [
        counted(len(H), f"{named}hypothesis", f"{named}hypotheses"),
        counted(H.width, "named " * bool(H.instance_names) + "instance"),
        shown,
    ]
    if H.partial:
        parts.append(f"undefined where {printable(H.undefined) or 'empty'}")
    graph = "the closed neighbourhoods of a graph, " * facts["graph"]
    merged = f" ({counted(H.duplicates, 'duplicate row')} merged)" if H.duplicates else ""
    return facts, f"{source}: {graph}{', '.join(parts)}{merged}"
