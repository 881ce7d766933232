"""From `bound=`, `deadline=` or `regret=` to the rules that a learner is held to."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf
from numbers import Integral, Real
from typing import Any, NamedTuple

from eascheck.game.rules.bandit import Bandit
from eascheck.game.rules.regret import Regret
from eascheck.model.answers import Answer, Verdict
from eascheck.model.problems import Problem
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, LimitError, OutOfBudget
from eascheck.runtime.resources import DEFAULT_MEMORY, Resources
from eascheck.runtime.text import counted
from eascheck.solve.bounds import solve
from eascheck.testing.kinds import Kind
from eascheck.testing.rules.games import GameRules
from eascheck.testing.rules.positions import Allowance, Rules
from eascheck.testing.rules.regret import RegretRules
from eascheck.testing.rules.tables import BanditRules, TableRules

ADVERSARY_SECONDS = 2.0  # for the certified adversary, when the bound does not depend on it
VERIFY_SECONDS = 3.0

BoundLike = Allowance | Callable[[Any], Allowance] | Iterable[Allowance] | Answer | str | None


class Requirement(NamedTuple):
    text: str
    rules: Rules
    answer: Answer | None  # the source of an adversary


def allowance(name: str, value: Any, whose: str = "") -> Allowance:
    """A bound, a deadline or a regret as a plain number."""
    if isinstance(value, bool) or not isinstance(value, Real) or value != value or value < 0:
        raise InputError(f"the {name}{whose} must be a number, at least 0; got {value!r}")
    if isinstance(value, Integral) or (isinstance(value, Fraction) and value.denominator == 1):
        return int(value)
    return value if isinstance(value, Fraction) else float(value)


def require(problem: Problem, kind: Kind, limit: Any, randomized: bool, budget: Budget) -> Requirement:
    """`problem` is the game as a deterministic learner would face it. With no `limit`, its optimum is required."""
    if limit is None:
        game = Regret() if kind == Kind.REGRET else problem.game
        limit = _solved(replace(problem, game=game, randomized=randomized and game.takes_coins), budget)
    if kind == Kind.DEADLINE:
        limit = _settling_times(limit)
    elif isinstance(limit, Answer):
        return _optimum(problem, kind, limit, randomized, budget)
    varies = callable(limit) or (isinstance(limit, Iterable) and kind != Kind.REGRET)
    limit = limit if varies else allowance(kind, limit)
    if kind == Kind.DEADLINE:
        text = "no mistake after " + ("its target's deadline" if varies else f"round {limit}")
    else:
        text = _at_most(problem, kind, None if varies else limit, randomized)
    answer = None
    if kind != Kind.REGRET:
        with suppress(LimitError):
            answer = _solved(problem, budget.within(min(ADVERSARY_SECONDS, budget.remaining / 4)))
    rules = _rules(problem, kind, limit, randomized)
    return Requirement(
        text + in_the_game(problem), rules, answer if answer is not None and answer.evidence else None
    )


def _solved(problem: Problem, budget: Budget) -> Answer:
    return solve(problem, budget, Resources(DEFAULT_MEMORY, None))


def _optimum(problem: Problem, kind: Kind, answer: Answer, randomized: bool, budget: Budget) -> Requirement:
    if answer.verdict == Verdict.UNKNOWN:
        raise OutOfBudget(f"the optimum is unknown, because {answer.reason}")
    if answer.verdict == Verdict.UNLEARNABLE:
        raise InputError(
            "this class is unlearnable, so there is no optimum to test against. "
            "Give bound= or horizon= to see a learner fail on it"
        )
    standing = "the certified" if _is_certified(answer, budget) else "the solver's"
    if answer.verdict == Verdict.BOUNDED:
        optimum, whose = (
            allowance(kind, answer.mistakes),
            " without coins" * (randomized > answer.problem.randomized),
        )
        text = f"{_at_most(problem, kind, optimum, randomized)}, {standing} optimum{whose},{in_the_game(problem)}"
        rules = _rules(problem, kind, optimum, randomized)
    else:
        from eascheck.solve.sequences import sequence_ranking
        from eascheck.testing.rules.sequences import SequenceRules

        text = f"on each target, at most its rank in {standing} ranking"
        policy = answer.evidence.policy()  # type: ignore[union-attr]
        rules = SequenceRules(problem, sequence_ranking(answer).rank, kind, policy)
    return Requirement(text, rules, None if answer.problem.randomized and not randomized else answer)


def _is_certified(answer: Answer, budget: Budget) -> bool:
    try:
        verification = answer.verify(min(VERIFY_SECONDS, budget.remaining / 4))
    except OutOfBudget:
        return False
    if not verification:
        raise RuntimeError(f"the checker rejected the solver's own proof: {verification.reason}")
    return True


def _settling_times(deadline: Any) -> Any:
    """A ranking's N_h, or else `deadline` itself."""
    if isinstance(deadline, Answer):
        from eascheck.solve.sequences import sequence_ranking

        deadline = sequence_ranking(deadline)
    if hasattr(deadline, "deadlines"):
        if not deadline:
            raise InputError(f"this ranking has no deadlines, for its verdict is {deadline.verdict!r}")
        return deadline.deadlines
    return getattr(deadline, "settling_time", deadline)


def _rules(problem: Problem, kind: Kind, limit: Any, randomized: bool) -> Rules:
    if kind == Kind.REGRET:
        return RegretRules(
            problem, lambda t: allowance(kind, limit(t), f" after {t} rounds") if callable(limit) else limit
        )
    if isinstance(problem.hypotheses, SequenceClass):
        from eascheck.testing.rules.sequences import SequenceRules

        if isinstance(limit, Iterable):
            raise InputError(f"for a sequence class, {kind} is a number or a function of the target")
        checked = (lambda h: allowance(kind, limit(h), f" of the target {h}")) if callable(limit) else limit
        return SequenceRules(problem, checked, kind)
    if callable(limit) or isinstance(limit, Iterable):
        limit = _for_each_row(kind, limit, len(problem.finite.cells))
    is_bandit = type(problem.game) is Bandit
    if (problem.is_standard or is_bandit) and not problem.finite.partial:
        return (BanditRules if is_bandit and not randomized else TableRules)(problem, limit, kind)
    if randomized:
        what = "a partial class" if problem.finite.partial else str(problem.game)
        raise InputError(
            f"randomized cannot be combined with {what}, where Nature's reply may follow the coins"
        )
    return GameRules(problem, limit, kind)


def _for_each_row(kind: Kind, limit: Any, rows: int) -> list[Allowance]:
    values = list(map(limit, range(rows)) if callable(limit) else limit)
    if isinstance(limit, Mapping | str | set) or len(values) != rows:
        raise InputError(
            f"{kind} must be a number, a list of {rows} numbers, one for each row, "
            f"or a function of the row's index; got {limit!r:.60}"
        )
    return [allowance(kind, value, f" of the target {row}") for row, value in enumerate(values)]


def _at_most(problem: Problem, kind: Kind, limit: Allowance | None, randomized: bool) -> str:
    expected = "expected " * randomized
    if kind == Kind.REGRET:
        return (
            f"{expected}regret of at most {'its bound' if limit is None else shown(limit)} after every round"
        )
    if limit is None:
        return f"no more {plural(expected + problem.game.unit)} than its target's bound"
    return f"at most {amount(limit, expected + problem.game.unit)}"


def shown(limit: Allowance) -> str:
    return f"{limit:.6g}" if isinstance(limit, float) else str(limit)


def plural(unit: str) -> str:
    noun, of, rest = unit.partition(" of ")
    return f"{noun}s{of}{rest}"


def amount(value: Allowance, unit: str) -> str:
    return f"{'infinitely many' if value == inf else shown(value)} {unit if value == 1 else plural(unit)}"


def in_the_game(problem: Problem) -> str:
    if isinstance(problem.hypotheses, SequenceClass):
        text = " on the instances 1, 2, 3, …"
    elif problem.order is None:
        text = " in the free game" * problem.is_standard
    else:
        natural = problem.order == tuple(range(problem.finite.width)[: problem.horizon])
        text = " in natural order" if natural else " in the given order"
    text += "" if problem.is_standard else f" in the game of {problem.game}"
    text += "" if problem.horizon is None else f" up to round {problem.horizon}"
    return text + (
        f", with up to {counted(problem.errors, 'label')} against the target" if problem.errors else ""
    )
