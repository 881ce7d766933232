"""The adversary in a certificate of the free game, as a mistake tree."""

from typing import TYPE_CHECKING, Any

import numpy as np

from eascheck.checker.basics import numbers
from eascheck.model.certificates import Certificate, read_certificate, verify
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.model.migrations import upgraded
from eascheck.model.problems import pose
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError
from eascheck.runtime.files import PathLike
from eascheck.solve.littlestone.solution import vertices

if TYPE_CHECKING:
    import networkx as nx


class RejectedCertificate(InputError):
    """The checker did not accept the certificate, so nothing in it can be shown as fact."""


def adversary_tree(
    hypotheses: FiniteClass | SequenceClass,
    certificate: Certificate | PathLike,
    loss: Loss | None = None,
    horizon: int | None = None,
    timeout: float | None = None,
) -> "nx.DiGraph":
    """The tree down which the adversary forces a mistake in every round, once the checker has accepted it.

    It has the attributes of a `mistake_tree`.
    """
    import networkx as nx

    problem = pose(hypotheses, loss, None, horizon)
    if not isinstance(hypotheses, FiniteClass):
        raise InputError("only a finite class has a certificate of the free game, whose adversary is a tree")
    certificate = read_certificate(certificate)
    if not (verification := verify(hypotheses, certificate, loss, horizon=horizon, timeout=timeout)):
        raise RejectedCertificate(f"the checker rejected the certificate: {verification.reason}")
    fields = upgraded(certificate.fields, problem, Budget())
    if fields["kind"] != "free":
        raise InputError(
            f'a certificate of the kind "{fields["kind"]}" does not list its adversary as a tree'
        )
    moves, codes = vertices(numbers(fields["adversary"], "the adversary")), hypotheses.cells
    graph = nx.DiGraph(hypotheses=hypotheses)
    stack: list[tuple[int, Any, int, np.ndarray]] = [(0, None, 0, np.arange(len(codes)))]
    while stack:
        parent, label, depth, rows = stack.pop()
        vertex = len(graph)
        graph.add_node(vertex, depth=depth, instance=None, hypotheses=tuple(rows.tolist()))
        if vertex:
            graph.add_edge(parent, vertex, label=label)
        if depth != verification.mistakes:
            x, *labels = next(moves)
            graph.nodes[vertex]["instance"], column = hypotheses.instances[x], codes[rows, x]
            stack += [(vertex, hypotheses.labels[y], depth + 1, rows[column == y]) for y in labels[::-1]]
    return graph
