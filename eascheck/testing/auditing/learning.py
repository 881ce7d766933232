"""Whether a model can learn at all. What it fails here is a weakness, since it may be by design."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from eascheck.testing.auditing import streams
from eascheck.testing.auditing.scripts import Scripts
from eascheck.testing.auditing.streams import Example, InputSetting, padded
from eascheck.testing.auditing.trials import Trials
from eascheck.testing.kinds import Kind
from eascheck.testing.rules.positions import Turn
from eascheck.testing.subject.contracts import replay
from eascheck.testing.subject.faults import Fault

REPEATS = 600
CALM = 5  # right predictions in a row that count as having learnt an example
ROUNDS, LONGER = (
    240,
    3,
)  # of an easy stream, of which the last third counts; a failure is tried again for longer
LEARNT, UNLEARNT = 0.2, 0.35  # shares of mistakes
HUGE = (
    1e10,
    2e19,
    1e39,
    1e160,
)  # the last three overflow as a single's square, as a single, as a double's square

Check = Callable[[], None]


class EasyStream(NamedTuple):
    draw: Callable[..., list[Example]]
    words: str
    starts: list[tuple[str, list[Example]]]  # which are labelled as the stream is


SQUARE = EasyStream(
    streams.square,
    "uniform points labelled by a + b > 1",
    [
        ("two corners", [([0.0, 0.0], 0), ([1.0, 1.0], 1)]),
        ("two corners", [([1.0, 1.0], 1), ([0.0, 0.0], 0)]),
        ("two corners", [([0.0, 1.0], 0), ([1.0, 0.0], 0)]),
        ("two close points", [([0.5, 0.5], 0), ([0.5, 0.500001], 1)]),
        ("one example repeated", [([0.9, 0.8], 1)] * 20),
        ("a run of one label", [([0.02 * step, 0.3], 0) for step in range(20)]),
    ],
)
INDICATORS = EasyStream(
    streams.indicators,
    "a stream in which each label has a feature of its own",
    [
        ("zero vectors", [([0.0, 0.0], 0)] * 3),
        ("one example repeated", [([0.0, 1.0], 1)] * 20),
        ("small values", [([1e-9, 0.0], 0), ([0.0, 1e-9], 1)]),
    ],
)


class LearningChecks:
    """A fault that is met on the way goes to `on_fault`."""

    def __init__(self, trials: Trials, setting: InputSetting, on_fault: Callable[..., None]) -> None:
        self.trials, self.setting, self.on_fault = trials, setting, on_fault
        self.is_numeric = setting.form not in streams.SYMBOLIC and not setting.whole
        self.learnt: list[EasyStream] = []

    def checks(self, multiclass: InputSetting | None) -> Iterator[Check]:
        """The most telling first. Some depend on what earlier ones found."""
        yield self._repeated_examples
        if self.setting.width < 2:
            self.trials.not_applicable["separable streams"] = "they need two features"
            return
        yield from (partial(self._control, stream) for stream in (SQUARE, INDICATORS)[not self.is_numeric :])
        if not self.learnt:
            yield partial(self._recovery, INDICATORS, "", [], "easy", self.setting)
            return
        starts = [(stream, *start) for stream in self.learnt for start in stream.starts]
        checks = [partial(self._recovery, *start, "ordinary", self.setting) for start in starts]
        yield from checks[:2]
        for is_used in (False, True)[self.setting.width < 3 :] if self.is_numeric else ():
            yield partial(self._huge_values, is_used)
        if multiclass and multiclass.width >= multiclass.used:
            yield partial(self._recovery, INDICATORS, "", [], "many labels", multiclass)
        yield from checks[2:]

    def _play(self, setting: InputSetting, examples: list[Example], is_extreme: bool = False) -> Turn | None:
        subject, moves = self.trials.stage(setting, padded(examples, setting.width))
        played = subject.attend_afresh(replay, subject, moves)
        if played.fault:
            self.on_fault(subject, setting, played.fault, ["huge values"] * is_extreme)
        return None if played.fault else played.turn

    def _repeated_examples(self) -> None:
        """Once an ordinary example has failed, the others would say nothing new."""
        points = {"an ordinary example": [0.6, 0.3], "the zero vector": [0.0, 0.0]}
        points |= {"small values": [6e-9, 3e-9], "large values": [6e5, 3e5]} if self.is_numeric else {}
        for name, point in points.items():
            if any(self._repeat(name, point, y, other) for other in (False, True) for y in (1, 0)):
                return

    def _repeat(self, name: str, point: list[float], y: int, after_another: bool) -> bool:
        trials, setting = self.trials, self.setting
        start = [([0.0, 1.0], 1 - y)] * (after_another and setting.width > 1)
        for repeats in 3 * CALM, REPEATS:
            examples = padded(start + [(point, y)] * repeats, setting.width)
            turn = self._play(setting, examples)
            if turn is None or not any(past.erred for past in turn.since(turn.rounds - CALM)):
                return False
        if turn is None or turn.mistakes < REPEATS // 2:
            return False
        subject, moves = trials.stage(setting, examples)
        what = {"an ordinary example": "one example", "the zero vector": name}.get(
            name, f"one example of {name}"
        )
        detail = f"shown {what} {REPEATS} times with the same label, it still gets it wrong"
        fault = Fault(Kind.REPEATED_EXAMPLE, turn, detail, moves)
        witness = trials.witness(subject, setting, fault, allowed=len(moves) - CALM, deadline=True)
        trials.weaknesses[Kind.REPEATED_EXAMPLE] = witness
        return True

    def _share_wrong(
        self, setting: InputSetting, examples: list[Example], rounds: int, is_extreme: bool = False
    ) -> float | None:
        turn = self._play(setting, examples, is_extreme)
        return (
            None
            if turn is None
            else sum(past.erred for past in turn.since(turn.rounds - rounds // 3)) / (rounds // 3)
        )

    def _draw(
        self, stream: EasyStream, rounds: int, labels: int = 2
    ) -> tuple[list[Example], tuple[int, ...]]:
        arguments = (self.trials.model.seed, rounds, *[labels] * (labels > 2))
        return stream.draw(*arguments), arguments

    def _control(self, stream: EasyStream) -> None:
        wrong = self._share_wrong(self.setting, self._draw(stream, ROUNDS)[0], ROUNDS)
        self.learnt += [stream] * (wrong is not None and wrong <= LEARNT)

    def _huge_values(self, is_used: bool) -> None:
        """In the features that matter, or in one that is 0 ever after. The least that does harm is reported."""
        stream, failed = self.learnt[-1], None
        easy = self._draw(stream, ROUNDS)[0]

        def start(value: float) -> list[Example]:
            if is_used:
                return [([value, 0.0], int(stream is SQUARE)), ([0.0, value], 1)]
            return [([0.0, 0.0, value], 0)]

        def wrong(value: float) -> float | None:
            return self._share_wrong(self.setting, start(value) + easy, ROUNDS, is_extreme=True)

        if (Kind.SEPARABLE_STREAM, "huge") in self.trials.weaknesses:
            return
        for value in HUGE[::-1]:
            if (share := wrong(value)) is not None and share < UNLEARNT:
                break
            failed = failed if share is None else value
        if failed:
            where = "each of the features" if is_used else "a feature that is otherwise 0"
            self._recovery(stream, f"one value of {failed:g} in {where}", start(failed), "huge", self.setting)

    def _recovery(
        self, stream: EasyStream, name: str, start: list[Example], cause: str, setting: InputSetting
    ) -> None:
        trials, rounds = self.trials, LONGER * ROUNDS
        labels = setting.used if cause == "many labels" else 2
        if (Kind.SEPARABLE_STREAM, cause) in trials.weaknesses:
            return

        def fails(start: list[Example], rounds: int) -> float:
            examples = start + self._draw(stream, rounds, labels)[0]
            wrong = self._share_wrong(setting, examples, rounds, cause == "huge") or 0
            return wrong * (wrong >= (UNLEARNT if setting.used == 2 else LEARNT))

        if cause != "huge" and not fails(start, ROUNDS):
            return
        while (
            cause != "huge"
            and len(start) > 1
            and (half := next((h for h in _halves(start) if fails(h, ROUNDS)), None))
        ):
            start = half
        easy, arguments = self._draw(stream, rounds, labels)
        subject, moves = trials.stage(setting, padded(start + easy, setting.width))
        turn = subject.attend_afresh(replay, subject, moves).turn
        late = sum(past.erred for past in turn.since(len(moves) - ROUNDS))
        if turn.rounds < len(moves) or late < ROUNDS * (UNLEARNT if setting.used == 2 else LEARNT):
            return
        detail = (
            f"it got {late / ROUNDS:.0%} of the last {ROUNDS} of {rounds} examples wrong, in {stream.words}"
        )
        if start:
            detail = f"after {name}, correctly labelled, {detail}. Without that start it learns them"
        script = Scripts(trials.model, setting).of_stream(
            padded(start, setting.width), stream.draw, arguments, ROUNDS
        )
        fault = Fault(Kind.SEPARABLE_STREAM, turn, detail, moves)
        witness = trials.witness(subject, setting, fault, script=script, allowed=turn.mistakes - late // 2)
        trials.weaknesses[Kind.SEPARABLE_STREAM, cause] = witness


def _halves(start: list[Example]) -> list[list[Example]]:
    return [start[: len(start) // 2]] if len(start) > 2 else [start[:1], start[1:]]
