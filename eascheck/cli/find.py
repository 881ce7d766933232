"""`eascheck find`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from eascheck.cli import options as opt
from eascheck.cli.output import Status, report
from eascheck.runtime.errors import InputError
from eascheck.runtime.files import CHECKPOINT, LEAN, check_outputs

if TYPE_CHECKING:
    from eascheck.solve.counterexamples import Finding

_QUERY_HELP = (
    "Arithmetic, comparisons, and, or, not over instances, hypotheses "
    'and the measures that dims --all lists. For example: "vc == 1 and littlestone >= 3".'
)
_STATUS = {"found": Status.YES, "none": Status.NO, "unknown": Status.UNKNOWN}


def find(
    query: Annotated[str, Parameter(name="QUERY", help=_QUERY_HELP, allow_leading_hyphen=True)],
    /,
    *,
    max_instances: Annotated[int | None, Parameter(help="Search no wider classes than this.")] = None,
    max_hypotheses: Annotated[int | None, Parameter(help="Search no taller classes than this.")] = None,
    labels: Annotated[
        int | None, Parameter(help="How many labels there are: 2, or those of the loss.")
    ] = None,
    loss: Annotated[
        str | None, Parameter(help="A loss file for the mistake bounds, or any to search.")
    ] = None,
    game: opt.GameName = None,
    out: Annotated[str | None, Parameter(help="Save the class: .csv, .tsv, .txt, .json or .npy.")] = None,
    loss_out: Annotated[str | None, Parameter(help="Save the loss, as check --loss reads it.")] = None,
    lean: Annotated[str | None, Parameter(help="Write the class's optimal bound as a Lean theorem.")] = None,
    latex: Annotated[bool, Parameter(negative="", help="Print the class as a LaTeX table.")] = False,
    timeout: Annotated[float, Parameter(help="Seconds to search for; inf for no limit.")] = 60,
    checkpoint: Annotated[str | None, Parameter(help="Record progress here, and resume from it.")] = None,
    method: Annotated[
        Literal["auto", "enumeration", "sat", "z3"], Parameter(help="How to exclude sizes.")
    ] = "auto",
    dimacs: Annotated[
        str | None,
        Parameter(help="Save each formula that a SAT solver refutes in this folder.", metavar="DIR"),
    ] = None,
    jobs: opt.Jobs = 1,
    scheduler: opt.Scheduler = None,
    as_json: opt.AsJson = False,
) -> Status:
    """Find the class with the fewest instances, and then the fewest hypotheses, that satisfies a query."""
    from eascheck.solve import counterexamples

    if latex and as_json:
        raise InputError("--latex and --json both take standard output; choose one")
    _check_outputs(out, loss_out, checkpoint, lean, loss)
    found = counterexamples.find(
        query,
        labels=labels,
        loss=loss if loss == "any" else opt.read_loss(loss),
        game=None if game is None else opt.read_game(game),
        max_instances=max_instances,
        max_hypotheses=max_hypotheses,
        timeout=timeout,
        method=method,
        jobs=jobs,
        scheduler=scheduler,
        checkpoint=checkpoint,
        dimacs=dimacs,
    )
    remarks = [*found.summary(), *_save(found, out, loss_out)]
    if lean is not None and found.hypotheses is not None:
        from eascheck.lean import to_lean

        remarks.append(str(to_lean(found, lean)))
    if found.reason and "time limit" in found.reason:
        advice = (
            "Run the command again to go on" if checkpoint else "Add --checkpoint FILE to be able to resume"
        )
        remarks.append(f"{advice}, or raise --timeout from {timeout:g} s.")
    tables = _tables(found, latex, with_loss=loss == "any")
    if latex:
        remarks = [f"% {line}" for remark in remarks for line in remark.splitlines()]
    report(as_json, found.facts(), [*tables, *remarks])
    return _STATUS[found.verdict]


def _check_outputs(
    out: str | None, loss_out: str | None, checkpoint: str | None, lean: str | None, loss: str | None
) -> None:
    """Refuse, before the search, what could not be saved after it."""
    if loss_out is not None and loss is None:
        raise InputError("--loss-out needs --loss")
    from eascheck.formats.saving import class_output, loss_output

    outputs = [
        output(path) for output, path in ((class_output, out), (loss_output, loss_out)) if path is not None
    ]
    check_outputs(*outputs, (checkpoint, CHECKPOINT), (lean, LEAN), inputs=[loss])


def _save(found: "Finding", out: str | None, loss_out: str | None) -> Iterator[str]:
    from eascheck.formats import save_class, save_loss

    if out is not None and found.hypotheses is not None:
        save_class(found.hypotheses, out)
        yield f"Saved the class as {out}."
    if loss_out is not None and found.loss is not None:
        save_loss(found.loss, loss_out)
        yield f"Saved the loss as {loss_out}."


def _tables(found: "Finding", latex: bool, with_loss: bool) -> Iterator[str]:
    from eascheck.formats.printing import class_text, loss_text

    style: Literal["latex", "table"] = "latex" if latex else "table"
    if found.hypotheses is not None:
        yield class_text(found.hypotheses, style)
    if with_loss and found.loss is not None:
        yield f"{'% ' * latex}Under the loss:"
        yield loss_text(found.loss, style)
