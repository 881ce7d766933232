"""The depth-first search. Its stack is explicit, so it can pause at any step and go on later.

Threads run the same search and share the cache. Once a subclass has refuted one instance it will probably
have to refute them all, so a thread then postpones a side that another is on, and takes the next.
"""

from typing import Any

import numpy as np

from eascheck.checker.subclasses import ALIKE, AT_MOST, SAME
from eascheck.runtime.compiled import kernel
from eascheck.solve.kernel.bitsets import (
    count,
    count_work,
    cut,
    keep_columns,
    list_root,
    side_size,
    squeeze_rows,
    useful_columns,
)
from eascheck.solve.kernel.cache import expect, is_busy, key_of, mark_busy, recall, remember, side_key
from eascheck.solve.kernel.log import NO_RECORD, THREAD_BITS, close_record, open_record
from eascheck.solve.kernel.machine import LANES, get, get_shared, padded, part, put, spread, store
from eascheck.solve.kernel.state import BUSY, LOST, NAME, OPEN, PAUSED, TURN, WON
from eascheck.solve.littlestone.allowances import SYMMETRY_SHARE, allow, foresee, try_canonical_form
from eascheck.solve.littlestone.choices import (
    BOTH_WIN,
    POSTPONED,
    choose,
    find_best,
    instance_columns,
    learn,
    look_ahead,
    score,
    side_number,
    turn,
)
from eascheck.solve.littlestone.state import CACHED_DEPTH, LABEL_BITS, LABEL_MASK

# The work that a subclass must promise before it is looked up, and that a side must before all are looked up at once.
WORTH_CACHING, WORTH_PROBING = 1500, 120
SQUEEZE_COUNTS = 8  # repacking the rows costs about as much as this many counts
MANY_SIDES = 6  # with fewer left to try, repacking the rows or probing the sides does not pay


@kernel(_nrt=False)
def advance(jobs: np.ndarray, frames: np.ndarray, limit: int) -> int:
    """Search until the question is WON or LOST, or return PAUSED once the work reaches `limit`.

    Frame 0 holds the whole table, and at level 0 the question is whether its masks reach its depth.
    """
    job = jobs[0]
    level = job.level
    while job.work < limit and job.logged < job.log_room and job.noted < job.note_room:
        if get_shared(job.pause):
            break
        frame, child = frames[level], frames[level + 1]
        outcome = choose(job, frame) if level else OPEN
        child.exhibited = level == 0 and job.exhibiting != 0
        if outcome == WON and frame.exhibited and _show_next(job, frame):
            outcome, child.exhibited = OPEN, True
        if outcome == OPEN:
            outcome = _enter(job, frame, child, level)
            if outcome == OPEN:
                level += 1
                continue
        else:
            _leave(job, frame, outcome)
            level -= 1
            frame, child = frames[level], frame
        if level == 0:
            job.level = 0
            return outcome
        ruled_out = learn(job, frame, child.size, outcome)
        frame.ruled_out, frame.left = frame.ruled_out + ruled_out, frame.left - ruled_out
        if ruled_out == 1 and child.narrow and job.logging:
            job.logged -= 1  # the checker sees that for itself, and nothing else rests on it
        if child.narrow and frame.probed:
            key0, key1 = side_key(frame, frame.column, frame.side)
            child.record = NO_RECORD
            remember(job, key0, key1, child, LOST)
        mean = job.costs + frame.depth
        put(mean, get(mean) + ((job.work - child.started - get(mean)) >> 6))
        if outcome == LOST and frame.left >= MANY_SIDES:  # this subclass is turning out to need many counts
            if frame.losses == 4 and 5 * ((frame.size + 63) >> 6) <= 4 * frame.words:
                squeeze_rows(job, frame)
            is_worth_probing = frame.cached and frame.left >= 2 * MANY_SIDES and get(mean) >= WORTH_PROBING
            if frame.losses == frame.ruled_out == 3 and is_worth_probing:
                _probe_sides(job, frame, child, level)
    job.level = level
    return PAUSED


@kernel(_nrt=False)
def greedy_depth(frames: np.ndarray) -> int:
    """The length of the path that takes the smaller side of the most balanced column: a guess at the answer."""
    root, frame = frames[0], frames[1]
    frame.lines, frame.counts, depth = root.top, root.inner, 0
    frame.masks = root.top + padded(root.words + 1)
    frame.words, frame.size = list_root(root, frame.lines, frame.masks)
    while frame.size > 1:
        peak = count(frame.lines, frame.masks, frame.words, root.stride, frame.size, frame.counts)
        column = 0
        while min(get(frame.counts + column), frame.size - get(frame.counts + column)) < peak:
            column += 1
        side = 1 if get(frame.counts + column) == peak else 0
        frame.words = cut(frame, column, side, frame.lines, frame.masks)
        frame.size, depth = peak, depth + 1
    return depth


@part
def _enter(job: Any, parent: Any, frame: Any, level: int) -> int:
    """Count the side that the parent chose. Answer at once, or make the frame ready and return OPEN."""
    stride, depth = parent.stride, parent.depth - (level > 0)
    lines = parent.top
    masks = lines + padded(parent.words + 1)
    frame.started, frame.depth, frame.narrow = job.work, depth, False
    side, listed, words = 2 * parent.column + parent.side, -1, 0
    if not level:
        words, size = list_root(parent, lines, masks)
    else:
        size = side_size(parent, parent.column, parent.side)
    if level and side == parent.compared:
        turn(parent)
        peak = size  # looking ahead has shown that it is not narrow
        job.work += count_work(0, stride)
    else:
        words, listed = cut(parent, parent.column, parent.side, lines, masks) if level else words, side
        peak = count(lines, masks, words, stride, size, parent.inner)
        job.work += count_work(words, stride)
    frame.size, parent.counted, outcome = size, side, LOST if peak < 1 << (depth - 1) else OPEN
    if outcome == OPEN and level and depth > 1 and not frame.exhibited:
        outcome = look_ahead(job, parent)
        frame.size = side_size(parent, parent.column, parent.side)
    if outcome == LOST:
        return _fail(job, parent, frame, level, True)
    if job.paired and depth <= 2 and not frame.exhibited:
        return WON
    if listed != parent.counted:
        words = cut(parent, parent.column, parent.side, lines, masks)

    frame.lines, frame.masks, frame.words, frame.deeper = lines, masks, words, depth
    frame.about, frame.columns, frame.stride = parent.about, parent.columns, stride
    frame.base0, frame.base1, frame.form0 = parent.base0, parent.base1, 0
    frame.counts, frame.scores = parent.inner, masks + padded(parent.words + 1)
    frame.top, frame.noted = frame.scores + stride, job.noted
    size_is_enough = depth <= (2 if job.separated else 1)
    sides = score(job, frame, size_is_enough and not frame.exhibited)
    if not sides:
        return _fail(job, parent, frame, level, job.strict != 0)
    if size_is_enough and not frame.exhibited:
        return WON
    open_record(job, frame, level, side_number(job, parent, parent.column, parent.side) if level else 0)
    frame.cached = depth >= CACHED_DEPTH and (
        parent.probed or sides * get(job.costs + depth) >= WORTH_CACHING
    )
    if frame.cached:
        may_postpone = parent.losses > 0 and get(parent.scores + parent.column) > POSTPONED
        outcome = _look_up(job, parent, frame, level, may_postpone)
        if outcome == OPEN:
            mark_busy(job, frame, frame.key0, True)  # at once, or threads that arrive together stay together
            outcome = _prepare(job, frame, sides, may_postpone)
            if outcome != OPEN:
                mark_busy(job, frame, frame.key0, False)
        if outcome != OPEN:
            if outcome != LOST:
                _erase(job, frame)
            return outcome

    frame.wins, frame.inner, frame.other = frame.top, frame.top + frame.stride, frame.top + 2 * frame.stride
    frame.top, frame.losses, frame.shown = frame.other + frame.stride, 0, 0
    frame.ruled_out, frame.left, frame.probed, frame.compared = 0, sides, False, -1
    for j in range(0, frame.stride, LANES):
        store(frame.wins + j, spread(BOTH_WIN if size_is_enough else 0))
    if not job.paired or frame.columns < parent.columns:
        find_best(frame)
    return OPEN


@part
def _probe_sides(job: Any, frame: Any, child: Any, level: int) -> None:
    """Rule out, without counting them, the sides that have failed before with their cuts in another order.

    That forgoes what their counts would rule out, so it is for subclasses where counts have ruled out nothing more.
    """
    frame.probed = True
    for j in range(frame.columns):
        if get(frame.scores + j):
            expect(job, side_key(frame, j, _likelier_side(job, frame, j))[0])
    for j in range(frame.columns):
        if get(frame.scores + j):
            side = _likelier_side(job, frame, j)
            key0, key1 = side_key(frame, j, side)
            outcome, _, cited = recall(job, key0, key1, frame.depth - 1)
            job.work += 30
            if outcome == LOST:
                put(frame.scores + j, 0)
                frame.left -= 1
                if cited >> THREAD_BITS != NO_RECORD:
                    open_record(job, child, level, side_number(job, frame, j, side))
                    close_record(job, child, SAME, cited)
    find_best(frame)


@part
def _likelier_side(job: Any, frame: Any, j: int) -> int:
    return 0 if job.paired and 2 * get(frame.counts + j) > frame.size else 1


@part
def _fail(job: Any, parent: Any, frame: Any, level: int, is_narrow: bool) -> int:
    """No instance has large enough sides."""
    open_record(job, frame, level, side_number(job, parent, parent.column, parent.side) if level else 0)
    close_record(job, frame, AT_MOST, frame.depth - 1)
    frame.narrow = is_narrow
    return LOST


@part
def _erase(job: Any, frame: Any) -> None:
    if job.logging:
        job.logged, job.noted = frame.record, frame.noted


@part
def _look_up(job: Any, parent: Any, frame: Any, level: int, may_postpone: bool) -> int:
    """What the cache knows of the subclass, or else of the other side of its instance.

    Turn to that side if it is known to fail, or if both will probably succeed and another thread is on this one.
    """
    frame.key0, frame.key1 = key_of(frame, frame.counts, frame.size, job.paired != 0)
    job.work += 200 + frame.stride
    if frame.exhibited:
        return OPEN
    expect(job, frame.key0)
    other0 = other1 = 0
    may_turn = level > 0 and job.paired and parent.compared == parent.counted ^ 1
    may_turn = may_turn and not get(parent.wins + parent.column)
    if may_turn:
        other0, other1 = key_of(frame, parent.other, parent.size - frame.size, True)
        expect(job, other0)
    outcome, _, cited = recall(job, frame.key0, frame.key1, frame.depth)
    if outcome != OPEN:
        close_record(job, frame, SAME, cited)
        return outcome
    other = recall(job, other0, other1, frame.depth)[0] if may_turn else WON
    if other == LOST:
        return TURN
    if is_busy(job, frame, frame.key0):
        if may_postpone:
            return BUSY
        if other == OPEN and (job.won >> frame.depth) & 1:
            return TURN
    return OPEN


@part
def _prepare(job: Any, frame: Any, sides: int, may_postpone: bool) -> int:
    """Repack the subclass, and look it up by canonical form."""
    useful, promised = useful_columns(job, frame), sides * get(job.costs + frame.depth)
    sparse = 2 * ((frame.size + 63) >> 6) <= frame.words
    if sparse and promised >= SQUEEZE_COUNTS * count_work(frame.words, frame.stride):
        squeeze_rows(job, frame)
    if 2 * padded(useful) <= frame.stride and keep_columns(job, frame):
        frame.base0, frame.base1 = frame.key0, frame.key1

    frame.useful = useful
    foresee(job, frame, promised)
    if try_canonical_form(job, frame):
        outcome, saved, cited = recall(job, frame.form0, frame.form1, frame.depth)
        allow(job, frame, 0 if outcome == OPEN else saved)
        if outcome == OPEN and may_postpone and is_busy(job, frame, frame.form0):
            return BUSY
        if outcome != OPEN:
            close_record(job, frame, ALIKE, cited)
            remember(job, frame.key0, frame.key1, frame, outcome)
            return outcome
    mark_busy(job, frame, frame.form0, True)
    frame.started = job.work
    return OPEN


@part
def _leave(job: Any, frame: Any, outcome: int) -> None:
    job.won = job.won & ~(1 << frame.depth) | (outcome == WON) << frame.depth
    if outcome == LOST:
        close_record(job, frame, AT_MOST, frame.depth - 1)
    if frame.cached:
        remember(job, frame.key0, frame.key1, frame, outcome)
        mark_busy(job, frame, frame.key0, False)
        mark_busy(job, frame, frame.form0, False)
        allow(job, frame, (job.work - frame.started) >> SYMMETRY_SHARE)
        if frame.form0 or try_canonical_form(job, frame):  # having been costly, it may now afford one
            remember(job, frame.form0, frame.form1, frame, outcome)
    if outcome == WON and frame.depth <= CACHED_DEPTH:  # nothing can cite it or what lies under it
        _erase(job, frame)


@part
def _show_next(job: Any, frame: Any) -> bool:
    """At a vertex of the adversary's tree, note its winning sides once, and choose the next one to expand."""
    first, end = instance_columns(frame, frame.best)
    names, note, sides, more = frame.about + NAME * frame.stride, job.notes + job.noted, 0, False
    for j in range(first, end):
        for side in range(1 - job.paired, 2):
            if (
                get(frame.scores + j)
                and (get(frame.wins + j) >> side) & 1
                and not (job.strict and sides == 2)
            ):
                put(note + 2 + sides, side if job.paired else get(names + j) & LABEL_MASK)
                if sides == frame.shown:
                    frame.column, frame.side, more = j, side, frame.depth > 1
                sides += 1
    if frame.shown == 0:
        put(note, get(names + first) >> LABEL_BITS)
        put(note + 1, sides)
        job.noted += 2 + sides
    frame.shown += 1
    return more
