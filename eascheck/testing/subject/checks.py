"""What a learner is checked for, beside its bound."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from eascheck.runtime.errors import InputError, listed, suggestion
from eascheck.runtime.factories import takes
from eascheck.testing.kinds import CONTRACTS, Kind

CALL_TIMEOUT = 15.0
FALSE_ALARM = 1e-6
TOLERANCE = 1e-6


@dataclass(frozen=True)
class CheckOptions:
    contracts: frozenset[Kind] = frozenset(CONTRACTS)
    tolerance: float = TOLERANCE  # for chances and scores, relative and absolute
    save: Callable[[Any], Any] | None = None
    load: Callable[..., Any] | None = None
    reference: Callable[[int], Any] | None = None  # from the seed to a learner
    ignore: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if not (isinstance(self.tolerance, float | Real) and 0 <= float(self.tolerance) < float("inf")):
            raise InputError(f"tolerance must be a number, at least 0; got {self.tolerance!r}")
        save, load = self.save, self.load
        if (save, load) != (None, None) and not (
            callable(save) and callable(load) and takes(save, 0) and (takes(load, 0) or takes(load, 0, 0))
        ):
            raise InputError(
                "give save(learner) together with load(saved), or with load(fresh_learner, saved)"
            )


def chosen_contracts(contracts: Iterable[str] | None) -> frozenset[Kind]:
    """Exceptions and hangs may be named too, though they are checked in any case."""
    known = [kind.value for kind in (*CONTRACTS, Kind.EXCEPTION, Kind.HANG)]
    for name in (chosen := CONTRACTS if contracts is None else names("contracts", contracts)):
        if name not in known:
            raise InputError(f"there is no contract {name!r}. {suggestion(name, known)}")
    return frozenset(map(Kind, chosen))


def names(argument: str, given: Iterable[str]) -> frozenset[str]:
    items = [given] if isinstance(given, str) else listed(argument, given)
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{argument} must be a list of names; got {given!r:.60}")
    return frozenset(items)


def seconds_for_a_call(call_timeout: Any) -> float:
    if not (isinstance(call_timeout, float | Real) and float(call_timeout) > 0):
        raise InputError(f"call_timeout must be a number of seconds, above 0; got {call_timeout!r}")
    return float(call_timeout)
