"""Classes of infinite sequences, whose instances arrive as 1, 2, 3, …"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, cycle
from typing import Any

from eascheck.model.automata import Automaton, graph_fields, read_automaton
from eascheck.model.buchi import Buchi, Position
from eascheck.model.labels import Label
from eascheck.model.pattern_automata import pattern_automaton
from eascheck.model.patterns import read_label, spell
from eascheck.runtime.errors import InputError, listed, whole_number
from eascheck.runtime.notebooks import Displayed
from eascheck.runtime.resources import collector_paused
from eascheck.runtime.text import counted


@dataclass(frozen=True, init=False)
class Lasso:
    """The infinite sequence that is `prefix` and then `loop` forever, kept in its shortest form.

    >>> h = Lasso("0010", "1010")
    >>> h, h(1), h(3)
    (<Lasso: 0(01)^w>, 0, 1)
    """

    prefix: tuple[Label, ...]
    loop: tuple[Label, ...]

    def __init__(self, prefix: Iterable[Label], loop: Iterable[Label]) -> None:
        stem, lap = _word(prefix), _word(loop)
        if not lap:
            raise InputError("the loop of a sequence needs at least one label")
        period, shared = least_period(lap), 0
        while shared < len(stem) and stem[-1 - shared] == lap[(-1 - shared) % period]:
            shared += 1
        turn = -shared % period
        object.__setattr__(self, "prefix", stem[: len(stem) - shared])
        object.__setattr__(self, "loop", lap[turn:period] + lap[:turn])

    def __call__(self, instance: int) -> Label:
        """The label of an instance, counting from 1."""
        i = whole_number("the instance", instance, 1) - 1
        return self.prefix[i] if i < len(self.prefix) else self.loop[(i - len(self.prefix)) % len(self.loop)]

    def __iter__(self) -> Iterator[Label]:
        return chain(self.prefix, cycle(self.loop))

    def __str__(self) -> str:
        """The pattern that matches this sequence alone."""
        loop = spell_word(self.loop)
        return spell_word(self.prefix) + (loop if len(self.loop) == 1 else f"({loop})") + "^w"

    def __repr__(self) -> str:
        return f"<Lasso: {self}>"


class SequenceClass(Displayed):
    """A set of infinite sequences of labels.

    Parameters
    ----------
    description
        A pattern, an automaton as a dictionary (parsed JSON), or an automaton as a networkx graph.
        In a `DiGraph` or `MultiDiGraph`, each edge has a `label` or a list of `labels`. The fields may be attributes
        of the graph, and `start`, `accepting` and `rejecting` may also be flags on its nodes.
    **fields
        `acceptance`, `start`, `accepting` or `rejecting`, if the automaton does not state them itself.

    Examples
    --------
    >>> S = SequenceClass("0*1^w")
    >>> S.next_labels([0, 0]), S.complete([0, 0]), Lasso([], [0]) in S, S.countable
    ((0, 1), <Lasso: 001^w>, False, True)
    """

    @collector_paused()
    def __init__(self, description: Any, **fields: Any) -> None:
        self.pattern = description if isinstance(description, str) else None
        self.automaton = _automaton(description, fields)
        self.labels = self.automaton.labels
        self.code = {label: code for code, label in enumerate(self.labels)}
        self.buchi = Buchi(self.automaton)
        if not self.buchi.start:
            cycles = {
                "safety": "",
                "buchi": " through an accepting state",
                "cobuchi": " with no rejecting state",
            }
            raise InputError(
                f"the class is empty: no start state leads to a cycle{cycles[self.automaton.acceptance]}"
            )

    def __repr__(self) -> str:
        if self.pattern is not None:
            return f"SequenceClass({self.pattern!r})"
        automaton = self.automaton
        sizes = f"{counted(automaton.size, 'state')}, {counted(len(self.labels), 'label')}"
        return f"<SequenceClass: {automaton.acceptance}, {sizes}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> "SequenceClass":
        return self  # immutable, so copies of a learner share it

    def __contains__(self, sequence: Lasso) -> bool:
        if not isinstance(sequence, Lasso):
            raise InputError(f"an infinite sequence is given as Lasso(prefix, loop); got {sequence!r:.80}")
        states = self.buchi.start
        for label in sequence.prefix:
            states = self.buchi.moves(states).get(self.code.get(label, -1), ())
        return self.buchi.repeats(states, tuple(self.code.get(label, -1) for label in sequence.loop))

    @property
    def countable(self) -> bool:
        return self.buchi.countable

    def walk(self, prefix: Iterable[Label] = ()) -> "Walk":
        """Where `prefix` leads, to go on from there a label at a time."""
        here = Walk(self, self.buchi.start)
        for label in _word(prefix):
            here = here.after(label)
        return here

    def next_labels(self, prefix: Iterable[Label] = ()) -> tuple[Label, ...]:
        """The labels that follow `prefix` in some member."""
        return self.walk(prefix).labels

    def complete(self, prefix: Iterable[Label] = ()) -> Lasso:
        """A member that begins with `prefix`."""
        word = _word(prefix)
        ending = self.walk(word).ending()
        return Lasso(word + ending.prefix, ending.loop)

    def labelled(self, codes: Iterable[int]) -> tuple[Label, ...]:
        """The labels at these positions of `labels`."""
        return tuple(map(self.labels.__getitem__, codes))


@dataclass(frozen=True)
class Walk:
    """The place that a prefix leads to. Walks that are equal have the same continuations."""

    sequences: SequenceClass = field(repr=False)
    states: Position
    rounds: int = field(default=0, compare=False)

    @property
    def labels(self) -> tuple[Label, ...]:
        """The labels that can come next; there is always one."""
        return self.sequences.labelled(self.sequences.buchi.moves(self.states))

    def after(self, label: Label) -> "Walk":
        states = self.sequences.buchi.moves(self.states).get(self.sequences.code.get(label, -1))
        if states is None:
            raise outside_class(label, self.rounds + 1)
        return Walk(self.sequences, states, self.rounds + 1)

    def ending(self) -> Lasso:
        """Labels that turn the prefix into a member."""
        return Lasso(*map(self.sequences.labelled, self.sequences.buchi.ending(self.states)))


def least_period(loop: tuple[Label, ...]) -> int:
    """The length of the shortest word of which `loop` is a power."""
    n = len(loop)
    return next(p for p in range(1, n + 1) if n % p == 0 and loop[p:] == loop[: n - p])


def outside_class(label: Label, instance: int) -> InputError:
    return InputError(f"the label {label!r} at instance {instance} leaves the class: no member begins so")


def spell_word(word: Iterable[Label]) -> str:
    return "".join(map(spell, word))


def _word(labels: Iterable[Label]) -> tuple[Label, ...]:
    return tuple(map(read_label, labels) if isinstance(labels, str) else listed("a word", labels))


def _automaton(description: Any, fields: dict[str, Any]) -> Automaton:
    if isinstance(description, Mapping):
        return read_automaton({**description, **fields})
    if hasattr(description, "is_directed"):
        return read_automaton(graph_fields(description) | fields)
    if not isinstance(description, str | Automaton):
        raise InputError(
            "a sequence class is a pattern, or an automaton as a dictionary or a networkx graph; "
            f"got {type(description).__name__}. To read a file, use load()"
        )
    if fields:
        raise InputError(f"{next(iter(fields))} applies only to a dictionary or a networkx graph")
    return pattern_automaton(description) if isinstance(description, str) else description
