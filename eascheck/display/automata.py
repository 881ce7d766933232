"""A picture of a sequence class's automaton, with the part that decides the verdict marked."""

from collections.abc import Iterator
from itertools import islice
from textwrap import wrap

import networkx as nx

from eascheck.display.drawing import Drawing
from eascheck.display.trees import answered
from eascheck.model.answers import Answer
from eascheck.model.buchi import Buchi, Position
from eascheck.model.digraphs import Word
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.errors import InputError
from eascheck.runtime.text import printable
from eascheck.solve.sequences.evidence import Bounded, Finite, Unbounded
from eascheck.solve.sequences.laps import Laps

MAX_PLAIN_STATES = 40  # of a larger automaton, only these and the marked part are drawn
MAX_MARKED_STATES = 200

Edge = tuple[int, int, int]  # source, label, target


def draw_automaton(answer: Answer | SequenceClass, *, timeout: float | None = None) -> Drawing:
    """The automaton of a sequence class, or of an answer about one. Its `graph` is a networkx graph.

    >>> print(draw_automaton(SequenceClass("(0|1)*2^w")))
    Finite: no bound holds for all targets
    → q0 *
        ━ 0, 1 ━▶ q0
        ─ 2 ─▶ q1
      ((q1))
        ─ 2 ─▶ q1
    ...
    """
    answer = answered(answer, timeout)
    if not isinstance(answer.problem.hypotheses, SequenceClass):
        raise InputError("only a sequence class has an automaton; for a finite class, use draw_tree")
    if answer.problem.horizon is not None:
        raise InputError(
            "under a horizon the game is a finite tree: draw its mistake tree instead, with draw_tree"
        )
    sequences, evidence = answer.problem.sequences, answer.evidence
    if isinstance(evidence, Bounded):
        picture = _valuation_picture(sequences, evidence)
        title = f"Bounded: {answer.mistakes} mistake{'s' * (answer.mistakes != 1)}"
        caption = "A value is the number of mistakes still to come under best play."
        if answer.mistakes:
            caption += " Nature forces a mistake at each marked state, along the marked edges."
        else:
            caption += " At each state, the prediction covers every label that can come next."
    elif isinstance(evidence, Unbounded):
        picture = _laps_picture(sequences, evidence.laps)
        caption = "No prediction covers the marked edges out of a marked state, so each lap costs a mistake."
        if isinstance(evidence, Finite):
            title = "Finite: no bound holds for all targets"
            caption += " Yet a learner can err just finitely often on each target."
        else:
            title = "Unlearnable"
            caption += " A run that laps forever is accepted."
    else:
        picture, title, caption = _whole_automaton(sequences), "Unknown", f"No verdict: {answer.reason}."
    return picture.drawing(title, caption)


class _Picture:
    """States with their looks, and edges, to be cut down to size and drawn."""

    def __init__(self, sequences: SequenceClass) -> None:
        self.sequences = sequences
        self.states: dict[int, tuple[list[int], list[str]]] = {}  # the automaton's states in each, and notes
        self.starts: set[int] = set()
        self.edges: dict[Edge, bool] = {}  # whether each is on an accepted run
        self.marked_states: set[int] = set()
        self.marked_edges: set[Edge] = set()

    def drawing(self, title: str, caption: str) -> Drawing:
        marked = {state for source, _, target in self.marked_edges for state in (source, target)}
        shown = {*islice(self.states, MAX_PLAIN_STATES), *sorted(self.starts)[:MAX_PLAIN_STATES]}
        shown.update(sorted(marked, key=lambda s: (s not in self.marked_states, s))[:MAX_MARKED_STATES])
        if len(shown) < len(self.states):
            caption += f" Only {len(shown):,} of {len(self.states):,} states are shown."
        if not all(self.edges.values()):
            caption += " Broken edges are on no accepted run."
        graph = nx.MultiDiGraph(title=title, caption="\n".join(wrap(caption, 64)))
        for state in sorted(shown):
            graph.add_node(state, **self._look(state))
        labels: dict[tuple[int, int, bool, bool], list[int]] = {}
        for edge, live in self.edges.items():
            source, label, target = edge
            if source in shown and target in shown:
                labels.setdefault((source, target, edge in self.marked_edges, live), []).append(label)
        for (source, target, highlight, live), codes in sorted(labels.items()):
            text = _some(list(map(printable, self.sequences.labelled(sorted(codes)))))
            graph.add_edge(source, target, text=text, highlight=highlight, dashed=not live)
        return Drawing(graph)

    def _look(self, state: int) -> dict[str, object]:
        automaton = self.sequences.automaton
        members, notes = self.states[state]
        names = _some([printable(automaton.name(member)) for member in members])
        alone = len(members) == 1
        kind = automaton.acceptance if alone and members[0] in automaton.marked else None
        lines = [names if alone else f"{{{names}}}", *["rejecting"] * (kind == "cobuchi"), *notes]
        return {
            "text": "\n".join(lines),
            "shape": "doublecircle" if kind == "buchi" else "circle" if alone else "box",
            "start": state in self.starts,
            "highlight": state in self.marked_states,
        }


def _some(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 8 else [*names[:7], f"and {len(names) - 7:,} more"])


def _whole_automaton(sequences: SequenceClass) -> _Picture:
    picture, automaton, component = _Picture(sequences), sequences.automaton, sequences.buchi.component
    picture.states = {state: ([state], []) for state in range(automaton.size)}
    picture.starts = set(automaton.starts)
    picture.edges = {(s, y, t): min(component[s], component[t]) >= 0 for s, y, t in automaton.edges.tolist()}
    return picture


def _laps_picture(sequences: SequenceClass, laps: Laps) -> _Picture:
    picture, size = _whole_automaton(sequences), sequences.automaton.size
    for loop in laps.loops:
        for step, (source, label, target) in _runs(sequences.buchi, laps.home, laps.approach + loop):
            picture.marked_edges.add((source % size, label, target % size))
            if step == len(laps.approach):
                picture.marked_states.add(source % size)
    return picture


def _runs(buchi: Buchi, home: Position, word: Word) -> Iterator[tuple[int, Edge]]:
    """Each step and edge of the runs on `word` from `home` back to it."""
    reached = [home]
    for label in word[:-1]:
        reached.append(buchi.moves(reached[-1])[label])
    useful = set(home)
    for step, label in reversed(list(enumerate(word))):
        edges = [(s, y, t) for s in reached[step] for y, t in buchi.out[s] if y == label and t in useful]
        yield from ((step, edge) for edge in edges)
        useful = {source for source, _, _ in edges}


def _valuation_picture(sequences: SequenceClass, evidence: Bounded) -> _Picture:
    """The deterministic automaton of the positions, with the adversary's strategy."""
    picture, valuation, size = _Picture(sequences), evidence.valuation, sequences.automaton.size
    first: dict[Position, int] = {}  # positions that differ only in co-Büchi copies are drawn as one
    drawn = [
        first.setdefault(tuple(sorted({s % size for s in states})), p)
        for p, states in enumerate(valuation.positions.states)
    ]
    picture.starts = {0}
    for members, p in first.items():
        prediction = printable(evidence.problem.loss.labels[valuation.predict(p)])
        picture.states[p] = list(members), [f"value {valuation.value(p)}", f"predict {prediction}"]
        picture.edges |= {(p, label, drawn[t]): True for label, t in valuation.children(p).items()}
    visited, seen = [0], {0}
    for p in visited:
        if valuation.value(p):
            forcing, children = valuation.forcing(p), valuation.children(p)
            if forcing:
                picture.marked_states.add(drawn[p])
            for label in evidence.covers.conflict(forcing) if forcing else [valuation.waiting(p)]:
                picture.marked_edges.add((drawn[p], label, drawn[children[label]]))
                if children[label] not in seen:
                    seen.add(children[label])
                    visited.append(children[label])
    return picture
