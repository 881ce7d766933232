"""For games that count something for each hypothesis: nested sets, of which the j-th has those at j or below."""

from collections.abc import Hashable
from hashlib import sha256
from itertools import accumulate, compress

from eascheck.game.rules.base import Board

Tally = tuple[int, ...]

MAX_COMPARED_CELLS = 1 << 16  # larger states take longer to recognise than to prove again
_BITS = bytes.maketrans(b"01", b"\0\1")


def charged(tally: Tally, spared: int) -> Tally:
    """Add one for all but the `spared`. Those that pass the last set drop out."""
    return tuple([rows & spared | fewer for rows, fewer in zip(tally, (0, *tally), strict=False)])


def rebased(tally: Tally) -> tuple[int, Tally]:
    """The least count, and the tally counted from there, without repeats at its end."""
    least = tally.count(0)
    return least, tally[least : tally.index(tally[-1]) + 1]


def binomials(n: int, k: int) -> list[int]:
    """C(n, 0), …, C(n, k)."""
    return list(accumulate(range(k), lambda ways, i: ways * (n - i) // (i + 1), initial=1))


def up_to_renaming(H: Board, tally: Tally, swapping: bool = True) -> Hashable:
    """Equal for two tallies only if renaming hypotheses and instances, and `swapping` labels, turns one into the other.

    It is a digest of the counts and of the ways in which instances divide the hypotheses that are left, which are
    put in an order that seldom depends on their names. For a total class of two labels only.
    Stored certificates rely on which tallies come out equal.
    """
    alive = tally[-1]
    if len(H.labels) != 2 or alive.bit_count() * H.width > MAX_COMPARED_CELLS or not H.is_total:
        return tally
    sides, size, span = {alive & rows for rows in H.second_sides}, alive.bit_count(), alive.bit_length()
    ranked = {(rows.bit_count(), rows) for rows in sides}
    if swapping:
        ranked = {min(side, (size - side[0], alive ^ side[1])) for side in ranked}
    digits = f"0{span}b"
    spelt = [format(rows, digits) for rows in (*tally, *[rows for _, rows in sorted(ranked) if rows])]
    by_column = "".join(spelt)
    survivors = compress(range(span), spelt[len(tally) - 1].encode().translate(_BITS))
    by_row, width = "".join(sorted([by_column[h::span] for h in survivors])), len(spelt)
    columns = [by_row[x::width] for x in range(width)]
    form = " ".join([*columns[: len(tally)], str((0, 0) in ranked), *sorted(columns[len(tally) :])])
    return sha256(form.encode()).digest()
