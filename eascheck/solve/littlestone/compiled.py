"""The Littlestone dimension by the compiled search."""

from functools import cached_property
from typing import Any

import numpy as np

from eascheck.checker.subclasses import AT_MOST
from eascheck.game.rules.base import Amount
from eascheck.model.classes import FiniteClass, pack_rows
from eascheck.model.losses import Loss
from eascheck.runtime.budget import Budget
from eascheck.runtime.progress import progress
from eascheck.runtime.resources import Resources
from eascheck.solve.kernel.driver import MAX_FUEL, Driver, Worker
from eascheck.solve.kernel.machine import LANES, address, aligned
from eascheck.solve.kernel.state import LOST, PAUSED
from eascheck.solve.kernel.transcripts import transcript
from eascheck.solve.littlestone import search
from eascheck.solve.littlestone.allowances import FIRST_ALLOWANCE, OUTLINE_BITS
from eascheck.solve.littlestone.packing import pack
from eascheck.solve.littlestone.solution import Littlestone
from eascheck.solve.littlestone.state import MAX_LEVELS, RECORDS
from eascheck.solve.littlestone.symmetry import scratch_needed

FIRST_COST = 1000
# The end of a thread's scratch space: its costs, its allowances and its outlines.
_LEARNT = np.repeat([FIRST_COST, FIRST_ALLOWANCE, 0], [MAX_LEVELS, MAX_LEVELS, 1 << OUTLINE_BITS])


class LittlestoneDriver(Driver):
    records, advance = RECORDS, staticmethod(search.advance)

    def __init__(self, H: FiniteClass, loss: Loss, resources: Resources) -> None:
        covers = ~loss.matrix[loss.numbers(H.labels)]
        self.labels, self.paired = len(H.labels), len(H.labels) == 2 and not H.partial
        self.is_strict = bool(covers.sum(axis=0).max() <= 1)  # no prediction covers two labels
        self.separated = self.is_strict and not H.partial
        self.forgiven = aligned(pack_rows(covers, 2))
        super().__init__(*pack(H, self.paired), len(H), resources)

    def layout(self) -> tuple[int, int, int]:
        words = -(-(self.words + 1) // LANES) * LANES
        scratch = scratch_needed(self.stride, words) + self.forgiven.shape[1]
        return self.size.bit_length() + 2, 2 * words + 4 * self.stride, scratch + len(_LEARNT)

    def fields(self, scratch: np.ndarray) -> dict[str, int]:
        scratch[-len(_LEARNT) :] = _LEARNT
        costs = address(scratch[-len(_LEARNT) :])
        return {
            "labels": self.labels,
            "paired": self.paired,
            "strict": self.is_strict,
            "separated": self.separated,
            "forgiven": address(self.forgiven),
            "loss_words": self.forgiven.shape[1],
            "least": 2 if self.separated else 1,
            "symmetric": self.separated,
            "costs": costs,
            "allowances": costs + MAX_LEVELS,
            "outlines": costs + 2 * MAX_LEVELS,
        }

    def ceiling(self, rows: int) -> int:
        return 0 if self.paired and not self.separated else rows.bit_count().bit_length() - 1

    def guess(self) -> int:
        self.main.ask(self.everything, 0, {})
        return search.greedy_depth(self.main.frames)

    def exhibit(self, depth: int, budget: Budget) -> np.ndarray:
        """The adversary's tree. The search has left most of its vertices in the cache."""
        worker = Worker(self, exhibiting=True, least=1, symmetric=False)
        self.workers.remove(worker)
        worker.ask(self.everything, depth, {})
        while depth and worker.run(MAX_FUEL, noting=True) == PAUSED:
            budget.check()
        return worker.notes[: worker.job["noted"]]


class CompiledLittlestone(Littlestone):
    @cached_property
    def driver(self) -> LittlestoneDriver:
        return LittlestoneDriver(self.problem.finite, self.problem.loss, self.resources)

    def forces(self, rows: int, depth: int, budget: Budget, on_pause: Any = None) -> bool:
        driver = self.driver
        driver.logging &= on_pause is not None
        if depth > driver.ceiling(rows):
            return False
        return depth <= driver.separated or driver.reaches(rows, depth, budget, on_pause)

    def solve(self, budget: Budget) -> Amount:
        """Step up or down from just above a guess, which is seldom far out. Refuting too much takes little.

        In a long run a little of the time goes to climbing from below, for the sake of an "unknown".
        """
        driver, climber, asked = self.driver, None, 0

        def climb(fuel: int) -> None:
            nonlocal climber, asked
            while 2 * fuel >= MAX_FUEL and self.lower + 1 < depth:
                climber = climber or Worker(driver)
                if asked <= self.lower:
                    asked = self.lower + 1
                    climber.ask(driver.everything, asked, {})
                if climber.run(fuel // 64) in (PAUSED, LOST):
                    break
                self.lower = asked
            show(f"between {self.lower} and {self.upper} mistakes")

        self.lower, depth = min(self.upper, int(driver.separated)), driver.guess() + 1
        with progress("starting") as show:
            while self.lower < self.upper:
                budget.check()
                depth = max(self.lower + 1, min(depth, self.upper))
                if self.forces(driver.everything, depth, budget, climb):
                    self.lower = depth
                else:
                    self.upper = depth - 1
        driver.logging, self.value = False, self.lower
        return self.value

    def exhibit(self, depth: int, budget: Budget) -> np.ndarray:
        self.driver.logging = False
        return self.driver.exhibit(depth, budget)

    def proof(self, budget: Budget) -> dict[str, Any]:
        with self._lock, progress("writing out the proof"):
            if self.lower < self.upper:  # this solution was copied from another process, without its logs
                vars(self).pop("driver", None)
                self.solve(budget)
            driver = self.driver
            tree: dict[str, Any] = {key: [] for key in ("depths", "sides", "reasons", "numbers", "views")}
            if LOST in driver.tags and self.value != self.problem.horizon:
                tree = transcript(driver, [LOST])
            elif not driver.ceiling(driver.everything):  # one prediction covers both labels
                tree |= {"depths": [0], "sides": [0], "reasons": [AT_MOST], "numbers": [0]}
            return {"kind": "free", "adversary": self.exhibit(self.lower, budget), **tree}
