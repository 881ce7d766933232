"""Pieces of HTML for a notebook's output.

Text keeps the page's colour and every tint is translucent, so light and dark themes both work. Styles are inline,
since viewers strip style sheets.
"""

from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby

from eascheck.runtime.text import printable

MAX_ROWS, MAX_COLUMNS, MAX_LINES = 24, 24, 120
NAME_LENGTH, LINE_LENGTH = 40, 600

GREY, BLUE, GREEN, AMBER, RED = "128,128,128", "30,136,229", "46,160,67", "230,159,0", "229,57,53"
TINTS = (BLUE, AMBER, GREEN, "204,121,167", RED, "0,188,212")

_CELL = "padding:2px 8px;white-space:pre;border:0"
_RULE = f"1px solid rgba({GREY},.6)"


def text(value: object, length: int = LINE_LENGTH) -> str:
    """A user's text, escaped, and cut to a length.

    >>> text("<b>bold</b>", 6)
    '&lt;b&gt;bo…'
    """
    whole = str(value)
    return escape(printable(whole if len(whole) <= length else whole[: length - 1] + "…"))


def card(parts: Sequence[str], colour: str = GREY) -> str:
    """The whole of an output. Its classes keep MathJax from reading `$…$` in a name as a formula."""
    look = f"border-left:4px solid rgb({colour});padding:2px 0 2px 12px;line-height:1.5;overflow-x:auto"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{look}">{"".join(parts)}</div>'


def line(words: object) -> str:
    return f"<div>{text(words)}</div>"


def headline(words: object) -> str:
    return f"<div><b>{text(words)}</b></div>"


def remark(words: object) -> str:
    return f'<div style="opacity:.75">{text(words)}</div>'


def picture(png: bytes, described: object) -> str:
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return f'<img alt="{text(described)}" src="{source}" style="width:560px;max-width:100%;margin-top:8px">'


def prose(result: object) -> list[str]:
    """What a result prints. The first line is the headline, and indented lines keep their columns."""
    first, *lines = str(result).split("\n")
    if len(lines) > MAX_LINES:
        half = MAX_LINES // 2
        lines[half:-half] = [f"… {len(lines) - 2 * half:,} more lines, which print() shows."]
    parts = [headline(first)]
    look = f"margin:4px 0;padding:6px 0;background:rgba({GREY},.12);color:inherit;"
    look += "font-family:monospace;line-height:1.3;white-space:pre;overflow-x:auto"
    for indented, group in groupby(lines, lambda one: one[:1] in ("", " ")):
        if not indented:
            parts += map(line, group)
        elif block := "\n".join(map(text, group)).strip("\n"):
            parts.append(f'<pre style="{look}">{block}</pre>')
    return parts


def table(
    corner: object,
    shape: tuple[int, int],
    row_name: Callable[[int], object],
    column_name: Callable[[int], object],
    cell: Callable[[int, int], object],
    tint: Callable[[int, int], str | None] = lambda row, column: None,
    most_rows: int = MAX_ROWS,
) -> str:
    """Of a large table, only the first and last rows and columns are shown, and no other cell is asked for."""
    rows, columns = _ends(shape[0], most_rows), _ends(shape[1], MAX_COLUMNS)

    def tag(name: str, value: object, look: str) -> str:
        return f'<{name} style="{_CELL};{look}">{text(value, NAME_LENGTH)}</{name}>'

    def body(row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return tag("td", "⋯" if column is None else "⋮", "text-align:center")
        colour = tint(row, column)
        return tag(
            "td", cell(row, column), "text-align:center" + f";background:rgba({colour},.3)" * bool(colour)
        )

    names = ["⋯" if column is None else column_name(column) for column in columns]
    lines = [
        tag("th", corner, f"text-align:left;border-bottom:{_RULE}")
        + "".join(tag("th", name, f"text-align:center;border-bottom:{_RULE}") for name in names),
        *(
            tag("th", "⋮" if row is None else row_name(row), "text-align:left")
            + "".join(body(row, column) for column in columns)
            for row in rows
        ),
    ]
    look = "border-collapse:collapse;margin:6px 0;color:inherit;table-layout:auto;width:auto"
    return (
        f'<table style="{look}">'
        + "".join(f'<tr style="background:none">{x}</tr>' for x in lines)
        + "</table>"
    )


def _ends(size: int, most: int) -> list[int | None]:
    """None stands for those that are left out."""
    if size <= most:
        return [*range(size)]
    return [*range(most // 2), None, *range(size - most // 6, size)]
