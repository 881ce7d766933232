"""What each class and result shows in Jupyter. Showing one solves nothing, and reads only the cells that it shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from eascheck.display import markup
from eascheck.display.markup import AMBER, BLUE, GREEN, RED, TINTS, card, headline, line, prose, remark, table
from eascheck.display.sentences import ranking_sentences
from eascheck.runtime.text import counted

if TYPE_CHECKING:
    from eascheck.formats.results import ResultTable
    from eascheck.model.answers import Answer
    from eascheck.model.classes import FiniteClass
    from eascheck.model.losses import Loss
    from eascheck.model.sequences import SequenceClass
    from eascheck.solve.counterexamples import Finding
    from eascheck.solve.measures import Dimensions, Measurement
    from eascheck.solve.trees import Ranking

MAX_PLOTS = 4

# Any other verdict is an unknown of some kind, which must look like neither yes nor no.
_COLOURS = {
    **dict.fromkeys(["bounded", "finite", "rankable", "exact", "found", "proved"], GREEN),
    **dict.fromkeys(["unlearnable", "unrankable", "violated"], RED),
    **dict.fromkeys(["effectively_countable", "valid", "least"], GREEN),
    **dict.fromkeys(["effectively_uncountable", "invalid", "exceeded", "failed"], RED),
    "none": BLUE,
}
_ACCEPTANCE = {"safety": "safety", "buchi": "Büchi", "cobuchi": "co-Büchi"}


def render(name: str, thing: Any) -> str:
    """The HTML for an instance of the `Displayed` type of this name."""
    verdict = getattr(thing, "verdict", None)
    if name == "Verification":  # whose verdict is the certificate's, and may be a no that was proved
        verdict = "valid" if thing else "invalid"
    return card(
        _RENDERERS.get(name, prose)(thing), markup.GREY if verdict is None else _COLOURS.get(verdict, AMBER)
    )


def _finite_class(H: "FiniteClass") -> list[str]:
    partial = "partial " * H.partial
    sizes = [
        counted(len(H), f"{partial}hypothesis", f"{partial}hypotheses"),
        counted(H.width, "instance"),
        counted(len(H.labels), "label"),
    ]
    parts = [headline(", ".join(sizes)), _cells(H)]
    if H.partial:
        parts.append(remark(f"Undefined where {str(H.undefined) or 'empty'}."))
    if H.duplicates:
        parts.append(remark(f"{counted(H.duplicates, 'duplicate row')} merged."))
    return parts


def _cells(H: "FiniteClass") -> str:
    def tint(h: int, x: int) -> str | None:
        code = H.distinct_cells.item(h, x)
        if code == len(H.labels):
            return markup.GREY
        return TINTS[code - 1] if code and len(H.labels) <= len(TINTS) + 1 else None

    return table(
        "",
        (len(H), H.width),
        lambda h: H.hypothesis_name(H.representatives.item(h)),
        H.instance_name,
        lambda h, x: H.marks[H.distinct_cells.item(h, x)],
        tint,
    )


def _sequence_class(S: "SequenceClass") -> list[str]:
    automaton = S.automaton
    sizes = f"{counted(automaton.size, 'state')}, {counted(len(automaton.edges), 'edge')}"
    marked = "accepting" if automaton.acceptance == "buchi" else "rejecting"
    starts = set(automaton.starts)

    def cell(edge: int, column: int) -> object:
        _, label, target = automaton.edges[edge].tolist()
        return automaton.name(target) if column else automaton.labels[label]

    def source(edge: int) -> str:
        number = automaton.edges.item(edge, 0)
        return "→ " * (number in starts) + "◎ " * (number in automaton.marked) + automaton.name(number)

    return [
        headline("A class of infinite sequences" + ("" if S.pattern is None else f": {S.pattern}")),
        line(f"A {_ACCEPTANCE[automaton.acceptance]} automaton: {sizes}, {counted(len(S.labels), 'label')}."),
        table("from", (len(automaton.edges), 2), source, ("label", "to").__getitem__, cell),
        remark("→ marks a start state" + f", and ◎ marks each {marked} one" * bool(automaton.marked) + "."),
    ]


def _loss(loss: "Loss") -> list[str]:
    name, cost = loss.labels.__getitem__, loss.matrix.item
    return [
        headline(f"A loss on {counted(len(loss.labels), 'label')}"),
        table(
            "prediction \\ label",
            (len(loss.labels), len(loss.labels)),
            name,
            name,
            lambda p, y: int(cost(p, y)),
            lambda p, y: RED if cost(p, y) else None,
        ),
    ]


def _answer(answer: "Answer") -> list[str]:
    parts = prose(answer)
    if answer.evidence is not None:
        parts.append(remark("Call verify() to have the independent checker go through its certificate."))
    return parts


def _ranking(ranking: "Ranking") -> list[str]:
    first, *more = ranking_sentences(ranking)
    parts = [headline(first), *map(line, more)]
    if ranking and ranking.tree:
        columns: list[Any] = [ranking.ranks, ranking.deadlines, ranking.mistakes]
        parts.append(
            table(
                "hypothesis",
                (len(ranking.hypotheses), len(columns)),
                ranking.tree.hypothesis_name,
                ("rank", "settles at", "mistakes").__getitem__,
                lambda row, column: columns[column][row],
            )
        )
    return parts


def _dimensions(found: "Dimensions") -> list[str]:
    known = [one for one in found.details.values() if one]
    names, values = [one.name for one in known], [one.value for one in known]
    grid = table(
        "measure",
        (len(known), 1),
        names.__getitem__,
        lambda _: "value",
        lambda i, _: values[i],
        most_rows=100,
    )
    return [grid] * bool(known) + [_no_value(one) for one in found.details.values() if not one]


def _no_value(one: "Measurement") -> str:
    if one.status == "undefined":
        return remark(f"{one.name} does not apply: {one.reason}.")
    return remark(
        f"{one.lower} ≤ {one.name}{'' if one.upper is None else f' ≤ {one.upper}'}, unknown: {one.reason}."
    )


def _finding(found: "Finding") -> list[str]:
    first, *more = found.summary()
    parts = [headline(first), *map(line, more)]
    if found.hypotheses is not None:
        parts.append(_cells(found.hypotheses))
    if found.loss is not None:
        parts += _loss(found.loss)
    return parts


def _result_table(results: "ResultTable") -> list[str]:
    from eascheck.formats.results import cell_text

    rows, columns = results.rows, results.columns
    return [
        table(
            results.parameter,
            (len(rows), len(columns)),
            lambda row: rows[row][0],
            columns.__getitem__,
            lambda row, column: cell_text(rows[row][1].get(columns[column])),
        )
    ]


def _growth(growth: Any) -> list[str]:
    formula, *rows, caveat = str(growth).rsplit("\n", len(growth.rows) + 2)
    return [*prose("\n ".join([formula, *rows])), line(caveat)]


def _simulation(result: Any) -> list[str]:
    parts = prose(result)
    for plot in result.plots[:MAX_PLOTS]:
        parts += [markup.picture(plot.png(), plot.title), remark(plot.caption)]
    hidden = len(result.plots) - MAX_PLOTS
    return parts + [remark(f"… and {counted(hidden, 'more plot')}, in `plots`.")] * (hidden > 0)


_RENDERERS: dict[str, Callable[[Any], list[str]]] = {
    "FiniteClass": _finite_class,
    "SequenceClass": _sequence_class,
    "Loss": _loss,
    "Answer": _answer,
    "Ranking": _ranking,
    "Witness": lambda witness: prose(
        f"Witness ({witness.kind}): {witness}\n{witness.traceback or ''}".rstrip()
    ),
    "Growth": _growth,
    "Result": _simulation,
    "Dimensions": _dimensions,
    "Finding": _finding,
    "ResultTable": _result_table,
}
