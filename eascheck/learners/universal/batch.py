"""The universal learner under a fixed clock (Nakkiran, Algorithm 1 and Lemma 1)."""

from typing import Any

from eascheck.learners.universal.pool import Pool, Steps, steps_for
from eascheck.learners.universal.selection import BoundedLoss, LossFunction, Selection
from eascheck.model.machines.enumeration import Programs
from eascheck.runtime.budget import Budget
from eascheck.runtime.progress import progress


def universal_learner(
    instances: Any,
    labels: Any,
    clock: Steps,
    *,
    programs: Programs | None = None,
    size: int | None = None,
    holdout: float = 0.01,
    loss: LossFunction | None = None,
    loss_range: float = 1.0,
    predictor_clock: Steps | None = None,
    default: int = 0,
    timeout: float | None = None,
) -> Selection:
    """Train the first `size` programs for `clock` steps each, and choose by the loss on the last examples.

    The instances and labels are whole numbers, in random order. Ties go to the least index.

    Parameters
    ----------
    clock
        A number of steps, or a function of the sample size n.
    programs, size
        The enumeration, by default with no library; and how many to train: ⌊log₂ n⌋ by default, at most 100,000.
    holdout
        A fraction or a count, and at least one example.
    loss, loss_range
        Any bounded loss, classification by default, and its greatest value. A value out of range is an error.
    predictor_clock
        Steps for one prediction: by default the whole clock, as the paper's prose allows, so that with m examples
        held out a run may take size·(m + 1) clocks. With `clock // m` it takes at most 2·size, but the guarantee
        then covers only the programs that predict so quickly.
    default
        Predicted when no program halts, or a predictor overruns. A candidate's `unanswered` counts such instances
        in the holdout.
    timeout
        Seconds, after which `OutOfBudget` is raised.

    Examples
    --------
    >>> xs = list(range(200))
    >>> universal_learner(xs, [x % 2 for x in xs], clock=1000, size=100, holdout=20).chosen.name
    'mod result 2'
    """
    budget = Budget(timeout)
    pool = Pool(instances, labels, programs, size, holdout, BoundedLoss(loss, loss_range), default)
    steps = steps_for("clock", clock, pool.examples)
    prediction_steps = steps_for(
        "predictor_clock", steps if predictor_clock is None else predictor_clock, pool.examples
    )
    candidates = []
    with progress("training") as update:
        for index in range(1, pool.size + 1):
            update(f"training program {index:,} of {pool.size:,}")
            run = pool.start(index).advance(steps, timeout=budget.remaining)
            budget.check()
            candidates.append(pool.judge(index, run, prediction_steps, budget))
    return pool.select(candidates)
