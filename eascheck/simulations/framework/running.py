"""Running simulations by name."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from eascheck.runtime.errors import InputError, suggestion, whole_number
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.progress import progress
from eascheck.runtime.tasks import Workers
from eascheck.simulations.framework.definition import Simulation
from eascheck.simulations.framework.invariants import FALSE_ALARM, Invariant
from eascheck.simulations.framework.registry import Entry, catalogue, entry_named

if TYPE_CHECKING:
    from eascheck.display.plots import Plot


@dataclass(frozen=True)
class Result(Printed):
    """One seeded run. It is true if every invariant held."""

    entry: Entry = field(repr=False)
    seed: int
    parameters: dict[str, Any]
    false_alarm: float
    invariants: tuple[Invariant, ...] = field(repr=False)
    plots: tuple["Plot", ...] = field(repr=False)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def failures(self) -> list[Invariant]:
        return [invariant for invariant in self.invariants if not invariant.holds]

    @property
    def holds(self) -> bool:
        return not self.failures

    @property
    def verdict(self) -> str:
        """Whether the invariants "held" in this run, which proves nothing, or one "failed"."""
        return "held" if self else "failed"

    def __bool__(self) -> bool:
        return self.holds

    @property
    def command(self) -> str:
        """A command line with this run's seed and parameters."""
        flags = (f"--{name.replace('_', '-')}={value}" for name, value in self.parameters.items())
        return shlex.join(["eascheck", "simulate", self.name, f"--seed={self.seed}", *flags])

    def facts(self) -> dict[str, Any]:
        return {
            "simulation": self.name,
            "title": self.entry.title,
            "source": self.entry.source,
            "seed": self.seed,
            "parameters": self.parameters,
            "command": self.command,
            "false_alarm": self.false_alarm,
            "holds": self.holds,
            "invariants": [invariant.facts() for invariant in self.invariants],
        }


def simulate(
    name: str,
    /,
    *,
    seed: int = 0,
    quick: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    parts: Mapping[str, Any] | None = None,
    **parameters: Any,
) -> Result:
    """Run one simulation. `quick` makes the defaults small, and `parts` swaps in learners or samplers."""
    entry = entry_named(name)
    simulation = configure(entry, parameters, quick, parts)
    return run(entry, simulation, seed, Workers(jobs, scheduler), FALSE_ALARM)


def simulate_all(
    *, seed: int = 0, quick: bool = False, jobs: int = 1, scheduler: str | None = None
) -> Iterator[Result]:
    """Run every simulation in turn. Together they have the false-alarm rate that one has alone."""
    entries = catalogue()
    for entry in entries:
        simulation = configure(entry, {}, quick)
        yield run(entry, simulation, seed, Workers(jobs, scheduler), FALSE_ALARM / len(entries))


def configure(
    entry: Entry, given: Mapping[str, Any], quick: bool, parts: Mapping[str, Any] | None = None
) -> Simulation:
    kind, parts = entry.load(), parts or {}
    known = kind.parameters()
    for noun, names, allowed in (("parameter", given, list(known)), ("part", parts, kind.parts())):
        for name in names:
            if name not in allowed:
                raise InputError(f"{entry.name} has no {noun} {name!r}. {suggestion(name, allowed)}")
    values = {name: parameter.quick for name, parameter in known.items()} if quick else {}
    values |= {name: known[name].read(name, value) for name, value in given.items()}
    return kind(**values, **parts)


def run(entry: Entry, simulation: Simulation, seed: int, workers: Workers, false_alarm: float) -> Result:
    from eascheck.simulations.framework.lab import Lab

    seed = whole_number("seed", seed)
    lab = Lab(entry.name, seed, workers)
    with progress(entry.name):
        simulation.read_inputs()
        simulation.run(lab)
    parameters = {name: getattr(simulation, name) for name in simulation.parameters()}
    return Result(entry, seed, parameters, false_alarm, lab.invariants(false_alarm), tuple(lab.plots))
