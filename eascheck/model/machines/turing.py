"""Turing machines with one tape, infinite both ways."""

from array import array
from typing import Any

from eascheck.model.machines.engine import Engine
from eascheck.model.machines.notation import LEFT, RIGHT, SYMBOL_LIMIT, Rule, Rules, format_rules, parse_rules
from eascheck.model.machines.runs import Computation, Machine, RunStatus, step_count
from eascheck.runtime.errors import InputError, LimitError

TAPE_LIMIT = 1 << 26  # cells of one byte

_MARGIN = bytes(16)
_SYMBOL_OF_DIGIT = bytes.maketrans(b"01", b"\1\2")


class TuringMachine(Machine):
    """A machine from busy-beaver text, or from a table `rules[state][symbol] = (write, move, state)`.

    In the text, a line break separates rows as `_` does, `H` halts in a machine of fewer than eight states, and
    `---` is read as `1RZ`. Case and spaces are ignored.

    As a function it reads n in binary, with 0 for the blank, 1 for the digit 0 and 2 for the digit 1, and
    starts on the last digit. Its output is 0 if the halting step writes 0, and otherwise 1.

    >>> TuringMachine("1RB1LB_1LA1RZ").start().advance(100)
    <halted after 6 steps, output 1>
    >>> [TuringMachine("0RZ0RZ1RZ")(n) for n in range(5)]
    [0, 1, 0, 1, 0]
    """

    def __init__(self, rules: str | Rules, name: str | None = None) -> None:
        self.rules = _checked(parse_rules(rules) if isinstance(rules, str) else rules)
        self.name = name
        self.size, self.symbols = len(self.rules), len(self.rules[0])
        self.table = array("q", [self._packed(rule) for row in self.rules for rule in row])

    def _packed(self, rule: Rule) -> int:
        row = -1 if rule.state is None else rule.state * self.symbols
        return row << 9 | (rule.move == RIGHT) << 8 | rule.write

    def start(self, n: int | None = None) -> "TuringRun":
        """A run on `n`, or on the blank tape."""
        if n is None:
            return TuringRun(self, b"\0")
        if self.symbols < 3:
            raise InputError(f"{self} cannot read a number: it needs rules for the symbols 0, 1 and 2")
        return TuringRun(self, input_tape(n))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TuringMachine) and self.rules == other.rules

    def __hash__(self) -> int:
        return hash(self.rules)

    def __str__(self) -> str:
        return format_rules(self.rules)

    def __repr__(self) -> str:
        return f"TuringMachine({str(self)!r})"


def input_tape(n: int) -> bytes:
    """The symbols that spell `n`."""
    n = step_count("a machine's input", n)
    if n.bit_length() > TAPE_LIMIT // 2:
        raise LimitError(f"a machine's input may have {TAPE_LIMIT // 2:,} binary digits")
    return f"{n:b}".encode().translate(_SYMBOL_OF_DIGIT)


class TuringRun(Computation):
    """A Turing machine at work. It stops as out of memory when its tape would pass TAPE_LIMIT."""

    def __init__(self, machine: TuringMachine, cells: bytes) -> None:
        self.machine = machine
        self._tape = bytearray(_MARGIN + cells + _MARGIN)
        self._place = array("q", (0, len(_MARGIN) + len(cells) - 1, 0))  # table row, head, last write

    @property
    def tape(self) -> bytes:
        """The symbols from the first one that is not blank to the last."""
        return bytes(self._tape.strip(b"\0"))

    @property
    def marks(self) -> int:
        """The number of cells that are not blank."""
        return len(self._tape) - self._tape.count(0)

    def _slice(self, steps: int | None) -> None:
        self.steps += _engine(steps, self.machine.table, self._tape, self._place)
        row, head, written = self._place
        if row < 0:
            self.status, self.output = RunStatus.HALTED, min(written, 1)
        elif not 0 <= head < len(self._tape):
            self._extend(head)

    def _extend(self, head: int) -> None:
        old = self._tape
        more = min(len(old), TAPE_LIMIT - len(old))
        if not more:
            self.status = RunStatus.OUT_OF_MEMORY
            return
        shift = more if head < 0 else 0
        self._tape = bytearray(len(old) + more)
        self._tape[shift : shift + len(old)] = old
        self._place[1] += shift


def _run(steps: int, table: Any, tape: Any, place: Any) -> int:
    row, head, rule = place[0], place[1], 0
    done, cells = 0, len(tape)
    while done < steps and row >= 0:
        if head < 0 or head >= cells:
            break
        rule = table[row + tape[head]]
        tape[head] = rule & 255
        head += (rule >> 7 & 2) - 1
        row = rule >> 9
        done += 1
    place[0], place[1], place[2] = row, head, rule & 255
    return done


_engine = Engine(_run)


def _checked(table: Rules) -> tuple[tuple[Rule, ...], ...]:
    try:
        rules = tuple(tuple(Rule(*rule) for rule in row) for row in table)
    except TypeError:
        raise InputError("a machine is text such as 1RB1LB_1LA1RZ, or rows of (write, move, state)") from None
    if not rules or not rules[0] or any(len(row) != len(rules[0]) for row in rules):
        raise InputError("a machine needs a state, and in each state one rule for every symbol")
    states, symbols = range(len(rules)), range(len(rules[0]))
    if len(symbols) > SYMBOL_LIMIT:
        raise LimitError(f"a machine may have {SYMBOL_LIMIT} symbols; this has {len(symbols)}")
    for state, row in enumerate(rules):
        for symbol, (write, move, after) in enumerate(row):
            writes = isinstance(write, int) and write in symbols
            continues = after is None or (isinstance(after, int) and after in states)
            if not (writes and continues and move in (LEFT, RIGHT)):
                raise InputError(
                    f"state {state}, symbol {symbol}: {(write, move, after)} must hold a symbol below "
                    f"{len(symbols)}, a move of -1 or 1, and a state below {len(states)} or None"
                )
    return rules
