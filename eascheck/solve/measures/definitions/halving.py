"""The most mistakes that Halving makes, under its best tie-break and under its worst.

Halving predicts a label that the most consistent hypotheses give, and discards those that were wrong after
every round. A tie-break is chosen separately for each version space and instance. A larger version space
may well cost Halving less, so Nature must also consider rounds that it lets Halving win.
"""

from functools import cache, partial
from itertools import zip_longest
from typing import Any

from eascheck.model.bitsets import floor_log2
from eascheck.runtime.recursion import Call
from eascheck.solve.measures import ranges
from eascheck.solve.measures.circuits.gates import NO
from eascheck.solve.measures.circuits.unknowns import (
    UnknownClass,
    exactly,
)
from eascheck.solve.measures.indexed import IndexedClass
from eascheck.solve.measures.registry import DIMENSION, MAX_REMEMBERED_BITS, Bounds, Witness, built_in

Move = tuple[int, list[int], int]  # an instance, the sides that Nature may pick, and the mistakes left

FEW_GIFTS = (0, 2)  # a win seldom needs more, and a search that allows more can get lost in them


def _at_least(unknown: UnknownClass, d: int, picks_ties: bool) -> int:
    c = unknown.circuit

    @cache
    def outvoted(side: int, other: int) -> int:
        votes = zip_longest(
            unknown.count(side, unknown.most + 1), unknown.count(other, unknown.most + 1), fillvalue=NO
        )
        return c.any(c.both(-a, b) for a, b in votes)

    @cache
    def reaches(space: int, d: int) -> int:
        if not d:
            return unknown.has(space)
        splits = [(x, [part for part in unknown.parts(space, x) if part]) for x in unknown.columns]
        splits = [(x, sides) for x, sides in splits if len(sides) > 1]
        return (
            c.any(c.both(unknown.offered[x], asking(sides, d)) for x, sides in splits)
            if len(splits) >= d
            else NO
        )

    def asking(sides: list[int], d: int) -> int:
        trails = [c.any(outvoted(side, other) for other in sides if other != side) for side in sides]
        worth = [c.any(reaches(other, d - (other != side)) for other in sides) for side in sides]
        if picks_ties:
            return c.any(c.both(-behind, enough) for behind, enough in zip(trails, worth, strict=True))
        return c.all(map(c.either, trails, worth))

    return reaches(unknown.everything, d)


def _is_a_strategy(table: IndexedClass, mistakes: int, witness: Witness, picks_ties: bool) -> bool:
    @cache
    def forced(space: int, number: int | None) -> int:
        if number is None:
            return 0 if space else -table.size
        x, replies = witness["positions"][number]["instance"], witness["positions"][number]["replies"]
        votes = {table.labels[code]: (side & space).bit_count() for code, side in table.columns[x].items()}
        leaders = {label for label, count in votes.items() if count == max(votes.values())}
        answered = {reply["prediction"] for reply in replies}
        if not (answered <= leaders if picks_ties else answered == leaders):
            return -table.size
        return min(
            (one["prediction"] != one["label"])
            + forced(space & table.with_label(x, one["label"]), one["next"])
            for one in replies
        )

    return forced(table.everything, 0 if witness["positions"] else None) >= mistakes


def _traits(picks_ties: bool) -> dict[str, Any]:
    return DIMENSION | {
        "monotone": False,
        "tallies": True,
        "check": partial(_is_a_strategy, picks_ties=picks_ties),
        "least": ranges.by_mistakes,
        "most": ranges.by_halving,
        "circuit": exactly(partial(_at_least, picks_ties=picks_ties)),
    }


@built_in("halving_best", "Halving, best tie-break", place=110, **_traits(picks_ties=False))
def halving_best(table: IndexedClass, bounds: Bounds) -> Call[None]:
    return HalvingAdversary(table, picks_ties=False).search(bounds)


@built_in("halving_worst", "Halving, worst tie-break", place=120, **_traits(picks_ties=True))
def halving_worst(table: IndexedClass, bounds: Bounds) -> Call[None]:
    return HalvingAdversary(table, picks_ties=True).search(bounds)


class HalvingAdversary:
    """Nature against Halving. If it `picks_ties`, it also decides what Halving predicts at a tie."""

    def __init__(self, table: IndexedClass, picks_ties: bool) -> None:
        self.table, self.picks_ties = table, picks_ties
        self.wins: dict[tuple[int, int], Move] = {}  # by version space and mistakes wanted
        # By version space: a number of mistakes that cannot be forced with so many gifts.
        self.too_many: dict[int, tuple[int, int]] = {}
        self.capacity = MAX_REMEMBERED_BITS // (1000 + table.size)

    def search(self, bounds: Bounds) -> Call[None]:
        bounds.reach(0, partial(self.strategy, 0))
        bounds.cap(min(floor_log2(self.table.size), self.table.width))
        yield
        while not bounds.settled:
            wanted = bounds.lower + 1
            for gifts in *FEW_GIFTS, self.table.width:
                if (yield self.forces(self.table.everything, wanted, gifts, list(self.table.splits))):
                    bounds.reach(wanted, partial(self.strategy, wanted))
                    break
            else:
                bounds.cap(bounds.lower)

    def forces(self, space: int, wanted: int, gifts: int, instances: list[int]) -> Call[bool]:
        """Whether Nature can force `wanted` mistakes, letting Halving win at most `gifts` rounds.

        Each mistake at least halves the version space.
        """
        if not wanted or (space, wanted) in self.wins:
            return True
        too_many, given = self.too_many.get(space, (wanted + 1, 0))
        if space.bit_count() >> wanted == 0 or (too_many <= wanted and given >= min(gifts, len(instances))):
            return False
        splits = self._splits(space, instances)
        instances = [x for _, x, _ in splits]
        least = 1 << (wanted - 1)
        if len(splits) >= wanted and splits[0][0] >= least:
            for runner_up, x, sides in splits:
                if runner_up < least:
                    break
                lead = sides[0].bit_count()
                tied = []
                for side in sides if runner_up == lead else sides[1:]:
                    if (yield self.forces(side, wanted - 1, gifts, instances)):
                        # Halving might predict a leading label, so Nature needs a second one in reserve.
                        if side.bit_count() < lead or self.picks_ties:
                            return self._win(space, wanted, (x, [side], wanted - 1))
                        tied.append(side)
                        if len(tied) == 2:
                            return self._win(space, wanted, (x, tied, wanted - 1))
            for _, x, sides in splits if gifts else ():
                for side in sides:
                    size = side.bit_count()
                    if size < max(2 * least, sides[0].bit_count()):
                        break
                    if (yield self.forces(side, wanted, gifts - 1, instances)):
                        return self._win(space, wanted, (x, [side], wanted))
        if len(self.too_many) < self.capacity:
            self.too_many[space] = wanted, gifts if gifts < len(instances) else self.table.width
        return False

    def _splits(self, space: int, instances: list[int]) -> list[tuple[int, int, list[int]]]:
        """Each way to divide the space: its second side's size, an instance, and the sides, largest first."""
        columns, found = self.table.columns, {}
        for x in instances:
            sides = [part for side in columns[x].values() if (part := side & space)]
            if len(sides) > 1:
                sides.sort(key=int.bit_count, reverse=True)
                found[frozenset(sides)] = (sides[1].bit_count(), x, sides)
        return sorted(found.values(), reverse=True)

    def _win(self, space: int, wanted: int, move: Move) -> bool:
        self.wins[space, wanted] = move
        return True

    def strategy(self, mistakes: int) -> Witness:
        """The positions of Nature's strategy, each with an instance and replies to Halving's predictions."""
        table, positions = self.table, []
        queue = [(table.everything, mistakes)] if mistakes else []
        numbers = dict.fromkeys(queue, 0)
        for space, wanted in queue:
            x, picks, left = self.wins[space, wanted]
            labels = {side & space: table.labels[code] for code, side in table.columns[x].items()}
            lead = max(map(int.bit_count, labels))
            replies = []
            leaders = sorted((side for side in labels if side.bit_count() == lead), key=picks.__contains__)
            for predicted in leaders[: 1 if self.picks_ties else None]:
                side = min(picks, key=predicted.__eq__)
                if left and (side, left) not in numbers:
                    numbers[side, left] = len(queue)
                    queue.append((side, left))
                reply = {"prediction": labels[predicted], "label": labels[side]}
                replies.append(reply | {"next": numbers.get((side, left))})
            positions.append({"instance": x, "replies": replies})
        return {"positions": positions}
