"""A question, fully stated: the class, the loss and the rules of the game."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from math import inf
from typing import Any

import numpy as np

from eascheck.game.rules import GAMES, Board, FilterGame, Game, game_named
from eascheck.game.rules.costs import Costs
from eascheck.game.rules.mistakes import Mistakes, MistakesWithErrors
from eascheck.game.rules.registry import built, parameters
from eascheck.game.rules.timing import Timed
from eascheck.model.bitsets import ColumnIndex
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss, loss_for
from eascheck.model.samplers import Order, OrderLike, resolve_order
from eascheck.model.sequences import SequenceClass
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, LimitError, whole_number

_OPTIONS = {
    "errors": "--errors K, or errors=K in Python",
    "natural": '--order natural, or order="natural" in Python',
    **dict.fromkeys(("randomized", "coins"), "--randomized, or randomized=True in Python"),
}
MAX_ERRORS = 1000

GameLike = str | Game | type[Game] | None


@dataclass(frozen=True, eq=False)
class Problem:
    """Build one with `pose`. Solvers and certificates number the labels as `loss.labels` does."""

    hypotheses: FiniteClass | SequenceClass
    loss: Loss
    order: Order | None = None  # None lets Nature choose; an order is already cut at the horizon
    horizon: int | None = None
    errors: int = 0
    randomized: bool = False
    game: Game = field(default_factory=Mistakes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, tuple(getattr(self, part.name) for part in fields(self))

    @property
    def finite(self) -> FiniteClass:
        assert isinstance(self.hypotheses, FiniteClass)
        return self.hypotheses

    @property
    def sequences(self) -> SequenceClass:
        assert isinstance(self.hypotheses, SequenceClass)
        return self.hypotheses

    @property
    def is_standard(self) -> bool:
        """Whether mistakes are counted and labels revealed, perhaps with errors, coins, an order or a horizon."""
        return type(self.game) is Mistakes

    @property
    def is_plain(self) -> bool:
        """Whether it is the standard game with no errors and no coins."""
        return self.is_standard and not (self.errors or self.randomized)

    @property
    def has_errors_or_coins(self) -> bool:
        """Whether it is the standard game with errors or coins, on a total class of two labels."""
        is_binary = len(self.loss.labels) == 2 and not self.finite.partial
        return self.is_standard and not self.is_plain and is_binary

    @property
    def filters(self) -> bool:
        """Whether its `rules` have a tabulation."""
        game = self.game
        if not isinstance(game, FilterGame) or self.errors or self.randomized or self.order is not None:
            return False
        if self.horizon is None:
            return True
        # A horizon is counted in lives, so the game must take none of its own, even where it has none to give.
        return (self.horizon + 1) * len(self.finite) <= 1 << 24 and not any(self.rules.inner.tabulation.lives)

    @cached_property
    def table(self) -> np.ndarray:
        """The finite class's distinct rows, in the loss's label numbers."""
        return self.renumbered(self.finite.table)

    def renumbered(self, codes: np.ndarray) -> np.ndarray:
        """The class's label codes as the loss's label numbers."""
        labels = self.hypotheses.labels
        return codes if labels == self.loss.labels[: len(labels)] else self.loss.numbers(labels)[codes]

    @cached_property
    def columns(self) -> ColumnIndex:
        return ColumnIndex(self.finite.sorted_cells, len(self.finite.labels))

    @cached_property
    def rules(self) -> Any:
        """The whole game, as the solvers play it."""
        return self.rules_over(lambda x: self.columns[x])

    def rules_over(self, columns: Callable[[int], Mapping[int, int]]) -> Game:
        """The game, given for each instance the rows with each label code. The checker works those out itself."""
        H = self.finite
        board = Board(
            len(H),
            H.width,
            self.loss.labels,
            cache(lambda x: {H.labels[code]: rows for code, rows in columns(x).items()}),
            lambda: {h: H.row(h) for h in H.representatives.tolist()},
            self.loss,
        )
        game = MistakesWithErrors(self.errors) if self.is_standard and not self.is_plain else self.game
        rules = game.on(board, self.randomized)
        return (
            rules if self.order is None and self.horizon is None else Timed(rules, self.order, self.horizon)
        )

    def shown(self, question: Any) -> Any:
        """What a learner is shown. A question that is a column number is that instance."""
        return self.finite.instances[question] if self.game.asks_instances else question

    def column(self, shown: Any) -> Any:
        return self.finite.position(shown) if self.game.asks_instances else shown

    def amount(self, value: Any) -> str:
        """A value, in what the game counts."""
        unit, of, rest = self.game.unit.partition(" of ")
        number = "infinitely many" if value == inf else value
        return f"{number} {'expected ' * self.randomized}{unit}{'s' * (value != 1)}{of}{rest}"

    def __str__(self) -> str:
        """The game in words."""
        parts = [str(self.game)]
        parts += ["under the given loss"] * (not self.loss.is_classification)
        parts += ["against a randomized learner"] * self.randomized
        parts += [f"with up to {self.errors} label{'s' * (self.errors != 1)} against the target"] * bool(
            self.errors
        )
        if isinstance(self.hypotheses, SequenceClass):
            parts.append("on the instances in their natural order")
        elif self.order is not None:
            natural = self.order == tuple(range(self.finite.width)[: self.horizon])
            parts.append("in natural order" if natural else "in the given order")
        elif not (self.game.learner_leads or self.game.picks_order):
            parts.append("with Nature free")
        parts += [f"for at most {self.horizon} round{'s' * (self.horizon != 1)}"] * (self.horizon is not None)
        return ", ".join(parts)


def read_game(game: GameLike) -> Game:
    if game is None:
        return Mistakes()
    if isinstance(game, str):
        name, _, path = game.partition(":")
        if name.strip().lower() == Costs.name and path:
            from eascheck.formats import load_costs

            return Costs(load_costs(path))
        return _game_written(game)
    if isinstance(game, type) and issubclass(game, Game):
        return built(game, "")
    if not isinstance(game, Game):
        raise InputError(f'game must be a name such as "bandit", or a Game; got {type(game).__name__}')
    return game


def _game_written(text: str) -> Game:
    """`list(2)`, as a measure is written, is `list:2`. Some measures are options of a game."""
    call = re.fullmatch(r"([\w-]+)\(([0-9, ]*)\)", text.strip())
    name, _, argument = (f"{call[1]}:{call[2]}" if call else text).partition(":")
    word = name.strip().lower().replace("_", "-")
    if word in _OPTIONS and word not in GAMES:
        raise InputError(f"{word} is an option of the standard game: give {_OPTIONS[word]}")
    if word in GAMES and GAMES[word].signed and argument and not parameters(GAMES[word]):
        raise InputError(f"{word} takes no argument: give its rounds as --horizon T, or horizon=T in Python")
    return game_named(f"{name}:{argument}")


def pose(
    hypotheses: FiniteClass | SequenceClass,
    loss: Loss | None = None,
    order: OrderLike | None = None,
    horizon: int | None = None,
    errors: int = 0,
    randomized: bool = False,
    game: GameLike = None,
) -> Problem:
    """Check that the parts fit together, and refuse by name the ones that don't."""
    expect("hypotheses", hypotheses, FiniteClass, SequenceClass)
    rules = read_game(game)
    horizon = None if horizon is None else whole_number("horizon", horizon)
    if (errors := whole_number("errors", errors)) > MAX_ERRORS:
        raise LimitError(f"errors is {errors:,}, and the limit is {MAX_ERRORS:,}")
    variant = "errors" if errors else "randomized" if randomized else None
    labels = hypotheses.labels
    if (
        (variant or rules.signed) and loss is None and len(labels) == 1
    ):  # a lie, or a coin, needs a second label
        labels = (*labels, 1 if labels[0] == 0 else 0)
    loss = loss_for(labels, loss)
    if isinstance(hypotheses, SequenceClass):
        if variant or type(rules) is not Mistakes:
            raise InputError(f"{variant or rules} applies to finite classes, not to a sequence class")
        if order is not None and not (isinstance(order, str) and order == "natural"):
            raise InputError("order does not apply to a sequence class: its instances arrive as 1, 2, 3, …")
        return Problem(hypotheses, loss, None, horizon)
    if variant and not loss.is_classification:
        raise InputError(
            f"{variant} needs classification loss, but this loss forgives some wrong predictions"
        )
    fixed = rules.learner_leads or rules.picks_order
    for flag, is_given, applies in (
        ("loss", not loss.is_classification, rules.takes_loss),
        ("errors", errors, type(rules) is Mistakes),
        ("randomized", randomized, rules.takes_coins),
        ("order", order is not None, not fixed and rules.asks_instances),
        ("a sampler", callable(order), rules.reveals and rules.takes_coins),
        ("horizon", horizon is not None, not fixed),
        ("a partial class", hypotheses.partial, rules.takes_partial),
    ):
        if is_given and not applies:
            raise InputError(f"{flag} cannot be combined with the game {rules.name or type(rules).__name__}")
    if errors and hypotheses.partial:
        raise InputError("errors cannot be combined with a partial class")
    if rules.signed and horizon is None and (order is None or callable(order)):
        raise InputError(f"the game {rules.name} needs a horizon, or a fixed order")
    resolved = None if order is None else resolve_order(hypotheses, order, loss.labels, horizon)
    return Problem(hypotheses, loss, resolved, horizon, errors, bool(randomized), rules)
