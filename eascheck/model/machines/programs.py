"""Register programs: machines with random access, in which learning algorithms are short and quick.

A program is a learner and its predictor in one. Training runs it on the whole sample with `examples` above 0.
What it has stored when it halts is its model. A prediction runs it on one instance with `examples` at 0,
blank memory and that model to `recall` from, so predictions never affect one another.
"""

from typing import Any

import numpy as np

from eascheck.model.machines.assembly import (
    ADD,
    DIV,
    JEQ,
    JLT,
    LOAD,
    MOD,
    MUL,
    READ,
    RECALL,
    REGISTERS,
    SET,
    SUB,
    WORD_LIMIT,
    assemble,
    disassemble,
)
from eascheck.model.machines.engine import Engine
from eascheck.model.machines.runs import Computation, Machine, RunStatus, step_count
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, LimitError

MEMORY_LIMIT = 1 << 23  # words; each takes 12 bytes

# The cells of an execution's state. The first four never change.
_EXAMPLES, _FEATURES, _VARIABLES, _CLOCK, _ROW, _LINE, _AGE, _WANTED, _FINISHED = range(9)
_NO_MODEL = np.zeros(0, np.int64)


class Program(Machine):
    """A program from its text. As a function it starts with n in `result`, and outputs `result`.

    Below, `a` is a register, and `b` a register or a number that is not negative.

    - `set`, `add`, `sub`, `mul`, `div` and `mod`, each with `a b`, change `a`. Division rounds down, and dividing by
      0 gives 0.
    - `load a b` and `store a b` read `a` from, or write it to, address `b` of a memory that starts blank.
    - `read a b` gets word `b` of the input, and `recall a b` of the trained model; or 0 outside it.
    - `jlt a b label` jumps if a < b, `jeq a b label` if a = b, and `jump label` always. `halt` stops.

    >>> Program("mul result result")(12)
    144
    """

    def __init__(self, source: str, name: str | None = None) -> None:
        if not isinstance(source, str):
            raise InputError(
                f"a program is given as text, such as 'mod result 2'; got {type(source).__name__}"
            )
        self.instructions = tuple(assemble(source))
        self.name = name
        self.size = len(self.instructions)
        used = (max(line.register, 0 if line.constant else line.value) for line in self.instructions)
        self.variables = max(len(REGISTERS), 1 + max(used))
        self.registers = [0] * self.variables  # constants follow, as registers that nothing writes
        code = []
        for operation, register, value, constant, target in self.instructions:
            code += [operation, register, len(self.registers) if constant else value, target]
            self.registers += [value] * constant
        self.code = np.array(code, np.int64)

    def start(self, n: int) -> "ProgramRun":
        return ProgramRun(self, words("a program's input", [step_count("a program's input", n)]), 0, 1)

    def train(self, sample: np.ndarray) -> "ProgramRun":
        """A training run on a table of words, in which each row is an instance followed by its label."""
        return ProgramRun(self, sample.reshape(-1), len(sample), sample.shape[1] - 1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self.instructions == other.instructions

    def __hash__(self) -> int:
        return hash(self.instructions)

    def __str__(self) -> str:
        return disassemble(self.instructions)

    def __repr__(self) -> str:
        return f"Program({str(self)!r})"


def words(name: str, values: Any) -> np.ndarray:
    """`values` as an array that a program can read."""
    try:
        given = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} must have the same length") from None
    if given.dtype.kind not in "biuf" or (given.dtype.kind == "f" and (given != np.rint(given)).any()):
        raise InputError(f"{name} must hold whole numbers below 2^62; scale and round them, or number them")
    if given.size and max(given.max().item(), -given.min().item()) >= WORD_LIMIT:
        raise LimitError(f"{name} must hold numbers below 2^62 in magnitude")
    return np.require(given, np.int64, ["C", "W"])


class Execution:
    """A program run on one input after another, each with blank memory and at most `clock` steps.

    An input on which it overruns its clock or its memory keeps the entry that `outputs` had.
    """

    def __init__(
        self,
        program: Program,
        inputs: np.ndarray,
        outputs: np.ndarray,
        *,
        features: int,
        examples: int = 0,
        model: np.ndarray = _NO_MODEL,
        clock: int = WORD_LIMIT,
    ) -> None:
        self.program, self.inputs, self.outputs, self.model = program, inputs, outputs, model
        self.registers = np.array(program.registers, np.int64)
        self.memory, self.owners = np.zeros(64, np.int64), np.zeros(64, np.int32)
        self.state = np.zeros(_FINISHED + 1, np.int64)
        self.state[:_ROW] = examples, features, program.variables, min(clock, WORD_LIMIT)

    @property
    def over(self) -> bool:
        return bool(self.state[_ROW] == len(self.outputs))

    @property
    def finished(self) -> int:
        """The number of inputs on which it halted."""
        return int(self.state[_FINISHED])

    def slice(self, steps: int | None) -> int:
        buffers = self.registers, self.memory, self.owners, self.model, self.inputs, self.outputs, self.state
        done = _engine(steps, self.program.code, *buffers)
        wanted = int(self.state[_WANTED])
        if wanted >= len(self.memory):
            more = (0, min(1 << wanted.bit_length(), MEMORY_LIMIT) - len(self.memory))
            self.memory, self.owners = np.pad(self.memory, more), np.pad(self.owners, more)
        return done

    def complete(self, budget: Budget) -> int:
        """Run on every input, and return the steps taken."""
        steps = 0
        while not self.over:
            budget.check()
            steps += self.slice(None)
        return steps


class ProgramRun(Computation):
    """A program at work. It stops as out of memory at a number or an address that is past its limit."""

    def __init__(self, program: Program, inputs: np.ndarray, examples: int, features: int) -> None:
        self.program, self.features = program, features
        self._execution = Execution(
            program, inputs, np.zeros(1, np.int64), features=features, examples=examples
        )

    @property
    def memory(self) -> np.ndarray:
        return self._execution.memory

    def _slice(self, steps: int | None) -> None:
        self.steps += self._execution.slice(steps)
        if self._execution.finished:
            self.status, self.output = RunStatus.HALTED, int(self._execution.outputs[0])
        elif self._execution.over:
            self.status = RunStatus.OUT_OF_MEMORY


def _execute(
    steps: int,
    code: Any,
    registers: Any,
    memory: Any,
    owners: Any,  # the row that last wrote each word: to other rows the word is blank
    model: Any,
    inputs: Any,
    outputs: Any,
    state: Any,
) -> int:
    row, line, age, clock = state[_ROW], state[_LINE], state[_AGE], state[_CLOCK]
    done, end, width = 0, len(code) // 4, len(inputs) // len(outputs)
    while row < len(outputs) and done < steps:
        base = row * width
        if age == 0:
            for register in range(state[_VARIABLES]):
                registers[register] = 0
            registers[0] = 0 if state[_EXAMPLES] else inputs[base]
            registers[1], registers[2] = state[_EXAMPLES], state[_FEATURES]
        allowed, taken = min(steps - done, clock - age), 0
        failed = waiting = False
        while taken < allowed and line < end:
            operation, register = code[4 * line], code[4 * line + 1]
            a, b = registers[register], registers[code[4 * line + 2]]
            following = line + 1
            if operation == SET:
                a = b
            elif operation == ADD:
                a += b
            elif operation == SUB:
                a -= b
            elif operation == MUL:
                a = a * b if abs(float(a) * float(b)) < WORD_LIMIT else WORD_LIMIT
            elif operation == DIV:
                a = a // b if b else 0
            elif operation == MOD:
                a = a % b if b else 0
            elif operation == READ:
                a = inputs[base + b] if 0 <= b < width else 0
            elif operation == RECALL:
                a = model[b] if 0 <= b < len(model) else 0
            elif operation == LOAD:
                a = memory[b] if 0 <= b < len(memory) and owners[b] == row else 0
            elif operation == JLT:
                if a < b:
                    following = code[4 * line + 3]
            elif operation == JEQ:
                if a == b:
                    following = code[4 * line + 3]
            elif 0 <= b < len(memory):
                memory[b], owners[b] = a, row
            elif 0 <= b < MEMORY_LIMIT:
                state[_WANTED], waiting = b, True
                break
            else:
                a = WORD_LIMIT
            taken += 1
            if not -WORD_LIMIT < a < WORD_LIMIT:
                failed = True
                break
            registers[register], line = a, following
        done, age = done + taken, age + taken
        if waiting:
            break
        if line == end:
            outputs[row] = registers[0]
            state[_FINISHED] += 1
        if line == end or failed or age == clock:
            row, line, age = row + 1, 0, 0
    state[_ROW], state[_LINE], state[_AGE] = row, line, age
    return done


_engine = Engine(_execute)
