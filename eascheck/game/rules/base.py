"""What a game is.

A round is Nature's question, the learner's action and Nature's reply. A reply has a cost, what the learner is
told, and the next state. A state's value is the maximum over questions, of the minimum over actions, of the
maximum over replies, of the cost plus the next state's value; it is 0 if no question is left. Play that goes on
for ever is worth what it costs, unless the learner leads, who must then have failed: it is worth infinity.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import inf
from numbers import Rational, Real
from typing import Any, Self

from eascheck.runtime.errors import InputError, LimitError

Amount = Any  # an int, a Fraction, or infinity
Reply = tuple[Amount, Any, Any]  # the cost, what the learner is told, and the next state
Options = list[tuple[Any, list[Reply]]]  # each action, with its replies

MAX_CHOICES = 1_000_000  # questions of a state, actions of a question, or replies to an action


@dataclass(frozen=True, eq=False)
class Board:
    """A class, as rules see it. An instance is its column number, and a set of hypotheses is a bitset.

    Attributes
    ----------
    size, width
        How many distinct hypotheses there are, and how many instances.
    sides
        For an instance, a mapping from each label that occurs there to the hypotheses that give it.
    rows
        Returns the labels of each hypothesis, by the index of its row in the user's table.
    """

    size: int
    width: int
    labels: tuple[Any, ...]
    sides: Callable[[int], Mapping[Any, int]]
    rows: Callable[[], Mapping[int, Sequence[Any]]]
    loss: Callable[[Any, Any], int]

    @property
    def everything(self) -> int:
        return (1 << self.size) - 1

    @cached_property
    def is_total(self) -> bool:
        return all(sum(self.sides(x).values()) == self.everything for x in range(self.width))

    @cached_property
    def second_sides(self) -> set[int]:
        """The different sets of hypotheses that give an instance the second label."""
        return {self.rows_with(x, self.labels[1]) for x in range(self.width)}

    def rows_with(self, x: int, label: Any) -> int:
        """The hypotheses that give the instance this label."""
        return self.sides(x).get(label, 0)


class Game:
    """The rules of a game on a finite class, which they find in `self.H`. States must be hashable.

    Define `replies`, and whichever of `start`, `questions` and `actions` differ from the usual ones.
    """

    name = ""  # for --game, dims and find
    title = ""  # how an answer describes the game
    unit = "mistake"  # what is counted
    learner_leads = False  # the learner asks: each state has one question, which is None, or none
    reveals = False  # a learner has update(x, told), and not update(x, action, told)
    asks_instances = True  # a question is a column number, and a learner is shown that instance
    takes_partial = False  # the rules make sense of a hypothesis that is undefined somewhere

    # What only the built-in games use. Each is a fact about the rules that the solvers and the checker rely on.
    takes_loss = False
    takes_coins = (
        False  # actions and replies are labels, a wrong action costs 1 more, and states ignore actions
    )
    ends = False  # no state recurs, except by a reply that changes nothing, and no cost is wrongly negative
    signed = False  # costs may be negative, though no value is. Such a game needs a horizon
    monotone = False  # no reply that costs nothing leads to a state that is worth more
    picks_order: str | None = (
        None  # "learner" or "nature": who fixes a permutation of the instances beforehand
    )
    traits: tuple[str, ...]  # of its value as a measure: see `Measure`. They are not inherited
    most: Amount = inf  # that one round can cost
    randomized = False

    H: Board

    def __init_subclass__(cls) -> None:
        """What is proved of a built-in game, and trusted by the checker, need not hold once a rule is changed."""
        if not cls.__module__.startswith("eascheck."):
            for base in cls.__bases__:
                if base.__module__.startswith("eascheck.") and base.__name__ not in ("Game", "FilterGame"):
                    raise InputError(
                        f"{cls.__name__} would inherit bounds that are proved only of {base.__name__}. "
                        "Subclass Game or FilterGame instead"
                    )

    def start(self) -> Any:
        """The first state: by default the set of all hypotheses."""
        return self.H.everything

    def questions(self, state: Any) -> Iterable[Any]:
        """What Nature may ask: by default any instance. The game ends when there is nothing."""
        return [None] if self.learner_leads else range(self.H.width)

    def actions(self, state: Any, x: Any) -> Iterable[Any]:
        """What the learner may do: by default, predict any label."""
        return self.H.labels

    def replies(self, state: Any, x: Any, action: Any) -> Iterable[Reply]:
        """What Nature may answer. A question to which it could never answer is not asked."""
        raise InputError(f"{type(self).__name__} must define replies(state, x, action)")

    def prepare(self) -> None:
        """Called once `self.H` is set. Raise `InputError` if the game does not apply to that class."""

    def ceiling(self, state: Any) -> Amount:
        """What a state is worth at most. A certificate may use this, and `floor`, without proof."""
        return inf

    def ceiling_within(self, state: Any, rounds: int) -> Amount:
        """The ceiling when only so many rounds are left."""
        return self.ceiling(state)

    def floor(self, state: Any) -> Amount:
        return 0

    def canonical(self, state: Any) -> Hashable:
        """States with equal canonical forms have equal values."""
        return state

    def size(self, state: Any) -> int:
        """How much is still open. It only guides the order of a search."""
        return 0

    def allows(self, state: Any, x: Any, action: Any) -> bool:
        """Whether a real learner may act so."""
        return action in self.actions(state, x)

    def on(self, H: Board, randomized: bool = False) -> Self:
        """A copy of these rules for that class."""
        bound = copy(self)
        bound.H, bound.randomized = H, randomized
        bound.prepare()
        return bound

    def __str__(self) -> str:
        return self.title or self.name or type(self).__name__

    def asked(self, state: Any) -> Sequence[Any]:
        """`questions`, within the limit."""
        questions = self.questions(state)
        return questions if isinstance(questions, range) else self._listed("questions", questions)

    def options(self, state: Any, x: Any) -> Options:
        """Each action with its replies, or nothing if the question cannot be asked. Bad rules are refused here."""
        options = [(action, self.answers(state, x, action)) for action in self._actions(state, x)]
        answered = [action for action, replies in options if replies]
        if answered and len(answered) < len(options):
            silent = next(action for action, replies in options if not replies)
            raise self.fault(f"the action {silent!r} has no reply", x)
        return options if answered else []

    def answers(self, state: Any, x: Any, action: Any) -> list[Reply]:
        """`replies`, checked."""
        return self._checked(self.replies(state, x, action), x, (3,))

    def _actions(self, state: Any, x: Any) -> list[Any]:
        if not (actions := self._listed("actions", self.actions(state, x))):
            raise self.fault("the learner has no action", x)
        return actions

    def _checked(self, given: Iterable[Any], x: Any, lengths: tuple[int, ...]) -> list[Any]:
        replies = self._listed("replies", given)
        for at, reply in enumerate(replies):
            if type(reply) is not tuple or len(reply) not in lengths:
                raise self.fault(
                    f"a reply must be a tuple of a cost, what is told and what is left; got {reply!r:.60}", x
                )
            if type(cost := reply[0]) is not int or cost < 0:
                if not isinstance(cost, Real) or not (float(cost) >= 0 or self.signed):
                    raise self.fault(f"a cost must be a number, at least 0; got {cost!r}", x)
                replies[at] = (exact(cost), *reply[1:])
        try:
            distinct = len({reply[1] for reply in replies}) == len(replies)
            hash(replies[0][2] if replies else None)
        except TypeError as error:
            raise self.fault(
                f"states, and what is told, must be hashable, as tuples are ({error})", x
            ) from None
        if not distinct:
            raise self.fault("two replies tell the learner the same, so it could not know the state", x)
        return replies

    def _listed(self, what: str, items: Iterable[Any]) -> list[Any]:
        if not isinstance(items, Iterable):
            raise InputError(
                f"in the rules of {self}, {what} must be a list or a generator; got {items!r:.60}"
            )
        listed = list(islice(items, MAX_CHOICES + 1))
        if len(listed) > MAX_CHOICES:
            raise LimitError(f"one round of {self} has more {what} than the limit of {MAX_CHOICES:,}")
        return listed

    def fault(self, complaint: str, x: Any) -> InputError:
        return InputError(
            f"in the rules of {self}, {complaint}" + ("" if x is None else f" (at the question {x!r})")
        )


def exact(number: Any) -> Amount:
    """A number as an int where it is whole. A float stands for the decimal that it prints as."""
    if number == inf:
        return inf
    value = (
        Fraction(int(number.numerator), int(number.denominator))
        if isinstance(number, Rational)
        else Fraction(str(number))
    )
    return value.numerator if value.denominator == 1 else value
