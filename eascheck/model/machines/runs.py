"""What every kind of machine shares: a run that counts its steps and can be paused."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import Self

from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import OutOfBudget, whole_number
from eascheck.runtime.text import counted

CALL_STEPS = 10**8  # how long a machine may run when it is called as a function


class RunStatus(StrEnum):
    RUNNING = "running"  # not halted so far, which says nothing about later
    HALTED = "halted"
    OUT_OF_MEMORY = "out of memory"  # the interpreter can go no further, which says nothing either


class Computation(ABC):
    """A computation in progress. `output` is None until it halts."""

    steps = 0
    status = RunStatus.RUNNING
    output: int | None = None

    @property
    def halted(self) -> bool:
        return self.status is RunStatus.HALTED

    def advance(self, steps: int | None, *, timeout: float | None = None) -> Self:
        """Take up to `steps` more steps, or with None any number, but pause after `timeout` seconds."""
        end = None if steps is None else self.steps + step_count("steps", steps)
        budget = None if timeout is None else Budget(timeout)
        while self.status is RunStatus.RUNNING and self.steps != end and not (budget and budget.expired):
            self._slice(None if end is None else end - self.steps)
        return self

    @abstractmethod
    def _slice(self, steps: int | None) -> None:
        """Make some progress, of at most `steps` steps."""

    def __repr__(self) -> str:
        result = f", output {self.output}" if self.halted else ""
        return f"<{self.status} after {counted(self.steps, 'step')}{result}>"


class Machine(ABC):
    """A partial function on the natural numbers, with a cost in steps."""

    name: str | None
    size: int  # states or instructions

    @abstractmethod
    def start(self, n: int) -> Computation:
        """A run on `n` that has taken no step yet."""

    def __call__(self, n: int, steps: int = CALL_STEPS) -> int:
        """The output on `n`. Raises OutOfBudget if there is none within `steps` steps."""
        run = self.start(n).advance(steps)
        if run.output is None:
            raise OutOfBudget(
                f"{self.name or 'the machine'} gave no output: {run.status} at step {run.steps:,}"
            )
        return run.output


def step_count(name: str, value: object) -> int:
    """`whole_number`, with a short cut for the millions of runs that last only a few steps."""
    return value if type(value) is int and value >= 0 else whole_number(name, value)
