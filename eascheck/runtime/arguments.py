"""Refusing an argument of the wrong kind, with what to pass in its place."""

from os import PathLike
from typing import Any, TypeVar

from eascheck.runtime.errors import InputError

Value = TypeVar("Value")

PATH = (str, PathLike)
_TEXT, _TABLE = {"str", "PurePath"}, {"list", "tuple", "ndarray", "DataFrame"}
_CLASS = {"FiniteClass", "SequenceClass"}
_REMEDIES = [  # the types that were given and those that are wanted, by name, since they lie above this layer
    (_TEXT, _CLASS, "Read a file, or a name such as thresholds:16 or pattern:0*1^w, with load(source)"),
    (_TABLE, {"FiniteClass"}, "Wrap a table in FiniteClass(rows)"),
    ({"Answer"}, _CLASS, "Pass answer.problem.hypotheses"),
    ({"Finding"}, {"FiniteClass"}, "Pass finding.hypotheses"),
    (
        {"SequenceClass"},
        {"FiniteClass"},
        "Its first rounds are a finite class: prefixes(hypotheses, horizon)",
    ),
    ({"FiniteClass"}, {"SequenceClass"}, "For a finite class, use mistake_bound(hypotheses)"),
    (_CLASS, {"Answer"}, "Pass mistake_bound(hypotheses)"),
    (_TEXT, {"Answer"}, "Pass mistake_bound(load(source))"),
    (_TABLE, {"Answer"}, "Pass mistake_bound(FiniteClass(rows))"),
    ({"Answer", "Ranking", "Valuation"}, {"Certificate"}, "Pass its .certificate"),
    ({"NoneType"}, {"Certificate"}, "An unknown answer has none"),
    (_TEXT, {"Loss"}, "Read a file with load_loss(path)"),
    (_TABLE, {"Loss"}, "Wrap a table in Loss(table), as in Loss([[0, 1], [1, 0]])"),
    ({"function"}, {"Loss"}, "Wrap it in Loss.from_function(function, labels)"),
    (_TABLE, {"Ranking"}, "Pass ranking_of(hypotheses, ranks)"),
]
_NOUNS = {
    "str": "a string",
    "PathLike": "a path",
    "DiGraph": "a networkx.DiGraph",
    "Graph": "a networkx graph",
}


def expect(name: str, value: Value, *kinds: Any) -> Value:
    """`value`, if it is of one of these types.

    >>> from eascheck import FiniteClass
    >>> expect("hypotheses", [[0, 1]], FiniteClass)
    Traceback (most recent call last):
    eascheck.runtime.errors.InputError: hypotheses must be a FiniteClass; got list. Wrap a table in FiniteClass(rows)
    """
    if isinstance(value, kinds):
        return value
    wanted, given = [kind.__name__ for kind in kinds], {kind.__name__ for kind in type(value).__mro__}
    *others, last = (_NOUNS.get(kind, f"a{'n' * (kind[0] in 'AEIOU')} {kind}") for kind in wanted)
    remedy = next((f". {words}" for one, other, words in _REMEDIES if one & given and other & {*wanted}), "")
    got = "None" if value is None else type(value).__name__
    raise InputError(f"{name} must be {', '.join(others)}{' or ' * bool(others)}{last}; got {got}{remedy}")
