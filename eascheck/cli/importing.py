"""Finding the user's code from its name on the command line."""

import sys
from importlib import import_module, util
from pathlib import Path
from typing import Any

from eascheck.runtime.errors import InputError, suggestion

imported: list[str] = []  # the places from which the user's code has been run


def find_object(name: str, *, by_value: bool = False) -> Any:
    """What MODULE:NAME or FILE.py:NAME refers to. Modules are looked for in the current folder too.

    With `by_value`, the file is not kept as a module, so that its classes are sent whole to workers that lack it.
    """
    place, _, attributes = name.rpartition(":")
    if not place or not attributes:
        raise InputError(f"expected MODULE:NAME, such as my_learners:make_halving; got {name!r}")
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise InputError(f"there is no file {place}")
    folder = str(Path(place).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    imported.append(place)
    try:
        found = _run_file(Path(place)) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {place}: {type(error).__name__}: {error}") from None
    if by_value and is_file:
        del sys.modules[found.__name__]
    for attribute in attributes.split("."):
        if not hasattr(found, attribute):
            known = [other for other in dir(found) if not other.startswith("_")]
            raise InputError(f"{place} has no {attribute!r}. {suggestion(attribute, known)}")
        found = getattr(found, attribute)
    return found


def _run_file(path: Path) -> Any:
    spec = util.spec_from_file_location(f"tested_{path.stem}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
