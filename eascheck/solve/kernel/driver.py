"""Running a search: its memory, its threads, and the pauses in which time limits and Ctrl-C are noticed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property, lru_cache, partial
from hashlib import shake_128
from itertools import pairwise
from weakref import proxy

import numpy as np

from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import OutOfBudget
from eascheck.runtime.resources import Resources
from eascheck.solve.kernel import state
from eascheck.solve.kernel.cache import BUCKET, MAX_DEPTH, rehash
from eascheck.solve.kernel.log import MAX_RECORDS, THREAD_BITS
from eascheck.solve.kernel.machine import LANES, address, aligned

FIRST_FUEL, MAX_FUEL = 1 << 19, 1 << 26  # work between pauses: from well under a millisecond to some tens
MAX_TABLE_BYTES = 1 << 31
MAX_THREADS = (1 << THREAD_BITS) - 2  # the other numbers are for workers beside the search


def blank_table(hypotheses: int, names: np.ndarray) -> np.ndarray:
    """The three lines that describe the columns, and then an empty one for every 64 hypotheses."""
    shape = (state.NAME + 1 + -(-hypotheses // 64), -(-max(1, len(names)) // LANES) * LANES)
    check_fits(8 * shape[0] * shape[1])
    lines = aligned(shape[0] * shape[1], np.zeros).reshape(shape)
    lines[state.KEY0 : state.KEY1 + 1, : len(names)] = _random_keys(len(names))
    lines[state.NAME, : len(names)] = names
    return lines


def check_fits(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise OutOfBudget(f"with so many labels, the class takes over {MAX_TABLE_BYTES >> 30} GB as bitsets")


@lru_cache(16)
def _random_keys(columns: int) -> np.ndarray:
    return np.frombuffer(shake_128(b"eascheck").digest(16 * columns), np.int64).reshape(2, columns)


class Cache:
    """It starts small, because touching memory takes time. Once large, it grows within one untouched block."""

    def __init__(self, hypotheses: int, memory: int) -> None:
        self.most = memory // (8 * BUCKET)
        self.buckets = min(max(64, hypotheses), 1 << 13, self.most)
        self.words = aligned(self.buckets * BUCKET, np.zeros)
        self.stored = 0

    def make_room(self, pool: ThreadPoolExecutor, threads: int) -> None:
        is_small = self.buckets < 1 << 15
        buckets = min((4 if is_small else 2) * self.buckets, self.most)
        load = 1 if self.buckets < 1 << 19 else 1.5  # entries a bucket
        if self.stored > load * self.buckets and self.buckets < buckets:
            if len(self.words) < buckets * BUCKET:
                old, self.words = self.words, aligned((buckets if is_small else self.most) * BUCKET, np.zeros)
                self.words[: len(old)] = old
            # Entries from here on move to fresh memory, which is slow to touch, and overwrite no others.
            fresh = self.buckets if is_small else -(-(self.buckets**2) // buckets)
            parts = pairwise(fresh + (self.buckets - fresh) * k // threads for k in range(threads + 1))
            list(pool.map(partial(self._spread, buckets), parts))
            self._spread(buckets, (0, fresh))
            self.buckets = buckets

    def _spread(self, buckets: int, part: tuple[int, int]) -> None:
        spare = aligned(BUCKET)
        rehash(address(self.words), *part, buckets, address(spare))


class Driver(ABC):
    """Answers "does Nature get at least `depth`?" about a class, and about its subclasses, which are bitsets.

    While `logging` lasts, only the whole class may be asked about. `tags` then has the records of the
    latest answers. The logs may take as much memory again as the cache.
    """

    records: tuple[np.dtype, np.dtype]
    advance: Callable[..., int]

    def __init__(self, lines: np.ndarray, columns: int, size: int, resources: Resources) -> None:
        self.lines, self.columns, self.size, self.resources = lines, columns, size, resources
        self.words, self.stride = len(lines) - state.NAME - 1, lines.shape[1]
        self.everything = (1 << size) - 1
        self.cache = Cache(size, resources.memory)
        self.pause = aligned(2 * LANES, np.zeros)
        self.busy = aligned(state.BUSY_SLOTS, np.zeros)
        self.workers: list[Worker] = []
        self.logging, self.overflowed = True, False
        self.tags: dict[int, int] = {}  # by outcome, the record of the latest answer

    @abstractmethod
    def layout(self) -> tuple[int, int, int]:
        """The most frames, the words that each always needs, and the words of scratch space."""

    @abstractmethod
    def fields(self, scratch: np.ndarray) -> dict[str, int]:
        """The job's own fields."""

    def shared_depth(self, depth: int) -> int:
        """From which depth up a thread tells the others what it is on."""
        return min(6, depth - 2)

    @cached_property
    def main(self) -> "Worker":
        return Worker(self)

    @cached_property
    def helpers(self) -> list["Worker"]:
        affordable = min(self.resources.memory // self.main.touched_bytes, MAX_THREADS - 1)
        return [Worker(self) for _ in range(min(self.resources.thread_count - 1, affordable))]

    def reaches(
        self,
        space: int,
        depth: int,
        budget: Budget,
        on_pause: Callable[[int], None] | None = None,
        **root: int,
    ) -> bool:
        """`on_pause` gets the fuel of each stretch of a long run, and `root` has further fields of the first frame."""
        self.main.ask(space, depth, root)
        outcome, worker = self.main.run(FIRST_FUEL), self.main
        if outcome == state.PAUSED:
            self.busy[:] = 0
            for helper in self.helpers:
                helper.ask(space, depth, root)
            outcome, worker = self._run_long(budget, on_pause)
        if self.logging:
            self.tags[outcome] = worker.question
        return outcome == state.WON

    def _run_long(self, budget: Budget, on_pause: Callable[[int], None] | None) -> tuple[int, "Worker"]:
        outcome, worker, fuel = state.PAUSED, self.main, FIRST_FUEL
        with ThreadPoolExecutor(len(self.helpers) + 1) as pool:
            while outcome == state.PAUSED:
                budget.check()
                self.cache.make_room(pool, len(self.helpers) + 1)
                fuel = min(2 * fuel, MAX_FUEL)
                if on_pause:
                    on_pause(fuel)
                outcome, worker = self._run_all(pool, fuel)
        return outcome, worker

    def _run_all(self, pool: ThreadPoolExecutor, fuel: int) -> tuple[int, "Worker"]:
        def run(worker: Worker, fuel: int) -> tuple[int, Worker]:
            try:
                return worker.run(fuel), worker
            finally:
                self.pause[0] = 1

        helping = [pool.submit(run, helper, 4 * fuel) for helper in self.helpers]
        try:
            ours = run(self.main, fuel)
        finally:
            wait(helping)
            self.pause[0] = 0
        return min(
            [ours, *(future.result() for future in helping)], key=lambda end: end[0]
        )  # answers come first

    def roomier(self, array: np.ndarray, used: int, margin: int) -> np.ndarray:
        """A log, or notes, with room for more. If there is none to be had, all logging stops."""
        spent = 8 * sum(2 * int(worker.job["logged"]) + int(worker.job["noted"]) for worker in self.workers)
        if spent > self.resources.memory or used + 2 * margin >= 2 * MAX_RECORDS:
            self.logging, self.overflowed = False, True
            return array
        if used + 2 * margin < len(array):
            return array
        length = min(8 * used, used + self.resources.memory // 8) + 4 * margin + 1024  # most is never touched
        length = min(length, 2 * MAX_RECORDS)
        larger = aligned(length)
        larger[:used] = array[:used]
        return larger


class Worker:
    """One thread's share of the memory, and the question that it is on."""

    def __init__(self, driver: Driver, **overrides: int) -> None:
        self.driver = proxy(driver)
        levels, reserve, scratch = driver.layout()
        self.masks, self.counts, self.scratch = (
            aligned(driver.words),
            aligned(driver.stride),
            aligned(scratch),
        )
        self.space = aligned((levels + 1) * reserve + 2 * driver.lines.size + 2 * LANES)
        self.touched_bytes = 8 * (scratch + min(levels, 32) * reserve + 2 * driver.lines.size)
        self.log = self.notes = np.empty(0, np.int64)
        self.question = 0  # the tag of its record

        base = address(self.space)
        self.jobs, self.frames = np.zeros(1, driver.records[0]), np.zeros(levels + 1, driver.records[1])
        self.job, self.root = self.jobs[0], self.frames[0]
        job = {
            "thread": len(driver.workers),
            "busy": address(driver.busy),
            "pause": address(driver.pause),
            "scratch": address(self.scratch),
            "end": base + len(self.space) - 2 * LANES,
            "reserve": reserve,
        }
        job |= driver.fields(self.scratch) | overrides
        root = {"about": address(driver.lines), "columns": driver.columns, "stride": driver.stride}
        root |= {
            "masks": address(self.masks),
            "words": driver.words,
            "inner": address(self.counts),
            "top": base,
            "deeper": levels,
        }
        for record, fields in ((self.job, job), (self.root, root)):
            for name, value in fields.items():
                record[name] = value
        driver.workers.append(self)

    def ask(self, space: int, depth: int, root: dict[str, int]) -> None:
        driver = self.driver
        self.masks[:] = np.frombuffer(space.to_bytes(self.masks.nbytes, "little"), np.int64)
        for name, value in (root | {"depth": depth}).items():
            self.root[name] = value
        self.job["level"], self.question = 0, int(self.job["logged"]) << THREAD_BITS | int(self.job["thread"])
        self.job["shared_depth"] = (
            driver.shared_depth(depth) if driver.resources.thread_count > 1 else MAX_DEPTH
        )

    def run(self, fuel: int, noting: bool = False) -> int:
        """Search on, giving the log and the notes room as they grow."""
        job, driver, margin = self.job, self.driver, 2 * self.driver.stride + 8
        limit, outcome = int(job["work"]) + fuel, state.PAUSED
        job["cache"], job["buckets"], job["stored"] = address(driver.cache.words), driver.cache.buckets, 0
        while outcome == state.PAUSED and job["work"] < limit and not driver.pause[0]:
            if driver.logging:
                self.log = driver.roomier(self.log, 2 * int(job["logged"]), margin)
            if driver.logging or noting:
                self.notes = driver.roomier(self.notes, int(job["noted"]), margin)
            if noting and int(job["noted"]) + margin >= len(self.notes):
                raise OutOfBudget("the proof would not fit in the memory allowed")
            job["logging"] = logging = driver.logging
            job["log"], job["log_room"] = (
                address(self.log),
                (len(self.log) - margin) // 2 if logging else 1 << 62,
            )
            job["notes"], job["note_room"] = (
                address(self.notes),
                len(self.notes) - margin if logging or noting else 1 << 62,
            )
            outcome = driver.advance(self.jobs, self.frames, limit)
        driver.cache.stored += int(job["stored"])
        if outcome == state.FULL:
            raise OutOfBudget("the search goes deeper than the memory allows")
        return outcome
