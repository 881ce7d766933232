"""A picture of a networkx graph: as text, SVG, PNG, PDF, TikZ or DOT.

The attributes that are drawn are all optional:

| On | Attribute | Meaning |
|---|---|---|
| the graph | `title`, `caption` | a line above the picture, and lines below it |
| a vertex | `text` | its lines, of which the first is the heading; the vertex's name by default |
| a vertex | `shape` | "box" (the default), "leaf", "folded", "circle" or "doublecircle" |
| a vertex | `start` | whether an arrow points at it from nowhere |
| an edge | `text`, `dashed` | its label, and whether its line is broken |
| either | `highlight` | whether it stands out |

A rooted tree is laid out here. Any other graph needs Graphviz, the `draw` extra, for all but text and DOT.
"""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from typing import Any

import networkx as nx

from eascheck.display.layout import graphviz, place_graph
from eascheck.display.tikz import START, tikz_picture
from eascheck.display.trees_layout import ACCENT, EDGE, FILLS, INK, TINT, paint_tree, place_tree
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, LimitError
from eascheck.runtime.files import PICTURES, FileKind, PathLike, check_outputs, format_of, write_file
from eascheck.runtime.text import printable

MAX_PICTURE_VERTICES = 2000
MAX_DISPLAYED = 300  # the vertices, or edges, of a picture in a notebook; and the lines of text in its place
_DOT = FileKind.starting("a drawing in DOT", r"(di)?graph \{\s+graph \[rankdir=")
_TIKZ = FileKind.starting("a TikZ drawing of eascheck's", START)
KINDS = {
    **PICTURES,
    ".tex": _TIKZ,
    ".tikz": _TIKZ,
    ".dot": _DOT,
    ".gv": _DOT,
    ".txt": FileKind.starting(
        "a drawing in text",
        r"The optimal learner makes|This adversary forces|.{0,2000}?\n *((├|└|┣|┗)?(─|━) |→ )",
    ),
}

_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


class Drawing:
    """`print` it, `save` it, or leave it at the end of a Jupyter cell.

    >>> graph = nx.DiGraph()
    >>> graph.add_edge("root", "left", text="0")
    >>> graph.add_edge("root", "right", text="1", highlight=True)
    >>> print(Drawing(graph))
    root
    ├─ 0 ─ left
    ┗━ 1 ━ right
    """

    def __init__(self, graph: nx.Graph) -> None:
        self.graph = expect("graph", graph, nx.Graph)
        self._is_tree = (
            graph.is_directed()
            and len(graph) > 0
            and not any(
                data.get("start") or "circle" in data.get("shape", "") for data in graph.nodes.values()
            )
            and nx.is_arborescence(graph)
        )

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__

    def _repr_svg_(self) -> str | None:
        if len(self.graph) > MAX_DISPLAYED or self.graph.number_of_edges() > MAX_DISPLAYED:
            return None
        try:
            return self.svg()
        except InputError:  # Graphviz is missing: Jupyter then shows the text
            return None

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        lines = list(islice(self._text_lines(), MAX_DISPLAYED + 1))
        if len(lines) > MAX_DISPLAYED:
            lines[-1] = f"… This drawing has {len(self.graph):,} vertices. To see them all, print or save it."
        printer.text("\n".join(lines))

    def text(self) -> str:
        """For a terminal: a tree as an outline, and any other graph as a list of edges."""
        return "\n".join(self._text_lines())

    def svg(self) -> str:
        return self._picture("svg").decode()

    def png(self) -> bytes:
        return self._picture("png")

    def pdf(self) -> bytes:
        return self._picture("pdf")

    def tikz(self) -> str:
        """A `tikzpicture`, for a document that has `\\usepackage{tikz}`."""
        self._check_size()
        graph, texts = self.graph, self._texts()
        if self._is_tree:
            above = self._labels_above()
            placement, labels = (
                place_tree(graph, self._root(), texts, above),
                [[above[v]] for _, v in graph.edges()],
            )
        else:
            placement = place_graph(graph, self._dot([]))
            labels = [_lines(data.get("text", "")) for _, _, data in graph.edges(data=True)]
        title, caption = self._graph_lines("title"), self._graph_lines("caption")
        arrows = graph.is_directed() and not self._is_tree
        return tikz_picture(graph, placement, texts, labels, title, caption, arrows)

    def dot(self) -> str:
        """Graphviz's language. Writing it needs no Graphviz."""
        return self._dot([*self._graph_lines("title"), *self._graph_lines("caption")])

    def _dot(self, legend: list[str]) -> str:
        graph = self.graph
        kind, arrow = ("digraph", "->") if graph.is_directed() else ("graph", "--")
        label = _quoted(legend)
        font = f'fontname="Helvetica", fontsize=11, fontcolor="{INK}", color="{EDGE}"'
        lines = [
            f"{kind} {{",
            f'  graph [rankdir={"TB" if self._is_tree else "LR"}, label={label}, fontname="Helvetica", fontsize=11];',
            f"  node [{font}];",
            f"  edge [{font}, arrowsize=0.7];",
        ]
        number = {vertex: i for i, vertex in enumerate(graph)}
        for vertex, data in graph.nodes(data=True):
            i, shape = number[vertex], data.get("shape", "box")
            outline = shape if shape in ("circle", "doublecircle") else "box"
            style = "rounded,filled" + ",dashed" * (shape == "folded")
            fill = TINT if data.get("highlight") else FILLS.get(shape, "white")
            look = f'shape={outline}, style="{style}", fillcolor="{fill}"{_emphasis(data)}'
            lines.append(f"  n{i} [label={_quoted(self._vertex_lines(vertex))}, {look}];")
            if data.get("start"):
                lines += [f'  s{i} [shape=none, label="", width=0, height=0];', f"  s{i} {arrow} n{i};"]
        for i, (source, target, data) in enumerate(graph.edges(data=True)):
            look = ", style=dashed" * bool(data.get("dashed")) + _emphasis(data)
            label = _quoted(_lines(data.get("text", "")))
            lines.append(f"  n{number[source]} {arrow} n{number[target]} [label={label}{look}, id=e{i}];")
        return "\n".join([*lines, "}\n"])

    def save(self, path: PathLike) -> None:
        """Write the format that the name's ending asks for."""
        suffix = format_of(path, tuple(KINDS))
        check_outputs((path, KINDS[suffix]))
        writers = {".txt": lambda: self.text() + "\n", ".tex": self.tikz, ".tikz": self.tikz}
        content = self._picture(suffix[1:]) if suffix in PICTURES else writers.get(suffix, self.dot)()
        write_file(path, content, KINDS[suffix])

    def _picture(self, kind: str) -> bytes:
        self._check_size()
        if not self._is_tree:
            return graphviz(self.dot(), kind)
        title, caption = self._graph_lines("title"), self._graph_lines("caption")
        return paint_tree(self.graph, self._root(), self._texts(), self._labels_above(), title, caption, kind)

    def _check_size(self) -> None:
        if len(self.graph) > MAX_PICTURE_VERTICES:
            raise LimitError(
                f"a picture holds at most {MAX_PICTURE_VERTICES:,} vertices, and this one has "
                f"{len(self.graph):,}. Save it as .dot or .txt instead"
            )

    def _texts(self) -> dict[Hashable, list[str]]:
        return {vertex: self._vertex_lines(vertex) for vertex in self.graph}

    def _labels_above(self) -> dict[Hashable, str]:
        return {child: _edge_text(data) for _, child, data in self.graph.edges(data=True)}

    def _text_lines(self) -> Iterator[str]:
        yield from self._graph_lines("title")
        yield from self._outline() if self._is_tree else self._edge_list()
        yield from self._graph_lines("caption")

    def _root(self) -> Hashable:
        return next(vertex for vertex, parents in self.graph.in_degree() if not parents)

    def _graph_lines(self, key: str) -> list[str]:
        return _lines(self.graph.graph[key]) if self.graph.graph.get(key) else []

    def _vertex_lines(self, vertex: Hashable) -> list[str]:
        return _lines(self.graph.nodes[vertex].get("text", vertex))

    def _one_line(self, vertex: Hashable) -> str:
        heading, *details = self._vertex_lines(vertex)
        return f"{heading}  ({'; '.join(details)})" if details else heading

    def _outline(self) -> Iterator[str]:
        stack = [(self._root(), "", "")]
        while stack:
            vertex, lead, indent = stack.pop()
            yield lead + self._one_line(vertex)
            for i, (_, child, data) in enumerate(reversed(list(self.graph.out_edges(vertex, data=True)))):
                last, middle, line = "┗┣━" if data.get("highlight") else "└├─"
                label = f" {_edge_text(data)} {line}" if _edge_text(data) else ""
                branch = f"{indent}{middle if i else last}{line}{label} "
                stack.append((child, branch, indent + ("│  " if i else "   ")))

    def _edge_list(self) -> Iterator[str]:
        tip = "▶" if self.graph.is_directed() else ""
        for vertex, data in self.graph.nodes(data=True):
            name = self._one_line(vertex)
            name = f"(({name}))" if data.get("shape") == "doublecircle" else name
            yield f"{'→' if data.get('start') else ' '} {name}{' *' * bool(data.get('highlight'))}"
            for _, target, edge in self.graph.edges(vertex, data=True):
                line = "━" if edge.get("highlight") else "─"
                label = f" {_edge_text(edge)} " if _edge_text(edge) else ""
                yield f"    {line}{label}{line}{tip} {self._vertex_lines(target)[0]}"


def _lines(text: object) -> list[str]:
    return [printable(line) for line in str(text).split("\n")]


def _edge_text(data: Mapping[str, Any]) -> str:
    return " ".join(_lines(data.get("text", "")))


def _quoted(lines: list[str]) -> str:
    return '"' + "\\n".join(line.translate(_DOT_ESCAPES) for line in lines) + '"'


def _emphasis(data: Mapping[str, Any]) -> str:
    return f', color="{ACCENT}", penwidth=2' if data.get("highlight") else ""
