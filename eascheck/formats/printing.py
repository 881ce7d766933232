"""A class as a table to read or to typeset."""

from typing import Literal

from eascheck.formats.latex import latex_text, tabular
from eascheck.model.classes import FiniteClass
from eascheck.model.losses import Loss
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, suggestion


def class_text(hypotheses: FiniteClass, style: Literal["table", "latex"] = "table") -> str:
    """The rows as given, under the names of the instances.

    >>> print(class_text(FiniteClass(["01", "11"])))
        x0  x1
    h0   0   1
    h1   1   1
    """
    expect("hypotheses", hypotheses, FiniteClass)
    if style not in (styles := ("table", "latex")):
        raise InputError(
            f"there is no style {style!r}. {suggestion(str(style), styles)} For CSV, use save_class"
        )
    top = ["", *map(hypotheses.instance_name, range(hypotheses.width))]
    rows = [top, *([hypotheses.hypothesis_name(h), *map(str, row)] for h, row in enumerate(hypotheses.rows))]
    if style == "table":
        return aligned(rows)
    rows = [list(map(latex_text, row)) for row in rows]
    if not hypotheses.instance_names:
        rows[0][1:] = [f"$x_{{{x}}}$" for x in range(hypotheses.width)]
    for h, row in enumerate([] if hypotheses.hypothesis_names else rows[1:]):
        row[0] = f"$h_{{{h}}}$"
    return tabular(rows, "c")


def loss_text(loss: Loss, style: Literal["table", "latex"] = "table") -> str:
    return class_text(
        FiniteClass(loss.matrix.astype(int), hypotheses=loss.labels, instances=loss.labels), style
    )


def aligned(rows: list[list[str]]) -> str:
    """Columns of text: the first flush left, and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows
    )
