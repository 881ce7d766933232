"""When a learner errs on i.i.d. instances, exactly."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import islice
from math import lcm
from operator import mul
from typing import Any, Literal

from eascheck.game.loop import Learner
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss, loss_for
from eascheck.runtime.budget import Budget, clock
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.runtime.factories import seeded
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.progress import progress
from eascheck.solve.distributions.chains import MarkovChain
from eascheck.solve.distributions.closed_forms import closed_form
from eascheck.solve.distributions.machines import explore
from eascheck.solve.distributions.weights import read_weights, row_number

DEFAULT_MAX_STATES = 10_000


@dataclass(frozen=True)
class ErrorProbabilities(Printed):
    """SymPy expressions in the symbol `n`. It is true only if they were found; if not, `reason` says why.

    Attributes
    ----------
    at_step
        The probability of an error at step n, for n ≥ 1.
    after_step
        The probability of an error at some step later than n, for n ≥ 0.
    expected_total
        The expected number of errors, which may be `oo`.
    infinitely_often
        The probability of infinitely many errors.
    states
        How many states of the learner were reached.
    """

    verdict: Literal["exact", "unknown"]
    at_step: Any = None
    after_step: Any = None
    expected_total: Any = None
    infinitely_often: Any = None
    states: int | None = None
    reason: str | None = None
    n: Any = field(default=None, repr=False)
    _chain: MarkovChain | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "exact"

    def at(self, step: int) -> Fraction:
        """`at_step` as a fraction, which substitution does not give if the expression holds roots."""
        chain = self._known()
        return _expectation(chain, whole_number("step", step, 1) - 1, chain.risk) / chain.scale

    def after(self, step: int) -> Fraction:
        """`after_step` as a fraction."""
        chain = self._known()
        return _expectation(chain, whole_number("step", step), chain.ever_errs())

    def _known(self) -> MarkovChain:
        if self._chain is None:
            raise InputError(f"these probabilities are unknown, because {self.reason}")
        return self._chain


def error_probabilities(
    factory: Callable[..., Learner],
    hypotheses: FiniteClass,
    target: int,
    weights: Any = None,
    loss: Loss | None = None,
    *,
    state: Callable[[Any], Hashable] | None = None,
    max_states: int = DEFAULT_MAX_STATES,
    timeout: float | None = None,
) -> ErrorProbabilities:
    """How a deterministic learner with finitely many states errs on the row `target` of `hypotheses`.

    Parameters
    ----------
    factory
        Returns a fresh learner.
    weights
        In proportion to the instances' probabilities; uniform by default.
    state
        From a learner to a hashable value that determines its behaviour. By default, all that it can reach.
    max_states, timeout
        Past either, the verdict is "unknown".

    Examples
    --------
    >>> class Flag:
    ...     seen = 0
    ...     def predict(self, x): return self.seen * x
    ...     def update(self, x, y): self.seen |= y
    >>> found = error_probabilities(Flag, FiniteClass(["01"]), 0, ["2/3", "1/3"], Loss([[0, 1], [1, 0]]))
    >>> found.after_step, found.at(2), found.expected_total
    ((2/3)**n, Fraction(2, 9), 1)
    """
    budget, weight = Budget(timeout), read_weights(hypotheses, weights)
    factory = partial(seeded(factory, None, "factory", hypotheses), 0)
    labels = hypotheses.row(row_number(hypotheses, "target", target))
    examples = [(hypotheses.instances[x], labels[x]) for x in weight]
    loss, limit, states = loss_for(hypotheses.labels, loss), whole_number("max_states", max_states, 1), None
    try:
        with progress("finding the learner's states") as update:
            machine = explore(factory, examples, loss, state, limit, budget)
            states = len(machine.targets)
            update("finding closed forms")
            return _solved(MarkovChain(machine.merged(budget), list(weight.values()), budget), states, budget)
    except OutOfBudget as error:
        return ErrorProbabilities("unknown", states=states, reason=str(error))


def _solved(chain: MarkovChain, states: int, budget: Budget) -> ErrorProbabilities:
    with clock.stopped():
        import sympy

    factors, ever = chain.recurrence(), chain.ever_errs()
    common = lcm(*(value.denominator for value in ever.values()))
    scaled = {s: int(value * common) for s, value in ever.items()}
    next_step, any_step = [], []
    order = sum((len(factor) - 1) * power for factor, power in factors.items())
    for masses in islice(chain.occupancies(), order):
        next_step.append(sum(mass * chain.risk[s] for s, mass in masses.items()))
        any_step.append(sum(mass * scaled[s] for s, mass in masses.items()))
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    at_step = closed_form(next_step, chain.scale, chain.scale, factors, n - 1, budget)
    after_step = closed_form(any_step, common, chain.scale, factors, n, budget)
    forever = sympy.Rational(chain.errs_forever())
    total = sympy.oo if forever else sympy.Rational(chain.expected_errors())
    chain.budget = Budget()  # the time limit was for this call, not for later questions
    return ErrorProbabilities("exact", at_step, after_step, total, forever, states, None, n, chain)


def _expectation(chain: MarkovChain, steps: int, values: Any) -> Fraction:
    masses = next(islice(chain.occupancies(), steps, None))
    return Fraction(sum(map(mul, masses.values(), map(values.__getitem__, masses))), chain.scale**steps)
