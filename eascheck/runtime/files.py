"""Writing a file so that it replaces only one of its own kind, and only once it is whole."""

import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from eascheck.runtime.arguments import PATH, expect
from eascheck.runtime.errors import InputError, LimitError

PathLike = str | os.PathLike[str]

_TELLING_BYTES = 1 << 26


@dataclass(frozen=True)
class FileKind:
    """What an output is. `matches` knows another of the kind by its first bytes."""

    name: str
    matches: Callable[[bytes], object]

    @classmethod
    def starting(cls, name: str, pattern: str) -> "FileKind":
        return cls(name, re.compile(pattern.encode(), re.S).match)

    @classmethod
    def json(cls, name: str, format: str) -> "FileKind":
        """A JSON object that states this format."""
        return cls.starting(name, rf'(?:\xef\xbb\xbf)?\s*\{{.*?"format"\s*:\s*"{format}"')


CERTIFICATE = FileKind.json("a certificate", "eascheck-certificate")
WITNESS = FileKind.json("a witness", "eascheck-witness")
CHECKPOINT = FileKind.json("a checkpoint of find", "eascheck-find-checkpoint")
QUERY = FileKind.starting("an SMT-LIB query of eascheck's", "; eascheck ")
LEAN = FileKind.starting("a Lean file of eascheck's", "-- eascheck: ")
REGRESSION = FileKind.starting(
    "a regression test alone", r"def test_\w+_regression\(\)(?: -> None)?:(?:\r?\n(?: [^\n]*)?)*+\Z"
)
PNG = FileKind("a PNG picture", lambda start: start.startswith(b"\x89PNG"))
PICTURES = {
    ".svg": FileKind.starting("an SVG picture", r"\s*(<[?!][^>]*>\s*)*<svg\b"),
    ".png": PNG,
    ".pdf": FileKind.starting(
        "a PDF picture of eascheck's", r"%PDF-.*% eascheck\nstartxref\s+\d+\s+%%EOF\s*\Z"
    ),
}


def marked_pdf(pdf: bytes) -> bytes:
    """With a comment that tells it from a paper, which must never be replaced. It comes after every offset."""
    body, keyword, end = pdf.rpartition(b"startxref")
    return body + b"% eascheck\n" + keyword + end


@contextmanager
def replacing(path: PathLike, kind: FileKind) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    target = Path(os.path.realpath(expect("path", path, *PATH)))
    draft = target.with_name(f".eascheck-{uuid.uuid4().hex}.tmp")
    try:
        if _is_stream(path):
            with open(path, "ab") as stream:
                yield stream
            return
        check_replaceable(path, kind)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if draft.exists():
            draft.unlink()


def _is_stream(path: PathLike) -> bool:
    """A pipe, a device or an open descriptor is written through, never replaced."""
    is_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def write_file(path: PathLike, content: str | bytes, kind: FileKind) -> None:
    with replacing(path, kind) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def format_of(path: PathLike, known: tuple[str, ...]) -> str:
    """The ending of an output's name, which must be one of those `known`."""
    suffix = Path(expect("path", path, *PATH)).suffix.lower()
    if suffix not in known:
        raise InputError(f"cannot tell the format of {path}: end its name with {', '.join(known)}")
    return suffix


def check_replaceable(path: PathLike, kind: FileKind) -> None:
    """Refuse an output whose name belongs to a file of another kind. An empty file has nothing to lose."""
    if _is_stream(path) or not os.path.exists(path):
        return
    try:
        with open(path, "rb") as file:
            start = file.read(_TELLING_BYTES)
    except OSError as error:
        raise InputError(f"cannot tell what {path} holds, so it is not replaced: {error.strerror}") from error
    if start and not kind.matches(start):
        raise InputError(
            f"{path} exists and is not {kind.name}, so it is not replaced. Choose another name, or delete it"
        )


def check_outputs(*outputs: tuple[PathLike | None, FileKind], inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse, before a long job starts, an output that cannot be written or would replace what it must not."""
    taken = {_identity(path): "an input of this command" for path in inputs if path and os.path.isfile(path)}
    for path, kind in outputs:
        if path is None:
            continue
        target = Path(expect("path", path, *PATH))
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {target.parent}")
        if _is_stream(path):
            continue
        if not os.access(Path(os.path.realpath(path)).parent, os.W_OK):
            raise InputError(f"cannot write {path}: its folder is read-only")
        if _identity(path) in taken:
            raise InputError(f"{path} is {taken[_identity(path)]}; outputs each need a file of their own")
        taken[_identity(path)] = "given for two outputs"
        check_replaceable(path, kind)


def _identity(path: PathLike) -> object:
    """The same for every name of a file."""
    if not os.path.exists(path):
        return os.path.realpath(path)
    status = os.stat(path)
    return status.st_dev, status.st_ino


def read_file(path: PathLike, limit: int) -> bytes:
    """The contents of a file of at most `limit` bytes."""
    try:
        with open(expect("path", path, *PATH), "rb") as file:
            too_long = os.fstat(file.fileno()).st_size > limit
            content = b"" if too_long else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    if too_long or len(content) > limit:
        raise LimitError(f"{path} is larger than the limit of {limit >> 20} MB")
    return content
