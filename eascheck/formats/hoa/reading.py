"""The header and the body of an HOA file."""

import re
from collections import defaultdict
from functools import cache
from itertools import chain

import numpy as np

from eascheck.formats.hoa.acceptance import CONVERSION, Edge, check_edge_count, on_states, read_condition
from eascheck.formats.hoa.tokens import Tokens, evaluate, inside, number
from eascheck.model.automata import Automaton
from eascheck.model.bitsets import bitset, members
from eascheck.model.labels import MAX_LABELS
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.errors import InputError, LimitError
from eascheck.runtime.resources import collector_paused

MAX_PROPOSITIONS = 16
SIGNATURE = re.compile(
    r"\s*+/\*.{0,8192}?\bHOA:\s*+v[0-9]|\s*+HOA:\s*+(?:v[0-9]|/\*)|.{0,8192}?\n[ \t]*+HOA:.{0,8192}?--BODY--",
    re.S,
)

_KNOWN = ("HOA:", "States:", "Start:", "AP:", "Alias:", "Acceptance:")
_ALTERNATING = (
    f"& joins states here, so the automaton is alternating, which eascheck does not read. {CONVERSION}"
)
_TOO_MANY_LABELS = f"the edges have more than the limit of {MAX_LABELS:,} labels: use fewer propositions"


@collector_paused()
def read_hoa(text: str) -> SequenceClass:
    """The class that an automaton in the HOA format accepts. A label has bit i set if proposition i holds.

    It reads `t`, Büchi, generalised Büchi and co-Büchi acceptance, on states or on edges; explicit, implicit and
    state labels; aliases; and several starts. Acceptance on edges is moved to copies of the states. It refuses other
    acceptance, alternation, several automata in one text, and an unknown header that starts with a capital.

    >>> S = read_hoa('HOA: v1 Start: 0 AP: 2 "a" "b" Acceptance: 0 t --BODY-- State: 0 [1] 0 --END--')
    >>> S.labels
    (2, 3)
    """
    if not isinstance(text, str):
        raise InputError(
            f"read_hoa takes the text of an automaton; got {type(text).__name__}. To read a file, use load()"
        )
    tokens = Tokens(text)
    if not tokens.words:
        raise InputError("it holds no automaton: HOA starts with HOA: v1")
    reader = _HoaReader(tokens.words)
    try:
        reader.read()
    except InputError as error:
        raise tokens.error(reader.at, error) from None
    return SequenceClass(reader.automaton())


class _HoaReader:
    """`at` is the token being read, for an error's line."""

    def __init__(self, words: list[str]) -> None:
        self.words, self.at = words, 0
        self.starts: list[int] = []
        self.aliases: dict[str, int] = {}
        self.out: dict[int, list[Edge]] = {}
        self.names: dict[int, str] = {}
        self.mentions: dict[int, int] = {}  # for each state, a token that names it
        self.spelt = 0  # labels, over all the different formulas
        self.labels, self.marks = cache(self._labels), cache(self._marks)

    def read(self) -> None:
        end = self._only_automaton()
        self._header(self._items())
        self.at = self.body + 1
        while self.at < end:
            self._state()
        for state, at in self.mentions.items():
            if state not in self.out:
                self.at = at
                raise InputError(f"the body has no State: {state}. List a dead end too")
        if len(self.out) < (self.size or max(self.out, default=-1) + 1):
            missing = next(state for state in range(len(self.out) + 1) if state not in self.out)
            raise InputError(f"the body has no State: {missing}. List a dead end too")

    def automaton(self) -> Automaton:
        if not self.starts:
            raise InputError("the class is empty: the automaton has no Start: state")
        found = on_states([self.out[state] for state in range(len(self.out))], self.condition)
        counts = [len(labels) for labels, _, _ in found.edges]
        spelt = np.fromiter(chain.from_iterable(labels for labels, _, _ in found.edges), np.int64)
        labels, codes = np.unique(spelt, return_inverse=True)
        if len(labels) > MAX_LABELS:
            raise LimitError(_TOO_MANY_LABELS)
        ends = np.array([edge[1:] for edge in found.edges], np.int64).reshape(-1, 2).repeat(counts, axis=0)
        edges = np.column_stack([ends[:, 0], codes, ends[:, 1]])
        edges.flags.writeable = False
        names = [
            self.names.get(state, str(state)) + f"/{level}" * bool(level) for state, level in found.states
        ]
        return Automaton(
            len(names),
            tuple(self.starts),
            edges,
            tuple(labels.tolist()),
            self.condition.acceptance,
            frozenset(found.marked),
            tuple(names),
        )

    def _only_automaton(self) -> int:
        """Go to the one automaton of the stream that was not aborted, and return the index of its end."""
        spans, start = [], 0
        for i in [i for i, word in enumerate(self.words) if word in ("--END--", "--ABORT--")]:
            spans += [(start, i)] * (self.words[i] == "--END--")
            start = i + 1
        if start < len(self.words):
            self.at = start
            if self.words[start] != "HOA:":
                raise InputError(f"an automaton starts with HOA: v1; found {self.words[start][:40]}")
            self.at = len(self.words)
            raise InputError("the automaton is cut short: --END-- is missing")
        if not spans:
            raise InputError("the tool that wrote this automaton gave it up with --ABORT--")
        self.at = spans[:2][-1][0]
        if len(spans) > 1:
            raise InputError(
                f"the file holds {len(spans):,} automata. Keep one, as Spot's autfilt --nth=1 does"
            )
        return spans[0][1]

    def _items(self) -> dict[str, list[tuple[int, list[str]]]]:
        """For each header name, where it stands and the words after it."""
        items, words = defaultdict(list), self.words
        if words[self.at] != "HOA:":
            raise InputError(f"an automaton starts with HOA: v1; found {words[self.at][:40]}")
        while (word := words[self.at]) != "--BODY--":
            if word in ("--END--", "State:"):
                raise InputError(f"--BODY-- is missing before {word}")
            if word.endswith(":"):
                if word[0].isupper() and word not in _KNOWN:
                    raise InputError(
                        f"the header {word[:40]} may change what is accepted, and eascheck does not know it"
                    )
                if word in items and word in _KNOWN and word not in ("Start:", "Alias:"):
                    raise InputError(f"the header {word} is given twice")
                if word not in _KNOWN and word.lower() in map(str.lower, _KNOWN):
                    raise InputError(
                        f"the header {word} would be ignored; is it a slip for one with a capital?"
                    )
                values: list[str] = []
                items[word].append((self.at, values))
            else:
                values.append(word)
            self.at += 1
        self.body = self.at
        if "Acceptance:" not in items:
            raise InputError("the header needs Acceptance:")
        return items

    def _header(self, items: dict[str, list[tuple[int, list[str]]]]) -> None:
        self.size, self.propositions = None, 0
        for self.at, values in items["HOA:"]:
            if not re.fullmatch(r"v1(\.[0-9]+)?", " ".join(values)):
                raise InputError(f"eascheck reads version v1 of HOA; found {' '.join(values)[:40] or 'none'}")
        for self.at, values in items["States:"]:
            self.size = number(" ".join(values), "the count of states")
        for self.at, values in items["Start:"]:
            if "&" in values:
                raise InputError(_ALTERNATING)
            self.starts.append(self._state_number(" ".join(values)))
        for self.at, values in items["AP:"]:
            self.propositions = number("".join(values[:1]), "the count of propositions")
            if (
                len({name for name in values if name[0] == name[-1] == '"'}) != self.propositions
                or len(values) != self.propositions + 1
            ):
                raise InputError(
                    f"AP: {self.propositions} needs that many different names, each in double quotes"
                )
            if self.propositions > MAX_PROPOSITIONS:
                raise LimitError(
                    f"there are {self.propositions:,} propositions, and the limit is {MAX_PROPOSITIONS}"
                )
        letters = np.arange(1 << self.propositions)
        self.holding = [bitset(letters >> i & 1) for i in range(self.propositions)]
        self.everything = (1 << len(letters)) - 1
        for self.at, values in items["Alias:"]:
            if not values or values[0][0] != "@" or values[0] in self.aliases:
                raise InputError("Alias: needs a new name that starts with @, and then a formula")
            self.aliases[values[0]] = self._letters(values[1:])
        name = "".join(word for _, values in items["acc-name:"][:1] for word in values[:1])
        for self.at, values in items["Acceptance:"]:
            self.condition = read_condition(values, name[:40])

    def _state(self) -> None:
        words, first = self.words, self.at
        if words[first] != "State:":
            raise InputError(f"expected State: or --END--; found {words[first][:40]}")
        self.at += 1
        shared = self._take("[")
        state = self._state_number(words[self.at])
        if state in self.out:
            raise InputError(f"State: {state} is listed twice")
        self.at += 1
        if name := self._take('"'):
            self.names[state] = re.sub(r"\\(.)", r"\1", name[1:-1], flags=re.S)
        own_marks, edges = self._take("{"), []
        while words[self.at] not in ("State:", "--END--"):
            label = self._take("[")
            target = self._state_number(words[self.at])
            self.at += 1
            if words[self.at] == "&":
                raise InputError(_ALTERNATING)
            edges.append((label, target, self.marks(own_marks, self._take("{"))))

        labelled = sum(bool(label) for label, _, _ in edges)
        is_implicit = bool(edges) and not (shared or labelled)
        if labelled not in (0, 0 if shared else len(edges)):
            self.at = first
            raise InputError("a label goes on the state, or on every one of its edges, or nowhere")
        if is_implicit and len(edges) != 1 << self.propositions:
            self.at = first
            raise InputError(
                f"with no labels, a state needs {1 << self.propositions} edges, one for each; it has {len(edges)}"
            )
        self.out[state] = [
            ((i,) if is_implicit else self.labels(shared or label), target, marks)
            for i, (label, target, marks) in enumerate(edges)
        ]

    def _take(self, opening: str) -> str:
        """The next token, if it is a label, a name or some acceptance sets that open so; otherwise nothing."""
        word = self.words[self.at]
        if word[0] != opening:
            return ""
        if word == opening:
            raise InputError(f"this {opening} is never closed")
        if opening == "[":
            self.labels(word)
        elif opening == "{":
            self.marks(word)
        self.at += 1
        return word

    def _state_number(self, word: str) -> int:
        state = number(word, "a state", 1 << 31 if self.size is None else self.size)
        self.mentions.setdefault(state, self.at)
        return state

    def _marks(self, *tokens: str) -> frozenset[int]:
        words = chain.from_iterable(map(inside, tokens))
        return frozenset(number(word, "an acceptance set", self.condition.sets) for word in words)

    def _labels(self, token: str) -> list[int]:
        letters = self._letters(inside(token))
        self.spelt += letters.bit_count()
        if letters.bit_count() > MAX_LABELS:
            raise LimitError(_TOO_MANY_LABELS)
        check_edge_count(self.spelt)
        return members(letters)

    def _letters(self, formula: list[str]) -> int:
        """The labels that satisfy a formula, as a bitset."""

        def atom(word: str) -> int:
            if word in ("t", "f"):
                return self.everything if word == "t" else 0
            if word[0] != "@":
                return self.holding[number(word, "a proposition", self.propositions)]
            if word not in self.aliases:
                raise InputError(f"the alias {word[:40]} has not been defined")
            return self.aliases[word]

        def apply(operator: str, left: int, right: int = 0) -> int:
            return (
                left & right
                if operator == "&"
                else left | right
                if operator == "|"
                else left ^ self.everything
            )

        return evaluate(formula, atom, apply)
