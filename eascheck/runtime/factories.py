"""Calling the user's factory with the arguments that it takes."""

import inspect
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from eascheck.runtime.errors import InputError


def takes(function: Any, *arguments: Any, **keywords: Any) -> bool:
    try:
        signature = inspect.signature(function)
    except ValueError:  # some extension types do not say
        return True
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


def has_method(learner: Any, name: str) -> bool:
    """Whether it has one of that name that takes an instance. A helper of its own may have the name too."""
    method = getattr(learner, name, None)
    if not callable(method):
        return False
    function = getattr(method, "__func__", None)
    return takes(method, None) if function is None else _takes_two(function)


@lru_cache(256)
def _takes_two(function: Any) -> bool:
    return takes(function, None, None)


def seeded(
    factory: Any, randomized: bool | None, name: str = "factory", hypotheses: Any = None
) -> Callable[[int], Any]:
    """The factory as a function of the seed, which only a randomized learner's factory is given.

    `randomized` is None where the caller has no such option. A factory whose first argument is called
    `hypotheses` or `H` is given the class.
    """
    if not callable(factory):
        hint = " Pass a function that builds one, such as its class" if hasattr(factory, "predict") else ""
        raise InputError(
            f"{name} must return a fresh learner when called; got {type(factory).__name__}.{hint}"
        )
    first = None if takes(factory) else next(iter(inspect.signature(factory).parameters))
    if hypotheses is not None and first in ("hypotheses", "H"):
        factory = for_class(factory, hypotheses, bool(randomized))
    if not randomized:
        if not takes(factory):
            raise InputError(
                f"{name} must be callable without arguments, as `lambda: Learner(H)` is"
                + ". For one that takes a seed, pass randomized=True" * (randomized is not None)
            )
        return lambda seed: factory()
    if takes(factory, seed=0):
        return lambda seed: factory(seed=seed)
    if name == "reference" and takes(factory):  # it may give its chances, and draw nothing
        return lambda seed: factory()
    if not takes(factory, 0):
        raise InputError(
            "a randomized learner's factory must take a seed, as `lambda seed: Learner(H, seed)` does"
        )
    return factory


def for_class(factory: Any, H: Any, randomized: bool) -> Any:
    """A factory that may want the class as its first argument, with the class filled in if it does."""
    if not callable(factory) or takes(factory) or (randomized and takes(factory, seed=0)):
        return factory
    with_class = (takes(factory, H, seed=0) or takes(factory, H, 0)) if randomized else takes(factory, H)
    return partial(factory, H) if with_class else factory
