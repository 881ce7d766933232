"""Reading a networkx graph as a mistake tree, and saying what is wrong with one that isn't."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from eascheck.model.classes import FiniteClass
from eascheck.model.labels import ordered
from eascheck.model.losses import Loss, loss_for
from eascheck.model.samplers import OrderLike
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError
from eascheck.runtime.resources import collector_paused
from eascheck.solve.trees.building import Chain, Listing
from eascheck.solve.trees.forks import ForkTree
from eascheck.solve.trees.graphs import tree_of_class

if TYPE_CHECKING:
    import networkx as nx

TreeLike: TypeAlias = "nx.DiGraph | FiniteClass | SequenceClass"


def read_tree(
    source: TreeLike, loss: Loss | None, order: OrderLike | None, horizon: int | None, budget: Budget
) -> ForkTree:
    """The forks of a graph, or of a class under an order."""
    if isinstance(source, FiniteClass | SequenceClass):
        return tree_of_class(source, loss, order, horizon, budget)
    import networkx as nx

    if expect("tree", source, nx.DiGraph, FiniteClass, SequenceClass).is_multigraph():
        raise InputError(
            f"tree must be a networkx.DiGraph without parallel edges; got {type(source).__name__}"
        )
    if order is not None or horizon is not None:
        raise InputError("a tree has its order and horizon already: give them to mistake_tree")
    return _read_graph(source, loss, budget)


@collector_paused()
def _read_graph(source: "nx.DiGraph", loss: Loss | None, budget: Budget) -> ForkTree:
    budget.check()
    hypotheses = source.graph.get("hypotheses")
    hypotheses = hypotheses if isinstance(hypotheses, FiniteClass) else None
    successors, attributes = dict(source.adjacency()), dict(source.nodes(data=True))
    labels = _labels(successors, hypotheses)
    loss = loss_for(labels or ([0] if loss is None else []), loss)
    listing, vertices = _list(_root(source), successors, attributes, loss, budget)
    _check_repeats(listing, vertices, budget)
    names, ends_at = _rows(vertices, successors, attributes)
    return listing.contracted(loss, ends_at, hypotheses, names, vertices)


def read_trees(
    source: "TreeLike | Sequence[TreeLike]",
    loss: Loss | None,
    order: OrderLike | None,
    orders: Sequence[OrderLike] | None,
    horizon: int | None,
    budget: Budget,
) -> list[ForkTree]:
    """The same for a list of graphs, or a class under several orders."""
    if order is not None and orders:
        raise InputError("give order or orders, not both")
    if isinstance(orders, str):
        raise InputError(f"orders must be a list of orders, such as [{orders!r}]")
    is_table = isinstance(source, list | tuple) and all(isinstance(one, list | tuple | str) for one in source)
    sources: Any = source if isinstance(source, list | tuple) and not is_table else [source]
    games: Sequence[OrderLike | None] = orders or (order,)
    trees = [read_tree(one, loss, each, horizon, budget) for one in sources for each in games]
    if any(list(tree.names) != list(trees[0].names) for tree in trees[1:]):
        raise InputError("trees that share a ranking must have the same hypotheses at their leaves")
    return trees


def _root(graph: "nx.DiGraph") -> Hashable:
    roots = []
    for vertex, parents in graph.in_degree():
        if parents > 1:
            a, b, *_ = graph.predecessors(vertex)
            raise InputError(f"this is not a tree: vertex {vertex!r} has two parents, {a!r} and {b!r}")
        if not parents:
            roots.append(vertex)
    if len(roots) > 1:
        raise InputError(f"this is not a tree: it has two roots, {roots[0]!r} and {roots[1]!r}")
    if not roots:
        found = "every vertex has a parent, so it has a cycle" if len(graph) else "it has no vertices"
        raise InputError(f"this is not a tree: {found}")
    return roots[0]


def _labels(successors: Mapping[Any, Any], H: FiniteClass | None) -> Sequence[Any]:
    found = set(H.labels if H else ())
    for vertex, edges in successors.items():
        for child, edge in edges.items():
            try:
                found.add(edge["label"])
                if "chain" in edge and not (H and isinstance(edge["chain"], Chain)):
                    found.update([edge["chain"][i][1] for i in range(len(edge["chain"]))])
            except (LookupError, TypeError):
                needs = "a chain of (instance, label) pairs" if "chain" in edge else "a hashable label"
                needs = needs if "label" in edge else "a label: add_edge(u, v, label=…)"
                raise InputError(f"the edge from {vertex!r} to {child!r} needs {needs}") from None
    if any(label != label for label in found):
        raise InputError("an edge has NaN for its label")
    return ordered(found)


def _list(
    root: Hashable, successors: Mapping[Any, Any], attributes: Mapping[Any, Any], loss: Loss, budget: Budget
) -> tuple[Listing, list[Hashable]]:
    listing, number = Listing(), loss.number
    vertices: list[Hashable] = []
    stack: list[tuple[Hashable, Mapping[str, Any], int, int]] = [(root, {"label": None}, 0, 0)]
    while stack:
        vertex, edge, parent, depth = stack.pop()
        here = len(vertices)
        if not here & 0xFFF:
            budget.check()
        if "chain" in edge and len(edge["chain"]):
            listing.chains[here] = edge["chain"]
            depth += len(edge["chain"])
        instance = attributes[vertex].get("instance")
        vertices.append(vertex)
        listing.parents.append(parent)
        listing.depths.append(depth)
        listing.labels.append(edge["label"])
        listing.instances.append(instance)
        edges = successors[vertex].items()
        if len(edges) > 1:
            by_label = {number[edge["label"]]: (child, edge) for child, edge in edges}
            if len(by_label) < len(edges):
                twice = next(e["label"] for child, e in edges if by_label[number[e["label"]]][0] != child)
                raise InputError(f"two edges out of vertex {vertex!r} have the same label, {twice!r}")
            edges = [by_label[y] for y in sorted(by_label, reverse=True)]
        for child, edge in edges:
            stack.append((child, edge, here, depth + 1))
    if len(vertices) < len(successors):
        reached = set(vertices)
        lost = next(vertex for vertex in successors if vertex not in reached)
        raise InputError(f"this is not a tree: vertex {lost!r} is on or below a cycle, cut off from the root")
    inner = listing.parents[1:]
    unnamed = [at for at in inner if listing.instances[at] is None]
    if len(unnamed) == len(inner):
        listing.instances = listing.depths
    elif unnamed:
        raise InputError(f"vertex {vertices[unnamed[0]]!r} has no instance; give one to all or to none")
    return listing, vertices


def _check_repeats(listing: Listing, vertices: list[Hashable], budget: Budget) -> None:
    """No hypothesis gives one instance two labels, so no path may."""
    path: list[int] = [0]
    levels = [0] * len(vertices)
    answered: dict[Any, int] = {}  # for each instance, the vertex that its first label led to
    for here, parent in enumerate(listing.parents[1:], 1):
        if not here & 0xFFF:
            budget.check()
        level = levels[here] = levels[parent] + 1
        path[level:] = [here]
        instance = listing.instances[parent]
        try:
            earlier = answered.get(instance)
        except TypeError:
            instance = repr(instance.tolist() if isinstance(instance, np.ndarray) else instance)
            earlier = answered.get(instance)
        if earlier is None or levels[earlier] >= level or path[levels[earlier]] != earlier:
            answered[instance] = here
        elif listing.labels[earlier] != listing.labels[here]:
            raise InputError(
                f"the path to vertex {vertices[here]!r} labels the instance {listing.instances[parent]!r} "
                f"both {listing.labels[earlier]!r} and {listing.labels[here]!r}, which no hypothesis does"
            )


def _rows(
    vertices: list[Hashable], successors: Mapping[Any, Any], attributes: Mapping[Any, Any]
) -> tuple[list[Any], np.ndarray]:
    """The hypotheses, and the position of each one's leaf. Unless leaves list theirs, each leaf is one."""
    leaves = [(at, vertex) for at, vertex in enumerate(vertices) if not successors[vertex]]
    if not any("hypotheses" in attributes[vertex] for _, vertex in leaves):
        return [vertex for _, vertex in leaves], np.array([at for at, _ in leaves])
    ends_at: dict[Any, int] = {}
    for at, vertex in leaves:
        listed = attributes[vertex].get("hypotheses")
        try:
            if isinstance(listed, str) or not len(listed):
                raise TypeError
            for name in listed:
                if ends_at.setdefault(name, at) != at:
                    other = vertices[ends_at[name]]
                    raise InputError(f"hypothesis {name!r} is at two leaves, {other!r} and {vertex!r}")
        except TypeError:
            raise InputError(f"leaf {vertex!r} needs a list of its hypotheses, with at least one") from None
    numbered = all(issubclass(kind, Integral) for kind in set(map(type, ends_at)))
    names = sorted(ends_at, key=None if numbered else repr)
    return names, np.array([ends_at[name] for name in names])
