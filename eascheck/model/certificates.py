"""Certificates, and handing them with the user's problem to the independent checker."""

import json
import sys
import zlib
from base64 import b64encode
from collections.abc import Sequence, Sized
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from eascheck import checker
from eascheck.model.bitsets import members
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.model.migrations import upgraded
from eascheck.model.problems import GameLike, Problem, pose
from eascheck.model.samplers import OrderLike
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.arguments import PATH, expect
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.errors import InputError, LimitError, listed, whole_number
from eascheck.runtime.files import CERTIFICATE, PathLike, read_file, write_file
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.progress import progress
from eascheck.runtime.resources import Resources, collector_paused

MAX_CERTIFICATE_BYTES = 1 << 29


LISTED_NUMBERS = 4096  # a longer array is saved in packed form
# Microseconds of interpreted checking, past which the compiled check is worth loading; and using, once it is loaded.
WORTH_LOADING, WORTH_USING = 250_000, 300
WORTH_ADDING = 20_000  # to the compiled search for filtering games, which has loaded Numba


@dataclass(frozen=True, repr=False)
class Certificate:
    """A claim and its proof, as the JSON object that docs/certificates.md describes."""

    fields: Any  # as parsed, or as a solver left them, with memory views for long lists of numbers

    @classmethod
    def of(cls, verdict: str, mistakes: int | Fraction | None, proof: dict[str, Any]) -> "Certificate":
        claim = {"verdict": str(verdict), "mistakes": json_count(mistakes)}
        views = {key: part.data for key, part in proof.items() if isinstance(part, np.ndarray)}
        return cls({"format": checker.FORMAT, "version": checker.VERSION, **claim, **proof, **views})

    @classmethod
    @collector_paused()
    def load(cls, path: PathLike) -> "Certificate":
        """The certificate in a file, not yet checked."""
        content = read_file(path, MAX_CERTIFICATE_BYTES)
        try:
            return cls(json.loads(content))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not a certificate, for it is not JSON: {error}") from None

    @cached_property
    def data(self) -> Any:
        """The JSON object."""
        if not isinstance(self.fields, dict):
            return self.fields
        return {
            key: _written(part) if isinstance(part, memoryview) else part for key, part in self.fields.items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Certificate, (self.data,)

    def save(self, path: PathLike) -> None:
        """Write it as JSON."""
        content = msgspec.json.encode(self.data) + b"\n"
        if len(content) > MAX_CERTIFICATE_BYTES:
            raise LimitError(f"the certificate is larger than the limit of {MAX_CERTIFICATE_BYTES >> 20} MB")
        write_file(path, content, CERTIFICATE)

    def __repr__(self) -> str:
        fields = self.fields if isinstance(self.fields, dict) else {}
        return (
            f"<Certificate: {', '.join(f'{k}={fields.get(k)!r}' for k in ('kind', 'verdict', 'mistakes'))}>"
        )


def _written(numbers: memoryview) -> list[int] | str:
    if len(numbers) <= LISTED_NUMBERS:
        return numbers.tolist()
    return b64encode(zlib.compress(np.asarray(numbers, "<i8").data, 1)).decode()


@dataclass(frozen=True)
class Verification(Printed):
    """The checker's word: true if it accepted, with the claim proved, or else with the `reason`."""

    accepted: bool
    verdict: str | None = None
    mistakes: int | Fraction | None = None
    reason: str | None = None
    iid: str | None = field(
        default=None, repr=False
    )  # the verdict under every distribution, if that was proved
    game: str | None = field(
        default=None, repr=False, compare=False
    )  # in words, if `verify` rejected a proof of it

    def __bool__(self) -> bool:
        return self.accepted


def json_count(count: int | Fraction | None) -> int | str | None:
    """A whole number as itself, and any other fraction as a string such as "11/8"."""
    if count is None:
        return None
    return int(count) if count.denominator == 1 else str(count)


def read_certificate(given: Certificate | dict[str, Any] | PathLike) -> Certificate:
    expect("certificate", given, Certificate, dict, *PATH)
    if isinstance(given, Certificate):
        return given
    return Certificate(given) if isinstance(given, dict) else Certificate.load(given)


def verify(
    hypotheses: FiniteClass | SequenceClass,
    certificate: Certificate | dict[str, Any] | PathLike,
    loss: Loss | None = None,
    order: OrderLike | None = None,
    horizon: int | None = None,
    *,
    errors: int = 0,
    randomized: bool = False,
    game: GameLike = None,
    orders: Sequence[OrderLike] | None = None,
    deadline: int | Sequence[int] | None = None,
    budget: int | Sequence[int] | None = None,
    timeout: float | None = None,
    compiled: bool | None = None,
    threads: int | None = None,
) -> Verification:
    """Check a certificate against the problem that these arguments state, as for `mistake_bound`.

    For a ranking, `orders` lists its orders if it has several, and `deadline` and `budget` are what it must
    meet: one number, or one for each row. Raises `OutOfBudget` after `timeout` seconds.

    A large proof is checked by compiled code, on `threads` threads or on every core. With `compiled=False` the
    same rules run on the standard library alone.
    """
    certificate = read_certificate(certificate)
    orders = None if orders is None else listed("orders", orders)
    if order is not None and orders:
        raise InputError("give order or orders, not both")
    kind = certificate.fields.get("kind") if isinstance(certificate.fields, dict) else None
    if kind == "ranking" and order is None:
        orders = orders or ["natural"]
    games: Sequence[OrderLike | None] = orders or (order,)
    first, *others = [pose(hypotheses, loss, one, horizon, errors, randomized, game) for one in games]
    demands: dict[str, Any] = {}
    if isinstance(hypotheses, FiniteClass):
        demands["orders"] = [one.order for one in (first, *others) if one.order is not None]
        demands["deadlines"] = _per_row("deadline", deadline, len(hypotheses.cells))
        demands["budgets"] = _per_row("budget", budget, len(hypotheses.cells))
    elif deadline is not None or budget is not None:
        raise InputError("deadline and budget apply to rankings of finite classes")
    resources = Resources(threads=None if threads is None else whole_number("threads", threads, 1))
    result = verify_problem(first, certificate, Budget(timeout), resources, compiled, **demands)
    return result if result or kind in (None, "ranking") else replace(result, game=str(first))


@collector_paused()
def verify_problem(
    problem: Problem,
    certificate: Certificate,
    budget: Budget,
    resources: Resources,
    compiled: bool | None = None,
    **demands: Any,
) -> Verification:
    try:
        with progress("verifying the certificate"):
            fields = upgraded(certificate.fields, problem, budget)
            stated = replace(_for_checker(problem, budget), **demands)
            if _is_worth_compiling(stated, fields) if compiled is None else compiled:
                with clock.stopped():
                    from eascheck.checker.compiled import Compiler

                stated = replace(stated, machine=Compiler(resources.thread_count))
            claim = checker.check(stated, fields)
    except checker.Rejected as rejection:
        return Verification(False, reason=str(rejection))
    return Verification(True, claim.verdict, claim.mistakes, iid=claim.iid)


def _is_worth_compiling(problem: checker.Statement, fields: Any) -> bool:
    if not (isinstance(fields, dict) and fields.get("kind") in ("free", "filter")):
        return False
    depths, sides = fields.get("depths"), problem.width * len(problem.numbers)
    entries = len(depths) * (30 if isinstance(depths, str) else 1) if isinstance(depths, Sized) else 0
    work = (
        entries * sides * (1 + min(sides, 30) / 8) * (1 + problem.size / 2000)
        + bool(entries) * len(problem.cells) / 8
    )
    worth = WORTH_LOADING
    if fields["kind"] == "filter":  # its entries look at few of the sides
        work, worth = work / 5, WORTH_ADDING if "eascheck.solve.filtering.compiled" in sys.modules else worth
    is_loaded = "eascheck.checker.compiled" in sys.modules
    return work + problem.size * problem.size.bit_length() / 3 > (WORTH_USING if is_loaded else worth)


def _kinds(problem: Problem) -> list[str]:
    """The kinds of certificate that can be checked against a problem."""
    if isinstance(problem.hypotheses, SequenceClass):
        return ["sequences", "iid"]
    if problem.game.picks_order:
        return [problem.game.name]
    kinds = ["free"] * (problem.is_plain and problem.order is None)
    if problem.is_standard and problem.order is not None and not (problem.errors or problem.finite.partial):
        kinds += ["order", "ranking"] if problem.is_plain else ["order"] * (len(problem.loss.labels) == 2)
    kinds += ["tallies"] * (problem.has_errors_or_coins and not callable(problem.order))
    return [*kinds, *["filter"] * problem.filters, "states"]


def _per_row(name: str, value: int | Sequence[int] | None, rows: int) -> list[int] | None:
    if value is None:
        return None
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "iu" or numbers.shape not in ((), (rows,)) or (numbers < 0).any():
        raise InputError(f"{name} must be a whole number, at least 0, or {rows} of them, one for each row")
    return np.broadcast_to(numbers, rows).tolist()


def _for_checker(problem: Problem, budget: Budget) -> checker.Statement:
    """The user's rows or automaton, untouched but for the numbering of the labels and the merging of equal rows."""
    stated = checker.Statement(
        _kinds(problem),
        forgiven=list(map(frozenset, map(members, problem.loss.forgiven))),
        orders=[] if problem.order is None else [problem.order],
        horizon=problem.horizon,
        randomized=problem.randomized,
        tick=budget.check,
    )
    H = problem.hypotheses
    if isinstance(H, SequenceClass):
        given = H.automaton
        sources, codes, targets = given.edges.T
        edges = list(zip(sources.tolist(), problem.renumbered(codes).tolist(), targets.tolist(), strict=True))
        automaton = checker.GivenAutomaton(given.size, given.starts, edges, given.acceptance, given.marked)
        return replace(stated, automaton=automaton)

    def given_rows() -> list[str]:
        numbers = problem.renumbered(H.codes)
        text = numbers.tobytes().decode("latin-1" if numbers.itemsize == 1 else "utf-16-le")
        return [text[start : start + H.width] for start in range(0, len(text), H.width)]

    return replace(
        stated,
        numbers=problem.loss.numbers(H.labels).tolist(),
        cells=H.sorted_cells.reshape(-1).data,
        width=H.width,
        partial=H.partial,
        rules_over=problem.rules_over,
        given_rows=given_rows,
    )
