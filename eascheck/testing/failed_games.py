"""A game that shows a fault, in the user's terms, and as a table for a person."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import indent
from typing import Any

import numpy as np

from eascheck.model.losses import Loss
from eascheck.testing.kinds import Kind
from eascheck.testing.rules.positions import Allowance
from eascheck.testing.subject.checks import TOLERANCE

COPY_STEP, SAVE_STEP, SWITCH_STEP = "copy", "save", "switch"
Step = tuple[Any, Any] | tuple[Any] | str
"""A round (instance, label), an extra prediction (instance,), "copy", "save", or "switch" between two learners."""

SHOWN_RUN = 4  # rounds without a mistake; more are folded into a line
SHOWN_LINES = 60


@dataclass(eq=False)
class FailedGame:
    """A game that a fresh learner has been seen to fail.

    Attributes
    ----------
    target
        The index of a row as the rows were given, or for a sequence class a `Lasso`.
    steps
        The rounds, and any extra predictions, copies and rounds of another learner among them. `instances` and
        `labels` have the learner's own rounds.
    predictions
        The learner's, for each round that it completed: None where it gave no label.
    allowed
        The target's bound, or with `deadline` the last round in which it may cost a mistake.
    loop, laps
        If the last `loop` rounds cost a mistake each time that they are played again: for how many laps that
        was seen, or None if the learner returns to the same state, and so errs `forever`.
    seed
        What the factory of a randomized learner was given.
    best
        For regret: the target's own mistakes, which `allowed` includes.
    reveals
        Whether the learner has `update(x, told)`, and not `update(x, prediction, told)`.
    actions
        If Nature's replies depend on the learner's actions: each action with its cost. `labels` is then what
        the learner was told.
    expected, tolerance
        The method that differed from the reference's in the last round, with what the reference returned.
    own_saving, contracts
        Whether "save" stands for the user's own functions; and the contracts, if only some were checked.
    traceback
        Of the learner's exception.
    script, sparse
        From `audit`: lines that show the fault without eascheck, and whether the instances were given sparse.
    """

    kind: Kind
    message: str
    target: Any
    steps: list[Step] = field(repr=False)
    predictions: list[Any] = field(repr=False)
    loss: Loss = field(repr=False)
    allowed: Allowance = field(repr=False)
    deadline: bool = field(default=False, repr=False)
    loop: int | None = field(default=None, repr=False)
    laps: int | None = field(default=None, repr=False)
    seed: int | None = field(default=None, repr=False)
    best: int | None = field(default=None, repr=False)
    reveals: bool = field(default=True, repr=False)
    actions: list[tuple[Any, Any]] | None = field(default=None, repr=False)
    expected: tuple[str, Any] | None = field(default=None, repr=False)
    tolerance: float = field(default=TOLERANCE, repr=False)
    own_saving: bool = field(default=False, repr=False)
    contracts: list[str] | None = field(default=None, repr=False)
    traceback: str | None = field(default=None, repr=False)
    script: str | None = field(default=None, repr=False)
    sparse: bool = field(default=False, repr=False)

    @property
    def instances(self) -> list[Any]:
        """What the learner is shown, round by round."""
        return [step[0] for step, own in self._owned() if own and _is_round(step)]

    @property
    def labels(self) -> list[Any]:
        """The true labels. They are the target's, except in the rounds that `errors=` allows."""
        return [step[-1] for step, own in self._owned() if own and _is_round(step)]

    def _owned(self) -> Iterator[tuple[Step, bool]]:
        """Each step but the switches, and whether it is this learner's."""
        own = True
        for step in self.steps:
            if isinstance(step, str) and step == SWITCH_STEP:
                own = not own
            else:
                yield step, own

    @property
    def losses(self) -> list[Any]:
        if self.actions is not None:
            return [cost for _, cost in self.actions[: len(self.predictions)]]
        pairs = zip(self.predictions, self.labels, strict=False)
        return [self.loss(prediction, label) for prediction, label in pairs]

    @property
    def mistakes(self) -> Any:
        return sum(self.losses)

    @property
    def forever(self) -> bool:
        return self.loop is not None and self.laps is None

    def __str__(self) -> str:
        if self.script:
            return f"{self.message}\n{indent(self.script, '    ')}"
        lines = list(self._lines())
        if len(lines) > SHOWN_LINES:
            half = SHOWN_LINES // 2
            lines[half:-half] = [("…", f"{len(lines) - 2 * half:,} more lines", "", "", "")]
        rows = [("round", "instance", "predicted", "label" if self.actions is None else "told", ""), *lines]
        widths = [max(len(row[i]) for row in rows if row[3] or not i) for i in range(4)]
        table = ["  " + "  ".join(map(str.ljust, row, [*widths, 0])).rstrip() for row in rows]
        return "\n".join([self.message, *(table if lines else []), *self._loop_sentence()])

    def _lines(self) -> Iterator[tuple[str, ...]]:
        entries, losses, number, mistakes = list[tuple[bool, tuple[str, ...]]](), self.losses, 0, 0
        for step, own in self._owned():
            if not (own and _is_round(step)):
                if isinstance(step, str):
                    act = "the learner is " + ("copied" if step == COPY_STEP else "saved and loaded")
                elif own:
                    act = f"an extra prediction of {plain(step[0])!r}"
                else:
                    act = f"another learner is shown {plain(step[0])!r}, with the label {step[-1]!r}"
                entries.append((False, ("", act, "", "", "")))
                continue
            finished, number = number < len(losses), number + 1
            erred = finished and losses[number - 1]
            mistakes += erred
            said = repr(self.predictions[number - 1]) if finished else ""
            paid = f"mistake {mistakes}" if self.actions is None else f"costs {erred}, in all {mistakes}"
            remark = paid if erred else "" if finished else "unfinished"
            line = str(number), repr(plain(step[0])), said, repr(step[-1]), remark
            entries.append((not remark and number < len(losses), line))
        for quiet, group in groupby(entries, lambda entry: entry[0]):
            lines = [line for _, line in group]
            if quiet and len(lines) > SHOWN_RUN:
                used = list(dict.fromkeys(line[1] for line in lines))
                which = ", ".join(used) if len(used) <= SHOWN_RUN else f"{len(used):,} different instances"
                lines = [
                    (
                        f"{lines[0][0]}-{lines[-1][0]}",
                        f"{len(lines):,} rounds without a mistake, on {which}",
                        "",
                        "",
                        "",
                    )
                ]
            yield from lines

    def _loop_sentence(self) -> list[str]:
        if self.loop is None:
            return []
        ending = "the last round" if self.loop == 1 else f"the last {self.loop:,} rounds"
        if self.forever:
            return [f"The mistakes can repeat forever: playing {ending} again leads back to the same state."]
        return [
            f"The mistakes may repeat forever: {ending}, played {self.laps} more times, cost one each time."
        ]


def _is_round(step: Step) -> bool:
    return not isinstance(step, str) and len(step) == 2


def plain(instance: Any) -> Any:
    return instance.tolist() if isinstance(instance, np.ndarray) else instance
