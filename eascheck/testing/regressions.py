"""Replaying one written-down game, as a regression test."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf
from typing import Any

import numpy as np

from eascheck.model.labels import Label
from eascheck.model.losses import Loss, loss_for
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError
from eascheck.runtime.factories import seeded
from eascheck.testing.claims import allowance
from eascheck.testing.describing import MARKS, describe
from eascheck.testing.failed_games import Step
from eascheck.testing.kinds import Kind
from eascheck.testing.rules.positions import Allowance, Move
from eascheck.testing.rules.scripts import ANY_ACTION, RecordedRules, ScriptRules
from eascheck.testing.search.sequential import SequentialTests
from eascheck.testing.subject.checks import (
    CALL_TIMEOUT,
    FALSE_ALARM,
    TOLERANCE,
    CheckOptions,
    chosen_contracts,
)
from eascheck.testing.subject.contracts import examine, replay
from eascheck.testing.subject.faults import COPY, EXTRA, SAVE, SWITCH, Fault, by_player, rounds_of
from eascheck.testing.subject.learners import Spent, own_traceback
from eascheck.testing.subject.playouts import Subject
from eascheck.testing.subject.reference import Recorded
from eascheck.testing.subject.watchdog import Watchdog

_MARKS = {step: mark for mark, step in MARKS.items()}
REPLAYS = 4000  # at most, for the expected mistakes of a randomized learner


def assert_game(
    factory: Callable[..., Any],
    game: Sequence[Step],
    *,
    bound: Allowance | None = None,
    deadline: Allowance | None = None,
    regret: Allowance | None = None,
    best: int = 0,
    labels: Iterable[Label] | None = None,
    loss: Loss | None = None,
    reveals: bool = True,
    actions: Sequence[tuple[Any, Any]] | None = None,
    at_least: int = 0,
    expected: tuple[str, Any] | None = None,
    tolerance: float = TOLERANCE,
    contracts: Iterable[str] | None = None,
    save: Callable[[Any], Any] | None = None,
    load: Callable[..., Any] | None = None,
    randomized: bool = False,
    seed: int = 0,
    call_timeout: float = CALL_TIMEOUT,
) -> None:
    """Raise `AssertionError` if a fresh learner breaks the bound, the deadline or a contract in this game.

    A step of the game is a round `(instance, label)`, an extra prediction `(instance,)`, "copy", "save", or
    "switch", after which the rounds are another learner's until the next. Fewer mistakes than `at_least` count as
    peeking. The other arguments are those of `check_learner`, or a `Witness`'s attributes. `Witness.as_test` writes
    calls of this function.
    """
    __tracebackhide__ = True
    limits = {Kind.BOUND: bound, Kind.DEADLINE: deadline, Kind.REGRET: regret}
    kind, *others = [kind for kind, limit in limits.items() if limit is not None] or [Kind.BOUND]
    if others:
        raise InputError(f"{others[0]} cannot be combined with {kind}")
    limit = inf if limits[kind] is None else allowance(kind, limits[kind])
    for number, step in enumerate(expect("game", game, Iterable)):
        if not (step in _MARKS if isinstance(step, str) else isinstance(step, tuple) and 0 < len(step) < 3):
            raise InputError(
                f'step {number} must be (instance, label), (instance,), "copy", "save" or "switch"; got {step!r}'
            )
    instances = [_read_only(step[0]) for step in game]
    rules: ScriptRules
    if actions is None:
        given = [label for step in game if not isinstance(step, str) for label in step[1:]]
        given += (0, 1) if labels is None and loss is None and {*given} <= {0, 1} else labels or ()
        rules = ScriptRules(instances, loss_for(given, loss), limit, kind, best)
        moves = _moves(game, lambda at: rules.loss.number[game[at][-1]])
    else:
        moves = _moves(game, lambda at: at)
        record = dict(zip((at for at, _ in rounds_of(moves)), actions, strict=False))
        record |= {at: (ANY_ACTION, 0) for player, (at, _) in by_player(moves) if player}
        rules = RecordedRules(instances, [step[-1] for step in game], record, limit, kind)
    rules.reveals = reveals
    reference = expected and (lambda seed: Recorded(len(rounds_of(moves)), *expected))
    checks = CheckOptions(chosen_contracts(contracts), tolerance, save, load, reference or None)
    with Watchdog(call_timeout, Budget()) as watchdog:
        calls = 3 * REPLAYS * (len(moves) + 1)
        subject = Subject(seeded(factory, randomized), rules, watchdog, calls, randomized, checks)
        subject.seed = seed
        fault = subject.attend_afresh(_fault, subject, moves, at_least)
    if fault is not None:
        cause = fault.error and own_traceback(fault.error)
        raise AssertionError(f"Violated ({fault.kind}): {describe(subject, fault)}") from cause


def _moves(game: Sequence[Step], label: Callable[[int], int]) -> list[Move]:
    """Each step is a column of its own."""
    return [
        (0, _MARKS[step]) if isinstance(step, str) else (at, label(at) if len(step) == 2 else EXTRA)
        for at, step in enumerate(game)
    ]


def _read_only(instance: Any) -> Any:
    """Arrays are shown to a learner as a class shows them."""
    if isinstance(instance, np.ndarray):
        instance = instance.view()
        instance.flags.writeable = False
    return instance


def _fault(subject: Subject, moves: list[Move], at_least: int) -> Fault | None:
    rounds = rounds_of(moves)

    def with_only(mark: int) -> list[Move]:
        return [move for move in moves if move[1] >= 0 or move[1] == mark]

    if (0, SWITCH) in moves:
        with suppress(Fault):
            subject.watch_for_sharing()
        if fault := examine(subject, with_only(SWITCH), Kind.SHARED_STATE):
            return fault
        moves = [move for player, move in by_player(moves) if not player]
    played = replay(subject, rounds)
    if fault := played.fault or subject.invalid:
        return fault
    if played.turn.mistakes < at_least and not played.stopped:
        return Fault(Kind.PEEKED, played.turn, f"{played.turn.mistakes} mistakes, where {at_least} are due")
    contracts = [(Kind.REPEATABILITY, 0), (Kind.PROBABILITIES, 0), (Kind.SAVE_LOAD, SAVE)]
    contracts += [] if subject.randomized else [(Kind.EXTRA_PREDICTION, EXTRA), (Kind.COPY, COPY)]
    for kind, mark in contracts:
        if (not mark or with_only(mark) != rounds) and (fault := examine(subject, with_only(mark), kind)):
            return fault
    if not subject.randomized:
        return None
    tests = SequentialTests(FALSE_ALARM, subject.seed)
    try:
        return tests.excess(subject, rounds, REPLAYS // 10) or tests.draws(
            subject, rounds, subject.remaining // 2
        )
    except Fault as crash:
        return crash
    except Spent:
        return None
