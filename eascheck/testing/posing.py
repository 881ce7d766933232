"""From `check_learner`'s arguments to the game that is played, and the limit that holds in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from eascheck.game.rules.bandit import Bandit
from eascheck.game.rules.mistakes import Mistakes
from eascheck.game.rules.regret import Regret
from eascheck.model.answers import Answer
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.model.problems import GameLike, Problem, pose, read_game
from eascheck.runtime.errors import InputError
from eascheck.runtime.factories import takes
from eascheck.testing.kinds import Kind

OWN, MINIMAX = "own", "minimax"


@dataclass(frozen=True)
class StatedGame:
    """The arguments that `mistake_bound` has too."""

    hypotheses: Any
    loss: Loss | None
    order: Any
    horizon: int | None
    errors: int
    game: GameLike

    def pose(self, randomized: bool = False) -> Problem:
        """`randomized` only checks that the game has an optimum with coins."""
        problem = pose(
            self.hypotheses, self.loss, self.order, self.horizon, self.errors, randomized, self.game
        )
        labels = problem.loss.labels
        if self.loss is None and labels in ((0,), (1,), (-1,)) and problem.game.takes_loss:
            both = Loss.classification(
                (-1, 1) if labels == (-1,) else (0, 1)
            )  # a learner may guess the other
            return replace(self, loss=both).pose(randomized)
        return replace(problem, randomized=False)


def game_and_limit(
    stated: StatedGame, limits: dict[Kind, Any], randomized: bool, compared: bool, fresh: Callable[[], Any]
) -> tuple[Problem, Kind, Any]:
    """A limit of None stands for the optimum. A learner that is `compared` with a reference needs none."""
    kind, *others = [kind for kind, limit in limits.items() if limit is not None] or [Kind.BOUND]
    if others or (kind == Kind.DEADLINE and randomized):
        raise InputError(
            f"{others[0] if others else kind} cannot be combined with {kind if others else 'randomized'}"
        )
    limit = _for_class(limits[kind], kind, stated.hypotheses)
    is_answer = isinstance(limit, Answer) and kind != Kind.DEADLINE
    game = limit.problem.game if is_answer else read_game(stated.game)
    if game.learner_leads or game.picks_order:
        why = (
            "the learner asks the questions" if game.learner_leads else "a player picks the order beforehand"
        )
        raise InputError(f"a learner cannot be tested in the game {game.name or game}, because there {why}")
    if type(game) is Regret:
        if kind == Kind.DEADLINE:
            raise InputError("deadline cannot be combined with the game regret")
        kind = Kind.REGRET
    if is_answer:
        if kind == Kind.REGRET and type(game) is not Regret:
            raise InputError('regret= takes an answer only of the game "regret"')
        return _game_of(limit, stated), kind, limit
    if limit is None and compared:
        limit = inf
    if isinstance(limit, str) and limit == OWN and kind != Kind.DEADLINE:
        limit = _own_limit(fresh(), kind, stated.errors)
    if kind == Kind.REGRET:
        limit = None if isinstance(limit, str) and limit == MINIMAX else limit
        return _game_of_regret(replace(stated, game=game), limit is None, randomized), kind, limit
    stated = replace(_with_deadline(stated, limit) if kind == Kind.DEADLINE else stated, game=game)
    return stated.pose(randomized and limit is None and game.takes_coins), kind, limit


def _for_class(limit: Any, kind: Kind, H: Any) -> Any:
    """A function may want the class as its first argument, as `novikoff_bound` does."""
    if not callable(limit) or takes(limit, 0):
        return limit
    if not takes(limit, H, 0):
        what = "rounds" if kind == Kind.REGRET else "target"
        raise InputError(f"as a function, {kind} must take ({what}) or (H, {what})")
    return partial(limit, H)


def _game_of(answer: Answer, stated: StatedGame) -> Problem:
    if answer.problem.hypotheses is not stated.hypotheses:
        raise InputError("this answer is about another class; pass its number, answer.mistakes, instead")
    if stated.errors or any(
        part is not None for part in (stated.loss, stated.order, stated.horizon, stated.game)
    ):
        raise InputError(
            "an answer brings its own game, loss, order, horizon and errors; leave those arguments out"
        )
    game = answer.problem.game
    return replace(answer.problem, randomized=False, game=Mistakes() if type(game) is Regret else game)


def _game_of_regret(stated: StatedGame, is_minimax: bool, randomized: bool) -> Problem:
    """The problem says only what the learner is told, and in which order."""
    is_bandit = type(stated.game) is Bandit
    if not (is_bandit or type(stated.game) in (Mistakes, Regret)) or stated.errors:
        raise InputError(f"regret cannot be combined with {'errors' if stated.errors else stated.game}")
    if not isinstance(stated.hypotheses, FiniteClass):
        raise InputError(f"regret needs a FiniteClass; got {type(stated.hypotheses).__name__}")
    if is_minimax and is_bandit:
        raise InputError(
            "the minimax regret under bandit feedback cannot be found; give a number or a function"
        )
    if is_minimax:
        return replace(replace(stated, game=Regret()).pose(randomized), game=Mistakes())
    return replace(stated, game=Bandit() if is_bandit else None).pose()


def _with_deadline(stated: StatedGame, deadline: Any) -> StatedGame:
    """A ranking's own loss and order, unless others are given. In the free game no deadline could be met."""
    H, loss, order = stated.hypotheses, stated.loss, stated.order
    if isinstance(deadline, Answer):
        loss = deadline.problem.loss if loss is None else loss
    if not (ranked := getattr(deadline, "ranked", None)):
        return replace(stated, loss=loss, order="natural" if order is None else order)
    tree = ranked[0].tree
    if order is None:
        if len(ranked) > 1 or tree.hypotheses is not H or not hasattr(tree.rounds, "order"):
            raise InputError("say with order= in which order the learner is to meet this ranking's deadlines")
        order = [H.instances[column] for column in tree.rounds.order]
    return replace(stated, loss=tree.loss if loss is None else loss, order=order)


def _own_limit(learner: Any, kind: Kind, errors: int) -> Callable[[Any], Any]:
    method = getattr(learner, kind, None)
    if not (callable(method) and (takes(method, 0, errors=errors) if errors else takes(method, 0))):
        wanted = "rounds" if kind == Kind.REGRET else "target, errors" if errors else "target"
        raise InputError(
            f'{kind}="own" needs a method {kind}({wanted}), which {type(learner).__name__} lacks'
        )
    return (lambda target: method(target, errors=errors)) if errors else method
