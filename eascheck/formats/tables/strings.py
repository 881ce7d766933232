"""A finite class whose rows are strings, such as 0110, with a character for each instance."""

import re
from collections import Counter

from eascheck.formats.labelling import labelled, refuse_slips
from eascheck.formats.layouts import format_way, start_way
from eascheck.formats.readings import Doubt, Options, only
from eascheck.formats.tables.cells import label_of, names_of, text_of
from eascheck.formats.tables.grid import Grid, character_codes
from eascheck.model.classes import FiniteClass, check_size
from eascheck.model.margins import NONE, PLAIN, SOME, counts
from eascheck.runtime.text import counted


def _outline(grid: Grid) -> tuple[list[int], list[str], int]:
    """The plausible numbers of header rows, some strings below those, and their commonest length."""
    first, *rest = words = [text_of(row[-1]) for row in grid.outline]
    length, used = (
        Counter(map(len, words if first.isdecimal() and first[1:] else rest or words)).most_common(1)[0][0],
        set("".join(rest)),
    )
    alike = abs(len(first) - length) <= 1 < len(first) and (
        first.isdecimal() or 2 * sum(c in used or c in "+-*?" for c in first) > len(first)
    )
    if not rest or (alike and grid.first[0] != ""):
        return (
            [0, 1] if length > 2 and counts([*map(label_of, first)]) and used == {"0", "1"} else [0],
            words,
            length,
        )
    return (
        [0, 1] if len(first) == length and grid.shape[1] == 1 and not rest[0].isdecimal() else [1],
        rest,
        length,
    )


def evidence_of_strings(grid: Grid) -> int:
    """Strings have one length and few characters. Bits, signs and numbers with a leading zero are nothing else."""
    (tops, words, length), named = _outline(grid), grid.shape[1] > 1
    characters = set("".join(words)) - set("*?_.")
    digits = 2 * sum(bool(re.fullmatch(r"[0-9*?_.-]+", word)) for word in words) > len(words)
    if length < 2 or not (
        all(map(str.isdecimal, words)) or any(isinstance(label_of(word), str) for word in words)
    ):
        return NONE
    if characters <= set("+-") or (digits and any(re.match("0[0-9]", word) for word in words)):
        return PLAIN
    if digits and characters <= set("01-"):
        return SOME if length == 2 and (named or tops == [1]) else PLAIN
    if set(map(len, words)) != {length}:
        return PLAIN if digits and length > 3 and not named and "-" not in characters else NONE
    if named:
        return int(grid.first[0] != "" or length > 5)
    few = len(characters) <= min(4, 2 * len(set(words)) - 2) and "".join(characters).isalpha()
    return PLAIN if digits or (few and tops == [0]) else SOME if tops != [1] or len(words) > 1 else NONE


def read_strings(grid: Grid, options: Options) -> FiniteClass:
    tops, _, length = _outline(grid)
    question = f"line {grid.lines[0]} ({grid.outline[0][-1][:40]}) could be a header or a hypothesis"
    top = only(question, tops, lambda n: start_way(n, None)) if options.header is None else options.header
    rows = slice(top, max(0, grid.shape[0] - (options.drop_rows or 0)))
    *names, strings = (grid.column(x)[rows] for x in range(grid.shape[1]))
    if not (cells := "".join(strings)).encode(errors="replace").isalnum():
        cells = "".join(strings := list(map(text_of, strings)))
    check_size(len(strings), length)
    if set(map(len, strings)) != {length}:
        h = next(h for h, string in enumerate(strings) if len(string) != length)
        found = counted(len(strings[h]), "label")
        fault = f"line {grid.lines[top + h]} has {found}, but the table's rows have {length}"
        raise Doubt(fault, [] if options.format else [format_way("table")])

    def place(h: int, x: int) -> str:
        return f"line {grid.lines[top + h]}, character {x + 1}"

    present, codes = character_codes(cells)
    codes, labels = codes.reshape(-1, length), list(map(label_of, present))
    refuse_slips(codes, list(present), labels, options, place, usual=False)
    return labelled(codes, labels, options, place, names_of(names))
