"""A failed game that can be saved, replayed, and pasted into a test."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from math import inf
from textwrap import indent
from typing import Any, Self

import numpy as np

from eascheck.runtime.errors import InputError
from eascheck.runtime.files import PathLike
from eascheck.runtime.notebooks import Displayed
from eascheck.testing.failed_games import FailedGame, Step
from eascheck.testing.kinds import Kind
from eascheck.testing.regressions import assert_game
from eascheck.testing.subject.checks import TOLERANCE
from eascheck.testing.subject.models import Model, quietly

LONGEST_PERIOD = 12
LINE = 100
_IMPORTS = {
    r"Fraction\(": "from fractions import Fraction",
    r"inf\b": "from math import inf",
    r"nan\b": "from math import nan",
    r"array\(": "from numpy import array",
    r"Loss\(": "from eascheck import Loss",
}


class Witness(FailedGame, Displayed):
    __doc__ = FailedGame.__doc__

    def _arguments(self) -> dict[str, Any]:
        """Those for `assert_game`, less the ones that have their default."""
        arguments: dict[str, Any] = {}
        if self.best is not None:
            arguments = {"regret": self.allowed - self.best, "best": self.best}
        elif self.allowed != inf:
            arguments = {"deadline" if self.deadline else "bound": self.allowed}
        if self.actions is None:
            arguments |= (
                {"labels": list(self.loss.labels)} if self.loss.is_classification else {"loss": self.loss}
            )
        for name, value, is_given in (
            ("actions", self.actions, self.actions is not None),
            ("reveals", False, not self.reveals),
            ("at_least", self.mistakes + 1, self.kind == Kind.PEEKED),
            ("expected", self.expected, self.expected is not None),
            ("tolerance", self.tolerance, self.tolerance != TOLERANCE),
            ("contracts", self.contracts, self.contracts is not None),
            ("randomized", True, self.seed is not None),
            ("seed", self.seed, self.seed is not None),
        ):
            arguments |= {name: value} if is_given else {}
        return arguments

    def as_test(self, factory: str = "factory", setup: Sequence[str] = ()) -> str:
        """A pytest function that fails while the learner still fails this game. It needs no class.

        It begins with the lines of `setup`, which may define the factory.
        """
        if self.script:
            return f"def test_{self.kind}_regression() -> None:\n" + indent(
                "\n".join([*setup, self.script, ""]), "    "
            )
        lines = listing(self.steps)
        arguments = [factory, "game", *(f"{name}={value!r}" for name, value in self._arguments().items())]
        arguments += ["save=save", "load=load"] * self.own_saving
        call = f"assert_game({', '.join(arguments)})"
        return "\n".join([
            f"def test_{self.kind}_regression() -> None:",
            *(f"    {line}" for line in [*imports([*lines, call]), "from eascheck.testing import assert_game", *setup]),
            "",
            "    game = [",
            *(f"        {line}" for line in lines),
            "    ]",
            f"    {call}",
            "",
        ])  # fmt: skip

    def save(self, path: PathLike) -> None:
        from eascheck.testing.witness_files import save_witness

        save_witness(self, path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        from eascheck.testing.witness_files import load_witness

        return cls(**vars(load_witness(path)))

    def check(
        self,
        factory: Any,
        *,
        save: Callable[[Any], Any] | None = None,
        load: Callable[..., Any] | None = None,
    ) -> None:
        """Raise `AssertionError` if this factory's learner fails the game too."""
        __tracebackhide__ = True
        if self.own_saving and save is None:
            raise InputError("this game saves and loads the learner: pass save= and load= again")
        if self.script:
            model = Model(factory, save=save, load=load)
            factory, (save, load) = partial(model.learner, self.loss.labels, self.sparse), model.saving()
        with quietly() if self.script else nullcontext():
            assert_game(factory, self.steps, **self._arguments(), save=save, load=load)


def imports(lines: Sequence[str]) -> list[str]:
    """What these lines of values need."""
    text = "\n".join(lines)
    return [line for name, line in _IMPORTS.items() if re.search(rf"\b{name}", text)]


def listing(steps: Sequence[Step]) -> list[str]:
    """The items of a Python list, in lines, with repeats folded."""
    lines = [""]
    for block, laps in _fold(list(map(_source, steps))):
        item = ", ".join(block) if laps == 1 else f"*[{', '.join(block)}] * {laps}"
        lines += [""] * (bool(lines[-1]) and len(lines[-1]) + len(item) > LINE - 10)
        lines[-1] += f" {item},"
    return [line[1:] for line in lines if line]


def _source(step: Step) -> str:
    if isinstance(step, str) or not isinstance(step[0], np.ndarray):
        return repr(step)
    return f"(array({step[0].tolist()}),{''.join(f' {label!r}' for label in step[1:])})"


def _fold(texts: list[str]) -> Iterator[tuple[list[str], int]]:
    """The steps as blocks, each with the number of times that it repeats."""
    start = 0
    while start < len(texts):
        period, laps = 1, 1
        for size in range(1, LONGEST_PERIOD + 1):
            block, count = texts[start : start + size], 1
            while texts[start + count * size : start + (count + 1) * size] == block:
                count += 1
            if count > 2 and size * count > period * laps:
                period, laps = size, count
        yield texts[start : start + period], laps
        start += period * laps
