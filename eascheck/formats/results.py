"""One table of results, with a row for each class, as text, CSV, JSON or LaTeX."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from numbers import Rational, Real
from typing import Any

from eascheck.formats.latex import latex_text, tabular
from eascheck.formats.printing import aligned
from eascheck.formats.tables.cells import spreadsheet_cell
from eascheck.formats.text import csv_text
from eascheck.model.certificates import json_count
from eascheck.runtime.errors import InputError, suggestion
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.text import printable

FORMAT, VERSION = "eascheck-results", 1
STYLES = ("text", "csv", "json", "latex")
LATEX_START = "% eascheck results\n"


@dataclass(frozen=True)
class Between:
    """A value that is not known. None stands for no upper bound."""

    lower: int | Fraction
    upper: int | Fraction | None

    def __bool__(self) -> bool:
        return False


def between(lower: int | Fraction | None, upper: int | Fraction | None) -> int | Fraction | Between | None:
    """The cell for a value with these bounds. With no lower bound, it does not apply."""
    return lower if lower is None or lower == upper else Between(lower, upper)


@dataclass(frozen=True)
class ResultTable(Printed):
    """Each row is a value of the `parameter`, and cells by column.

    A cell is a number, `Between`, True or False, text, or None where nothing applies.

    >>> rows = [(1, {"mistakes": Fraction(1, 2)}), (2, {"mistakes": Between(1, 3)})]
    >>> print(ResultTable("n", rows).text())
    n  mistakes
    1       1/2
    2      1..3
    """

    parameter: str
    rows: Sequence[tuple[Any, dict[str, Any]]]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for _, cells in self.rows for column in cells))

    def column(self, name: str) -> list[Any]:
        return [cells.get(name) for _, cells in self.rows]

    def data(self) -> dict[str, Any]:
        """The JSON object. A fraction is a string such as "11/8", and an unknown has `lower` and `upper`."""
        head, *rows = self._grid()
        return {
            "format": FORMAT,
            "version": VERSION,
            "columns": head,
            "rows": [list(map(_data, row)) for row in rows],
        }

    def text(self, style: str = "text") -> str:
        if style not in STYLES:
            raise InputError(f"there is no style {style!r}. {suggestion(str(style), STYLES)}")
        if style == "json":
            return json.dumps(self.data(), default=str)
        if style == "latex":
            return LATEX_START + tabular([list(map(_latex, row)) for row in self._grid()], "r")
        if style == "csv":
            return csv_text(map(_csv, row) for row in self._grid()).removesuffix("\n")
        return aligned([[printable(cell_text(cell)) for cell in row] for row in self._grid()])

    def _grid(self) -> list[list[Any]]:
        columns = self.columns
        head = f"{self.parameter} asked" if self.parameter in columns else self.parameter
        return [[head, *columns], *([value, *map(cells.get, columns)] for value, cells in self.rows)]


def cell_text(cell: Any) -> str:
    if isinstance(cell, Between):
        return f"{cell.lower}..{'' if cell.upper is None else cell.upper}"
    return "-" if cell is None else ("no", "yes")[cell] if isinstance(cell, bool) else str(cell)


def _csv(cell: Any) -> str:
    return "" if cell is None else spreadsheet_cell(cell) if isinstance(cell, str) else cell_text(cell)


def _data(cell: Any) -> Any:
    if isinstance(cell, Between):
        return {"lower": json_count(cell.lower), "upper": json_count(cell.upper)}
    if isinstance(cell, Rational) and not isinstance(cell, bool):
        return json_count(Fraction(cell))
    return str(cell) if cell in (inf, -inf) else cell


def _latex(cell: Any) -> str:
    if isinstance(cell, Between):
        return rf"$\geq {cell.lower}$" if cell.upper is None else f"$[{cell.lower}, {cell.upper}]$"
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return f"${cell}$".replace("inf", r"\infty")
    return "--" if cell is None else latex_text(cell_text(cell))
