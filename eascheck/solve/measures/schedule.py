"""`dimensions`: the measures take turns, so that a hard one holds up no other."""

from collections.abc import Iterable
from functools import partial

from eascheck.game.rules.base import Amount
from eascheck.model.classes import FiniteClass
from eascheck.model.problems import GameLike, read_game
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, LimitError, OutOfBudget
from eascheck.runtime.progress import progress
from eascheck.runtime.recursion import Run
from eascheck.solve.measures.games import measure_of_game
from eascheck.solve.measures.indexed import IndexedClass
from eascheck.solve.measures.inequalities import all_above
from eascheck.solve.measures.names import measures_named
from eascheck.solve.measures.registry import MEASURES, Bounds, Measure, Witness
from eascheck.solve.measures.results import Dimensions, Measurement

DEFAULT_SECONDS = 10.0
FIRST_TURN_SECONDS = 0.1


def dimensions(
    hypotheses: FiniteClass,
    only: str | Iterable[str] | None = None,
    timeout: float | None = None,
    *,
    all: bool = False,
    game: GameLike = None,
) -> Dimensions:
    """Measure a finite class.

    Parameters
    ----------
    only
        The names of the measures wanted, as a list or separated by commas; twelve dimensions by default,
        and every measure for "all". A game is a measure too, such as "bandit" or "list(2)".
    timeout
        Seconds for all the measures together. One that is not settled by then has the value None, and its
        proved bounds in `details`. By default several measures share 10 seconds, and a measure that is
        asked for alone runs to the end. Pass `math.inf` for no limit.
    all
        The same as only="all".
    game
        A game to measure as well, as `mistake_bound` takes it.

    Examples
    --------
    >>> found = dimensions(FiniteClass(["000", "100", "110", "111"]), only=["vc", "littlestone"])
    >>> found.vc, found["littlestone"]
    (1, 2)
    >>> found.details["vc"].witness
    {'instances': [0], 'hypotheses': [0, 1]}
    """
    expect("hypotheses", hypotheses, FiniteClass)
    if all and only is not None:
        raise InputError("give all or only, not both")
    wanted = measures_named(
        "all" if all else only, None if game is None else measure_of_game(read_game(game))
    )
    deadline = Budget(DEFAULT_SECONDS if timeout is None and len(wanted) > 1 else timeout)
    return measure_class(IndexedClass.of(hypotheses), wanted, deadline)


def measure_class(table: IndexedClass, wanted: list[Measure], deadline: Budget) -> Dimensions:
    searched_as = {
        one.name: on_these_labels(one, table.label_count) for one in wanted if not one.objection(table)
    }
    searches = {one.name: one for one in searched_as.values()}
    bounds = {name: Bounds(deadline) for name in searches}
    _take_turns(table, searches, bounds, deadline)

    def measurement(one: Measure) -> Measurement:
        if one.name not in searched_as:
            return Measurement(one.name, None, None, one.objection(table))
        reached = bounds[searched_as[one.name].name]
        if reached.upper is not None and reached.lower > reached.upper:
            fault = InputError if one.definition else RuntimeError
            raise fault(f"{one.name} was found to be at least {reached.lower} and at most {reached.upper}")
        reason = None if reached.settled else reached.obstacle or "the time limit was reached"
        witness = reached.witness and partial(_checked_witness, one, table, reached)
        found = Measurement(one.name, one.as_declared(reached.lower), reached.upper, reason, witness)
        if found and one.check and not one.costly_witness:
            _ = found.witness
        return found

    return Dimensions({one.name: measurement(one) for one in wanted})


def on_these_labels(one: Measure, labels: int) -> Measure:
    """The measure, or the built-in one that it equals if there are two labels."""
    twin = MEASURES.get(one.binary_twin or "") if labels <= 2 else None
    return one if twin is None or twin.definition else twin


def _checked_witness(one: Measure, table: IndexedClass, bounds: Bounds) -> Witness:
    assert bounds.witness is not None
    witness = bounds.witness()
    if one.check and not one.check(table, bounds.witnessed, witness):
        fault = InputError if one.definition else RuntimeError
        raise fault(f"the witness that {one.name} is {bounds.witnessed} fails its check: {witness!r:.200}")
    return witness


def _take_turns(
    table: IndexedClass, measures: dict[str, Measure], bounds: dict[str, Bounds], deadline: Budget
) -> None:
    """Give the unsettled measures longer and longer turns, until the deadline."""
    names = sorted(bounds, key=lambda name: (measures[name].on_request, measures[name].compiled))
    runs = {name: Run(measures[name].search(table, bounds[name])) for name in names}
    length = FIRST_TURN_SECONDS
    with progress("measuring") as say:
        while runs:
            for waiting, name in zip(range(len(runs), 0, -1), list(runs), strict=True):
                say(f"measuring {name}")
                share = deadline.remaining / waiting
                reached = bounds[name]
                reached.budget = Budget(share if len(runs) == 1 else min(share, length))
                try:
                    runs[name].advance(reached.budget)
                except OutOfBudget:
                    continue
                except LimitError as error:  # one measure's limit should not cost the others their values
                    if len(measures) == 1:
                        raise
                    reached.obstacle = str(error)
                del runs[name]
            if deadline.remaining < FIRST_TURN_SECONDS / 10:
                break
            for name in list(runs):
                if bounds[name].witnessed == bounds[name].lower == _ceiling(table, name, measures, bounds):
                    bounds[name].cap(bounds[name].lower)
                    del runs[name]
            length *= 3
    for name in runs:
        if (ceiling := _ceiling(table, name, measures, bounds)) is not None:
            bounds[name].cap(ceiling)


def _ceiling(
    table: IndexedClass, name: str, measures: dict[str, Measure], bounds: dict[str, Bounds]
) -> Amount | None:
    """The least upper bound of a measure, or of one that is known to be no smaller."""
    names = [name] if table.partial or measures[name].definition else all_above(name, table.label_count)
    trusted = [
        other for other in names if other == name or (other in bounds and not measures[other].definition)
    ]
    return min((upper for other in trusted if (upper := bounds[other].upper) is not None), default=None)
