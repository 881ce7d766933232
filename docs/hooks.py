"""What `make docs` adds to these pages: the README, the changelog, the reference, and the files that they link to."""

import inspect
import json
import os
import posixpath
import re
import subprocess
import sys
from operator import attrgetter
from pathlib import Path
from textwrap import indent

from markdown import Extension
from markdown.preprocessors import Preprocessor
from mkdocs.structure.files import File

import eascheck as eas
from eascheck.cli.main import VERBS

ROOT = Path(__file__).parents[1]
OUTSIDE = {"index.md": "README.md", "changelog.md": "CHANGELOG.md"}
PACKAGES = [
    "families",
    "learners",
    "testing",
    "testing.strategies",
    "formats",
    "display",
    "simulations",
    "machines",
]
HELP = re.compile(r"`help\(eas\.([\w.]+)\)`")
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+(?=[)#])")


class Doctests(Preprocessor, Extension):
    """Sets a docstring's examples as code, even outside a section of that name."""

    def extendMarkdown(self, md):
        md.preprocessors.register(self, "doctests", 24)  # once fenced blocks are out of the way

    def run(self, lines):
        return re.sub(
            r"(?m)^>>> .*(\n.+)*", lambda example: indent(example[0], "    "), "\n".join(lines)
        ).split("\n")


def on_config(config):
    config.markdown_extensions.append(Doctests())


def is_ours(found):
    return (inspect.isclass(found) or inspect.isroutine(found)) and found.__module__.startswith("eascheck")


def path_of(found):
    return f"{found.__module__}.{found.__name__}"


def reference(title, package, seen):
    """The package's public classes and functions, and then the classes that only those functions return."""
    names = dir(package) if hasattr(package, "__path__") else package.__all__
    public = [getattr(package, name) for name in names if not name.startswith("_")]
    public = [found for found in public if is_ours(found)]
    returned = [found.__annotations__.get("return") for found in public if inspect.isfunction(found)]
    new = [found for found in dict.fromkeys([*public, *filter(is_ours, returned)]) if found not in seen]
    seen.update(new)
    summary = inspect.getdoc(package).partition("\n")[0]
    return "\n\n".join([f"# {title}", summary, *(f"::: {path_of(found)}" for found in new)])


def link_to_reference(call):
    return f"[{call[0]}][{path_of(attrgetter(call[1])(eas))}]"


def commands():
    lines = ["# Every flag"]
    for verb in VERBS:
        command = [sys.executable, "-m", "eascheck", verb, "--help"]
        settings = os.environ | {"COLUMNS": "100", "PYTHONUTF8": "1"}
        text = subprocess.check_output(command, cwd=ROOT, env=settings, encoding="utf-8")
        lines += [f"## eascheck {verb}", f"```\n{text}```"]
    return "\n\n".join(lines)


def simulations():
    lines = ["# Every simulation"]
    for entry in eas.simulations.catalogue():
        flags = [
            f"- `--{name.replace('_', '-')} {one.default}`: {one.help}"
            for name, one in entry.load().parameters().items()
        ]
        lines += [
            f"## {entry.name}",
            f"**{entry.title}** ({entry.source}).",
            entry.description,
            "\n".join(flags),
        ]
    return "\n\n".join(lines)


def lemmas():
    listing = subprocess.check_output([sys.executable, "-m", "proofs", "--list", "--json"], cwd=ROOT)
    rows = [
        (f"`{one['name']}`", one["source"], one["text"], "; ".join(one["assumes"]))
        for one in json.loads(listing)["statements"]
        if one["kind"] == "lemma"
    ]
    table = [("Name", "Concerns", "Claim", "Assumes"), ["---"] * 4, *sorted(rows, key=lambda row: row[1])]
    heading = "# Lemmas\n\nA and B are [the two papers](../statements.md).\n\n"
    return heading + "\n".join(" | ".join(cell.replace("|", r"\|") for cell in row) for row in table)


def on_files(files, config):
    def add(name, content):
        if old := files.get_file_from_path(name):
            files.remove(old)
        files.append(File.generated(config, name, content=content))

    def linked(page, link):
        """A file of the repository that is no page of the manual is served as plain text."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), link))
        if path.startswith("docs/"):
            return path.removeprefix("docs/")
        name = next((name for name, source in OUTSIDE.items() if source == path), f"source/{path}.txt")
        if name not in OUTSIDE:
            add(name, (ROOT / path).read_bytes())
        return name

    pages = {page.src_uri: f"docs/{page.src_uri}" for page in files.documentation_pages()} | OUTSIDE
    for name, source in pages.items():
        text = (ROOT / source).read_text(encoding="utf-8")
        text = LINK.sub(lambda link, source=source: linked(source, link[0]), text)
        add(name, HELP.sub(link_to_reference, text))
    add("reference/commands.md", commands())
    add("reference/catalogue.md", simulations())
    add("reference/lemmas.md", lemmas())
    seen = set()
    add("reference/eascheck.md", reference("eascheck", eas, seen))
    for name in PACKAGES:
        add(f"reference/{name}.md", reference(f"eascheck.{name}", attrgetter(name)(eas), seen))
    return files
