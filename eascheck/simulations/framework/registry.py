"""Finds the simulations by reading their source, so that listing them imports none."""

import ast
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, suggestion
from eascheck.simulations.framework.definition import Simulation


@dataclass(frozen=True)
class Entry:
    name: str
    position: int
    source: str
    title: str
    description: str
    module: str
    class_name: str

    def load(self) -> type[Simulation]:
        return getattr(import_module(self.module), self.class_name)


@cache
def catalogue() -> tuple[Entry, ...]:
    """Every simulation, in the order of the papers."""
    entries = []
    for path in Path(__file__).parent.parent.glob("*/*.py"):
        text = path.read_text(encoding="utf-8")
        if "(Simulation):" in text:
            entries += [_entry(path, node) for node in ast.parse(text).body if _is_simulation(node)]
    return tuple(sorted(entries, key=lambda entry: entry.position))


def entry_named(name: str) -> Entry:
    entries = {entry.name: entry for entry in catalogue()}
    if expect("name", name, str) not in entries:
        raise InputError(f"there is no simulation {name!r}. {suggestion(str(name), entries)}")
    return entries[name]


def _is_simulation(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef) and "Simulation" in map(ast.unparse, node.bases)


def _entry(path: Path, node: ast.stmt) -> Entry:
    assert isinstance(node, ast.ClassDef)
    literals = {
        ast.unparse(line.targets[0]): str(line.value.value)
        for line in node.body
        if isinstance(line, ast.Assign) and isinstance(line.value, ast.Constant)
    }
    title, _, description = (ast.get_docstring(node) or "").partition("\n\n")
    return Entry(
        name=path.stem.replace("_", "-"),
        position=int(literals["position"]),
        source=literals["source"],
        title=title.removesuffix("."),
        description=" ".join(description.split()),
        module=f"eascheck.simulations.{path.parent.name}.{path.stem}",
        class_name=node.name,
    )
