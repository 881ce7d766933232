"""The query language: its grammar, and the trees that it is parsed into."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput

from eascheck.runtime.errors import InputError, LimitError, suggestion

MAX_QUERY_LENGTH = 4000
MAX_QUERY_DEPTH = 100
MAX_DIGITS = 30

UNARY_FUNCTIONS = ("abs", "ceil", "floor", "log2", "sqrt")
FUNCTIONS = (*UNARY_FUNCTIONS, "max", "min")

_GRAMMAR = r"""
?start: either
?either: both (("or" | "||" | "∨") both)*
?both: negation (("and" | "&&" | "∧") negation)*
?negation: chain | ("not" | "!" | "¬") negation -> negated
?chain: sum (COMPARISON sum)*
?sum: product | sum SIGN product -> operation
?product: signed | product TIMES signed -> operation
?signed: power | SIGN signed
?power: atom | atom POWER signed -> operation
?atom: NUMBER | NAME | NAME "(" either ("," either)* ")" -> call | "(" either ")"

COMPARISON.2: /[<>!=]=|[<>=≤≥≠]/
SIGN: /[-+−]/
POWER.2: /\*\*|\^/
TIMES: /\/\/|[*\/%×·]/
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
NAME: /[a-z_][a-z0-9_]*/
%ignore /\s+/
"""
_HYPHENATED = re.compile(r"\b(self-directed|best-order|worst-order)\b")  # as --game has them
_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "^": "**", "×": "*", "·": "*"}


@dataclass(frozen=True)
class Operation:
    """An operator or a function, applied to numbers or, for `and`, `or` and `not`, to conditions."""

    operator: str
    operands: tuple[Any, ...]


Term = Operation | str | int | Fraction  # a string is the name of a quantity
TRUE = Operation("and", ())


def parse(text: str) -> Operation:
    """The condition that `text` states.

    >>> parse("vc + 1 < star")
    Operation(operator='<', operands=(Operation(operator='+', operands=('vc', 1)), 'star'))
    """
    if len(text) > MAX_QUERY_LENGTH:
        raise LimitError(f"the query has {len(text):,} characters, and the limit is {MAX_QUERY_LENGTH:,}")
    lowered = re.sub("[A-Z]+", lambda word: word[0].lower(), text)
    lowered = _HYPHENATED.sub(lambda name: name[0].replace("-", "_"), lowered)
    try:
        tree = _parser().parse(lowered)
    except UnexpectedInput as error:
        raise InputError(f"{_complaint(text, error)}. A query looks like: vc == 1 and star > 2") from None
    return _TermBuilder().condition(tree, 0)


def names_in(term: Term) -> Iterator[str]:
    """The quantities that a term mentions, from left to right, with repeats."""
    if isinstance(term, str):
        yield term
    elif isinstance(term, Operation):
        for operand in term.operands:
            yield from names_in(operand)


def substituted(term: Term, terms: Mapping[str, Term]) -> Any:
    """The term, with these names replaced."""
    if isinstance(term, Operation):
        return Operation(term.operator, tuple([substituted(operand, terms) for operand in term.operands]))
    return terms.get(term, term) if isinstance(term, str) else term


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _complaint(text: str, error: Any) -> str:
    if not text.strip():
        return "the query is empty"
    if not isinstance(error, UnexpectedCharacters) and error.token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        return "the query lacks a closing parenthesis" if unclosed else "the query ends too soon"
    found = error.char if isinstance(error, UnexpectedCharacters) else str(error.token)
    return f"the query has an unexpected {found!r} at character {error.pos_in_stream + 1}"


class _TermBuilder:
    """From the parser's tree to terms, keeping numbers and conditions apart."""

    def condition(self, tree: Any, depth: int) -> Operation:
        kind = _kind(tree, depth)
        if kind in ("either", "both", "negated"):
            parts = tuple([self.condition(child, depth + 1) for child in tree.children])
            return Operation({"either": "or", "both": "and", "negated": "not"}[kind], parts)
        if kind != "chain":
            self.number(tree, depth)
            raise InputError(
                f"the query has a number {_place(tree)} where it needs a comparison, as in vc > 1"
            )
        sides = [self.number(child, depth + 1) for child in tree.children[::2]]
        links = [Operation(_symbol(sign), (*sides[i : i + 2],)) for i, sign in enumerate(tree.children[1::2])]
        return links[0] if len(links) == 1 else Operation("and", tuple(links))

    def number(self, tree: Any, depth: int) -> Term:
        kind = _kind(tree, depth)
        if kind == "NUMBER":
            if len(tree) > MAX_DIGITS:
                raise LimitError(f"the number {_place(tree)} is past the limit of {MAX_DIGITS} digits")
            return Fraction(tree) if "." in tree else int(tree)
        if kind == "NAME":
            return str(tree)
        if kind == "signed":
            return Operation(_symbol(tree.children[0]), (0, self.number(tree.children[1], depth + 1)))
        if kind == "operation":
            left, sign, right = tree.children
            return Operation(_symbol(sign), (self.number(left, depth + 1), self.number(right, depth + 1)))
        if kind != "call":
            raise InputError(f"the query has a condition {_place(tree)} where it needs a number")
        name, *arguments = tree.children
        is_literal = all(isinstance(argument, Token) and argument.type == "NUMBER" for argument in arguments)
        if name not in FUNCTIONS and is_literal:  # a measure with arguments, such as list(2)
            return f"{name}({','.join(arguments)})"
        if name not in FUNCTIONS:
            raise InputError(f"there is no function {str(name)!r}. {suggestion(name, FUNCTIONS)}")
        if name in UNARY_FUNCTIONS and len(arguments) != 1:
            raise InputError(f"{name} {_place(name)} takes one number; got {len(arguments)}")
        return Operation(str(name), tuple([self.number(argument, depth + 1) for argument in arguments]))


def _kind(tree: Tree | Token, depth: int) -> str:
    if depth > MAX_QUERY_DEPTH:
        raise LimitError(f"the query nests its operators deeper than the limit of {MAX_QUERY_DEPTH}")
    return str(tree.data) if isinstance(tree, Tree) else tree.type


def _symbol(token: Token) -> str:
    return _SPELLINGS.get(token, str(token))


def _place(tree: Any) -> str:
    while isinstance(tree, Tree):
        tree = tree.children[0]
    return f"at character {tree.start_pos + 1}"
