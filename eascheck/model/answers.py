"""What a solver says about a problem."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any, Protocol

from eascheck.model.certificates import Certificate, Verification, verify_problem
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.resources import Resources, collector_paused

Count = int | Fraction


class Verdict(StrEnum):
    BOUNDED = "bounded"
    FINITE = "finite"
    UNLEARNABLE = "unlearnable"
    UNKNOWN = "unknown"

    def __repr__(self) -> str:
        return repr(self.value)


class Evidence(Protocol):
    """What stands behind a verdict. Each part is built only when it is asked for."""

    def proof(self, budget: Budget) -> dict[str, Any]:
        """The certificate's `kind` and the fields of that kind, in plain Python values."""

    def learner(self) -> Any:
        """A fresh learner that meets the verdict."""

    def adversary(self) -> Any:
        """A fresh Nature that shows no learner does better."""


@dataclass(eq=False)
class Answer(Printed):
    """A verdict, with the bounds that were proved. It is true only if finitely many mistakes suffice.

    `lower` and `upper` bound the optimal number of mistakes, and None stands for "no finite bound is
    known". `reason` says why a verdict is "unknown", and `notes` what else follows from it.
    """

    problem: Problem = field(repr=False)
    verdict: Verdict
    lower: Count | None
    upper: Count | None
    evidence: Evidence | None = field(default=None, repr=False)
    reason: str | None = field(default=None, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    facts: dict[str, Any] = field(default_factory=dict, repr=False)  # further keys for `check --json`
    resources: Resources = field(default=Resources(), repr=False)
    _certificate: Certificate | None = field(default=None, init=False, repr=False)

    @classmethod
    def unknown(cls, problem: Problem, reason: str) -> "Answer":
        """For a finite class of which nothing was found out, with the ceiling that its rules give."""
        return cls(problem, Verdict.UNKNOWN, 0, problem.rules.ceiling(problem.rules.start()), reason=reason)

    @property
    def mistakes(self) -> Count | None:
        """The exact optimum, or None unless the verdict is "bounded"."""
        return self.lower if self.verdict == Verdict.BOUNDED else None

    @property
    def game(self) -> str:
        """The game that was played, in words."""
        return str(self.problem)

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.BOUNDED, Verdict.FINITE)

    @property
    def certificate(self) -> Certificate | None:
        """The proof of the verdict, built on first use. An unknown verdict has none."""
        return None if self.evidence is None else self.certify()

    @collector_paused()
    def certify(self, timeout: float | None = None) -> Certificate:
        """The certificate, or `OutOfBudget` if building it takes longer than `timeout` seconds."""
        if self._certificate is None:
            proof = self._evidence().proof(Budget(timeout))
            self._certificate = Certificate.of(self.verdict, self.mistakes, proof)
        return self._certificate

    def verify(self, timeout: float | None = None, *, compiled: bool | None = None) -> Verification:
        """Have the independent checker confirm this answer: with the standard library alone, if `compiled` is False."""
        budget = Budget(timeout)
        return verify_problem(self.problem, self.certify(timeout), budget, self.resources, compiled)

    def learner(self) -> Any:
        """A fresh learner that meets the verdict."""
        return self._evidence().learner()

    def adversary(self) -> Any:
        """A fresh Nature, for `play`, that shows that no learner does better."""
        return self._evidence().adversary()

    def _evidence(self) -> Evidence:
        if self.evidence is None:
            raise InputError(f"this answer is unknown, because {self.reason}; it comes with no evidence")
        return self.evidence
