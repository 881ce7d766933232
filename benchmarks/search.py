"""The standard game against C++: python -m benchmarks.search [medium] [hard] [others] [fresh] [large] [NAME…]"""

import itertools
import sys

import numpy as np

from benchmarks.baselines import suite
from benchmarks.racing import Entrant, race


def discs(points: int, seed: int) -> np.ndarray:
    """Discs that are centred on a coarse grid, on random points in the plane."""
    spots = np.random.default_rng(seed).random((points, 2))
    centres = np.array(list(itertools.product(np.linspace(0, 1, 30), repeat=2)))
    ranks = np.linalg.norm(centres[:, None] - spots, axis=2).argsort(axis=1).argsort(axis=1)
    return suite.distinct(np.vstack([ranks < k for k in range(points + 1)]))


def noisy_prototypes(rows: int, columns: int, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    prototypes = rng.random((12, columns)) < 0.5
    return suite.distinct(prototypes[rng.integers(12, size=rows)] ^ (rng.random((rows, columns)) < 0.06))


def random_halfspaces(rows: int, points: int, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    return suite.distinct(rng.normal(size=(rows, 4)) @ rng.normal(size=(4, points)) > 0)


def small_sets(points: int, size: int) -> np.ndarray:
    return suite.distinct([np.isin(range(points), s) for s in suite.subsets(points, range(size + 1))])


def boxes(points: int, seed: int) -> np.ndarray:
    """Axis-parallel rectangles, on random points in the plane."""
    across = suite.interval_unions(points, 1)
    up = across[:, np.random.default_rng(seed).permutation(points)]
    return suite.distinct((across[:, None] & up).reshape(-1, points))


def progressions(n: int) -> np.ndarray:
    """Arithmetic progressions in 0..n-1."""
    steps = [(first, step) for first in range(n) for step in range(1, n - first)]
    x = np.arange(n)
    return suite.distinct(
        [(x >= a) & (x <= b) & ((x - a) % d == 0) for a, d in steps for b in range(a, n, d)]
    )


def tree_paths(vertices: int, seed: int) -> np.ndarray:
    """The edges of each path, in a random tree in which a vertex hangs from one of the five before it."""
    rng, to_root = np.random.default_rng(seed), np.eye(vertices, dtype=bool)
    for v in range(1, vertices):
        to_root[v] |= to_root[rng.integers(max(0, v - 5), v)]
    first, second = np.triu_indices(vertices)
    return suite.distinct(to_root[first] ^ to_root[second])


def zipf_table(rows: int, columns: int, seed: int) -> np.ndarray:
    """Like words in documents: the k-th column's density falls as a power of k."""
    return suite.distinct(
        np.random.default_rng(seed).random((rows, columns)) < 0.4 / np.arange(1, columns + 1) ** 0.35
    )


def two_term_dnf(variables: int, points: int, seed: int) -> np.ndarray:
    """Disjunctions of two terms of two literals each, on random points of the cube."""
    literals = np.random.default_rng(seed).random((variables, points)) < 0.5
    literals = np.vstack([literals, ~literals])
    terms = np.array([a & b for a, b in itertools.combinations(literals, 2)])
    first, second = np.triu_indices(len(terms))
    return suite.distinct(terms[first] | terms[second])


def hamming_balls(bits: int, points: int, seed: int) -> np.ndarray:
    """Every ball of the cube, on random points of it."""
    spots = np.random.default_rng(seed).choice(1 << bits, points, replace=False)
    distances = np.bitwise_count(np.arange(1 << bits)[:, None] ^ spots)
    return suite.distinct(np.vstack([distances <= radius for radius in range(bits + 1)]))


def orthants(rows: int, points: int, seed: int) -> np.ndarray:
    """What lies below a random corner, of random points in five dimensions."""
    rng = np.random.default_rng(seed)
    return suite.distinct((rng.random((points, 5)) < rng.random((rows, 1, 5)) ** 0.3).all(axis=2))


def markov_rows(rows: int, columns: int, seed: int) -> np.ndarray:
    """Each cell repeats the one before it, nineteen times in twenty."""
    return suite.distinct(
        (np.random.default_rng(seed).random((rows, columns)) < 0.05).cumsum(axis=1) % 2 == 1
    )


def waves(rows: int, points: int, seed: int) -> np.ndarray:
    """Where a sine wave exceeds a level, on random points of the line."""
    rng = np.random.default_rng(seed)
    frequency, phase, level = rng.random((3, rows, 1))
    return suite.distinct(np.sin(20 * frequency * rng.random(points) + 2 * np.pi * phase) > level)


def three_literals(variables: int, points: int, seed: int) -> np.ndarray:
    """Conjunctions of three literals, on random points of the cube."""
    literals = np.random.default_rng(seed).random((variables, points)) < 0.5
    return suite.distinct([a & b & c for a, b, c in itertools.combinations([*literals, *~literals], 3)])


# The values of OTHERS and FRESH are not known in advance: the C++ yardstick must agree with them.
OTHERS = {
    "discs-56": (discs, (56, 1), None),
    "prototypes-3000x60": (noisy_prototypes, (3_000, 60, 1), None),
    "halfspaces-4d-40": (random_halfspaces, (200_000, 40, 1), None),
    "sets-36-4": (small_sets, (36, 4), None),
    "halfplanes-140": (suite.halfplanes, (140, 3), None),
    "boxes-50": (boxes, (50, 1), None),
    "progressions-240": (progressions, (240,), None),
    "tree-paths-300": (tree_paths, (300, 1), None),
    "zipf-100000x150": (zipf_table, (100_000, 150, 1), None),
    "two-term-dnf-16": (two_term_dnf, (16, 80, 1), None),
}
FRESH = {  # the search was not tuned on these, and they were sized by the yardstick's time alone
    "hamming-balls-12": (hamming_balls, (12, 60, 1), None),
    "orthants-80": (orthants, (320_000, 80, 1), None),
    "markov-20000x60": (markov_rows, (20_000, 60, 1), None),
    "waves-140": (waves, (320_000, 140, 1), None),
    "three-literals-50": (three_literals, (50, 250, 1), None),
}
LARGE = {
    "three-intervals-20": (suite.interval_unions, (20, 3), 13),
    "intervals-600": (suite.interval_unions, (600, 1), 16),
    "two-intervals-42": (suite.interval_unions, (42, 2), 14),
    "sparse-200000x200": (suite.random_table, (200_000, 200, 0.15, 1), 10),
}
GROUPS = {"medium": suite.MEDIUM, "hard": suite.HARD, "others": OTHERS, "fresh": FRESH, "large": LARGE}

if __name__ == "__main__":
    groups = {
        group: [Entrant(name, None, *entry) for name, entry in classes.items()]
        for group, classes in GROUPS.items()
    }
    race("ldim", groups, sys.argv[1:] or ["hard", "others", "fresh"])
