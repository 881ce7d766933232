"""The depth-first search for filtering games. Its stack is explicit, so it can pause at any step and go on later.

A frame asks whether Nature gets at least `depth`. It has WON if some question has a fatal reply to every action,
and LOST if every question has an action whose replies are all safe. The most dangerous question is tried first,
with the action that risks least, and then its most dangerous reply.

Values grow with the subclass. So a side inside a safe one is safe, and a side around a fatal one is fatal; both
show in the counts that trying a side leaves behind. When the learner leads, an action whose costly replies are
safe never needs undoing: its free replies decide the frame.

Threads share the cache, and put off what another thread is on while there is something else that must be done.
"""

from typing import Any

import numpy as np

from eascheck.checker.subclasses import AT_MOST, MORE_THAN, SAME
from eascheck.runtime.compiled import kernel
from eascheck.solve.kernel.bitsets import count, count_work, cut, list_root, side_size, squeeze_rows
from eascheck.solve.kernel.cache import MAX_DEPTH, is_busy, key_of, mark_busy, recall, remember
from eascheck.solve.kernel.log import close_record, open_record
from eascheck.solve.kernel.machine import (
    LANES,
    count_from,
    get,
    get_shared,
    greater,
    greater_word,
    greatest,
    highest_bit,
    lesser,
    load,
    padded,
    part,
    put,
    spread,
    store,
)
from eascheck.solve.kernel.state import BUSY, FULL, LOST, OPEN, PAUSED, WON, records

RECORDS = records(
    job="""
    leads size lives
    questions actions replies skips  # as in the tabulation, with each reply as one word
    question_count action_count
    ceilings floors
    """,
    frame="""
    lives
    dangers   # for each question. `scores` has each action's promise; either is 0 once it is settled
    marks marked  # for a reply that takes t lives and a side s, line 4t + s has the least depth that it is known not
                  # to reach, and line 4t + 2 + s the greatest that it reaches
    question action reply
    refuted   # how many of the question's actions have failed
    busy      # a side that another thread was seen on, or -1
    patient   # whether the side being tried may be put off
    """,
)

COST_SHIFT, LIFE_SHIFT = 32, 62  # a reply is its side, its cost and whether it takes a life
SIDE_MASK, COST_MASK = (1 << COST_SHIFT) - 1, (1 << (LIFE_SHIFT - COST_SHIFT)) - 1
SAFE, FATAL = 0, -1  # any other state of a reply is its danger, which is positive
PUT_OFF = 1  # the score of what another thread is on; any other that is open is higher
SHARED_SIZE = 16  # smaller subclasses are not worth telling other threads about
_INDEX_BITS = 25
_INDEX, _TOP = (1 << _INDEX_BITS) - 1, (1 << (62 - _INDEX_BITS)) - 1


@kernel(_nrt=False)
def advance(jobs: np.ndarray, frames: np.ndarray, limit: int) -> int:
    """Search until the question in frame 0 is WON or LOST, or return PAUSED once the work reaches `limit`."""
    job = jobs[0]
    level = job.level
    while job.work < limit and job.logged < job.log_room and not get_shared(job.pause):
        frame, child = frames[level], frames[level + 1]
        outcome = _choose(job, frame) if level else OPEN
        if outcome == OPEN:
            if frame.deeper < 2:
                return FULL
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
        _learn(job, frame, child, outcome)
    job.level = level
    return PAUSED


@part
def _enter(job: Any, parent: Any, frame: Any, level: int) -> int:
    """Count the side that the parent chose. Answer at once, or make the frame ready and return OPEN."""
    stride, lines, reply = parent.stride, parent.top, parent.reply if level else 0
    masks = lines + padded(parent.words + 1)
    if level:
        words, size = (
            cut(parent, parent.column, parent.side, lines, masks),
            side_size(parent, parent.column, parent.side),
        )
    else:
        words, size = list_root(parent, lines, masks)
    frame.depth, frame.lives = (
        parent.depth - ((reply >> COST_SHIFT) & COST_MASK),
        parent.lives - (reply >> LIFE_SHIFT),
    )
    frame.size, frame.started, frame.lines, frame.masks, frame.words = size, job.work, lines, masks, words
    frame.about, frame.columns, frame.stride, frame.counts = (
        parent.about,
        parent.columns,
        stride,
        parent.inner,
    )
    count(lines, masks, words, stride, size, frame.counts)
    job.work += count_work(words, stride) + stride // 2 + 100

    frame.base0, frame.base1 = frame.lives * 0x2545F4914F6CDD1D, 1 + frame.lives
    frame.key0, frame.key1 = key_of(frame, frame.counts, frame.size, True)
    outcome, _, cited = recall(job, frame.key0, frame.key1, frame.depth)
    if (
        outcome == OPEN
        and level
        and parent.patient
        and size >= SHARED_SIZE
        and is_busy(job, frame, frame.key0)
    ):
        return BUSY
    open_record(job, frame, level, reply & SIDE_MASK)
    if outcome != OPEN:
        close_record(job, frame, SAME, cited)
        return outcome

    if size >= SHARED_SIZE:
        mark_busy(job, frame, frame.key0, True)
    frame.scores = masks + padded(parent.words + 1)
    frame.dangers = frame.scores + padded(job.action_count)
    frame.inner = frame.dangers + padded(job.question_count)
    frame.marks, frame.deeper = frame.inner + stride, parent.deeper - 1
    frame.top = frame.marks + (8 if job.lives else 4) * stride
    frame.marked, frame.losses, frame.question, frame.action, frame.busy = False, 0, -1, -1, -1
    outcome = _rate(job, frame)
    if outcome != OPEN:
        _leave(job, frame, outcome)
        return outcome
    if 2 * ((size + 63) >> 6) <= words:
        squeeze_rows(job, frame)
    return OPEN


@part
def _leave(job: Any, frame: Any, outcome: int) -> None:
    close_record(
        job,
        frame,
        MORE_THAN if outcome == WON else AT_MOST,
        (frame.depth - 1) * (job.lives + 1) + frame.lives,
    )
    remember(job, frame.key0, frame.key1, frame, outcome)
    if frame.size >= SHARED_SIZE:
        mark_busy(job, frame, frame.key0, False)


@part
def _state(job: Any, frame: Any, reply: int) -> int:
    """SAFE, FATAL, or else how dangerous the reply looks: by how far its ceiling is out of reach, and by its size."""
    column, side, taken = (reply & SIDE_MASK) >> 1, reply & 1, reply >> LIFE_SHIFT
    left, rest = side_size(frame, column, side), frame.depth - ((reply >> COST_SHIFT) & COST_MASK)
    ceiling = get(job.ceilings + max(0, frame.lives - taken) * (job.size + 1) + left)
    is_safe = ceiling < rest  # these are computed without branches, which could not be foreseen
    is_fatal = (
        (taken > frame.lives) | ((left == frame.size) & (taken == 0)) | (rest <= get(job.floors + left))
    )
    if frame.marked:
        marks = frame.marks + (4 * taken + side) * frame.stride + column
        is_safe |= get(marks) <= rest
        is_fatal |= get(marks + 2 * frame.stride) >= rest
    return (((((ceiling - rest) << 31) | left) & (is_safe - 1)) | -np.int64(is_fatal)) & -np.int64(left > 0)


@part
def _is_free(job: Any, reply: int) -> bool:
    return (job.leads != 0) & (reply >> COST_SHIFT == 0)


@part
def _rate(job: Any, frame: Any) -> int:
    """Score each action and each question by the sizes alone, which may already decide the frame."""
    for at in range(0, padded(job.action_count) + padded(job.question_count), LANES):
        store(frame.scores + at, spread(0))
    outcome, steps = LOST, 0
    for question in range(job.question_count):
        action, end, best = get(job.questions + question), get(job.questions + question + 1), 0
        while action < end and best < _TOP:
            following, worst, spread_out, is_open = action + 1, 0, 0, False
            for r in range(get(job.actions + action), get(job.actions + action + 1)):
                reply = get(job.replies + r)
                state, steps = _state(job, frame, reply), steps + 1
                if state == FATAL:
                    following, worst = get(job.skips + r), -1
                    break
                is_open |= state != SAFE
                state &= _is_free(job, reply) - 1
                worst, spread_out = max(worst, state), spread_out + (state & 0x7FFFFFFF)
            if worst >= 0:
                promise = _promise(frame, worst, spread_out) if is_open else _TOP
                put(frame.scores + action, promise)
                best = max(best, promise)
            action = following
        if not best:
            outcome = WON
            break
        if best < _TOP:
            put(frame.dangers + question, _TOP + PUT_OFF - best)
            outcome = OPEN
    job.work += 3 * steps
    return outcome


@part
def _promise(frame: Any, worst: int, spread_out: int) -> int:
    """Higher for an action whose worst reply is less dangerous, and then for one that leaves less in doubt."""
    excess, left, scale = min(worst >> 31, 1023), worst & 0x7FFFFFFF, highest_bit(frame.size) + 1
    return _TOP - 1 - (excess << 26 | (left << 16 >> scale) << 10 | min(1023, spread_out << 6 >> scale))


@part
def _highest(scores: int, first: int, end: int) -> int:
    """The position of the highest score in a range, or -1 if all are 0."""
    best = spread(0)
    for at in range(first & -LANES, end, LANES):
        places = count_from(at)
        best = greater_word(
            best,
            ((load(scores + at) << _INDEX_BITS) | (_INDEX - places))
            & (places >= first)
            & (end - 1 >= places),
        )
    top = greatest(best)
    return _INDEX - (top & _INDEX) if top >> _INDEX_BITS else -1


@part
def _choose(job: Any, frame: Any) -> int:
    """WON, LOST, or OPEN with the reply to try."""
    while True:
        if frame.question < 0:
            frame.question, frame.action = _highest(frame.dangers, 0, job.question_count), -1
            frame.refuted = 0
            if frame.question < 0:
                return LOST
        if frame.action < 0:
            first, end = get(job.questions + frame.question), get(job.questions + frame.question + 1)
            frame.action = _highest(frame.scores, first, end)
            job.work += (end - first) // LANES + 10
            if frame.action < 0:
                return WON
        worst, costly = SAFE, 0
        for r in range(get(job.actions + frame.action), get(job.actions + frame.action + 1)):
            reply = get(job.replies + r)
            state = _state(job, frame, reply)
            job.work += 3
            if state == FATAL:
                worst = FATAL
                break
            if state != SAFE:
                costly += not _is_free(job, reply)
                # A costly reply comes before a free one, and one that no other thread is on before that.
                rank = (
                    state
                    | (0 if _is_free(job, reply) else 1 << 60)
                    | (0 if reply & SIDE_MASK == frame.busy else 1 << 59)
                )
                if rank > worst:
                    worst, frame.reply = rank, reply
        if worst == FATAL:
            put(frame.scores + frame.action, 0)
            frame.action, frame.refuted = -1, frame.refuted + 1
        elif worst == SAFE:
            put(frame.dangers + frame.question, 0)
            frame.question, frame.losses = -1, frame.losses + 1
        else:
            frame.column, frame.side = (frame.reply & SIDE_MASK) >> 1, frame.reply & 1
            question, action = _may_defer(frame)
            frame.patient = question or action or (costly > 1 and frame.busy < 0)
            return OPEN


@part
def _may_defer(frame: Any) -> tuple[bool, bool]:
    """Whether the question being tried may be put off, and the action: once one has failed, all probably must."""
    return (
        frame.losses > 0 and get(frame.dangers + frame.question) > PUT_OFF,
        frame.refuted > 0 and get(frame.scores + frame.action) > PUT_OFF,
    )


@part
def _learn(job: Any, frame: Any, child: Any, outcome: int) -> None:
    """Take in what became of the side just tried."""
    stride = frame.stride
    if outcome == BUSY:
        question, action = _may_defer(frame)
        if question:
            put(frame.dangers + frame.question, PUT_OFF)
            frame.question = -1
        elif action:
            put(frame.scores + frame.action, PUT_OFF)
            frame.action = -1
        else:
            frame.busy = frame.reply & SIDE_MASK
        return
    if outcome == WON and _is_free(job, frame.reply):  # a subset is too hard already, so no action will do
        for at in range(0, padded(job.action_count), LANES):
            store(frame.scores + at, spread(0))
        frame.action = -1
        return
    if not frame.marked:
        for line in range(8 if job.lives else 4):
            for j in range(0, stride, LANES):
                store(frame.marks + line * stride + j, spread(0 if line & 2 else MAX_DEPTH))
        frame.marked = True
    zeros = frame.marks + (4 * (frame.reply >> LIFE_SHIFT) + 2 * (outcome == WON)) * stride
    ones, depth, rest = zeros + stride, spread(child.depth), frame.size - child.size
    for j in range(0, stride, LANES):
        inner = load(frame.inner + j)
        if outcome == WON:
            store(zeros + j, greater(load(zeros + j), depth & (inner == 0)))
            store(ones + j, greater(load(ones + j), depth & (inner == child.size)))
        else:
            outside = load(frame.counts + j) - inner
            store(zeros + j, lesser(load(zeros + j), depth | ((outside != rest) & MAX_DEPTH)))
            store(ones + j, lesser(load(ones + j), depth | ((outside != 0) & MAX_DEPTH)))
    job.work += stride // 2
