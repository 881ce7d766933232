"""A table of results as a plot."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf, nan
from numbers import Real
from textwrap import shorten
from typing import Any

from eascheck.display.plots import Plot, Series
from eascheck.formats.results import Between, ResultTable
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, suggestion
from eascheck.runtime.text import printable


def plot_results(table: ResultTable, columns: Sequence[str] | None = None, title: str = "") -> Plot:
    """A line for each column of numbers, and one for all that agree. An unknown value is a bar between its bounds."""
    expect("table", table, ResultTable)
    alike = defaultdict(list)
    for name in table.columns if columns is None else columns:
        if name not in table.columns:
            raise InputError(f"there is no column {name!r}. {suggestion(str(name), table.columns)}")
        cells: tuple[Any, ...] = tuple(
            cell if isinstance(cell, Between) or _is_finite(cell) else None for cell in table.column(name)
        )
        if any(cell is not None for cell in cells):
            alike[cells].append(printable(name))
    if not alike:
        raise InputError("there is nothing to plot: the table has no finite value")
    x = [value if isinstance(value, Real) else printable(value) for value, _ in table.rows]
    series = []
    for colour, (cells, names) in enumerate(alike.items()):
        label = shorten(", ".join(names), 90, placeholder=" …")
        if any(map(_is_finite, cells)):
            y = [float(c) if _is_finite(c) else nan for c in cells]
            size = 0.7 + min(0.3, 2 / len(alike)) * (len(alike) - colour)
            series.append(Series(label, x, y, "marked", colour=colour, size=size))
        if any(isinstance(cell, Between) for cell in cells):
            low = [float(c.lower) if isinstance(c, Between) else nan for c in cells]
            high = [float(c.upper) if isinstance(c, Between) and c.upper is not None else nan for c in cells]
            series.append(
                Series(f"{label}: unknown, at least", x, low, "ranges", low=low, high=high, colour=colour)
            )
    y_label = series[0].label.removesuffix(": unknown, at least") if len(alike) == 1 else "value"
    return Plot("results", printable(title), table.parameter, y_label, series)


def _is_finite(cell: Any) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool) and cell not in (inf, -inf)
