"""What a search keeps: a job for each thread, and a frame for each subclass on the current path.

A *table* holds 64 hypotheses a word, word-major: a *line* has one word for each column. A column has two *sides*,
its zeros and its ones. A subclass lists the lines in which it has members, each with a mask.
"""

import numpy as np

# What has become of "does Nature get at least `depth`?". FULL means that there is no room for another frame,
# and TURN that the instance's other side should be tried first.
LOST, WON, OPEN, BUSY, PAUSED, FULL, TURN = range(7)

KEY0, KEY1, NAME = range(3)  # the lines that describe a table's columns
BUSY_SLOTS = 4096

_JOB = """
    cache buckets stored
    busy shared_depth    # where threads mark what they are searching, from which depth up
    pause                # a shared flag
    scratch end reserve  # working space; the end of the frames' space; what a frame always needs of it
    level work
    least                # a column that separates fewer hypotheses than this is of no use
    thread logging
    log logged log_room
    notes noted note_room  # lists of numbers beside the log
"""

_FRAME = """
    size depth
    lines masks words
    about columns stride  # the table: its describing lines, its columns, and those padded to whole vectors
    counts                # for each column: its ones in the subclass,
    inner                 # and its ones in the side being tried
    scores                # how promising each choice is
    column side losses    # the side being tried, and how many have failed
    base0 base1           # the part of the key that stands for columns no longer in the table
    key0 key1
    top deeper            # where the frames' free space starts, and how many frames may yet follow
    started record
"""


def _record(fields: str) -> np.dtype:
    return np.dtype([(name, np.int64) for line in fields.splitlines() for name in line.split("#")[0].split()])


def records(job: str, frame: str) -> tuple[np.dtype, np.dtype]:
    """The types of a job and of a frame, with one search's own fields."""
    return _record(_JOB + job), _record(_FRAME + frame)
