"""Writing results to a folder: each plot, the table behind it, the run's facts, and one page for all."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from eascheck import __version__
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, listed
from eascheck.runtime.files import PNG, FileKind, PathLike, check_replaceable, write_file
from eascheck.runtime.progress import progress
from eascheck.runtime.tasks import Workers
from eascheck.simulations.framework.running import Result

FORMAT_VERSION = 1

_PAGE = FileKind.starting("a page of simulations", r"<!doctype html>.{0,500}<title>eascheck simulations<")
_RECORD = FileKind.starting("a simulation's result", r'\{\s*"version": [0-9]+,\s*"eascheck":')
_DATA = FileKind("a plot's data", lambda _: True)  # `check_folder` knows these by the result beside them


def check_folder(path: PathLike, names: Sequence[str]) -> None:
    """Refuse, before these simulations run, a folder that cannot be written in or holds others' files."""
    nearest = next(place for place in (Path(path), *Path(path).absolute().parents) if os.path.lexists(place))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write in {path}: {nearest} is not a writable folder; choose another")
    check_replaceable(_page(path, names), _PAGE)
    for own in (Path(path, name) for name in names):
        check_replaceable(own / "result.json", _RECORD)
        if not (own / "result.json").exists() and any(own.glob("*.csv")):
            raise InputError(f"{own} holds tables that no simulation wrote; choose another folder")


def _page(folder: PathLike, names: Sequence[str]) -> Path:
    return Path(folder, "gallery.html" if len(names) > 1 else f"{names[0]}.html")


def _make_folder(path: PathLike) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}; choose another") from error
    return Path(path)


def save(results: Result | Iterable[Result], folder: PathLike, *, jobs: int = 1) -> Path:
    """Write a subfolder for each result, and return the path of the page that shows them all."""
    from eascheck.display.gallery import Section, gallery
    from eascheck.display.plots import Plot

    results = [results] if isinstance(results, Result) else listed("results", results)
    if not results:
        raise InputError("there are no results to save")
    names = [expect("each result", result, Result).name for result in results]
    check_folder(folder, names)
    with progress("drawing"):
        images = iter(
            list(Workers(jobs).map(Plot.png, [plot for result in results for plot in result.plots]))
        )
    sections = []
    for result in results:
        own, facts = _make_folder(Path(folder, result.name)), result.facts()
        pictures = [(plot, next(images)) for plot in result.plots]
        record = {"version": FORMAT_VERSION, "eascheck": __version__, **facts}
        write_file(own / "result.json", json.dumps(record, indent=1, ensure_ascii=False) + "\n", _RECORD)
        for plot, image in pictures:
            write_file(own / f"{plot.name}.png", image, PNG)
            write_file(own / f"{plot.name}.csv", plot.csv(), _DATA)
        sections.append(Section(facts, result.entry.description, pictures))
    page = _page(folder, names)
    write_file(page, gallery(sections), _PAGE)
    return page
