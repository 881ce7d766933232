"""`eascheck verify`."""

from typing import Annotated

from cyclopts import Parameter

from eascheck.cli import options as opt
from eascheck.cli.output import Status, report


def verify(
    source: opt.ClassName,
    certificate: Annotated[str, Parameter(name="CERTIFICATE", help="The file that holds the proof.")],
    /,
    *,
    game: opt.GameName = None,
    loss: opt.LossFile = None,
    order: opt.Orders = None,
    horizon: opt.Horizon = None,
    errors: opt.Errors = 0,
    randomized: opt.Randomized = False,
    deadline: opt.Deadlines = None,
    budget: opt.Budgets = None,
    timeout: opt.Timeout = None,
    threads: opt.Threads = None,
    stdlib: opt.Stdlib = False,
    reading: opt.Reading = opt.AS_WRITTEN,
    as_json: opt.AsJson = False,
) -> Status:
    """Check a certificate against the class, loss and game that you state. No solver is loaded."""
    from eascheck.model import certificates

    H = reading.load(source, timeout)
    result = certificates.verify(
        H,
        certificate,
        opt.read_loss(loss),
        horizon=horizon,
        errors=errors,
        randomized=randomized,
        orders=[opt.read_order(text, H) for text in order or ()],
        deadline=opt.read_numbers("--deadline", deadline),
        budget=opt.read_numbers("--budget", budget),
        timeout=timeout,
        game=opt.read_game(game),
        compiled=False if stdlib else None,
        threads=threads,
    )
    facts, read = opt.what_was_read(source, H)
    mistakes = certificates.json_count(result.mistakes)
    facts |= {
        "accepted": result.accepted,
        "verdict": result.verdict,
        "mistakes": mistakes,
        "reason": result.reason,
    }
    if result.iid:
        facts["effectively_countable"] = result.iid == "effectively_countable"
    report(as_json, facts, [read, str(result)])
    return Status.YES if result else Status.NO
