"""Cutting, counting and repacking subclasses: where the search spends its time."""

from typing import Any

from eascheck.runtime.compiled import popcount
from eascheck.solve.kernel.machine import (
    LANES,
    get,
    greater,
    greatest,
    inlined,
    lesser,
    load,
    opaque,
    padded,
    part,
    put,
    shift_down,
    spread,
    store,
    total,
)
from eascheck.solve.kernel.popcounts import MAX_TERMS, completed, partial_counts
from eascheck.solve.kernel.state import NAME


@part
def cut(frame: Any, column: int, side: int, lines: int, masks: int) -> int:
    """List one side of a column within the frame's subclass, and return how many words it has."""
    all_lines, all_masks, flip, words = frame.lines, frame.masks, side - 1, 0
    for i in range(frame.words):
        line = get(all_lines + i)
        mask = get(all_masks + i) & (get(line + column) ^ flip)
        put(lines + words, line)
        put(masks + words, mask)
        words += mask != 0
    return words


@part
def list_root(root: Any, lines: int, masks: int) -> tuple[int, int]:
    """List the subclass that a question is about, and return its words and its size."""
    words = size = 0
    for i in range(root.words):
        mask = get(root.masks + i)
        put(lines + words, root.about + (NAME + 1 + i) * root.stride)
        put(masks + words, mask)
        words += mask != 0
        size += popcount(mask)
    return words, size


@part
def side_size(frame: Any, column: int, side: int) -> int:
    ones = get(frame.counts + column)
    return ones if side else frame.size - ones


@part
def count_work(words: int, stride: int) -> int:
    """What cutting and counting cost, in steps of about one vector operation."""
    return (words + 4) * (stride // LANES + 2) + 32


@part
def count(lines: int, masks: int, words: int, stride: int, size: int, counts: int) -> int:
    """Count each column's ones in a subclass, and return the smaller side of the most balanced column."""
    peak, j = spread(0), 0
    while j + 4 * LANES <= stride:
        peak = greater(peak, _count_vectors(lines, masks, words, size, counts, j, 4))
        j += 4 * LANES
    if j + 3 * LANES == stride:
        peak = greater(peak, _count_vectors(lines, masks, words, size, counts, j, 3))
    elif j + 2 * LANES == stride:
        peak = greater(peak, _count_vectors(lines, masks, words, size, counts, j, 2))
    elif j < stride:
        peak = greater(peak, _count_vectors(lines, masks, words, size, counts, j, 1))
    return greatest(peak)


@inlined
def _count_vectors(lines: int, masks: int, words: int, size: int, counts: int, j: int, vectors: int) -> Any:
    """Count from one to four vectors of columns, from j on, with the sums in registers."""
    a = b = c = d = spread(0)
    i = 0
    while i < words:
        e = f = g = h = spread(0)
        end = min(words, i + MAX_TERMS)
        while True:
            line, mask = get(lines + i) + j, get(masks + i)
            e += partial_counts(load(line), mask)
            if vectors > 1:
                f += partial_counts(load(line + LANES), mask)
            if vectors > 2:
                g += partial_counts(load(line + 2 * LANES), mask)
            if vectors > 3:
                h += partial_counts(load(line + 3 * LANES), mask)
            i = opaque(i + 1)
            if i >= end:
                break
        a, b, c, d = a + completed(e), b + completed(f), c + completed(g), d + completed(h)
    peak = _stored(counts + j, a, size)
    if vectors > 1:
        peak = greater(peak, _stored(counts + j + LANES, b, size))
    if vectors > 2:
        peak = greater(peak, _stored(counts + j + 2 * LANES, c, size))
    if vectors > 3:
        peak = greater(peak, _stored(counts + j + 3 * LANES, d, size))
    return peak


@part
def _stored(at: int, ones: Any, size: int) -> Any:
    store(at, ones)
    return lesser(ones, size - ones)


@part
def has_room(job: Any, frame: Any, words: int) -> bool:
    return frame.top + words + (frame.deeper + 1) * job.reserve <= job.end


@part
def squeeze_rows(job: Any, frame: Any) -> None:
    """Give the frame a table of only its own hypotheses."""
    stride, words, table = frame.stride, (frame.size + 63) >> 6, frame.top
    if not has_room(job, frame, (words + 1) * stride):
        return
    lines, masks, plan, filled = frame.lines, frame.masks, job.scratch, 0
    for j in range(0, stride, LANES):
        store(table + j, spread(0))
    for i in range(frame.words):
        lane = i & (LANES - 1)
        if lane == 0:
            _plan_moves(load(masks + i), plan)
        line, mask = get(lines + i), get(masks + i)
        low = shift_down(-1, 64 - popcount(mask))
        out, offset = table + (filled >> 6) * stride, filled & 63
        by1, by2, by4 = get(plan + lane), get(plan + LANES + lane), get(plan + 2 * LANES + lane)
        by8, by16, by32 = (
            get(plan + 3 * LANES + lane),
            get(plan + 4 * LANES + lane),
            get(plan + 5 * LANES + lane),
        )
        for j in range(0, stride, LANES):
            v = load(line + j)
            v ^= (v ^ (v >> 1)) & by1
            v ^= (v ^ (v >> 2)) & by2
            v ^= (v ^ (v >> 4)) & by4
            v ^= (v ^ (v >> 8)) & by8
            v ^= (v ^ (v >> 16)) & by16
            v = (v ^ ((v ^ (v >> 32)) & by32)) & low
            store(out + j, load(out + j) | (v << offset))
            store(out + stride + j, v >> 1 >> (63 - offset))
        filled += popcount(mask)
    job.work += frame.words * (stride + 10)
    for i in range(words):
        put(lines + i, table + i * stride)
        put(masks + i, -1)
    put(masks + words - 1, shift_down(-1, -frame.size & 63))
    frame.words, frame.top = words, table + words * stride


@part
def _plan_moves(masks: Any, plan: int) -> None:
    """For eight masks, where bits land at each of six shifts (1, 2, 4, …) that gather them at the bottom.

    A bit must fall by the number of gaps below it, and takes the shifts that spell that number in binary.
    """
    gaps = (masks ^ -1) << 1
    for step in range(6):
        odd = gaps
        for reach in (1, 2, 4, 8, 16, 32):
            odd ^= odd << reach
        moving = odd & masks
        store(plan + step * LANES, moving >> (1 << step))
        masks = (masks ^ moving) | (moving >> (1 << step))
        gaps = gaps & (odd ^ -1)


@part
def useful_columns(job: Any, frame: Any) -> int:
    useful = spread(0)
    for j in range(0, frame.stride, LANES):
        useful = useful - (lesser(load(frame.counts + j), frame.size - load(frame.counts + j)) >= job.least)
    return total(useful)


@part
def keep_columns(job: Any, frame: Any) -> bool:
    """Give the frame a table of only the columns that still divide it, if there is room."""
    kept, columns, counts = job.scratch, 0, frame.counts
    least, most = job.least, frame.size - job.least
    for j in range(frame.columns):
        put(kept + columns, j)
        columns += (get(counts + j) >= least) & (get(counts + j) <= most)
    stride, out = padded(columns), frame.top
    if not has_room(job, frame, (frame.words + NAME + 3) * stride):
        return False
    for line in range(NAME + 1):
        _gather(frame.about + line * frame.stride, kept, columns, out + line * stride)
    frame.about, out = out, out + (NAME + 1) * stride
    frame.counts, out = out, _gather(frame.counts, kept, columns, out)
    frame.scores, out = out, _gather(frame.scores, kept, columns, out)
    for at in range(frame.lines, frame.lines + frame.words):
        line = get(at)
        put(at, out)
        out = _gather(line, kept, columns, out)
    job.work += (frame.words + 5) * columns
    frame.columns, frame.stride, frame.top = columns, stride, out
    return True


@part
def _gather(line: int, kept: int, columns: int, out: int) -> int:
    end = out + padded(columns)
    store(end - LANES, spread(0))
    for k in range(columns):
        put(out + k, get(line + get(kept + k)))
    return end


@part
def transpose(block: int) -> None:
    """Transpose eight 64 × 64 bit matrices in place. Vector k holds row k of each."""
    half, low = 32, 0xFFFFFFFF
    while half:
        for start in range(0, 64, 2 * half):
            for k in range(start, start + half):
                a, b = load(block + k * LANES), load(block + (k + half) * LANES)
                differ = ((a >> half) ^ b) & low
                store(block + k * LANES, a ^ (differ << half))
                store(block + (k + half) * LANES, b ^ differ)
        half >>= 1
        low ^= low << half
