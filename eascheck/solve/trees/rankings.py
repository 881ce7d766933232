"""Rankings, and finding one that meets deadlines or budgets in one order or several.

In one order, Python settles deadlines and finds conflicts, and Z3 confirms a conflict of deadlines. Z3's least
values give the ranks, and decide budgets. In several orders Python tries each order's own ranking, and then ranking
by deadline; Z3 decides the rest and shrinks conflicts. The fewest ranks come from the least values for deadlines in
one order, and otherwise from bisection. Every ranking is checked against the definition before it is returned.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from eascheck.game.players import OptimalAdversary, OptimalLearner
from eascheck.model.certificates import Certificate
from eascheck.model.losses import Loss
from eascheck.model.samplers import OrderLike
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.progress import progress
from eascheck.solve.trees.demands import NEVER, Demands, PerRow, RankedTree
from eascheck.solve.trees.forks import ForkTree
from eascheck.solve.trees.many_orders import RankingQuery, shrinking
from eascheck.solve.trees.one_order import OneOrder, least_common_deadline
from eascheck.solve.trees.reading import TreeLike, read_trees


@dataclass(eq=False)
class Ranking(Printed):
    """The verdict is "rankable", "unrankable" or "unknown", and only the first is true.

    Attributes
    ----------
    ranks, deadlines, mistakes
        By row: its rank, its settling depth, and what it costs the ranking's learner in its worst order.
    deadline, rank_count
        The greatest settling depth, and the number of different ranks.
    conflict
        If unrankable: hypotheses whose demands cannot all be met. None of them can be dropped, unless time
        ran out before `conflict_is_minimal` became true.
    sooner_conflict
        If the least deadline was sought, and it is not 0: a minimal conflict for the deadline before it.
    hypotheses
        What each row is called: its index, unless the tree was built by hand.
    """

    verdict: str
    deadline: int | None = None
    rank_count: int | None = None
    conflict: list[Hashable] | None = None
    ranks: list[int] | None = field(default=None, repr=False)
    deadlines: list[int] | None = field(default=None, repr=False)
    mistakes: list[int] | None = field(default=None, repr=False)
    conflict_is_minimal: bool = field(default=False, repr=False)
    sooner_conflict: list[Hashable] | None = field(default=None, repr=False)
    hypotheses: Sequence[Hashable] = field(default=(), repr=False)
    reason: str | None = field(default=None, repr=False)
    ranked: Sequence[RankedTree] = field(default=(), repr=False)
    failures: dict[int, OneOrder] = field(default_factory=dict, repr=False)  # by order
    tree: ForkTree | None = field(default=None, repr=False)  # of the first order, for the hypotheses' names
    least: bool = field(default=False, repr=False)  # whether the deadline was minimised
    fewest: bool = field(default=False, repr=False)  # whether the number of ranks was

    @classmethod
    def of(cls, ranked: Sequence[RankedTree], deadlines: np.ndarray | None = None) -> "Ranking":
        settling = np.max([one.settling for one in ranked], axis=0) if deadlines is None else deadlines
        ranks = ranked[0].ranks.tolist()
        return cls(
            "rankable",
            int(settling.max()),
            len(set(ranks)),
            ranks=ranks,
            deadlines=settling.tolist(),
            mistakes=np.max([one.mistakes for one in ranked], axis=0).tolist(),
            hypotheses=ranked[0].tree.names,
            ranked=ranked,
            tree=ranked[0].tree,
        )

    def __bool__(self) -> bool:
        return self.verdict == "rankable"

    @cached_property
    def certificate(self) -> Certificate | None:
        """The proof that the ranking meets its settling depths, and its budgets if it was given any."""
        if not self:
            return None
        proof = {
            "kind": "ranking",
            "ranks": self.ranks,
            "deadlines": self.deadlines,
            "budgets": None if self.ranked[0].demands.budgets is None else self.mistakes,
            "predictions": [one.predictions.tolist() for one in self.ranked],
        }
        return Certificate.of("rankable", None, proof)

    def ranks_in(self, tree: ForkTree) -> np.ndarray:
        """The ranks, once they are known to be for the rows of this tree."""
        if not self or list(self.hypotheses) != list(tree.names):
            raise InputError("the ranking has no ranks for this tree's hypotheses")
        return self.ranked[0].ranks

    def learner(self, order: int = 0) -> OptimalLearner:
        """A fresh learner, for the order of this number, that covers the hypotheses of least rank."""
        if not self:
            raise InputError(f"there is no learner, for the verdict is {self.verdict!r}")
        if whole_number("order", order) >= len(self.ranked):
            raise InputError(f"order must be below {len(self.ranked)}, the number of orders; got {order}")
        return OptimalLearner(self.ranked[order].strategy)

    def adversary(self) -> OptimalAdversary:
        """A fresh Nature that makes any learner break a demand, in the first order where all learners do.

        If the least deadline was sought, it forces a mistake in the last round before it.
        """
        for failure in self.failures.values():
            return failure.adversary()
        why = f"it is unknown, because {self.reason}" if self.verdict == "unknown" else None
        raise InputError(f"there is no adversary: {why or 'in each order some learner meets the demands'}")


def find_ranking(
    tree: "TreeLike | Sequence[TreeLike]",
    loss: Loss | None = None,
    *,
    deadline: PerRow | None = None,
    budget: PerRow | None = None,
    fewest: bool = False,
    order: OrderLike | None = None,
    orders: Sequence[OrderLike] | None = None,
    horizon: int | None = None,
    timeout: float | None = None,
) -> Ranking:
    """A ranking that meets deadlines, budgets or both. Given neither, it meets the least common deadline.

    Parameters
    ----------
    tree
        A mistake tree, a list of trees of one class, or a class with `order` or `orders` and `horizon`.
    deadline
        The rounds after which a hypothesis may cost no mistake: one number, one for each row, or a mapping.
    budget
        The mistakes that it may cost, likewise.
    fewest
        Use as few different ranks as possible.

    Examples
    --------
    >>> from eascheck import FiniteClass
    >>> H = FiniteClass(["000", "100", "110", "111"])
    >>> find_ranking(H).deadline
    3
    >>> find_ranking(H, deadline=[0, 1, 2, 3]).ranks
    [0, 1, 2, 3]
    >>> find_ranking(H, deadline=2).conflict
    [2, 3]
    """
    clock = Budget(timeout)
    try:
        with progress("looking for a ranking"):
            trees = read_trees(tree, loss, order, orders, horizon, clock)
            if deadline is None and budget is None:
                return replace(_earliest(trees, fewest, clock), least=True, fewest=fewest)
            ranking = _rank(trees, Demands.read(trees[0], deadline, budget), fewest, clock)
            return replace(ranking, fewest=fewest)
    except OutOfBudget as error:
        return Ranking("unknown", reason=str(error))


def _earliest(trees: Sequence[ForkTree], fewest: bool, clock: Budget) -> Ranking:
    """Equal ranks meet this deadline in every order. In one order, so do those of an optimal learner."""
    least = max(map(least_common_deadline, trees))
    budget = None if fewest or len(trees) > 1 else NEVER  # equal budgets, so the fewest mistakes are sought
    ranking = _rank(trees, Demands.read(trees[0], least, budget), False, clock)
    if least:
        sooner = _rank(trees, Demands.read(trees[0], least - 1, None), False, clock)
        if not sooner.conflict_is_minimal:
            raise OutOfBudget(sooner.reason)
        ranking.sooner_conflict, ranking.failures = sooner.conflict, sooner.failures
    return ranking


def _rank(trees: Sequence[ForkTree], demands: Demands, fewest: bool, clock: Budget) -> Ranking:
    alone = []
    for number, tree in enumerate(trees):
        one = OneOrder(tree, demands, clock)
        if one.ranks is None:
            return _unrankable(trees, demands, {number: one}, clock)
        alone.append(one.fewest_ranks() if fewest else one.ranks)

    def meeting(ranks: np.ndarray) -> Ranking | None:
        ranked = [RankedTree(tree, ranks, demands, clock) for tree in trees]
        return None if any(one.breach() for one in ranked) else Ranking.of(ranked)

    too_few = max(int(ranks.max()) for ranks in alone)
    for ranks in alone:  # one order's ranking may suit them all, and then no ranking has fewer ranks
        if ranking := meeting(ranks):
            return ranking
    by_deadline = np.unique(demands.deadlines, return_inverse=True)[1]  # usual under classification loss
    best = by_deadline if meeting(by_deadline) else RankingQuery(trees, demands).solve(clock)
    if best is None:
        return _unrankable(trees, demands, {}, clock)
    stride = 1
    while fewest and too_few < best.max():
        trial = min(too_few + stride, (too_few + int(best.max()) + 1) // 2)
        found = RankingQuery(trees, demands, most_ranks=trial).solve(clock)
        best, too_few, stride = (best, trial, 2 * stride) if found is None else (found, too_few, stride)
    if not (ranking := meeting(best)):
        raise RuntimeError("Z3's ranking does not meet the definition")
    return ranking


def _unrankable(
    trees: Sequence[ForkTree], demands: Demands, failures: dict[int, OneOrder], clock: Budget
) -> Ranking:
    names = trees[0].names
    ranking = Ranking("unrankable", hypotheses=names, failures=failures, tree=trees[0])
    rows = list(range(len(names)))
    try:
        for failure in failures.values():
            rows = failure.conflict()
            if failure.clash and RankingQuery(trees, demands, rows).solve(clock) is not None:
                raise RuntimeError("Z3 ranks hypotheses that were found to conflict")
        with progress("shrinking a conflict") as update:
            for smaller in shrinking(trees, demands, rows, clock) if len(trees) > 1 else ():
                rows = smaller
                update(f"shrinking a conflict of {len(rows):,} hypotheses")
        ranking.conflict_is_minimal = True
    except OutOfBudget as error:
        ranking.reason = str(error)
    ranking.conflict = [names[row] for row in rows]
    return ranking


def ranking_smtlib(
    tree: "TreeLike | Sequence[TreeLike]",
    loss: Loss | None = None,
    *,
    deadline: PerRow | None = None,
    budget: PerRow | None = None,
    most_ranks: int | None = None,
    order: OrderLike | None = None,
    orders: Sequence[OrderLike] | None = None,
    horizon: int | None = None,
) -> str:
    """A standard SMT-LIB script that is satisfiable if and only if a ranking meets the demands."""
    if deadline is None and budget is None:
        raise InputError("give a deadline or a budget: without one, every ranking satisfies the query")
    trees = read_trees(tree, loss, order, orders, horizon, Budget())
    most_ranks = None if most_ranks is None else whole_number("most_ranks", most_ranks)
    return RankingQuery(trees, Demands.read(trees[0], deadline, budget), None, most_ranks).script()
