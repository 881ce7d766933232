"""Judging what the user brings: a valuation, a ranking or a learner."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from eascheck.game.loop import Learner, play
from eascheck.game.natures import Script
from eascheck.model.losses import Loss
from eascheck.model.samplers import OrderLike
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, whole_number
from eascheck.runtime.factories import seeded
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.progress import progress
from eascheck.solve.trees.demands import NEVER, Demands, PerRow, RankedTree, per_row
from eascheck.solve.trees.forks import ForkTree
from eascheck.solve.trees.rankings import Ranking
from eascheck.solve.trees.reading import TreeLike, read_tree, read_trees


@dataclass(frozen=True)
class Inspection(Printed):
    """Whether a valuation or a ranking meets its definition. If not, the first `vertex` that breaks it."""

    valid: bool
    vertex: Hashable | None = None
    reason: str | None = None

    @property
    def verdict(self) -> str:
        """Either "valid" or "invalid"."""
        return "valid" if self else "invalid"

    def __bool__(self) -> bool:
        return self.valid


def check_valuation(tree: TreeLike, values: Mapping[Any, int], loss: Loss | None = None) -> Inspection:
    """Check a value for each vertex against the definition, depth first. It need not be the least.

    >>> from eascheck import FiniteClass, mistake_tree
    >>> check_valuation(mistake_tree(FiniteClass(["0", "1"])), {0: 0, 1: 0, 2: 0}).reason
    'vertex 0 has value 0, as do its children by the labels [0, 1], which no one prediction covers'
    """
    forks = read_tree(tree, loss, None, None, Budget())
    places = list(forks.vertex_nodes.items())
    for vertex, _ in places:
        try:
            whole_number(f"the value of vertex {vertex!r}", values[vertex])
        except (LookupError, TypeError):
            raise InputError(f"values must give every vertex a number, but {vertex!r} has none") from None
    top = {node: vertex for vertex, node in reversed(places)}
    for i, (vertex, node) in enumerate(places):
        on_chain = i + 1 < len(places) and places[i + 1][1] == node
        children = [] if on_chain else forks.children(node)
        for child in [places[i + 1][0]] if on_chain else [top[child] for child in children]:
            if values[child] > values[vertex]:
                reason = f"vertex {vertex!r} has value {values[vertex]}, below its child {child!r}'s"
                return Inspection(False, vertex, f"{reason} {values[child]}")
        level = [int(forks.label[child]) for child in children if values[top[child]] == values[vertex]]
        if forks.loss.cover(level) is None:
            labels = [forks.loss.labels[number] for number in level]
            reason = (
                f"vertex {vertex!r} has value {values[vertex]}, as do its children by the labels {labels}"
            )
            return Inspection(False, vertex, f"{reason}, which no one prediction covers")
    return Inspection(True)


def check_ranking(
    tree: "TreeLike | Sequence[TreeLike]",
    ranks: PerRow,
    loss: Loss | None = None,
    *,
    deadline: PerRow | None = None,
    budget: PerRow | None = None,
    order: OrderLike | None = None,
    orders: Sequence[OrderLike] | None = None,
    horizon: int | None = None,
    timeout: float | None = None,
) -> Inspection:
    """Check ranks, one for each row, against the definition. The rest is as for `find_ranking`.

    >>> from eascheck import FiniteClass
    >>> check_ranking(FiniteClass(["0", "1"]), [1, 0], deadline=[0, 1]).reason
    'at vertex 0, hypothesis 0 is due from depth 0, yet 1 survives with a lower rank'
    """
    if deadline is None and budget is None:
        raise InputError(
            "give a deadline or a budget, for any ranking settles at the horizon. "
            "To see when yours does, use ranking_of(tree, ranks).deadlines"
        )
    clock = Budget(timeout)
    trees = read_trees(tree, loss, order, orders, horizon, clock)
    given, demands = _ranks(trees[0], ranks), Demands.read(trees[0], deadline, budget)
    for number, one in enumerate(trees):
        if breach := RankedTree(one, given, demands, clock).breach():
            vertex, place = one.node_vertices[breach[0]], f" in order {number}" * (len(trees) > 1)
            return Inspection(False, vertex, f"at vertex {vertex!r}{place}, {breach[1]}")
    return Inspection(True)


def ranking_of(
    tree: "TreeLike | Sequence[TreeLike]",
    given: Callable[..., Learner] | PerRow,
    loss: Loss | None = None,
    *,
    budget: PerRow | None = None,
    order: OrderLike | None = None,
    orders: Sequence[OrderLike] | None = None,
    horizon: int | None = None,
    timeout: float | None = None,
) -> Ranking:
    """The ranking of a deterministic learner, or the `Ranking` that has the given ranks.

    Given a factory, a row's rank is the number of mistakes that a fresh learner makes on it, and its
    settling depth is the round of the last one. Given ranks, the depths are the least that they allow.
    The ranking must meet `budget`, if there is one. Raises `OutOfBudget` after `timeout` seconds.
    """
    clock = Budget(timeout)
    trees = read_trees(tree, loss, order, orders, horizon, clock)
    if callable(given) or hasattr(given, "predict"):
        if len(trees) > 1:
            raise InputError("a learner has a ranking for each order: give one order")
        given = partial(seeded(given, None, "the factory", trees[0].hypotheses), 0)
    ranks, lasts = _errors(trees[0], given, clock) if callable(given) else (_ranks(trees[0], given), None)
    if lasts is not None and RankedTree(trees[0], ranks, Demands(lasts), clock).breach():
        raise InputError(
            "this learner has no ranking, for it predicted differently after the same history. "
            "The factory must return a fresh learner each time, with any random seed fixed"
        )
    ranked = [RankedTree(one, ranks, Demands.read(one, None, budget), clock) for one in trees]
    for _, complaint in filter(None, (one.breach() for one in ranked)):
        raise InputError(f"this ranking does not meet the budgets: {complaint}")
    return Ranking.of(ranked, lasts)


def _errors(tree: ForkTree, factory: Callable[[], Learner], clock: Budget) -> tuple[np.ndarray, np.ndarray]:
    """By row: how many mistakes a fresh learner makes, and the round of the last."""
    counts, lasts = np.zeros((2, tree.leaves), np.int64)
    with progress("playing the learner against each hypothesis"):
        for leaf in range(tree.leaves):
            for played in play(factory(), Script(tree.steps(tree.forks + leaf)), tree.loss):
                clock.check()
                if played.loss:
                    counts[leaf], lasts[leaf] = counts[leaf] + 1, played.number
    return counts[tree.leaf_of], lasts[tree.leaf_of]


def _ranks(tree: ForkTree, given: PerRow) -> np.ndarray:
    ranks = per_row(tree, "rank", given)
    for row in np.flatnonzero(ranks == NEVER)[:1]:
        raise InputError(f"hypothesis {tree.names[row]!r} needs a rank, a whole number below 2^60")
    return ranks
