"""`eascheck check`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from eascheck.cli import options as opt
from eascheck.cli.certifying import certify, nothing_to_certify
from eascheck.cli.lean import LeanKernel, LeanPath, LeanReport, lean_requests
from eascheck.cli.output import Status, gravest, report
from eascheck.cli.sweeps import NO_FLAGS, Batch, ClassResult, TableFlags
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget
from eascheck.runtime.files import CERTIFICATE, LEAN, check_outputs
from eascheck.runtime.progress import progress

if TYPE_CHECKING:
    from eascheck.model.answers import Answer
    from eascheck.model.certificates import Certificate


def check(
    source: opt.ClassName,
    /,
    *more: Annotated[str, Parameter(name="MORE", help="Further classes, to check as a batch.")],
    game: opt.GameName = None,
    loss: opt.LossFile = None,
    order: opt.OrderText = None,
    horizon: opt.Horizon = None,
    errors: opt.Errors = 0,
    randomized: opt.Randomized = False,
    at_most: Annotated[str | None, Parameter(help="Exit with 1 if the bound is above this number.")] = None,
    certificate: Annotated[
        str | None, Parameter(help="Save the verified proof to this file; for a batch, in this folder.")
    ] = None,
    lean: LeanPath = None,
    lean_kernel: LeanKernel = False,
    timeout: opt.Timeout = None,
    memory: Annotated[int, Parameter(help="Megabytes for the search's cache.")] = 1024,
    threads: opt.Threads = None,
    stdlib: opt.Stdlib = False,
    jobs: opt.Jobs = 1,
    scheduler: opt.Scheduler = None,
    reading: opt.Reading = opt.AS_WRITTEN,
    tables: TableFlags = NO_FLAGS,
    as_json: opt.AsJson = False,
) -> Status:
    """Find the least number of mistakes that an online learner can guarantee, with a proof."""
    from eascheck.runtime.tasks import Workers

    inputs = [loss, opt.file_of_game(game)]
    batch, workers = Batch([source, *more], tables, as_json, inputs), Workers(jobs, scheduler)
    sources, several = batch.sources, batch.sources != [source]
    paths = _output_paths(sources, several, certificate, ".proof.json")
    theorems = _output_paths(sources, several, lean, ".lean")
    outputs = [(path, CERTIFICATE) for path in paths] + [(path, LEAN) for path in theorems]
    check_outputs(*outputs, *batch.outputs, inputs=[*sources, *inputs])
    requests = lean_requests(theorems, lean_kernel)
    if memory < 1:
        raise InputError(f"--memory takes megabytes, at least 1; got {memory}")
    if threads is None and several and workers != Workers():
        threads = 1  # the workers have the cores between them
    stated = {"game": opt.read_game(game), "loss": opt.read_loss(loss), "horizon": horizon, "errors": errors}
    stated |= {"randomized": randomized, "memory": memory << 20, "threads": threads}
    examine = partial(_examine, stated, order, _read_limit(at_most), timeout, stdlib)

    def tasks() -> Iterator[tuple[Any, ...]]:
        for name, path, request in zip(sources, paths, requests, strict=True):
            try:
                yield name, reading.load(name, timeout), path, request
            except (InputError, OutOfBudget) as error:
                yield name, error, path, request

    results: list[ClassResult] = []
    for checked, path in zip(workers.map(examine, tasks()), paths, strict=True):
        if checked.error and not several:
            raise checked.error
        if checked.certificate and path:
            checked.certificate.save(path)
        if checked.theorem:
            checked.theorem.save()
        if not (as_json or batch.is_table):
            report(False, {}, [""] * bool(results) + checked.lines)
            sys.stdout.flush()
        results.append(checked.result)
    if batch.is_table:
        return batch.report(results)
    if as_json:
        facts = [{"class": name, **result.facts} for name, result in zip(sources, results, strict=True)]
        report(True, {"results": facts} if several else facts[0], [])
    return gravest(result.status for result in results)


@dataclass
class _Checked:
    result: ClassResult
    lines: list[str]
    certificate: "Certificate | None" = None  # for the caller to save: a worker may be on another machine
    theorem: LeanReport | None = None
    error: Exception | None = None


def _examine(
    stated: dict[str, Any],
    order: str | None,
    limit: Fraction | None,
    timeout: float | None,
    stdlib: bool,
    task: tuple[Any, ...],
) -> _Checked:
    from eascheck.model.certificates import json_count
    from eascheck.solve.bounds import mistake_bound

    source, H, path, lean = task
    try:
        if isinstance(H, Exception):
            raise H
        budget, ordered = Budget(timeout), opt.read_order(order, H)
        if lean:
            lean.refuse_uncovered(H, ordered, stated)
        answer = mistake_bound(H, order=ordered, timeout=timeout, **stated)
        if answer.evidence is None:
            certified, remark = nothing_to_certify(path)
        else:
            verify = partial(answer.verify, compiled=False if stdlib else None)
            with progress(
                f"certifying {answer.verdict if answer.mistakes is None else answer.problem.amount(answer.mistakes)}"
            ):
                certified, remark = certify(verify, path, budget)
    except (InputError, OutOfBudget) as error:
        return _Checked(ClassResult.failed(error), [f"{source}: not checked: {error}"], error=error)
    facts, read = opt.what_was_read(source, H)
    counts = {key: json_count(getattr(answer, key)) for key in ("mistakes", "lower", "upper")}
    facts |= {"verdict": answer.verdict, **counts, "certified": certified, **answer.facts}
    facts |= {"game": answer.game, "unit": answer.problem.game.unit}
    if certified and answer.problem.game.picks_order:
        facts["certified_side"] = answer.certify().fields["verdict"]
    lines = [read, str(answer), *filter(None, [remark])]
    status = _status(answer, limit)
    cells = {answer.problem.amount("").strip(): _cell(answer), "certified": certified}
    if limit is not None:
        facts["at_most"] = {Status.YES: True, Status.NO: False}.get(status)
        cells[f"at most {limit}"] = status.name.lower()
        lines.append(f"At most {limit}: {status.name.lower()}.")
    if answer.reason:
        facts["reason"] = answer.reason
    unwritten = None
    if theorem := lean and lean.report(answer, budget):
        facts["lean"], unwritten = theorem.facts, None if theorem.text else theorem.line
        cells["Lean"] = theorem.text and ("compiled" if theorem.facts["compiled"] else "kernel")
        lines.append(theorem.line)
    if (unwritten or (path and not certified)) and status == Status.YES:
        status = Status.UNKNOWN
    result = ClassResult(facts, status, cells, answer.reason or (unwritten if certified else remark))
    return _Checked(result, lines, answer.certificate if path and certified else None, theorem)


def _cell(answer: "Answer") -> Any:
    from eascheck.formats.results import between

    return {"finite": "finite", "unlearnable": inf}.get(
        answer.verdict, between(answer.lower or 0, answer.upper)
    )


def _output_paths(sources: list[str], several: bool, given: str | None, ending: str) -> list[str | None]:
    if given is None or not several:
        return [given] * len(sources)
    paths = [str(Path(given, Path(source).name + ending)) for source in sources]
    if len(set(paths)) < len(paths):
        raise InputError(
            f"two classes of the batch have the same file name, so their {ending} files would too"
        )
    return [*paths]


def _read_limit(text: str | None) -> Fraction | None:
    try:
        return None if text is None else Fraction(text.lower().replace("e", "?"))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"--at-most takes a number such as 7 or 11/8; got {text!r}") from None


def _status(answer: "Answer", limit: Fraction | None) -> Status:
    if limit is None:
        return Status.UNKNOWN if answer.verdict == "unknown" else Status.YES if answer else Status.NO
    if answer.upper is not None and answer.upper <= limit:
        return Status.YES
    return Status.UNKNOWN if answer.verdict == "unknown" and (answer.lower or 0) <= limit else Status.NO
