"""The transposition table: what is known of subclasses, by 128-bit key. Threads share it without locks.

A bucket is a cache line of two entries. An entry is four words: each half of the key XOR the other two, which are
the facts and the tags of their records in the logs. A torn write therefore matches no key. The facts are the
greatest depth reached, the least depth refuted (0 for none), and the work that finding out took.
"""

from typing import Any

from eascheck.runtime.compiled import kernel
from eascheck.solve.kernel.log import tag
from eascheck.solve.kernel.machine import (
    LANES,
    get,
    get_shared,
    highest_bit,
    load,
    parity,
    part,
    prefetch,
    put,
    put_shared,
    shift_down,
    spread,
    store,
)
from eascheck.solve.kernel.state import BUSY_SLOTS, KEY0, KEY1, LOST, OPEN, WON

ENTRY, BUCKET = 4, 8
DEPTH_BITS = 24
MAX_DEPTH = (1 << DEPTH_BITS) - 1
_TAG = 0xFFFFFFFF


@part
def key_of(frame: Any, counts: int, size: int, by_zeros: bool) -> tuple[int, int]:
    """Key a subclass of the frame's table by the columns that are constant on it.

    Those columns include every one that it was cut by, so they determine it exactly. Each has 128 random
    bits, read as 64 elements of GF(4), which are added as they are for ones and times a generator for zeros.
    Where every cut keeps a column's ones, `by_zeros` may be False.
    """
    randoms0, randoms1 = frame.about + KEY0 * frame.stride, frame.about + KEY1 * frame.stride
    key0 = key1 = spread(0)
    none = 0 if by_zeros else -1
    for j in range(0, frame.stride, LANES):
        ones, a, b = load(counts + j), load(randoms0 + j), load(randoms1 + j)
        key0 ^= (a & (ones == size)) ^ (b & (ones == none))
        key1 ^= (b & (ones == size)) ^ ((a ^ b) & (ones == none))
    return frame.base0 ^ parity(key0), frame.base1 ^ parity(key1)


@part
def side_key(frame: Any, column: int, side: int) -> tuple[int, int]:
    """The key of one side of a keyed subclass, found without counting. It is `key_of`'s if no other column settles."""
    a, b = get(frame.about + KEY0 * frame.stride + column), get(frame.about + KEY1 * frame.stride + column)
    return frame.key0 ^ (a if side else b), frame.key1 ^ (b if side else a ^ b)


@part
def expect(job: Any, key0: int) -> None:
    prefetch(_bucket(job.cache, job.buckets, key0))


@part
def _bucket(cache: int, buckets: int, key0: int) -> int:
    return cache + shift_down(shift_down(key0, 32) * buckets, 32) * BUCKET


@part
def _find(job: Any, key0: int, key1: int) -> tuple[int, int, int]:
    """The key's entry with its facts and tags, or else the entry that is worth least and zeros."""
    first = _bucket(job.cache, job.buckets, key0)
    for entry in (first, first + ENTRY):
        facts, tags = get_shared(entry + 2), get_shared(entry + 3)
        if get_shared(entry) ^ facts ^ tags == key0 and get_shared(entry + 1) ^ facts ^ tags == key1:
            return entry, facts, tags
    return (first if get_shared(first + 2) <= get_shared(first + ENTRY + 2) else first + ENTRY), 0, 0


@part
def recall(job: Any, key0: int, key1: int, depth: int) -> tuple[int, int, int]:
    """WON, LOST or OPEN, with the work that it saves and the tag of its record."""
    _, facts, tags = _find(job, key0, key1)
    reached, refuted, work = facts & MAX_DEPTH, (facts >> DEPTH_BITS) & MAX_DEPTH, facts >> 2 * DEPTH_BITS
    saved = (256 + (work & 255)) << (work >> 8) >> 8
    if reached >= depth:
        return WON, saved, shift_down(tags, 32)
    return LOST if 0 < refuted <= depth else OPEN, saved, tags & _TAG


@part
def remember(job: Any, key0: int, key1: int, frame: Any, outcome: int) -> None:
    entry, facts, tags = _find(job, key0, key1)
    job.stored += facts == 0
    reached, refuted = facts & MAX_DEPTH, (facts >> DEPTH_BITS) & MAX_DEPTH
    if outcome == WON and frame.depth > reached:
        reached, tags = frame.depth, (tag(job, frame) << 32) | (tags & _TAG)
    elif outcome == LOST and (refuted == 0 or frame.depth < refuted):
        refuted, tags = frame.depth, (tags & ~_TAG) | (tag(job, frame) & _TAG)
    work = min(job.work - frame.started, 1 << 50) | 1
    scale = highest_bit(work)  # the work is kept as a small floating-point number
    facts = reached | (refuted << DEPTH_BITS) | ((scale << 8 | (work << 8 >> scale) & 255) << 2 * DEPTH_BITS)
    put_shared(entry, key0 ^ facts ^ tags)
    put_shared(entry + 1, key1 ^ facts ^ tags)
    put_shared(entry + 2, facts)
    put_shared(entry + 3, tags)


@kernel
def rehash(cache: int, first: int, end: int, buckets: int, spare: int) -> None:
    """Spread some entries over more buckets, while no thread searches. None moves down, so the last go first."""
    for bucket in range(cache + (end - 1) * BUCKET, cache + first * BUCKET - 1, -BUCKET):
        store(spare, load(bucket))
        store(bucket, spread(0))
        for entry in range(spare, spare + BUCKET, ENTRY):
            facts = get(entry + 2)
            if facts:
                target = _bucket(cache, buckets, get(entry) ^ facts ^ get(entry + 3))
                target += ENTRY if get(target + 2) else 0
                for word in range(ENTRY):
                    put(target + word, get(entry + word))


@part
def is_busy(job: Any, frame: Any, key: int) -> bool:
    """Whether another thread seems to be on this subclass."""
    return (
        frame.depth >= job.shared_depth
        and key != 0
        and get_shared(job.busy + (key & (BUSY_SLOTS - 1))) == key
    )


@part
def mark_busy(job: Any, frame: Any, key: int, busy: bool) -> None:
    if frame.depth >= job.shared_depth and key:
        put_shared(job.busy + (key & (BUSY_SLOTS - 1)), key if busy else 0)
