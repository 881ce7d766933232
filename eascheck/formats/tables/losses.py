"""A loss from a square table that has the labels as its first row and column."""

from typing import NamedTuple

from eascheck.formats.readings import Options
from eascheck.formats.tables.cells import label_of
from eascheck.formats.tables.grid import Grid
from eascheck.formats.tables.lines import Text
from eascheck.model.labels import MAX_LABELS, Label, is_word
from eascheck.model.losses import Loss
from eascheck.runtime.errors import InputError, LimitError
from eascheck.runtime.text import counted


class Row(NamedTuple):
    line: int
    cells: list[str]


def rows_of(content: str) -> list[Row]:
    grid = Grid(Text(content, Options(comments=True)))
    if max(grid.shape) > MAX_LABELS + 2:
        raise LimitError(f"the table has more labels than the limit of {MAX_LABELS:,}")
    return [Row(line, grid.row(y)) for y, line in enumerate(grid.lines)]


def read_loss(content: str) -> Loss:
    """The corner may hold anything or be left out. So may the first column, or all labels if they are 0..k-1."""
    rows = rows_of(content)  # a row lost as a comment would not leave it square
    width = len(rows[0].cells)
    while len(rows) > width and any(is_word(label_of(cell)) for cell in rows[0].cells):
        if len(rows) == width + 1 and {*map(label_of, rows[1].cells)} <= {0, 1}:
            break
        del rows[0]  # a title as wide as the table
    top, *below = rows
    if len(below) == width:  # a header, and no first column
        return Loss(_entries(below, 0), labels_in(top, top.cells))
    if len(below) != width - 1:
        raise InputError(
            "a loss is a square table with the labels as its first row and column, "
            f"but this has {counted(len(rows), 'row')} of {counted(width, 'cell')}"
        )
    columns = [label_of(cell) for cell in top.cells[1:]]
    starts = [label_of(row.cells[0]) for row in below]
    labelled = bool(below) and len(set(columns)) == len(columns) and set(columns) == set(starts)
    if all(label_of(cell) in (0, 1) for row in rows for cell in row.cells):
        if not labelled or width == 2:
            return Loss(_entries(rows, 0))
        raise InputError(
            f"line {top.line} could be the labels or the first row of the loss. Write the labels as the first "
            "row and column, and leave the corner empty"
        )
    labels = labels_in(top, top.cells[1:])
    for row, start in zip(below, starts, strict=True):
        if start not in labels or starts.count(start) > 1:
            raise InputError(
                f"line {row.line} starts with {row.cells[0]!r}: each label of line {top.line} needs one row"
            )
    entries = dict(zip(starts, _entries(below, 1), strict=True))
    return Loss([entries[label] for label in labels], labels)


def labels_in(row: Row, cells: list[str]) -> list[Label]:
    labels = list(map(label_of, cells))
    if "" in labels or len(set(labels)) < len(labels):
        raise InputError(f"line {row.line} must list the labels, each once")
    return labels


def _entries(rows: list[Row], skip: int) -> list[list[int]]:
    meaning = {cell: label_of(cell) for cell in {cell for row in rows for cell in row.cells[skip:]}}
    for row in rows if set(meaning.values()) - {0, 1} else ():
        for column, cell in enumerate(row.cells[skip:], skip + 1):
            if meaning[cell] not in (0, 1):
                found = repr(cell.strip()) if cell.strip() else "empty"
                raise InputError(
                    f"line {row.line}, column {column} is {found}, but a loss holds only 0 and 1"
                )
    return [[int(meaning[cell] == 1) for cell in row.cells[skip:]] for row in rows]
