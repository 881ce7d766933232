"""Which side of which instance to try next, and what each answer rules out.

A subclass reaches depth d if some instance has an uncoverable set of labels whose sides all reach d - 1,
which takes 2^(d-1) hypotheses each. Balanced instances go first. A side inside one that failed fails too,
and a side around one that succeeded succeeds; both show in the counts that trying a side leaves behind.
"""

from typing import Any

from eascheck.runtime.compiled import lowest_bit
from eascheck.solve.kernel.bitsets import count, count_work, cut, side_size
from eascheck.solve.kernel.machine import (
    LANES,
    count_from,
    get,
    greater,
    greater_word,
    greatest,
    lane_bits,
    lesser,
    load,
    padded,
    part,
    put,
    shift_down,
    spread,
    store,
    total,
)
from eascheck.solve.kernel.state import LOST, NAME, OPEN, TURN, WON
from eascheck.solve.littlestone.state import LABEL_BITS, LABEL_MASK

POSTPONED = 1  # the score of an instance that another thread is on; any other that could be is higher
ZEROS_WIN, ONES_WIN = 1, 2
BOTH_WIN, TURNED = 3, 4  # the latter is shifted by the side that must be tried next
LOOK_AHEAD_COUNTS = 16  # where looking ahead takes a count, it waits for sides that cost this many
_COLUMN = 0xFFFFFFFF


@part
def side_number(job: Any, frame: Any, column: int, side: int) -> int:
    """As a certificate has it."""
    name = get(frame.about + NAME * frame.stride + column)
    return (
        2 * (name >> LABEL_BITS) + side
        if job.paired
        else 2 * (job.labels * (name >> LABEL_BITS) + (name & LABEL_MASK)) + 1
    )


@part
def score(job: Any, frame: Any, one_will_do: bool) -> int:
    """Score each large enough column by the critical side of its instance. Return about how many sides may be tried."""
    need, size, counts, scores = 1 << (frame.depth - 1), frame.size, frame.counts, frame.scores
    if job.paired:
        large = best = spread(0)
        for j in range(0, frame.stride, LANES):
            smaller = lesser(load(counts + j), size - load(counts + j))
            store(scores + j, smaller & (smaller >= need))
            large, best = large - (smaller >= need), greater_word(best, (smaller << 32) | count_from(j))
        frame.best = _winner(best)
        return total(large)
    job.work += frame.stride // LANES
    names, sides, end, carry = frame.about + NAME * frame.stride, 0, 0, 0
    for block in range(0, frame.stride, 64):
        bits = joined = 0  # the large columns, and those that continue an instance
        for j in range(block, min(block + 64, frame.stride), LANES):
            bits |= lane_bits(load(counts + j) >= need) << (j - block)
            joined |= lane_bits((load(names + j) ^ load(names + j - 1)) >> LABEL_BITS == 0) << (j - block)
        # Let a carry run from each large column to the end of its instance, to find those that follow another.
        starts = (bits << 1 | carry) & joined
        behind = ((starts + joined) ^ joined | starts) & joined
        bits, carry = bits & behind, shift_down(bits | behind, 63)
        while bits:
            j, bits = block + lowest_bit(bits), bits & (bits - 1)
            if one_will_do and job.strict:
                return 1
            if j >= end:
                for k in range(0, 0 if sides else frame.stride, LANES):
                    store(scores + k, spread(0))
                first, end = instance_columns(frame, j)
                sides += _score_instance(job, frame, first, end, need)
    return sides


@part
def _score_instance(job: Any, frame: Any, first: int, end: int, need: int) -> int:
    counts, scores, large = frame.counts, frame.scores, 0
    for j in range(first, end):
        put(scores + j, get(counts + j) >= need)
        large += get(scores + j)
    critical = _critical(job, frame, first, end, 0)
    for j in range(first, end):
        put(scores + j, get(scores + j) * get(counts + critical) if critical >= 0 else 0)
    job.work += 10 * (end - first)
    return large - 1 if critical >= 0 else 0


@part
def find_best(frame: Any) -> None:
    scores, best = frame.scores, spread(0)
    for j in range(0, frame.stride, LANES):
        best = greater_word(best, (load(scores + j) << 32) | count_from(j))
    frame.best = _winner(best)


@part
def _winner(ranked: Any) -> int:
    top = greatest(ranked)
    return top & _COLUMN if top >> 32 else -1


@part
def choose(job: Any, frame: Any) -> int:
    """WON at the instance of `frame.best`, LOST, or OPEN with the side to try in `column` and `side`."""
    while frame.best >= 0:
        j = frame.best
        if job.paired:
            wins = get(frame.wins + j)
            if wins & BOTH_WIN == BOTH_WIN:
                return WON
            side = wins >> 3 if wins >= TURNED else 1 if 2 * get(frame.counts + j) <= frame.size else 0
            frame.column, frame.side = j, side ^ ((wins >> side) & 1)
            return OPEN
        first, end = instance_columns(frame, j)
        critical = _critical(job, frame, first, end, frame.wins)
        if critical >= 0:
            frame.column, frame.side = critical, 1
            return WON if get(frame.wins + critical) & ONES_WIN else OPEN
        for k in range(first, end):
            put(frame.scores + k, 0)
        find_best(frame)
    return LOST


@part
def turn(frame: Any) -> None:
    """Take up the side whose counts are in `other`."""
    frame.column, frame.side = frame.compared >> 1, frame.compared & 1
    frame.counted, frame.compared = frame.compared, frame.counted
    frame.inner, frame.other = frame.other, frame.inner


@part
def look_ahead(job: Any, frame: Any) -> int:
    """One failed side may settle an instance. Turn from the one just counted to another, if that is likelier to fail.

    With two labels the other side's counts are a subtraction away. Otherwise they wait for sides that cost much more.
    Returns LOST if it turns to a side with no two large sides of its own, WON if both are seen to succeed, or OPEN.
    """
    column, side, inner, other = frame.column, frame.side ^ 1, frame.inner, frame.other
    if not job.paired:
        work = count_work(frame.words, frame.stride)
        if frame.depth <= 3 or get(job.costs + frame.depth) < LOOK_AHEAD_COUNTS * work:
            return OPEN
        column, side, lines = _only_rival(frame), 1, job.scratch
        if column < 0:
            return OPEN
        masks = lines + padded(frame.words + 1)
        count(lines, masks, cut(frame, column, side, lines, masks), frame.stride, 0, other)
        job.work += work
    elif get(frame.wins + column):
        return OPEN

    # How far the splits of each side exceed the size that they need, in all.
    size, tried = side_size(frame, column, side), side_size(frame, frame.column, frame.side)
    counts, paired, short = frame.counts, job.paired, (1 << (frame.depth - 2)) - 1
    its = ours = none = spread(0)
    for j in range(0, frame.stride, LANES):
        ones = load(inner + j)
        others = load(counts + j) - ones if paired else load(other + j)
        store(other + j, others)
        its += greater(lesser(others, size - others) - short, none)
        ours += greater(lesser(ones, tried - ones) - short, none)
    job.work += frame.stride // 2
    frame.compared, is_narrow = 2 * column + side, not lane_bits(its)
    if paired and frame.depth <= 3 and not is_narrow:
        put(frame.wins + column, BOTH_WIN)
        return WON
    if is_narrow or total((its << 2) + its - (ours << 2)) < 0:
        turn(frame)
    return LOST if is_narrow and paired else OPEN


@part
def _only_rival(frame: Any) -> int:
    """The instance's other column, if just two are in play and neither has succeeded; or else -1."""
    (first, end), rival = instance_columns(frame, frame.column), -1
    for j in range(first, end):
        if j != frame.column and get(frame.scores + j):
            if rival >= 0 or get(frame.wins + j) & ONES_WIN:
                return -1
            rival = j
    return rival


@part
def instance_columns(frame: Any, j: int) -> tuple[int, int]:
    names = frame.about + NAME * frame.stride
    instance, first, end = get(names + j) >> LABEL_BITS, j, j + 1
    while first > 0 and get(names + first - 1) >> LABEL_BITS == instance:
        first -= 1
    while end < frame.columns and get(names + end) >> LABEL_BITS == instance:
        end += 1
    return first, end


@part
def _critical(job: Any, frame: Any, first: int, end: int, wins: int) -> int:
    """The column that makes an instance's labels uncoverable, or -1 if those still in play are coverable.

    Labels that have succeeded count first, if `wins` is given, and then the others from the largest down. So
    under classification loss the second largest is tried first: the largest may never be needed. The first
    label counts as an eighth larger, so that subclasses tend to leave out the same one, and share their other sides.
    """
    names, covers, last = frame.about + NAME * frame.stride, job.scratch, 1 << 62
    for taken in range(end - first):
        top = second = -1
        for j in range(first, end):
            won = get(wins + j) & ONES_WIN if wins else 0
            size = get(frame.counts + j)
            size += size >> 3 if j == first else 0
            rank = (won << 56) | (size << LABEL_BITS) | (j - first)
            rank = rank if (get(frame.scores + j) != 0) & (rank < last) else -1
            top, second = max(top, rank), max(second, min(top, rank))
        if job.strict or top < 0:
            return first + (second & LABEL_MASK) if second >= 0 else -1
        last, j, common = top, first + (top & LABEL_MASK), 0
        forgiven = job.forgiven + (get(names + j) & LABEL_MASK) * job.loss_words
        for word in range(job.loss_words):
            put(covers + word, get(forgiven + word) & (get(covers + word) if taken else -1))
            common |= get(covers + word)
        if not common:
            return j
    return -1


@part
def learn(job: Any, frame: Any, tried: int, outcome: int) -> int:
    """Take in what became of the side just tried, which has `tried` hypotheses. Returns the columns ruled out."""
    counts, scores, wins, inner = frame.counts, frame.scores, frame.wins, frame.inner
    if outcome == WON:
        for j in range(0, 0 if get(wins + frame.column) == BOTH_WIN else frame.stride, LANES):
            ones = load(inner + j)
            store(wins + j, load(wins + j) | ((ones == 0) & ZEROS_WIN) | ((ones == tried) & ONES_WIN))
    elif outcome == LOST:
        frame.losses += 1
        if frame.left == 1 and job.paired:
            frame.best = -1
            return 1
        if not job.paired and _sides_inside(frame) == 1:  # the same instance is still the best
            put(scores + frame.column, 0)
            return 1
        rest = frame.size - tried if job.paired else -1  # zeros lie inside if the ones hold all the rest
        best = ruled_out = spread(0)
        for j in range(0, frame.stride, LANES):
            outside = load(counts + j) - load(inner + j)
            left = load(scores + j) & (outside != 0) & (outside != rest)
            ruled_out = ruled_out - (left != load(scores + j))
            store(scores + j, left)
            best = greater_word(best, (left << 32) | count_from(j))
        frame.best = _winner(best)
        return total(ruled_out)
    elif outcome == TURN:
        put(wins + frame.column, TURNED << (frame.side ^ 1))
    else:
        first, end = instance_columns(frame, frame.column)
        for j in range(first, end):
            put(scores + j, min(get(scores + j), POSTPONED))
        find_best(frame)
    return 0


@part
def _sides_inside(frame: Any) -> int:
    inside = spread(0)
    for j in range(0, frame.stride, LANES):
        inside = inside - ((load(frame.counts + j) == load(frame.inner + j)) & (load(frame.scores + j) != 0))
    return total(inside)
