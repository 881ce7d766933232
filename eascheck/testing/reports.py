"""What the tester found."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from eascheck.runtime.notebooks import Displayed
from eascheck.testing.witnesses import Witness

ASSUMPTIONS = (
    "The factory always builds the same learner, and nothing else changes it or what it reads during a game.",
    "The state is all that can be reached from the learner: attributes, classes, closures, globals and defaults.",
    "Python's built-ins, its plain libraries and NumPy give equal results on equal states.",
    "The learner does not look at the addresses of objects, as `repr` and `is` can.",
    "Each round is one predict and then one update. The other contracts were checked on some games only.",
)


class LearnerVerdict(StrEnum):
    PROVED = "proved"
    VIOLATED = "violated"
    NOT_FOUND = "not_found"

    __repr__ = str.__repr__


@dataclass(eq=False)
class Report(Displayed):
    """Only "proved" is true. To accept "not_found" as well, use `assert_learner` or `raise_if_violated`.

    Attributes
    ----------
    claim
        What was tested, in words.
    witness, other_witnesses
        If violated: the game that shows it, and games that show further broken contracts.
    worst, longest
        The most mistakes and the most rounds in a game. After a proof, no game has more than `worst` mistakes.
    calls, shrink_calls
        The calls of `predict` and `update` that searching took, and that shrinking took.
    states, assumptions
        If proved: how many states of the game and the learner were exhausted, and what the proof assumes.
    false_alarm
        For a randomized learner: the chance, at most, of "violated" if its expected mistakes meet the bound.
    inconclusive
        Nothing was found, but the search was stopped before it had made 500 calls and finished a game.
    error
        The learner's own exception, if `witness` ends in one.
    weaknesses, not_applicable
        From `audit`: games that the learner plays badly, perhaps by design; and what could not be tried on it.
    """

    verdict: LearnerVerdict
    claim: str
    witness: Witness | None = None
    worst: Any = 0
    longest: int = 0
    calls: int = 0
    shrink_calls: int = field(default=0, repr=False)
    seed: int = field(default=0, repr=False)
    states: int | None = field(default=None, repr=False)
    false_alarm: float | None = field(default=None, repr=False)
    other_witnesses: tuple[Witness, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    hypotheses: Any = field(default=None, repr=False)
    inconclusive: bool = field(default=False, repr=False)
    error: BaseException | None = field(default=None, repr=False)
    weaknesses: tuple[Witness, ...] = field(default=(), repr=False)
    not_applicable: tuple[str, ...] = field(default=(), repr=False)
    counted: str | None = field(default="mistakes", repr=False)  # what `worst` is, if a bound was tested
    ignored: tuple[str, ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        return self.verdict == LearnerVerdict.PROVED

    @property
    def assumptions(self) -> tuple[str, ...]:
        declared = (
            f"`{name}` makes no difference to what the learner does, as was declared. It was spot-checked only."
            for name in self.ignored
        )
        return (*ASSUMPTIONS, *declared) if self else ()

    def __str__(self) -> str:
        effort = f"{self.calls:,} calls, seed {self.seed}"
        if self.witness is not None:
            lines = [
                _entry("Violated", self.witness),
                *(_entry("Also", other) for other in self.other_witnesses),
                f"Tested: {self.claim} ({effort}).",
            ]
        elif self:
            lines = [
                f"Proved: {self.claim}."
                + f" The most {self.counted} in any game: {self.worst}." * bool(self.counted),
                f"All {self.states:,} reachable states were exhausted ({effort}). The proof assumes:",
                *(f"- {assumption}" for assumption in self.assumptions),
            ]
        else:
            lines = [
                f"Not found: the search met no violation, though one may exist. Tested: {self.claim}.",
                f"Most {self.counted} in a game: {self.worst}. " * bool(self.counted)
                + f"Most rounds: {self.longest:,}. Used {effort}.",
            ]
        lines += [_entry("Weakness, perhaps by design", weakness) for weakness in self.weaknesses]
        return "\n".join([*lines, *(f"Does not apply: {text}" for text in self.not_applicable), *self.notes])

    def raise_if_violated(self) -> "Report":
        __tracebackhide__ = True
        if self.witness is not None:
            test = f"\n\nTo keep this game as a test:\n\n{self.witness.as_test()}" * (not self.witness.script)
            raise AssertionError(f"{self}{test}") from self.error
        return self

    def raise_unless_passed(self, *, strict: bool = False) -> "Report":
        """The same, but it also fails if next to nothing was tested, and with `strict` on an audit's weakness."""
        __tracebackhide__ = True
        if self.raise_if_violated().inconclusive:
            raise AssertionError(f"Too little was tested to pass: raise timeout or calls.\n{self}")
        if strict and self.weaknesses:
            raise AssertionError(f"The audit found a weakness.\n{self}")
        return self


def _entry(heading: str, witness: Witness) -> str:
    traceback = "" if witness.script else witness.traceback or ""
    return f"{heading} ({witness.kind}): {witness}" + f"\n{traceback}".rstrip()
