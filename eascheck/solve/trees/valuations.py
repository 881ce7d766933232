"""Valuations: finding the least one, and checking one that is given."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from eascheck.game.players import OptimalAdversary, OptimalLearner
from eascheck.model.answers import Answer, Verdict
from eascheck.model.certificates import Certificate
from eascheck.model.losses import Loss
from eascheck.model.problems import Problem
from eascheck.model.samplers import OrderLike
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.resources import Resources
from eascheck.solve.trees.building import fork_tree
from eascheck.solve.trees.demands import Demands, RankedTree
from eascheck.solve.trees.forks import ForkTree
from eascheck.solve.trees.horn import ValuationQuery
from eascheck.solve.trees.rankings import Ranking
from eascheck.solve.trees.reading import TreeLike, read_tree
from eascheck.solve.trees.strategies import TreeStrategy, predict_at_forks


class SolvedTree:
    """A tree with its least values by node, and the strategies that follow from them."""

    def __init__(self, tree: ForkTree, budget: Budget) -> None:
        self.tree = tree
        self.values = ValuationQuery(tree, budget).solve()

    @cached_property
    def predictions(self) -> np.ndarray:
        return predict_at_forks(self.tree, self.tree.greatest(self.values))

    @cached_property
    def strategy(self) -> TreeStrategy:
        return TreeStrategy(self.tree, self.predictions, self.values)

    @cached_property
    def worst_path(self) -> list[int]:
        """The nodes that the adversary leads the learner through."""
        tree, nodes = self.tree, [0]
        while nodes[-1] < tree.forks:
            prediction = tree.loss.labels[self.predictions[nodes[-1]]]
            fork = nodes[-1], len(tree.rounds.chain(nodes[-1]))
            ((_, _, (child, _)),) = self.strategy.retorts(fork, None, prediction)
            nodes.append(child)
        return nodes

    def proof(self, budget: Budget) -> dict[str, Any]:
        values = self.values[: self.tree.forks].tolist()
        return {"kind": "order", "values": values, "predictions": self.predictions.tolist()}

    def learner(self) -> OptimalLearner:
        return OptimalLearner(self.strategy)

    def adversary(self) -> OptimalAdversary:
        return OptimalAdversary(self.strategy)


def solve_order(problem: Problem, budget: Budget, resources: Resources) -> Answer:
    """The optimal bound of a finite class under an order: the least value of its tree's root."""
    try:
        solved = SolvedTree(fork_tree(problem, budget), budget)
    except OutOfBudget as error:
        return Answer.unknown(problem, str(error))
    return Answer(problem, Verdict.BOUNDED, solved.values.item(0), solved.values.item(0), solved)


@dataclass(eq=False)
class Valuation(Printed):
    """The least valuation of a tree. It is true only if the verdict is "bounded".

    The verdict is "exceeded" if `mistakes`, the root's value, is above the `at_most` that was asked about,
    and "unknown", with a `reason` and no number, if time ran out.
    """

    verdict: str
    mistakes: int | None
    _solved: SolvedTree | None = field(default=None, repr=False)
    reason: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "bounded"

    @cached_property
    def values(self) -> dict[Hashable, int]:
        """The least value of every vertex."""
        by_node = self.solved.values.tolist()
        return {vertex: by_node[node] for vertex, node in self.solved.tree.vertex_nodes.items()}

    @cached_property
    def worst_path(self) -> list[Hashable]:
        """The vertices that `adversary()` leads `learner()` through, from the root."""
        nodes = set(self.solved.worst_path)
        return [vertex for vertex, node in self.solved.tree.vertex_nodes.items() if node in nodes]

    @cached_property
    def certificate(self) -> Certificate | None:
        """The proof that `mistakes` is the optimum. An unknown verdict has none."""
        if self._solved is None:
            return None
        return Certificate.of("bounded", self.mistakes, self._solved.proof(Budget()))

    def learner(self) -> OptimalLearner:
        """A fresh learner that covers the children of greatest value. It errs at most `mistakes` times."""
        return self.solved.learner()

    def adversary(self) -> OptimalAdversary:
        """A fresh Nature, for `play`, that forces at least `mistakes` on any learner."""
        return self.solved.adversary()

    def ranking(self) -> Ranking:
        """The ranking of `learner()`: each hypothesis is ranked by the mistakes that it costs."""
        tree = self.solved.tree
        ranks = tree.count_on_paths(tree.missed(self.solved.predictions))
        return Ranking.of([RankedTree(tree, ranks, Demands.read(tree, None, None), Budget())])

    @property
    def solved(self) -> SolvedTree:
        if self._solved is None:
            raise InputError(f"this valuation is unknown, because {self.reason}")
        return self._solved


def find_valuation(
    tree: TreeLike,
    loss: Loss | None = None,
    *,
    at_most: int | None = None,
    order: OrderLike | None = None,
    horizon: int | None = None,
    timeout: float | None = None,
) -> Valuation:
    """The least valuation of a mistake tree, whose root's value is the optimal mistake bound.

    A class, with `order` and `horizon`, may stand for its compact tree; then no graph is built.

    >>> from eascheck import FiniteClass, mistake_tree
    >>> tree = mistake_tree(FiniteClass(["00", "01", "11"]))
    >>> find_valuation(tree).values
    {0: 1, 1: 1, 2: 0, 3: 0, 4: 0, 5: 0}
    >>> find_valuation(tree, at_most=0)
    Valuation(verdict='exceeded', mistakes=1)
    """
    limit = None if at_most is None else whole_number("at_most", at_most)
    budget = Budget(timeout)
    try:
        solved = SolvedTree(read_tree(tree, loss, order, horizon, budget), budget)
    except OutOfBudget as error:
        return Valuation("unknown", None, reason=str(error))
    mistakes = solved.values.item(0)
    return Valuation("bounded" if limit is None or mistakes <= limit else "exceeded", mistakes, solved)


def valuation_smtlib(
    tree: TreeLike,
    at_most: int,
    loss: Loss | None = None,
    *,
    order: OrderLike | None = None,
    horizon: int | None = None,
) -> str:
    """A standard SMT-LIB script that is satisfiable if and only if `at_most` mistakes suffice."""
    return valuation_script(read_tree(tree, loss, order, horizon, Budget()), at_most)


def valuation_script(tree: ForkTree, at_most: int) -> str:
    query = ValuationQuery(tree, Budget())
    too_many = query.at_least(query.shape_of[0], whole_number("at_most", at_most) + 1)
    return (
        f"; eascheck valuation query, version 1: sat if and only if a learner errs at most {at_most} times.\n"
        "; vS_J says that the subtrees of shape S have a value of at least J.\n"
        f"(set-logic QF_UF)\n{''.join(query.texts())}(assert (not {too_many}))\n(check-sat)\n"
    )
