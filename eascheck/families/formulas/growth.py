"""How a formula's mistake bound grows as the points multiply."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from eascheck.families.formulas.classes import from_formula, read_points
from eascheck.model.answers import Answer
from eascheck.model.losses import Loss
from eascheck.model.samplers import OrderLike
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget
from eascheck.runtime.notebooks import Printed
from eascheck.solve.bounds import mistake_bound


@dataclass(frozen=True)
class GrowthRow:
    """One set of points. If its class could not be listed, there is a `reason` and no `answer`."""

    points: int
    hypotheses: int | None = None
    answer: Answer | None = None
    reason: str | None = None

    @property
    def mistakes(self) -> Any:
        """The exact bound on these points, or None if it is unknown."""
        return None if self.answer is None else self.answer.mistakes


@dataclass(frozen=True)
class Growth(Printed):
    """Exact bounds on finitely many sets of points: evidence about the whole domain, and no proof."""

    formula: str
    rows: tuple[GrowthRow, ...]

    @property
    def verdict(self) -> str:
        """Whether every row is "exact", or some are "unknown"."""
        return "exact" if self else "unknown"

    def __bool__(self) -> bool:
        return all(row.answer for row in self.rows)


def formula_growth(
    formula: Any,
    point_sets: Iterable[Any],
    *,
    loss: Loss | None = None,
    order: OrderLike | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Growth:
    """The mistake bound on each set of points, where a whole number n stands for the points 1..n.

    `timeout` is for the whole table, and rows that it cuts off are unknown. `options` go to `from_formula`.

    >>> [row.mistakes for row in formula_growth("x >= a", [1, 3, 7]).rows]
    [1, 2, 3]
    """
    budget, rows = Budget(timeout), []
    for given in expect("point_sets", point_sets, Iterable):
        points = read_points(range(1, int(given) + 1) if isinstance(given, Integral) else given)
        try:
            H = from_formula(formula, points, timeout=budget.remaining, **options)
        except OutOfBudget as error:
            rows.append(GrowthRow(len(points), reason=str(error)))
        else:
            answer = mistake_bound(H, loss, order, timeout=budget.remaining)
            rows.append(GrowthRow(H.width, len(H), answer, answer.reason))
    if not rows:
        raise InputError("a growth table needs at least one set of points")
    return Growth(str(formula), tuple(rows))
