"""`eascheck simulate`. Each simulation is a command, built from its parameters when it is asked for."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import App, Parameter

from eascheck import simulations
from eascheck.cli import options as opt
from eascheck.cli.output import Status, report
from eascheck.runtime.errors import InputError
from eascheck.simulations.framework.registry import Entry, catalogue
from eascheck.simulations.framework.saving import check_folder, save

simulate = App(
    name="simulate",
    help="Run a construction from the papers, check its invariants, and write its plots and their data.\n\n"
    "Each simulation has flags of its own, which follow its name: see eascheck simulate NAME --help.",
)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Common:
    out: Annotated[str, Parameter(help="The folder for plots, data and the page that shows them.")] = (
        "simulations"
    )
    seed: Annotated[int, Parameter(help="The same seed gives the same results on any workers.")] = 0
    quick: Annotated[bool, Parameter(negative="", help="Use small defaults.")] = False
    jobs: opt.Jobs = 1
    scheduler: opt.Scheduler = None
    as_json: opt.AsJson = False


DEFAULTS = Common()


@simulate.default
def choose(
    name: Annotated[str | None, Parameter(name="NAME", help="A simulation, or all.")] = None,
    /,
    *,
    listing: Annotated[bool, Parameter(name="--list", negative="", help="List the simulations.")] = False,
    common: Common = DEFAULTS,
) -> Status:
    if listing:
        lines = (f"{entry.name:<24}{entry.title} ({entry.source})" for entry in catalogue())
        report(common.as_json, {"simulations": [entry.name for entry in catalogue()]}, lines)
        return Status.YES
    if name is None:
        raise InputError("name a simulation, or all; eascheck simulate --list shows them")
    return _run(name, common, {})


@simulate.command(name="all", sort_key=0)
def everything(*, common: Common = DEFAULTS) -> Status:
    """Run every simulation, and write one HTML gallery."""
    return _run("all", common, {})


for _entry in catalogue():
    simulate.command(
        f"{__name__}:{_entry.name}", name=_entry.name, help=_entry.title, sort_key=_entry.position
    )


def __getattr__(name: str) -> Callable[..., Status]:
    for entry in catalogue():
        if entry.name == name:
            return _command(entry)
    raise AttributeError(name)


def _command(entry: Entry) -> Callable[..., Status]:
    def command(*, common: Common = DEFAULTS, **given: str | None) -> Status:
        return _run(entry.name, common, {name: text for name, text in given.items() if text is not None})

    hints: dict[str, Any] = {"common": Common}
    for name, parameter in entry.load().parameters().items():
        described = f"{parameter.help} [{parameter.allowed}; default: {parameter.default}]"
        kind = {int: "INT", float: "FLOAT", str: "STR"}[type(parameter.default)]
        hints[name] = Annotated[
            str | None, Parameter(help=described, metavar=kind, group="Parameters of this simulation")
        ]
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=DEFAULTS if hint is Common else None,
            annotation=hint,
        )
        for name, hint in hints.items()
    ]
    vars(command)["__signature__"], command.__annotations__ = inspect.Signature(flags), hints
    return command


def _run(name: str, common: Common, parameters: dict[str, Any]) -> Status:
    from eascheck.display.gallery import CAVEAT, run_lines, summary

    settings = {key: getattr(common, key) for key in ("seed", "quick", "jobs", "scheduler")}
    check_folder(common.out, [entry.name for entry in catalogue()] if name == "all" else [name])
    pending = (
        simulations.simulate_all(**settings)
        if name == "all"
        else [simulations.simulate(name, **settings, **parameters)]
    )
    results = []
    for result in pending:
        results.append(result)
        if not common.as_json:
            report(False, {}, run_lines(result.facts()))
    page = save(results, common.out, jobs=common.jobs)
    runs, holds = [result.facts() for result in results], all(results)
    facts = runs[0] if name != "all" else _together(runs)
    report(
        common.as_json,
        facts | {"holds": holds, "page": page},
        [summary(runs), CAVEAT, f"Plots and data: {page}"],
    )
    return Status.YES if holds else Status.NO


def _together(runs: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "simulations": [run["simulation"] for run in runs],
        "seed": runs[0]["seed"],
        "false_alarm": simulations.FALSE_ALARM,
        "invariants": [
            {"simulation": run["simulation"], **found} for run in runs for found in run["invariants"]
        ],
    }
