"""Writing a solved mistake tree as GraphML."""

from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import islice
from typing import TYPE_CHECKING

from eascheck.runtime.files import FileKind, PathLike, replacing
from eascheck.runtime.text import printable

if TYPE_CHECKING:
    from eascheck.solve.trees import Ranking, Valuation

VERSION = 1
TREE = FileKind.starting("a mistake tree in GraphML", r'<\?xml.{0,200}<key id="eascheck_version"')

_KEYS = {
    "graph": {"eascheck_version": "int"},
    "node": {
        "depth": "int",
        "instance": "string",
        "survivors": "int",
        "hypotheses": "string",
        "value": "int",
        "rank": "long",
        "worst": "boolean",
    },
    "edge": {"label": "string", "rounds": "int"},
}


def save_graphml(
    valuation: "Valuation", path: PathLike, ranking: "Ranking | None" = None, *, compact: bool = False
) -> None:
    """Write the tree of a valuation, with the ranks of `ranking` or else those of the optimal learner.

    A vertex has its `depth`, `instance`, `survivors`, `value`, least `rank` and whether it is on the `worst` path, and
    a leaf its `hypotheses`. An edge has its `label` and `rounds`.

    It is written as it is walked, for a graph of a million vertices would take a gigabyte to hold.
    """
    lines = _lines(valuation, ranking, compact)
    with replacing(path, TREE) as file:
        while text := "".join(islice(lines, 10_000)):
            file.write(text.encode())


def _lines(valuation: "Valuation", ranking: "Ranking | None", compact: bool) -> Iterator[str]:
    from eascheck.solve.trees.graphs import vertices

    solved = valuation.solved
    tree, worst = solved.tree, set(solved.worst_path)
    listing = vertices(tree, compact)
    lowest = tree.least((valuation.ranking() if ranking is None else ranking).ranks_in(tree)).tolist()
    values, survivors = solved.values.tolist(), tree.survivors.tolist()

    @cache
    def field(key: str, text: str) -> str:
        return f'<data key="{key}">{escape(printable(text))}</data>'

    yield '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _KEYS.items():
        for key, kind in keys.items():
            yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="directed"><data key="eascheck_version">{VERSION}</data>\n'
    for number, parent, label, chain, depth, instance, node in listing:
        if instance is None:
            own = field.__wrapped__("hypotheses", ", ".join(map(tree.hypothesis_name, tree.rows(node))))
        else:
            own = field("instance", tree.instance_name(instance))
        yield (
            f'<node id="{number}"><data key="depth">{depth}</data>{own}'
            f'<data key="survivors">{survivors[node]}</data><data key="value">{values[node]}</data>'
            f'<data key="rank">{lowest[node]}</data>'
            f'<data key="worst">{"true" if node in worst else "false"}</data></node>\n'
        )
        if number:
            rounds = f'<data key="rounds">{1 + len(chain)}</data>'
            yield f'<edge source="{parent}" target="{number}">{field("label", str(label))}{rounds}</edge>\n'
    yield "</graph>\n</graphml>\n"
