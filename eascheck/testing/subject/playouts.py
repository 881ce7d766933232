"""Playing a learner a round at a time, and going back to earlier points of a game."""

from typing import Any, NamedTuple, NoReturn

from eascheck.game.loop import play
from eascheck.runtime.errors import InputError
from eascheck.runtime.factories import has_method, takes
from eascheck.testing.kinds import Breach, Kind
from eascheck.testing.rules.positions import INVALID, Chooser, GameOver, Move, Position, Rules, Turn
from eascheck.testing.subject.chances import checked_chances
from eascheck.testing.subject.faults import EXTRA, Fault, moves_of
from eascheck.testing.subject.learners import Learners, told
from eascheck.testing.subject.reference import ReferenceFailed, as_numbers
from eascheck.testing.subject.watchdog import Stalled

MICROSECONDS_A_CALL = 8  # a copy is made only if it takes less than this for each call that it saves
RULES = "the rules"  # the stage of a round between `predict` and `update`


class Peek(NamedTuple):
    earlier: "Peek | None"
    rounds: int
    column: int


class Snapshot(NamedTuple):
    learner: Any
    turn: Turn
    peeks: Peek | None


class Mark(NamedTuple):
    """A point of a game, and perhaps a copy of the learner from that point or an earlier one."""

    turn: Turn
    snapshot: Snapshot | None = None


class Subject(Learners):
    """The learner under test."""

    def fresh(self) -> "Playout":
        return Playout(self, self.learner(), self.rules.opening())

    def resume(self, mark: Mark) -> "Playout":
        turn, snapshot = mark
        usable = snapshot is not None and snapshot.turn.rounds <= turn.rounds
        twin = self.copy(snapshot.learner) if snapshot and usable else None
        if twin is None or snapshot is None:
            game = self.fresh()
        else:
            game = Playout(self, twin, snapshot.turn)
            game.snapshot, game.peeks = snapshot, snapshot.peeks
        for past in turn.since(game.turn.rounds):
            game.play(past.column, past.label)
        return game


class _RoundNature:
    """Nature for one round at a time. It does not refer to its playout, so a learner is freed at once."""

    __slots__ = (
        "choice",
        "column",
        "output",
        "position",
        "prediction",
        "reply",
        "reveals",
        "rules",
        "stage",
        "x",
    )
    x: Any
    column: int
    position: Position
    choice: int | Chooser | None
    stage: str
    reply: tuple[int, Any, Any, Position]

    def __init__(self, rules: Rules) -> None:
        self.rules, self.reveals = rules, rules.reveals

    def instance(self) -> Any:
        return self.x

    def label(self, x: Any, output: Any) -> Any:
        self.stage, self.output = RULES, output
        prediction = self.prediction = self.rules.read(output)
        reply = self.reply = self.rules.respond(self.position, self.column, prediction, self.choice)
        self.stage = "update"
        return reply[1]

    def cost(self, output: Any, label: Any) -> Any:
        return self.reply[2]


class Playout:
    """One learner in play. A `Fault` from it is a suspicion until a fresh learner has repeated it."""

    def __init__(self, subject: Subject, learner: Any, turn: Turn) -> None:
        self.subject, self.rules, self.learner, self.turn = subject, subject.rules, learner, turn
        self.seed = subject.seed
        self.judged = not subject.randomized  # whether one mistake too many ends the game
        self.with_chances = subject.asks_chances and subject.gives_chances
        self.with_scores = subject.asks_scores and has_method(learner, "scores")
        self.snapshot: Snapshot | None = None
        self.peeks: Peek | None = None
        self._nature = _RoundNature(self.rules)
        self._rounds = play(learner, self._nature)

    def play(self, column: int, label: int | Chooser | None = None) -> Any:
        """Play a round, and return its cost. With no label, contradict the learner if a target allows it."""
        rules, subject, nature, before = self.rules, self.subject, self._nature, self.turn
        position = before.position
        if before.rounds == rules.horizon:
            raise GameOver
        branches = position.known.get(column) or rules.branches(position, column)
        if not branches or (label.__class__ is int and label not in branches and rules.has_labels):
            raise GameOver
        chances = self.chances(column, label) if self.with_chances else None
        scores = self._scores(column, label) if self.with_scores else None
        nature.x, nature.position, nature.column = rules.instance(column, before.rounds), position, column
        nature.choice, nature.stage = label, "predict"
        subject.spend(2)
        subject.watchdog.call = self._fail_round, column
        try:
            subject.call(next, self._rounds)
        except (Exception, SystemExit, Stalled) as error:
            self._fail_round(error, column)
        subject.watchdog.call = None
        (given, _, cost, after), counts = nature.reply, subject.counts
        turn = self.turn = Turn(
            before, column, given, nature.prediction, after, before.mistakes + cost, before.rounds + 1
        )
        turn.scores = scores
        if self.with_chances:
            self._weigh(chances, before, cost)
        if turn.rounds > counts.longest:
            counts.longest = turn.rounds
        if cost > 0:
            counts.worst = max(counts.worst, turn.mistakes)
            if (
                turn.prediction == INVALID
                and subject.invalid is None
                and Kind.INVALID_LABEL in subject.contracts
            ):
                labels = ", ".join(map(repr, rules.loss.labels[:12]))
                detail = f"predict returned {nature.output!r:.80}, which is not one of the labels {labels}"
                subject.invalid = Fault(Kind.INVALID_LABEL, turn, detail, seed=self.seed)
            if self.judged and rules.exceeded(turn):
                raise Fault(rules.kind, turn, moves=self.moves())
        return cost

    def chances(self, column: int, label: int | Chooser | None = None) -> dict[int, float] | None:
        """The chance of each prediction, if the learner says."""
        given = self._outside_a_round("probabilities", self.learner, column, label)
        try:
            return checked_chances(given, self.rules)
        except Breach as breach:
            self._fail(breach, "probabilities", column, label)

    def _scores(self, column: int, label: int | Chooser | None) -> dict[Any, float] | None:
        """None if they are not numbers, since the method may be meant for something else."""
        given = self._outside_a_round("scores", self.learner, column, label)
        try:
            return None if given is None else as_numbers(given)
        except (TypeError, ValueError):
            return None

    def _weigh(self, chances: dict[int, float] | None, before: Turn, cost: Any) -> None:
        turn = self.turn
        turn.chances, turn.surplus = chances, before.surplus
        if chances is not None and self.subject.randomized:
            if turn.prediction not in chances:
                detail = f"predict returned {self._nature.output!r:.80}, which had the chance 0"
                raise Fault(Kind.PROBABILITIES, turn, detail, self.moves(), self.seed)
            turn.surplus += self._risk(chances, turn.label) - cost

    def _risk(self, chances: dict[int, float], label: int) -> float:
        right = self.rules.loss.forgiven[label]
        return sum([chance for said, chance in chances.items() if said < 0 or not right >> said & 1])

    def risks(self, column: int) -> dict[int, float]:
        """For each label that Nature may give, how likely a mistake is, as far as this learner can be asked."""
        labels = self.rules.branches(self.turn.position, column)
        if not self.subject.may_peek:
            return dict.fromkeys(labels, 0.5)
        if self.with_chances and (chances := self.chances(column)):
            return {label: self._risk(chances, label) for label in labels}
        right = self.peek(column)
        return {label: 1 - (right >> label & 1) for label in labels}

    def ask(self, column: int, spare: bool = True) -> int:
        """A prediction outside any round. With `spare`, a copy answers for a learner that this would disturb."""
        subject, turn = self.subject, self.turn
        twin = subject.copy(self.learner) if spare and not subject.predict_is_pure else None
        output = self._outside_a_round("predict", self.learner if twin is None else twin, column, None)
        if twin is None:
            self.peeks = Peek(self.peeks, turn.rounds, column)
        return self.rules.read(output)

    def peek(self, column: int) -> int:
        """The bitset of the labels that the learner would be right for."""
        prediction = self.ask(column)
        return self.rules.loss.forgiven[prediction] if prediction >= 0 else 0

    def _outside_a_round(self, method: str, learner: Any, column: int, label: int | Chooser | None) -> Any:
        subject, rounds = self.subject, self.turn.rounds
        if rounds == self.rules.horizon:
            raise GameOver
        x = self.rules.instance(column, rounds)
        subject.spend(1)
        subject.watchdog.call = self._fail, method, column, label
        try:
            output = subject.call(getattr(learner, method), x)
        except (Exception, SystemExit, Stalled) as error:
            self._fail(error, method, column, label)
        subject.watchdog.call = None
        return output

    def mark(self) -> Mark:
        """This point, to be resumed by a copy or by a replay, whichever is cheaper."""
        copier = self.subject.copier
        replayed = self.turn.rounds - (self.snapshot.turn.rounds if self.snapshot else 0)
        if copier and 2 * replayed * MICROSECONDS_A_CALL > copier.microseconds:
            twin = self.subject.copy(self.learner)
            self.snapshot = None if twin is None else Snapshot(twin, self.turn, self.peeks)
        return Mark(self.turn, self.snapshot)

    def fork(self) -> "Playout | None":
        """A copy of this game, if the learner can be copied quickly."""
        twin = self.subject.copy(self.learner) if self.subject.copies_quickly else None
        if twin is None:
            return None
        game = Playout(self.subject, twin, self.turn)
        game.peeks = self.peeks
        return game

    def moves(self, turn: Turn | None = None) -> list[Move]:
        """The rounds so far, or those of a `turn` that goes further, with the extra predictions among them."""
        rounds, moves, peek = moves_of(turn or self.turn), list[Move](), self.peeks
        for played in range(len(rounds), -1, -1):
            while peek and peek.rounds == played:
                moves.append((peek.column, EXTRA))
                peek = peek.earlier
            moves += [rounds[played - 1]] if played else []
        return moves[::-1]

    def _fail_round(self, error: BaseException, column: int) -> NoReturn:
        nature = self._nature
        if nature.stage == RULES and not isinstance(error, Breach | Stalled):
            self.subject.watchdog.call = None
            raise error
        self._fail(error, nature.stage, column, nature.choice)

    def _check_update(self) -> None:
        """A learner for another game has broken no contract of this one."""
        wanted = ("x", "y") if self.rules.reveals else ("x", "prediction", "told")
        if not takes(self.learner.update, *wanted):
            raise InputError(
                f"in this game a learner needs update({', '.join(wanted)}), which {type(self.learner).__name__} lacks"
            ) from None

    def _fail(self, error: BaseException, stage: str, column: int, label: int | Chooser | None) -> NoReturn:
        watchdog, nature, turn = self.subject.watchdog, self._nature, self.turn
        watchdog.call = None
        if isinstance(error, MemoryError):
            raise error
        if isinstance(error, ReferenceFailed):
            raise InputError(f"in round {turn.rounds + 1} of a game, {error}") from error.__cause__
        if stage == "update":
            if isinstance(error, TypeError):
                self._check_update()
            label, _, cost, position = nature.reply
        else:
            cost, position = None, turn.position
            label = label if isinstance(label, int) else next(iter(self.rules.branches(position, column)), 0)
        moves = self.moves(Turn(turn, column, label, 0, position, 0, turn.rounds + 1))
        fault = Fault(Kind.EXCEPTION, turn, "", moves, self.seed)
        fault.unfinished = (nature.prediction, cost) if stage in (RULES, "update") else None
        if isinstance(error, Stalled):
            watchdog.budget.check()
            fault.kind, fault.detail = Kind.HANG, f"{stage} did not return within {watchdog.patience:g} s"
        elif isinstance(error, Breach):
            fault.kind, fault.detail, fault.expected = error.kind, error.detail, error.expected
        else:
            fault.error = error.__cause__ if isinstance(error.__cause__, StopIteration) else error
            fault.detail = f"{stage} raised {told(fault.error)}"
        raise fault from None
