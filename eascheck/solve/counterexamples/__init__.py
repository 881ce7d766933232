"""The smallest class that satisfies a query or a predicate.

`queries` and `intervals` read and judge a query. `frontier` and `schedule` cut the work into `tasks`, and `search`
runs them. Sizes are excluded by `enumeration`, or by `synthesis`, which gives a SAT solver the `translation` of the
query in one of the `encodings`. `catalogue` and `local_search` only look for examples, and are left out for a
predicate or a plain function, which a timeout could not stop on a large class.

Only the symmetries of the query's own measures are used: `natural` fixes the order of the columns, `threshold` and
the dual dimensions fix the labels, and a loss allows only renamings that preserve it.
"""

from collections.abc import Iterable
from pathlib import Path

from eascheck.model.losses import Loss
from eascheck.model.problems import GameLike
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, LimitError, suggestion, whole_number
from eascheck.runtime.files import PathLike, check_outputs
from eascheck.runtime.tasks import Workers
from eascheck.solve.counterexamples.checkpoints import Checkpoint
from eascheck.solve.counterexamples.frontier import MAX_HYPOTHESES, most_instances
from eascheck.solve.counterexamples.questions import Predicate, ask
from eascheck.solve.counterexamples.results import Finding, Sizes
from eascheck.solve.counterexamples.search import DIMACS, SmallestClassSearch

__all__ = ["Finding", "Sizes", "find"]

METHODS = ("auto", "enumeration", "sat", "z3")


def find(
    query: str | Predicate,
    *,
    where: Predicate | None = None,
    symmetries: Iterable[str] = (),
    labels: int | None = None,
    loss: Loss | str | None = None,
    game: GameLike = None,
    max_instances: int | None = None,
    max_hypotheses: int | None = None,
    timeout: float | None = 60,
    method: str = "auto",
    jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_key: str | None = None,
    dimacs: PathLike | None = None,
) -> Finding:
    """The class with the fewest instances, and then the fewest hypotheses, that satisfies a query.

    Parameters
    ----------
    query
        Text such as "vc == 1 and littlestone >= 3", or a predicate: a function from a `FiniteClass` to True,
        False, or None for "not decided".
    where
        A predicate that must hold as well as a text query. It sees only classes that satisfy the query.
    symmetries
        What the predicate ignores, out of "rows" (their order), "columns" (their order) and "labels"
        (renaming them within a column). Nothing is assumed, so by default `minimal` takes every arrangement.
    labels
        How many labels the cells may take: two, or as many as the loss has.
    loss
        The loss for the mistake bounds, or "any" to search for one too.
    game
        A game, as `mistake_bound` takes it, whose name then stands for its value in the query.
    max_instances, max_hypotheses, timeout
        Where to stop. Since a query may have no answer, the timeout is a minute unless it is set, or None.
    method
        "auto", or only "enumeration", or only "sat" (CaDiCaL), or the same formulas with "z3".
    jobs, scheduler
        Local processes, or the address of a Dask scheduler. They change the speed and nothing else.
    checkpoint, checkpoint_key
        A file that records progress, and from which the same search resumes. A predicate needs a key, which
        must change whenever the predicate does.
    dimacs
        A folder for each formula with which a SAT solver excludes sizes.

    Examples
    --------
    >>> found = find("vc < littlestone")
    >>> found.hypotheses, found.minimal, found.measures
    (<FiniteClass: 4 hypotheses, 3 instances, 2 labels>, True, {'vc': 1, 'littlestone': 2})
    >>> find("vc > littlestone", max_instances=3).verdict
    'none'
    """
    budget, workers = Budget(timeout), Workers(jobs, scheduler)
    question = ask(query, where, labels, loss, symmetries, game)
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}. {suggestion(str(method), METHODS)}")
    if method in ("sat", "z3") and "rows" not in question.symmetries:
        raise InputError(
            'a SAT solver sorts the rows, so it needs "rows" among the symmetries of a predicate, '
            "and measures that are declared unordered"
        )
    widest = most_instances(len(question.labels))
    max_instances = _limit("max_instances", max_instances, widest) or widest
    max_hypotheses = _limit("max_hypotheses", max_hypotheses, MAX_HYPOTHESES)
    saved = None if checkpoint is None else Checkpoint(checkpoint, question, method, checkpoint_key)
    folder = None if dimacs is None else _folder(dimacs, method)
    search = SmallestClassSearch(question, method, max_instances, max_hypotheses, saved, folder, budget)
    return search.run(workers, loss_matters=loss is not None)


def _limit(name: str, value: int | None, most: int) -> int | None:
    if value is not None and whole_number(name, value, 1) > most:
        raise LimitError(f"{name} is {value:,}, and the limit is {most:,}")
    return None if value is None else int(value)


def _folder(path: PathLike, method: str) -> Path:
    if method == "enumeration":
        raise InputError("enumeration makes no formulas, so dimacs needs another method")
    try:
        Path(path).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None
    check_outputs((Path(path) / "1x1.cnf", DIMACS))
    return Path(path)
