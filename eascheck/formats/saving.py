"""Writing classes and losses so that they load again as they were."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from eascheck.formats import declarations, structured
from eascheck.formats.readings import Options
from eascheck.formats.sources import read_class
from eascheck.formats.tables.cells import spreadsheet_cell
from eascheck.formats.tables.losses import read_loss
from eascheck.formats.text import csv_text
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError
from eascheck.runtime.files import FileKind, PathLike, check_outputs, format_of, write_file

SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NUMBERS = re.compile(rb"(?:[-+0-9.e,\s]|True|False)*+\Z")


def _loss_in(start: bytes) -> Loss | None:
    with suppress(ValueError):
        return read_loss(start.decode()) if start[:1] in b",\t" else None
    return None


def _is_class(start: bytes) -> bool:
    """Whether it is a class as eascheck writes them in text. A loss on two labels is as likely a class."""
    if start[:1] in b",\t":
        loss = _loss_in(start)
        return loss is None or loss.labels in ((0,), (0, 1))
    return start.startswith(declarations.START.encode()) or bool(_NUMBERS.match(start))


_CLASS_TEXT = FileKind("a class as eascheck saves them", _is_class)
_CLASS_KINDS = dict.fromkeys([*SEPARATORS, ".txt"], _CLASS_TEXT) | {
    ".json": FileKind.json(_CLASS_TEXT.name, structured.CLASS_FORMAT),
    ".npy": FileKind("a table", re.compile(rb"\x93NUMPY.{0,200}'shape': \([0-9]+, [0-9]+\)", re.S).match),
}
_LOSS_KINDS = dict.fromkeys(SEPARATORS, FileKind("a loss as eascheck saves them", _loss_in)) | {
    ".json": FileKind.json("a loss as eascheck saves them", structured.LOSS_FORMAT)
}


def class_output(path: PathLike) -> tuple[PathLike, FileKind]:
    return path, _CLASS_KINDS[format_of(path, tuple(_CLASS_KINDS))]


def loss_output(path: PathLike) -> tuple[PathLike, FileKind]:
    return path, _LOSS_KINDS[format_of(path, tuple(_LOSS_KINDS))]


def save_class(hypotheses: FiniteClass, path: PathLike) -> None:
    """Write the rows as given. JSON keeps everything; CSV and TSV keep names; .txt and .npy keep only labels."""
    expect("hypotheses", hypotheses, FiniteClass)
    check_outputs(output := class_output(path))
    suffix = format_of(path, tuple(_CLASS_KINDS))
    for write in _writers(hypotheses, suffix):
        try:
            again = read_class(content := write(), suffix, Options())
        except (ValueError, TypeError):
            continue
        same = (again.labels, again.undefined) == (
            hypotheses.labels,
            hypotheses.undefined,
        ) and np.array_equal(again.cells, hypotheses.cells)
        if same and output[1].matches(content):
            return write_file(path, content, output[1])
    remedy = "use numbers, strings or tuples of them" if suffix == ".json" else "save it as .json"
    raise InputError(f"this class would not come back from a {suffix} file as it is: {remedy}")


def _writers(H: FiniteClass, suffix: str) -> Iterator[Callable[[], bytes]]:
    """The ways to write it, the plainest first."""
    if suffix == ".npy":
        yield lambda: _npy(np.array(H.marks)[H.cells])
    elif suffix == ".json":
        features = None if H.features is None else H.features.tolist()
        named = {"hypotheses": H.hypothesis_names, "instances": H.instance_names, "features": features}
        fields = {key: value for key, value in named.items() if value}
        fields |= {"version": structured.PARTIAL_VERSION, "undefined": H.undefined} if H.partial else {}
        yield lambda: _json(structured.CLASS_FORMAT, fields, "rows", H.rows).encode()
    else:
        text, format = _text(H, suffix)
        yield text.encode
        first = declarations.declaration(format, SEPARATORS.get(suffix, " "), suffix != ".txt", H.undefined)
        yield (first + text).encode


def _npy(table: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, table, allow_pickle=False)
    return buffer.getvalue()


def _text(H: FiniteClass, suffix: str) -> tuple[str, str]:
    """The text, and its format."""
    spellings = list(map(spreadsheet_cell, H.marks))
    rows = np.array(spellings, object)[H.cells].tolist()
    if suffix != ".txt":
        return _table(
            H.instance_names or range(H.width), H.hypothesis_names or range(len(rows)), rows, suffix
        ), "table"
    if all(re.fullmatch("[0-9*?]", spelling) for spelling in spellings) and H.width > 1:
        return "".join("".join(row) + "\n" for row in rows), "strings"
    return csv_text(rows, " "), "table"


def save_loss(loss: Loss, path: PathLike) -> None:
    expect("loss", loss, Loss)
    check_outputs(output := loss_output(path))
    suffix, rows = format_of(path, tuple(_LOSS_KINDS)), loss.matrix.astype(int).tolist()
    try:
        if suffix == ".json":
            content = _json(structured.LOSS_FORMAT, {"labels": loss.labels}, "table", rows)
            again = structured.loss_from_json(structured.parse_json(content))
        else:
            content = _table(loss.labels, loss.labels, rows, suffix)
            again = read_loss(content)
    except (ValueError, TypeError):
        again = None
    if again != loss:
        raise InputError(f"this loss's labels would not come back from a {suffix} file as they are")
    write_file(path, content, output[1])


def _table(columns: Any, names: Any, rows: list[list[Any]], suffix: str) -> str:
    named = ([spreadsheet_cell(name), *row] for name, row in zip(names, rows, strict=True))
    return csv_text([["", *map(spreadsheet_cell, columns)], *named], SEPARATORS[suffix])


def _json(kind: str, fields: dict[str, Any], key: str, rows: Any) -> str:
    head = json.dumps({"format": kind, "version": structured.VERSION, **fields})
    return f'{head[:-1]}, "{key}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}\n"
