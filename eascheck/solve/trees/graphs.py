"""Mistake trees as networkx graphs."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.model.losses import Loss
from eascheck.model.problems import pose
from eascheck.model.samplers import OrderLike
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, LimitError
from eascheck.runtime.resources import collector_paused
from eascheck.solve.trees.building import fork_tree
from eascheck.solve.trees.forks import ForkTree, Step

if TYPE_CHECKING:
    import networkx as nx

MAX_VERTICES = 3_000_000
MAX_SURVIVORS = 100_000_000  # summed over forks and leaves
_REMEDY = "Give a smaller horizon, or hand the class itself to find_valuation or find_ranking"


def mistake_tree(
    hypotheses: FiniteClass | SequenceClass,
    order: OrderLike | None = None,
    horizon: int | None = None,
    *,
    compact: bool = False,
    timeout: float | None = None,
) -> "nx.DiGraph":
    """The tree of the histories that a class allows when `order` picks the instances.

    Vertices are numbered depth first from the root, 0. Each has its `depth`, the `instance` asked there
    (None at a leaf) and the surviving `hypotheses`, a tuple of row indices. Each edge has its `label`, and the
    graph has the class as `hypotheses`.

    Parameters
    ----------
    order
        "natural" (the default), a list of instances, or a function from the history to the next instance.
    horizon
        The most rounds that are played. A sequence class needs one.
    compact
        Keep only the root, the forks and the leaves. An edge's `chain` then holds the (instance, label)
        pairs of the rounds that follow its own.

    Examples
    --------
    >>> tree = mistake_tree(FiniteClass(["00", "01", "11"]))
    >>> tree.nodes[1]
    {'depth': 1, 'instance': 1, 'hypotheses': (0, 1)}
    >>> list(tree.edges(data="label"))
    [(0, 1, 0), (0, 4, 1), (1, 2, 0), (1, 3, 1), (4, 5, 1)]
    """
    budget = Budget(timeout)
    return to_graph(tree_of_class(hypotheses, None, order, horizon, budget), compact, budget)


def finite_part(
    hypotheses: FiniteClass | SequenceClass, order: OrderLike | None, horizon: int | None
) -> FiniteClass:
    """A finite class as it is, or a sequence class's prefixes."""
    if not isinstance(hypotheses, SequenceClass):
        return hypotheses
    from eascheck.solve.sequences import prefixes

    if pose(hypotheses, None, order, horizon).horizon is None:
        raise InputError("the mistake tree of a sequence class is infinite: give a horizon")
    return prefixes(hypotheses, max(1, horizon or 0))


def tree_of_class(
    hypotheses: FiniteClass | SequenceClass,
    loss: Loss | None,
    order: OrderLike | None,
    horizon: int | None,
    budget: Budget,
) -> ForkTree:
    finite = finite_part(hypotheses, order, horizon)
    return fork_tree(pose(finite, loss, "natural" if order is None else order, horizon), budget)


class TreeVertex(NamedTuple):
    """A vertex with the edge into it. The root has no `parent`."""

    number: int
    parent: int | None
    label: Label
    chain: Sequence[Step]  # the rounds that the edge spans after its own
    depth: int
    instance: Any
    node: int  # the first fork or leaf at or below it


def vertices(tree: ForkTree, compact: bool) -> Iterator[TreeVertex]:
    """Depth first. A tree that is past the limit is refused at once."""
    contracted = len(tree) + bool(tree.depth[0])
    count = contracted if compact else vertex_count(tree)
    if count > MAX_VERTICES:
        smaller = f"Its compact form (compact=True, or --compact) has {contracted:,}; or give a horizon"
        remedy = smaller if contracted <= MAX_VERTICES else _REMEDY
        raise LimitError(
            f"the tree would have {count:,} vertices, and the limit is {MAX_VERTICES:,}. {remedy}"
        )
    return _spell_out(tree, compact)


def _spell_out(tree: ForkTree, compact: bool) -> Iterator[TreeVertex]:
    depths, parents, numbers = tree.depth.tolist(), tree.parent.tolist(), tree.label.tolist()
    lengths, labels = tree.chain_length.tolist(), tree.loss.labels
    vertex_of: dict[int, int] = {}
    vertex = 0
    for node in tree.preorder.tolist():
        above, label = (vertex_of[parents[node]], labels[numbers[node]]) if node else (None, None)
        steps = tree.rounds.chain(node) if lengths[node] else ()
        if steps and not (compact and node):
            spelt, steps = (steps[:1], steps[1:]) if compact else (steps, ())
            for depth, (instance, following) in enumerate(spelt, depths[node] - lengths[node]):
                yield TreeVertex(vertex, above, label, (), depth, instance, node)
                above, label, vertex = vertex, following, vertex + 1
        instance = tree.rounds.instance(node) if node < tree.forks else None
        yield TreeVertex(vertex, above, label, steps, depths[node], instance, node)
        vertex_of[node], vertex = vertex, vertex + 1


@collector_paused()
def to_graph(tree: ForkTree, compact: bool, budget: Budget) -> "nx.DiGraph":
    listing, listed = vertices(tree, compact), int(tree.survivors.sum())
    if listed > MAX_SURVIVORS:
        raise LimitError(
            f"the tree would list {listed:,} survivors; the limit is {MAX_SURVIVORS:,}. {_REMEDY}"
        )
    import networkx as nx

    graph, survivors = nx.DiGraph(hypotheses=tree.hypotheses), _survivors(tree)
    for number, parent, label, steps, depth, instance, node in listing:
        if not number & 0xFFF:
            budget.check()
        graph.add_node(number, depth=depth, instance=instance, hypotheses=survivors[node])
        if number and compact:
            graph.add_edge(parent, number, label=label, chain=steps)
        elif number:
            graph.add_edge(parent, number, label=label)
    return graph


def vertex_count(tree: ForkTree) -> int:
    """The size of the tree before its chains were contracted."""
    return len(tree) + int(tree.chain_length.sum())


def _survivors(tree: ForkTree) -> list[tuple[Hashable, ...]]:
    """By node: its rows in increasing order."""
    rows: list[Any] = [() if node < tree.forks else [] for node in range(len(tree))]
    for row, leaf in enumerate(tree.leaf_of.tolist()):
        rows[tree.forks + leaf].append(row)
    rows = list(map(tuple, rows))
    for fork, children in tree.families():
        rows[fork] = tuple(sorted(chain.from_iterable(map(rows.__getitem__, children))))
    return rows
