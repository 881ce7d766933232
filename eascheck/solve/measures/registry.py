"""What a measure is, and the measures by name."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import partial
from math import isfinite
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from eascheck.game.rules.base import Amount, exact
from eascheck.model.losses import Loss
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget, suggestion
from eascheck.runtime.recursion import Call, finish
from eascheck.solve.measures.circuits.unknowns import AtLeast, BoundCircuit, UnknownClass
from eascheck.solve.measures.indexed import IndexedClass
from eascheck.solve.measures.ranges import Limit

Witness = dict[str, Any]
MAX_REMEMBERED_BITS = 1 << 31  # for one search's memory of the positions that it has seen
_UNLIMITED = Budget()


class Bounds:
    """What a search has proved so far. It keeps this true at every pause, and ends with the bounds equal."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget  # of the current turn, for steps that cannot pause
        self.lower: Amount = 0
        self.upper: Amount | None = None
        self.witness: Callable[[], Witness] | None = None
        self.witnessed: Amount = 0  # the bound that the witness shows
        self.solving = 0.0  # the microseconds that a SAT solver has spent, as estimated without a clock
        self.obstacle: str | None = None  # why the search ended early, if not for lack of time

    def reach(self, lower: Amount, witness: Callable[[], Witness]) -> None:
        """Record a lower bound, and how to build its witness if anyone asks."""
        self.lower, self.witness, self.witnessed = lower, witness, lower

    def cap(self, upper: Amount) -> None:
        """Record an upper bound."""
        if self.upper is None or upper < self.upper:
            self.upper = upper

    def attain(self, upper: Amount, witness: Callable[[], Witness]) -> None:
        """For a measure that is a minimum: record an upper bound and its witness."""
        self.cap(upper)
        self.witness, self.witnessed = witness, upper

    @property
    def settled(self) -> bool:
        return self.lower == self.upper


Procedure = Callable[[IndexedClass, Bounds], Call[None]]


@dataclass(frozen=True)
class Measure:
    """Nothing is assumed of a measure that it does not declare here."""

    name: str
    title: str
    search: Procedure
    check: Callable[[IndexedClass, Amount, Witness], bool] | None = None  # whether a witness shows a bound

    # Its traits.
    binary: bool = False  # defined for at most two labels
    numeric: bool = False  # defined for labels that are numbers
    takes_partial: bool = False
    unordered: bool = False  # unchanged by reordering the hypotheses or the instances
    any_row_order: bool = False  # unchanged at least by reordering the hypotheses
    symmetric: bool = False  # unchanged by permuting the labels at one instance
    repeatable: bool = False  # unchanged by repeating an instance
    monotone: bool = False  # never lowered by adding a hypothesis
    gradual: bool = False  # and raised by at most 1
    fractional: bool = False  # its values need not be whole
    binary_twin: str | None = None  # the measure that it equals, witness and all, on two labels

    # What `find` can use: its range under classification loss, and its circuits.
    least: Limit | None = None  # on every class of at least so many hypotheses
    most: Limit | None = None  # on every class of at most so many
    circuit: BoundCircuit | None = None
    tallies: bool = False  # its circuit counts hypotheses, at which a solver is slow
    scale: Callable[[UnknownClass], int] | None = None  # makes a fractional measure whole, for its circuit
    hardest_subclass: AtLeast | None = None  # the circuit of what it is the greatest of, over all subclasses
    quick: Callable[[IndexedClass, Loss, Budget], int] | None = None  # its value on a small class
    under_loss: dict[str, Any] | None = None  # the options of `mistake_bound`, if a loss can change it
    cost: int = 1  # of measuring a small class, roughly, where the VC dimension costs 1

    # How it is listed and run.
    place: int = 1000
    aliases: tuple[str, ...] = ()
    on_request: bool = False  # `dimensions` leaves it out by default
    compiled: bool = False  # it starts by loading a kernel, so it takes its turn after the others
    costly_witness: bool = False  # which is built and checked only if someone asks for it
    pauses: bool = True  # its search yields often enough for a time limit to stop it
    definition: Any = field(default=None, repr=False)  # the function or game that a user wrote, if one did

    def objection(self, table: IndexedClass) -> str | None:
        """Why it does not apply to a class, if it does not."""
        if table.partial and not self.takes_partial:
            return "it needs a label in every cell"
        if self.binary and table.label_count > 2:
            return f"it needs two labels, and this class has {table.label_count}"
        if self.numeric and not all(isinstance(y, Real) and isfinite(y) for y in table.labels):
            return "it needs labels that are numbers"
        return None

    def value(self, table: IndexedClass | np.ndarray, budget: Budget = _UNLIMITED) -> Amount | None:
        """The measure of distinct rows of label codes, or None if it does not apply. May be `OutOfBudget`.

        Pass one `IndexedClass` to several measures, and they share its bitsets.

        >>> MEASURES["vc"].value(np.array([[0, 0], [0, 1], [1, 1]], np.uint8))
        1
        """
        table = table if isinstance(table, IndexedClass) else IndexedClass(table)
        if self.objection(table):
            return None
        bounds = Bounds(budget)
        finish(self.search(table, bounds), budget)
        if bounds.obstacle:
            raise OutOfBudget(bounds.obstacle)
        return self.as_declared(bounds.lower)

    def as_declared(self, value: Amount) -> Amount:
        if self.definition and not self.fractional and isinstance(exact(value), Fraction):
            remedy = "fractional=True" if inspect.isfunction(self.definition) else 'no trait "whole"'
            raise InputError(f"the measure {self.name} took the value {value}, so declare it with {remedy}")
        return value


DIMENSION: dict[str, Any] = {"unordered": True, "symmetric": True, "monotone": True, "repeatable": True}
"""The traits that most combinatorial dimensions have."""

MEASURES: dict[str, Measure] = {}
PARAMETRIZED: dict[str, Callable[[str, Fraction], Measure]] = {}
"""By how they are written, such as "fat(g)": what makes the measure of a name and a number."""

Function = TypeVar("Function", bound=Callable[..., Any])


def built_in(name: str, title: str, **traits: Any) -> Callable[[Function], Function]:
    """Register one of the package's own searches."""

    def register(search: Function) -> Function:
        _enter(Measure(name, title, search, **traits))
        return search

    return register


def measure(name: str, title: str = "", **traits: Any) -> Callable[[Function], Function]:
    """Register a function as a measure, which `dimensions` and `find` then know by this name.

    The function takes a `FiniteClass` and returns a number. The traits are the fields of `Measure`, and
    none is assumed.

    A measure that a timeout can stop is a generator of a table and its `Bounds`. It keeps the bounds true whenever
    it yields, and ends with them equal. Yielding another generator calls it, to any depth. Each file in
    `solve/measures/definitions/` is a whole example.

    >>> @measure("widest_split", "most labels at one instance")
    ... def widest_split(table, bounds):
    ...     bounds.cap(table.label_count)
    ...     for x, sides in enumerate(table.columns):
    ...         if len(sides) > bounds.lower:
    ...             bounds.reach(len(sides), lambda x=x: {"instance": x})
    ...         yield  # the search may be paused here
    ...     bounds.cap(bounds.lower)
    >>> MEASURES.pop("widest_split").value(np.array([[0, 0], [1, 0], [2, 1]], np.uint8))
    3
    """
    if not isinstance(name, str):
        raise InputError('a measure needs a name, as in @measure("widest_split")')
    known = [part.name for part in fields(Measure)][3:-2]
    for trait in sorted(traits.keys() - known):
        raise InputError(f"a measure has no trait {trait!r}. {suggestion(trait, known)}")

    def register(function: Function) -> Function:
        is_plain = len(inspect.signature(function).parameters) == 1
        search = partial(_at_once, name, function) if is_plain else function
        _enter(Measure(name, title or name, search, pauses=not is_plain, definition=function, **traits))
        return function

    return register


def _enter(new: Measure) -> None:
    listed = sorted((MEASURES | {new.name: new}).values(), key=lambda one: one.place)
    MEASURES.clear()
    MEASURES.update((one.name, one) for one in listed)


def _at_once(name: str, function: Callable[..., Any], table: IndexedClass, bounds: Bounds) -> Call[None]:
    value = function(table.as_class())
    value = int(value) if isinstance(value, bool | np.bool_) else value
    if not (isinstance(value, Real) and float(value) >= 0):
        raise InputError(f"the measure {name} must return a number, at least 0; got {value!r:.60}")
    bounds.lower = bounds.upper = exact(value)
    yield from ()
