"""`eascheck dims`."""

import json
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from eascheck.cli import options as opt
from eascheck.cli.output import Status, report
from eascheck.cli.sweeps import NO_FLAGS, Batch, ClassResult, TableFlags
from eascheck.display.sentences import measure_lines
from eascheck.runtime.errors import InputError

if TYPE_CHECKING:
    from eascheck.game.rules import Game
    from eascheck.model.classes import FiniteClass
    from eascheck.model.sequences import SequenceClass

_TIMEOUT_HELP = (
    "Seconds for all the measures: 10 by default, with no limit for a single measure; inf for none."
)


def dims(
    source: opt.ClassName,
    /,
    *more: Annotated[str, Parameter(name="MORE", help="Further classes, for one table.")],
    only: Annotated[str | None, Parameter(help="The measures wanted, such as vc,ldim,list(2).")] = None,
    everything: Annotated[
        bool, Parameter(name="--all", negative="", help="Every measure, and not only the usual twelve.")
    ] = False,
    game: opt.GameName = None,
    witnesses: Annotated[bool, Parameter(negative="", help="Show a witness for each measure.")] = False,
    timeout: Annotated[float | None, Parameter(help=_TIMEOUT_HELP)] = None,
    reading: opt.Reading = opt.AS_WRITTEN,
    tables: TableFlags = NO_FLAGS,
    as_json: opt.AsJson = False,
) -> Status:
    """Measure VC, Littlestone and other dimensions of a finite class."""
    if everything and only is not None:
        raise InputError("give --all or --only, not both")
    rules = None if game is None else opt.read_game(game)
    if rules is not None and rules.signed:
        raise InputError(
            f"this game needs its rounds: ask for it as a measure, as in --only '{rules.name}(5)'"
        )
    batch = Batch([source, *more], tables, as_json, [opt.file_of_game(game)])

    def examine(name: str) -> tuple[ClassResult, list[str]]:
        return _measured(
            name, reading.load(name, timeout), "all" if everything else only, rules, timeout, witnesses
        )

    if batch.is_table or more:
        return batch.report(batch.each(lambda name: examine(name)[0]))
    result, lines = examine(source)
    report(as_json, result.facts, lines)
    return result.status


def _measured(
    source: str,
    H: "FiniteClass | SequenceClass",
    only: str | None,
    game: "Game | None",
    timeout: float | None,
    witnesses: bool,
) -> tuple[ClassResult, list[str]]:
    from eascheck.formats.results import between
    from eascheck.model.classes import FiniteClass
    from eascheck.solve.measures import dimensions

    if not isinstance(H, FiniteClass):
        raise InputError("dims measures finite classes; for a class of sequences, use check")
    found = dimensions(H, only, timeout, game=game)
    facts, read = opt.what_was_read(source, H)
    details, lines = {}, [read]
    for (name, one), line in zip(found.details.items(), measure_lines(*found.details.values()), strict=True):
        details[name] = {key: getattr(one, key) for key in ("status", "lower", "upper", "reason")}
        lines.append(line)
        if witnesses:
            details[name]["witness"] = one.witness
            for key, part in (one.witness or {}).items():
                lines += [] if part is None else [f"    {key}: {json.dumps(part, default=str)}"]
    if not found:
        lines.append(
            "To narrow an unknown measure, ask for it alone with --only, or give a longer --timeout."
        )
    cells = {name: between(one.lower, one.upper) for name, one in found.details.items()}
    return ClassResult(
        {**facts, **found, "details": details}, Status.YES if found else Status.UNKNOWN, cells
    ), lines
