"""Recognising states that are the same game under other names for the rows, the instances and the labels."""

from collections import defaultdict
from hashlib import sha256

import numpy as np

from eascheck.model.bitsets import packed_columns, to_marks

MAX_BLOCKS = 4  # each slows every round down
MAX_SWAPPED_CELLS = 1 << 22


def canonical_form(
    table: np.ndarray, sets: tuple[int, ...], instances: list[int]
) -> tuple[bytes, np.ndarray]:
    """A digest of the surviving rows on these instances, and of how often each may still err; and its view.

    Equal digests mean the same game. The rows are put in an order that seldom depends on their names, so the
    converse often holds too. The view is the side 2x + y that stands in each column, which shows the checker how
    two such games match.
    """
    marks = [to_marks(rows, len(table)) for rows in dict.fromkeys(sets) if rows]
    alive, asked = marks[-1].nonzero()[0], np.array(instances, np.int32)
    cells = table.take(alive, 0).take(asked, 1)
    numbers = cells.astype(np.float32)  # rounding can only spoil the order, never the digest's meaning
    lean = len(alive) - 2 * numbers.sum(axis=0)
    weights = lean * np.abs(lean)  # odd in `lean`, so swapping an instance's labels moves all rows alike
    cells = cells.take(np.lexsort([np.einsum("hx,x", numbers, weights), *(m[alive] for m in marks[:-1])]), 0)
    packed = packed_columns(cells ^ cells[0])
    columns = packed.view(f"S{packed.shape[1]}").ravel()
    order = columns.argsort()
    return sha256(columns[order].tobytes()).digest(), (asked + asked + cells[0])[order]


def interchangeable(table: np.ndarray, ones: list[int]) -> list[list[int]]:
    """The largest blocks of three rows or more, of which any two can be swapped without changing the game."""
    if table.size > MAX_SWAPPED_CELLS or len(table) > 4 * len(ones) ** 2:
        return []
    size, everything = len(table), (1 << len(table)) - 1
    different = {min(rows, everything ^ rows): x for x, rows in enumerate(ones)}
    sides = {*different, *(everything ^ rows for rows in different)}
    cells = table[:, list(different.values())].astype(np.int64)
    alike = defaultdict(list)
    for h, score in enumerate((cells @ (size - 2 * cells.sum(axis=0))).tolist()):  # which a swap would keep
        alike[score].append(h)

    def swaps(pair: int) -> bool:
        return all(side ^ pair in sides for side in different if 0 != side & pair != pair)

    blocks = []
    for rows in alike.values():
        while 3 <= len(rows) <= len(different) * MAX_BLOCKS:  # a block needs an instance for each of its rows
            block = {rows[0], *(h for h in rows[1:] if swaps(1 << rows[0] | 1 << h))}
            if len(block) < 3:
                break
            blocks.append(sorted(block))
            rows = [h for h in rows if h not in block]
    return sorted(blocks, key=len, reverse=True)[:MAX_BLOCKS]
