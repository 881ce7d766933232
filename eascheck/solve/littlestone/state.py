"""What the Littlestone search keeps, beside what every search does.

With two labels and no undefined cell the table is *paired*: a column is an instance, and both its sides count.
Otherwise a column is one label of an instance, only its ones count, and an instance's columns are adjacent.
"""

from eascheck.solve.kernel.state import records

LABEL_BITS = 16  # a column's name is its instance, then this many bits of label
LABEL_MASK = (1 << LABEL_BITS) - 1

CACHED_DEPTH = 4  # shallower questions are quicker to answer than to look up
MAX_LEVELS = 40

RECORDS = records(
    job="""
    exhibiting           # whether to note the adversary's tree, and not only to decide
    labels paired
    strict               # no prediction covers two labels
    separated            # nor is any cell undefined, so two hypotheses allow a mistake
    forgiven loss_words  # for each label, a bitset of the predictions that cover it
    symmetric            # whether to look for isomorphic subclasses
    allowances           # for each depth, the work that may still go into looking for symmetry
    outlines             # a small table of the sizes of recent subclasses
    won                  # a bit for each depth at which the latest subclass succeeded
    costs                # for each depth, a running mean of the work that trying a side takes
    """,
    frame="""
    wins                 # for each column, a bit for each side that is known to reach depth - 1
    best                 # the column with the highest score, or -1. A score is 0 once the column is ruled out
    form0 form1          # the subclass's key up to isomorphism, unless 0
    other                # beside `inner`, the counts of a second side
    counted compared     # the sides in those two, as 2 × column + side; the latter is -1 if there is none
    useful noted
    ruled_out left       # how many columns its losses have ruled out; how many remain, exactly if paired
    probed               # whether its sides were looked up at once
    cached               # whether it promised enough work to be worth looking up
    narrow               # whether it failed for want of any instance with two large sides
    exhibited shown      # whether this is a vertex of the adversary's tree, and how many children are done
    """,
)
