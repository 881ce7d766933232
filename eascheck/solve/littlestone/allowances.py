"""When to look for symmetry, so that a class that has none loses little.

At each depth it may cost the work that it has saved there, a part of the work promised by subclasses that look
familiar, and one part in 2^SYMMETRY_SHARE of the search.
"""

from typing import Any

from eascheck.solve.kernel.machine import LANES, get, lesser, load, part, put, shift_down, spread, total
from eascheck.solve.littlestone.symmetry import find_canonical_form, least_work

SYMMETRY_SHARE = 8
FIRST_ALLOWANCE = 1 << 14
OUTLINE_BITS = 10


@part
def allow(job: Any, frame: Any, work: int) -> None:
    put(job.allowances + frame.depth, get(job.allowances + frame.depth) + work)


@part
def foresee(job: Any, frame: Any, promised: int) -> None:
    """Raise the allowance if a recent subclass had sides of the same sizes, as an isomorphic one would."""
    if not job.symmetric or promised < least_work(frame):
        return
    sizes = spread(0)
    for j in range(0, frame.stride, LANES):
        smaller = lesser(load(frame.counts + j), frame.size - load(frame.counts + j))
        sizes += (smaller ^ (smaller << 3) ^ (smaller << 11)) & (smaller >= job.least)
    outline = (total(sizes) + (frame.size << 32) + (frame.depth << 58)) * -0x61C8864680B583EB
    slot = job.outlines + shift_down(outline, 64 - OUTLINE_BITS)
    if get(slot) == outline:
        allow(job, frame, min(promised >> 2, 4 * least_work(frame)))
    put(slot, outline)


@part
def try_canonical_form(job: Any, frame: Any) -> bool:
    """Key the subclass by its canonical form, if the allowance at its depth allows."""
    before, allowance = job.work, get(job.allowances + frame.depth)
    if not job.symmetric or allowance < least_work(frame):
        return False
    overdraft = 16 * least_work(frame)  # giving up early wastes it all
    found = find_canonical_form(job, frame, allowance + overdraft)
    allow(job, frame, before - job.work)
    return found
