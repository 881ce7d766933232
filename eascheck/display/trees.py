"""Drawing a mistake tree with its values, its ranks and the adversary's worst path."""

from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

import networkx as nx

from eascheck.display.drawing import Drawing
from eascheck.model.answers import Answer
from eascheck.model.certificates import Certificate
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.model.problems import Problem
from eascheck.model.samplers import OrderLike
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.runtime.files import PathLike
from eascheck.runtime.resources import collector_paused
from eascheck.runtime.text import counted, printable
from eascheck.solve.bounds import mistake_bound
from eascheck.solve.trees import Ranking, Valuation, adversary_tree, find_valuation
from eascheck.solve.trees.forks import ForkTree
from eascheck.solve.trees.graphs import vertex_count, vertices
from eascheck.solve.trees.reading import TreeLike

LEGIBLE_VERTICES = 35
_NAME_LENGTH = 24
_BRANCHES = 4  # at a fork of a folded tree


def draw_tree(
    tree: "TreeLike | Valuation | Answer",
    loss: Loss | None = None,
    *,
    ranking: Ranking | None = None,
    order: OrderLike | None = None,
    horizon: int | None = None,
    compact: bool = False,
    max_vertices: int | None = LEGIBLE_VERTICES,
    timeout: float | None = None,
) -> Drawing:
    """Draw a tree, a class under an order, or the tree of a valuation that was already found.

    An answer is drawn as its game's tree if that game is the standard one in a fixed order, and otherwise as
    by `draw_adversary`.

    The ranks are those of `ranking`, or else the optimal learner's. A tree of more than `max_vertices` has
    its chains contracted and, if that is not enough, its subtrees folded. None shows every vertex.

    >>> print(draw_tree(FiniteClass(["0", "1"])))
    The optimal learner makes at most 1 mistake in natural order
    x0?  (value 1; predict 0)
    ├─ 0 ─ h0  (rank 0; settles at 0)
    ┗━ 1 ✗ ━ h1  (rank 1; settles at 1)
    The bold path is the adversary's, and ✗ marks a mistake.
    """
    if isinstance(tree, Answer | Valuation) and (loss, order, horizon) != (None, None, None):
        raise InputError("an answer or a valuation has its loss, order and horizon already")
    if isinstance(tree, Answer):
        problem = tree.problem
        if not _has_tree(problem):
            if ranking is not None or compact:
                raise InputError("ranking and compact need an answer of the standard game in a fixed order")
            return draw_adversary(tree, max_vertices=max_vertices, timeout=timeout)
        tree, loss, order, horizon = problem.hypotheses, problem.loss, given_order(problem), problem.horizon
    if isinstance(tree, Valuation):
        valuation = tree
    else:
        valuation = find_valuation(tree, loss, order=order, horizon=horizon, timeout=timeout)
    sketch = _Sketch(
        _known(valuation), valuation.ranking() if ranking is None else expect("ranking", ranking, Ranking)
    )
    title = f"The optimal learner makes at most {counted(valuation.mistakes or 0, 'mistake')}"
    return sketch.drawn(f"{title} {_where(valuation.solved.tree)}", compact, max_vertices)


def _where(tree: ForkTree) -> str:
    """A tree's value holds for its own order. With Nature free it may be greater."""
    order = getattr(tree.rounds, "order", None)
    if order is None or tree.hypotheses is None:
        return "on this tree"
    return "in natural order" if order == tuple(range(tree.hypotheses.width)) else "in the order drawn"


def draw_adversary(
    hypotheses: FiniteClass | SequenceClass | Answer,
    certificate: Certificate | PathLike | None = None,
    loss: Loss | None = None,
    *,
    horizon: int | None = None,
    max_vertices: int | None = LEGIBLE_VERTICES,
    timeout: float | None = None,
) -> Drawing:
    """Draw the adversary of an answer, or the optimal one of a class: for a sequence class, on its automaton.

    Given a class and a certificate of the free game, it is the certificate's, once the checker has accepted it.
    """
    from eascheck.display.automata import draw_automaton
    from eascheck.display.strategies import draw_strategy

    budget = Budget(timeout)
    if isinstance(hypotheses, Answer) and (certificate, loss, horizon) != (None, None, None):
        raise InputError("an answer has its certificate, loss and horizon already")
    if certificate is None or isinstance(hypotheses, Answer):
        answer = answered(hypotheses, timeout, loss=loss, horizon=horizon)
        if isinstance(answer.problem.hypotheses, FiniteClass):
            return draw_strategy(answer, max_vertices=max_vertices, timeout=budget.remaining)
        if answer.problem.horizon is None:
            return draw_automaton(answer)
        return draw_tree(answer, max_vertices=max_vertices, timeout=budget.remaining)
    graph = adversary_tree(hypotheses, certificate, loss, horizon, timeout)
    return draw_forced(find_valuation(graph, loss, timeout=budget.remaining), max_vertices)


def answered(given: Any, timeout: float | None, **game: Any) -> Answer:
    """An answer as it is, or that of a class."""
    expect("what is drawn", given, FiniteClass, SequenceClass, Answer)
    return given if isinstance(given, Answer) else mistake_bound(given, timeout=timeout, **game)


def given_order(problem: Problem) -> OrderLike | None:
    """The order as a caller would give it."""
    order: Any = problem.order
    return None if order is None else order.sampler if callable(order) else list(map(problem.shown, order))


def _has_tree(problem: Problem) -> bool:
    if isinstance(problem.hypotheses, SequenceClass):
        return problem.horizon is not None
    return problem.is_plain and problem.order is not None and not problem.hypotheses.partial


def draw_forced(valuation: Valuation, max_vertices: int | None) -> Drawing:
    title = f"This adversary forces {counted(valuation.mistakes or 0, 'mistake')} on any learner"
    return _Sketch(_known(valuation), None).drawn(title, False, max_vertices)


def _known(valuation: Valuation) -> Valuation:
    if valuation.verdict == "unknown":
        raise OutOfBudget(valuation.reason)
    return valuation


def short_name(name: object) -> str:
    text = printable(name)
    return text if len(text) <= _NAME_LENGTH else f"{text[: _NAME_LENGTH - 9]}…{text[-8:]}"


def asking(instance: object) -> str:
    name = short_name(instance)
    return f"x = {name}?" if name.isdecimal() else f"{name}?"


class _Sketch:
    """Builds the graph to draw. Without a ranking it shows an adversary alone, and so no learner."""

    def __init__(self, valuation: Valuation, ranking: Ranking | None) -> None:
        self.solved, self.tree, self.ranking = valuation.solved, valuation.solved.tree, ranking
        self.graph = nx.DiGraph()
        self.worst = set(self.solved.worst_path if ranking else ())
        self.missed = self.tree.missed(self.solved.predictions)
        self.notes = {"The bold path is the adversary's, and ✗ marks a mistake.": None} if ranking else {}
        if ranking is not None:
            self.ranks = ranking.ranks_in(self.tree)
            self.lowest = self.tree.least(self.ranks)

    @collector_paused()
    def drawn(self, title: str, compact: bool, limit: int | None) -> Drawing:
        tree = self.tree
        limit = None if limit is None else whole_number("max_vertices", limit, 1)
        if limit is None or len(tree) + bool(tree.depth[0]) <= limit:
            self._unfolded(compact or (limit is not None and vertex_count(tree) > limit))
        else:
            self._folded(limit)
        self.graph.graph.update(title=title, caption="\n".join(self.notes))
        return Drawing(self.graph)

    def _unfolded(self, compact: bool) -> None:
        above = None
        for number, parent, label, chain, depth, instance, node in vertices(self.tree, compact):
            if depth == self.tree.depth[node]:
                self._node(number, node)
            else:
                self._vertex(number, node, "box", [self._question(instance), self._value(node)])
            if number:
                self._edge(parent, number, node, label, len(chain), self.missed[node] and node != above)
            above = node

    def _folded(self, limit: int) -> None:
        tree, opened = self.tree, self._opened(limit)
        stack = [(0, 0, 0)]  # the fork above, its child, and the node shown for that child
        while stack:
            fork, child, node = stack.pop()
            if child < 0:
                self._more(fork, node)
                continue
            if node in opened or node >= tree.forks:
                self._node(node, node)
            else:
                self._fold(node)
            if node:
                left_out = tree.depth[node] - tree.depth[fork] - 1
                self._edge(
                    fork, node, node, tree.loss.labels[tree.label[child]], left_out, self.missed[child]
                )
            elif tree.depth[0]:
                self.notes[f"Left out at the top: {counted(tree.depth[0], 'round')} with one label."] = None
            shown = opened.get(node, {})
            if shown and (hidden := len(tree.children(node)) - len(shown)):
                stack.append((node, -1, hidden))
            stack += [(node, child, shown[child]) for child in tree.children(node)[::-1] if child in shown]

    def _opened(self, limit: int) -> dict[int, dict[int, int]]:
        """The forks whose children are shown, and the node that stands for each child.

        The worst path comes first, without its correct predictions if it is long. Then large subtrees.
        """
        tree, path = self.tree, self.solved.worst_path if self.ranking else [0]
        following = dict(pairwise(path))
        kept = (
            path if 3 * len(path) <= limit else [n for n in path if not n or self.missed[following.get(n, n)]]
        )
        kept = list(dict.fromkeys([*kept, path[-1]]))
        if len(kept) < len(path):
            self.notes["The subtrees that branch off that path between its mistakes are left out."] = None
        opened: dict[int, dict[int, int]] = {}
        waiting: list[tuple[float, int]] = [] if following else [(0, 0)]
        size, weight = 1, {0: 1.0}  # weights halve at each level, which keeps the picture low

        def children(fork: int) -> list[int]:
            return sorted(
                tree.children(fork), key=lambda c: (c not in self.worst, self.missed[c], -tree.survivors[c])
            )

        def expand(fork: int, shown: dict[int, int]) -> None:
            nonlocal size
            opened[fork], size = shown, size + min(len(tree.children(fork)), _BRANCHES + 1)
            for child in shown.values():
                weight[child] = weight[fork] / 2
                if child < tree.forks and child not in self.worst:
                    heappush(waiting, (-tree.survivors[child] * weight[child], child))

        for fork, below in pairwise(kept):
            expand(fork, {child: child for child in children(fork)[:_BRANCHES]} | {following[fork]: below})
        while waiting:
            fork = heappop(waiting)[1]
            if size + min(len(tree.children(fork)), _BRANCHES + 1) <= limit:
                expand(fork, {child: child for child in children(fork)[:_BRANCHES]})
        return opened

    def _question(self, instance: Any) -> str:
        return asking(self.tree.instance_name(instance))

    def _value(self, node: int) -> str:
        return f"{'value' if self.ranking else 'forces'} {self.solved.values[node]}"

    def _node(self, vertex: int, node: int) -> None:
        tree = self.tree
        if node < tree.forks:
            prediction = short_name(tree.loss.labels[self.solved.predictions[node]])
            detail = f"predict {prediction}" if self.ranking else self._survivors(node)
            self._vertex(
                vertex, node, "box", [self._question(tree.rounds.instance(node)), self._value(node), detail]
            )
            return
        rows = tree.rows(node)
        row = rows[self.ranks[rows].argmin() if self.ranking else 0]
        lines = [short_name(tree.hypothesis_name(row)), *[f"and {len(rows) - 1:,} more"] * (len(rows) > 1)]
        if self.ranking and self.ranking.deadlines:
            lines += [f"rank {self.ranks[row]}", f"settles at {self.ranking.deadlines[row]}"]
        self._vertex(vertex, node, "leaf", lines)

    def _survivors(self, node: int) -> str:
        return counted(self.tree.survivors[node], "hypothesis", "hypotheses")

    def _fold(self, node: int) -> None:
        lines = [f"⋯ {self.tree.survivors[node]:,}", self._value(node)]
        self._vertex(node, node, "folded", lines + ([f"rank ≥ {self.lowest[node]}"] if self.ranking else []))
        self.notes["⋯ n is a folded subtree of n hypotheses."] = None

    def _more(self, fork: int, hidden: int) -> None:
        self.graph.add_node(
            ("more", fork), text=f"{hidden:,} more\n{'label' if hidden == 1 else 'labels'}", shape="folded"
        )
        self.graph.add_edge(fork, ("more", fork), dashed=True)

    def _vertex(self, vertex: int, node: int, shape: str, lines: list[str]) -> None:
        self.graph.add_node(vertex, text="\n".join(lines), shape=shape, highlight=node in self.worst)

    def _edge(self, parent: Any, vertex: int, node: int, label: Any, left_out: int, missed: Any) -> None:
        text = short_name(label) + " ✗" * bool(missed and node in self.worst)
        if left_out:
            text += f" (+{left_out:,})"
            self.notes["(+n) stands for n more rounds with no mistake in them."] = None
        self.graph.add_edge(parent, vertex, text=text, highlight=node in self.worst, dashed=bool(left_out))
