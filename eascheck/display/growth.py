"""A growth table and its plot. Both say that they are evidence and not proof."""

from math import log2
from textwrap import shorten

from eascheck.display.plots import Plot, Series
from eascheck.families.formulas import Growth, GrowthRow
from eascheck.runtime.arguments import expect

CAVEAT = "Evidence, not proof: each bound is exact for its points, and the trend need not go on."


def growth_table(growth: Growth) -> str:
    expect("growth", growth, Growth)
    cells = [("points", "hypotheses", "mistakes")]
    cells += [
        (f"{r.points:,}", f"{r.hypotheses:,}" if r.hypotheses else "unknown", _bound(r)) for r in growth.rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.rjust, line, widths)) for line in cells]
    return "\n".join([growth.formula, *lines, CAVEAT])


def growth_plot(growth: Growth) -> Plot:
    """Its `png()` is the picture, and its `csv()` the numbers in it. A bound that is unknown is left out."""
    rows = sorted(expect("growth", growth, Growth).rows, key=lambda row: row.points)
    solved = [row for row in rows if row.mistakes is not None]
    sizes = [(row.points, log2(row.hypotheses)) for row in rows if row.hypotheses]
    series = [
        Series(
            "optimal mistakes", [row.points for row in solved], [row.mistakes for row in solved], "marked"
        ),
        Series("log₂ of the number of hypotheses", [x for x, _ in sizes], [y for _, y in sizes], "bound"),
    ]
    title = f"{shorten(growth.formula, 44, placeholder=' …')}: evidence, not proof"
    wide = rows[-1].points >= 16 * rows[0].points
    return Plot("growth", title, "points", "mistakes", series, caption=CAVEAT, log_x=wide)


def _bound(row: GrowthRow) -> str:
    if row.mistakes is not None:
        return str(row.mistakes)
    if row.answer is None or row.answer.upper is None:
        return "unknown"
    return f"unknown, {row.answer.lower or 0} to {row.answer.upper}"
