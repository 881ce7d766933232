"""`eascheck test`."""

import re
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from eascheck.cli import learner_options as own, options as opt
from eascheck.cli.importing import find_object
from eascheck.cli.output import Status, report
from eascheck.runtime.errors import InputError

_FACTORY_HELP = (
    "MODULE:FACTORY or FILE.py:FACTORY, which may take the class as its argument; "
    "or program:COMMAND for a program that answers JSON lines."
)
_BOUND_HELP = "A number, own for the learner's bound(target), or MODULE:FUNCTION; the optimum by default."
_REGRET_HELP = (
    "Test regret instead: a number, minimax, own for the learner's regret(rounds), or MODULE:FUNCTION."
)
_PROGRAM = "program:"
_STATUS = {"proved": Status.YES, "violated": Status.NO, "not_found": Status.UNKNOWN}


def test(
    learner: Annotated[str, Parameter(name="FACTORY", help=_FACTORY_HELP)],
    source: opt.ClassName,
    /,
    *,
    bound: Annotated[str | None, Parameter(help=_BOUND_HELP)] = None,
    deadline: Annotated[
        str | None, Parameter(help="The last round for a mistake, or one for each row.")
    ] = None,
    regret: Annotated[str | None, Parameter(help=_REGRET_HELP)] = None,
    reference: Annotated[
        str | None, Parameter(help="Another FACTORY, whose learner this one must predict like.")
    ] = None,
    loss: opt.LossFile = None,
    order: opt.OrderText = None,
    horizon: opt.Horizon = None,
    errors: opt.Errors = 0,
    randomized: opt.Randomized = False,
    game: opt.GameName = None,
    ignore: Annotated[
        str | None,
        Parameter(help="Attributes, separated by commas, that a proof may take to make no difference."),
    ] = None,
    allow_not_found: Annotated[
        bool,
        Parameter(negative="", help="Exit with 0 if a full search finds nothing, though there is no proof."),
    ] = False,
    testing: own.Testing = own.AS_USUAL,
    timeout: opt.Timeout = None,
    reading: opt.Reading = opt.AS_WRITTEN,
    as_json: opt.AsJson = False,
) -> Status:
    """Test a learner against a bound or a reference. Exits with 0 if proved, 1 if violated and 3 if not found."""
    from eascheck.testing.checking import check_learner

    testing.check_outputs([source, loss, *own.files_of(learner, reference, bound, regret, game)])
    H = reading.load(source, timeout)
    with redirect_stdout(sys.stderr):  # what the learner prints must not mix with the result
        factory = _read_factory(learner, H, randomized)
        result = check_learner(
            factory,
            H,
            _read_limit("--bound", bound, ["own"]),
            loss=opt.read_loss(loss),
            order=opt.read_order(order, H),
            horizon=horizon,
            errors=errors,
            randomized=randomized,
            game=None if game is None else opt.read_game(game),
            deadline=opt.read_numbers("--deadline", deadline),
            regret=_read_limit("--regret", regret, ["minimax", "own"]),
            reference=None if reference is None else _read_factory(reference, H, randomized),
            ignore=own.words(ignore or ""),
            timeout=timeout,
            **testing.keywords(),
        )
    facts, read = opt.what_was_read(source, H)
    setup = _setup(learner, testing) if testing.regression else []
    if setup and isinstance(factory, partial) and any(argument is H for argument in factory.args):
        setup += ["from functools import partial", *_loading(source, H, reading, testing.regression)]
        setup.append("factory = partial(factory, H)")
    report(as_json, facts | own.facts_of(result), [read, str(result), *testing.write(result.witness, setup)])
    passes = allow_not_found and result.witness is None and not result.inconclusive
    return Status.YES if passes else _STATUS[result.verdict]


def _read_factory(name: str, H: Any, randomized: bool) -> Any:
    from eascheck.learners import ExternalProgram
    from eascheck.runtime.factories import for_class

    if name.startswith(_PROGRAM):
        return ExternalProgram(name.removeprefix(_PROGRAM))
    return for_class(find_object(name), H, randomized)


def _setup(learner: str, testing: own.Testing) -> list[str]:
    """The lines of a regression test that define its factory."""
    if not learner.startswith(_PROGRAM):
        return own.definitions({"factory": learner} | testing.saving, testing.regression)
    command = learner.removeprefix(_PROGRAM)
    return ["from eascheck.learners import ExternalProgram", f"factory = ExternalProgram({command!r})"]


def _loading(source: str, H: Any, reading: opt.Reading, test: str | None) -> list[str]:
    """Those that define its class."""
    from eascheck.testing.many_classes import class_source

    if source == "-":
        return ["from eascheck import FiniteClass", f"H = {class_source(H)}"]
    is_file = len(source) < 256 and Path(source).exists()
    given = [
        f"{name}={value!r}"
        for name, value in asdict(reading).items()
        if value != getattr(opt.AS_WRITTEN, name)
    ]
    renamed = [
        text.replace("header_rows=", "header=").replace("name_columns=", "row_names=") for text in given
    ]
    arguments = [own.path_from(test, source) if is_file else repr(source), *renamed]
    return ["import eascheck", f"H = eascheck.load({', '.join(arguments)})"]


def _read_limit(flag: str, text: str | None, words: list[str]) -> Any:
    if text is None or text in words:
        return text
    if re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,18}|/0*[1-9][0-9]{0,17})?", text):
        return Fraction(text)
    if ":" not in text:
        raise InputError(
            f"{flag} takes a number such as 7 or 11/8, {', '.join(words)}, or MODULE:FUNCTION; got {text!r}"
        )
    return find_object(text)
