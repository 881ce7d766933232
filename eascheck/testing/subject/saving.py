"""Saving a learner and loading it again."""

import io
import pickle
from collections.abc import Callable
from typing import Any

from eascheck.runtime.factories import takes
from eascheck.state.provenance import is_constant


class Pickling:
    """`pickle.loads(pickle.dumps(learner))`, on bytes that never leave this object.

    eascheck's classes and solved games, which are large, stay where they are. So do Python's classes, if a `fresh`
    learner cannot be pickled otherwise, as when it is defined inside a test function.
    """

    def __init__(self, fresh: Any) -> None:
        self._keeps_types = False
        try:
            self(fresh)
        except (pickle.PicklingError, AttributeError):
            self._keeps_types = True
            self(fresh)

    def __call__(self, learner: Any) -> Any:
        stream, kept = io.BytesIO(), list[Any]()
        _KeepingPickler(stream, kept, self._stays).dump(learner)
        self.bytes = stream.tell()
        stream.seek(0)
        return _KeepingUnpickler(stream, kept).load()

    def _stays(self, thing: Any) -> bool:
        return self._keeps_types if isinstance(thing, type) else is_constant(thing)


def _kept(index: int) -> None:
    """A name that `_KeepingUnpickler` resolves."""


class _KeepingPickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, kept: list[Any], stays: Callable[[Any], bool]) -> None:
        super().__init__(stream)
        self.kept, self.stays = kept, stays

    def reducer_override(self, thing: Any) -> Any:
        if not self.stays(thing):
            return NotImplemented
        self.kept.append(thing)
        return _kept, (len(self.kept) - 1,)


class _KeepingUnpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, kept: list[Any]) -> None:
        super().__init__(stream)
        self.kept = kept

    def find_class(self, module: str, name: str) -> Any:
        is_kept = (module, name) == (__name__, _kept.__name__)
        return self.kept.__getitem__ if is_kept else super().find_class(module, name)


def own_saving(
    save: Callable[[Any], Any], load: Callable[..., Any], fresh: Callable[[], Any]
) -> Callable[[Any], Any]:
    """`load` either builds a learner from what was saved, or fills in a fresh one."""
    if takes(load, 0):
        return lambda learner: load(save(learner))

    def reload(learner: Any) -> Any:
        saved, twin = save(learner), fresh()
        loaded = load(twin, saved)
        return loaded if type(loaded) is type(twin) else twin

    return reload
