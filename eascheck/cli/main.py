"""The entry point: finds the verb, runs it, and turns every outcome into an exit status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from eascheck import __version__
from eascheck.cli import importing
from eascheck.cli.output import Status, complain
from eascheck.runtime.errors import InputError, OutOfBudget

VERBS = {
    "check": "Find the optimal mistake bound of a class, with a proof.",
    "verify": "Check a certificate against a class and a game.",
    "tree": "Draw or export a mistake tree.",
    "rank": "Find a ranking that meets deadlines or mistake budgets.",
    "dims": "Measure VC, Littlestone and other dimensions.",
    "find": "Find the smallest class that satisfies a query.",
    "atlas": "Compare the measures, pair by pair.",
    "test": "Test a learner against a mistake bound.",
    "audit": "Check a classifier's contracts, with no class and no bound.",
    "simulate": "Run a construction from the papers.",
}


_signals: list[int] = []


def _interrupt(number: int, frame: object) -> None:
    _signals.append(number)
    raise KeyboardInterrupt


def run(arguments: Sequence[str]) -> int:
    from cyclopts import App, CycloptsError

    app = App(
        name="eascheck",
        help="Certified mistake bounds, smallest counterexamples and property tests for online learning.",
        help_format="plaintext",
        version=__version__,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for verb, summary in VERBS.items():
        app.command(f"eascheck.cli.{verb}:{verb}", name=verb, help=summary if verb not in arguments else None)
    try:
        status = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return Status.YES if status is None else status
    except (CycloptsError, InputError) as error:
        return complain(str(error), Status.BAD_INPUT, arguments)
    except OutOfBudget as error:
        return complain(f"unknown: {error}", Status.UNKNOWN, arguments)
    except MemoryError:
        return complain("unknown: the machine ran out of memory", Status.UNKNOWN, arguments)
    except KeyboardInterrupt:
        return complain("interrupted", Status.INTERRUPTED, arguments)
    except BrokenPipeError:
        return Status.CLOSED_PIPE
    except OSError as error:
        return complain(str(error), Status.BAD_INPUT, arguments)
    except Exception as error:
        if _signals:  # a library that was loading has made something else of it
            return complain("interrupted", Status.INTERRUPTED, arguments)
        if os.environ.get("EASCHECK_DEBUG"):
            raise
        message = f"internal error: {error!r}. Set EASCHECK_DEBUG=1 to see where"
        return complain(message, Status.INTERNAL_ERROR, arguments)


def main() -> None:
    for number in signal.SIGINT, signal.SIGTERM:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)  # so that drafts and workers are cleared away
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that the terminal's encoding lacks
    status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # it would fail again at exit, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if not importing.imported:  # the user's objects may have files to close
        gc.freeze()  # or else Python would take a tenth of a second to collect Numba's
    sys.exit(status)
