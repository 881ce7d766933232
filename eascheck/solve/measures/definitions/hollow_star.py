"""The hollow star number: the largest unrealizable sample that any one flipped label makes realizable.

It is a star with no row at its centre. So grow a star, always by an example that rules out one chosen centre.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from eascheck.model.bitsets import first_member, members
from eascheck.runtime.recursion import Call
from eascheck.solve.measures.circuits.gates import NoCircuit
from eascheck.solve.measures.circuits.unknowns import UnknownClass, exactly
from eascheck.solve.measures.definitions.star import Example, Star, exclusive_groups
from eascheck.solve.measures.indexed import IndexedClass
from eascheck.solve.measures.registry import Bounds, Witness, built_in

SAMPLED_CENTRES = 16  # among which the one that the fewest examples rule out is chosen


def _at_least(unknown: UnknownClass, d: int) -> int:
    if not unknown.has_every_instance:
        raise NoCircuit
    c = unknown.circuit

    def extending(centre: int, rays: list[int], first: int) -> Iterator[int]:
        if len(rays) >= d:
            yield c.all([-unknown.has(centre), *map(unknown.has, rays)])
        for x in unknown.columns[first:]:
            for side, flipped in unknown.sides[x], unknown.sides[x][::-1]:
                c.charge(1 + len(rays))
                yield from extending(centre & side, [*(ray & side for ray in rays), centre & flipped], x + 1)

    return c.any(extending(unknown.everything, [], 0))


def _check(table: IndexedClass, size: int, witness: Witness) -> bool:
    instances = witness["instances"]
    if len(set(instances)) != size or len(witness["hypotheses"]) != size or not size:
        return not instances and not size
    samples = table.cells(witness["hypotheses"], instances) ^ np.eye(size, dtype=np.uint8)
    return bool((samples == samples[0]).all() and (table.codes[:, instances] != samples[0]).any(axis=1).all())


@built_in(
    "hollow_star",
    "hollow star number",
    check=_check,
    most=lambda instances, hypotheses, labels: min(instances, hypotheses),
    circuit=exactly(_at_least),
    place=240,
    binary=True,
    unordered=True,
    symmetric=True,
    on_request=True,
    cost=3,
)
def hollow_star(table: IndexedClass, bounds: Bounds) -> Call[None]:
    def witness(found: Star) -> Witness:
        rays = sorted(zip(found.instances, map(first_member, found.rays), strict=True))
        return {"instances": [x for x, _ in rays], "hypotheses": [table.row(h) for _, h in rays]}

    def record(found: Star) -> None:
        if not found.centres and len(found.rays) > bounds.lower:
            bounds.reach(len(found.rays), partial(witness, found))

    def grow(found: Star, examples: list[Example]) -> Call[None]:
        """Of three or more further examples, any two could join the star, so they lie in different groups."""
        room = len((yield from exclusive_groups(found.centres, examples)))
        most = len(found.rays) + min(found.centres.bit_count(), max(2, room))
        if not found.rays:
            bounds.cap(max(most, bounds.lower))
        if most <= bounds.lower:
            return
        centres = members(found.centres)
        choices = (
            [e for e in examples if not e[0] >> h & 1]
            for h in centres[:: 1 + len(centres) // SAMPLED_CENTRES]
        )
        fewest: list[Example] = min(choices, key=len)
        branches = sorted(fewest, key=lambda e: -(e[0] & found.centres).bit_count())
        for example in branches:
            if most <= bounds.lower or bounds.settled:
                return
            record(larger := found.with_example(*example))
            examples = [other for other in examples if other != example]
            if larger.centres and len(larger.rays) + larger.centres.bit_count() > bounds.lower:
                kept = [e for e in examples if e[1] != example[1] and _keeps_rays(larger, e[0])]
                if len(larger.rays) + len({x for _, x in kept}) > bounds.lower:
                    yield grow(larger, kept)

    empty = Star(table.everything, [], [])
    bounds.reach(0, partial(witness, empty))
    bounds.cap(min(table.size, table.width))
    yield
    first: dict[frozenset[int], int] = {}
    for x, sides in enumerate(
        table.columns
    ):  # only the smallest samples use a constant or a repeated instance
        if len(sides) == 1:
            record(empty.with_example(0, x))
        elif (twin := first.setdefault(frozenset(sides.values()), x)) != x:
            record(empty.with_example(sides[0], x).with_example(sides[1], twin))
    yield grow(empty, table.examples)
    bounds.cap(bounds.lower)


def _keeps_rays(found: Star, fit: int) -> bool:
    return bool(found.centres & ~fit) and all(map(fit.__and__, found.rays))
