"""The fast path for every game whose replies only filter the hypotheses, users' own included.

A small class is left to the general engine. Past that, `compiled` runs the kernel in `search` on the tabulation
of the game's rules.
"""

from eascheck.model.answers import Answer
from eascheck.model.problems import Problem
from eascheck.runtime.budget import Budget
from eascheck.runtime.resources import Resources
from eascheck.solve.engine.alphabeta import AlphaBeta
from eascheck.solve.engine.answering import answer_lightly


def solve_filtering(problem: Problem, budget: Budget, resources: Resources) -> Answer:
    """A tenth of a second of search, with its proof and check, still takes half as long as loading Numba."""
    compiled = f"{__name__}.compiled:CompiledFiltering"
    return answer_lightly(AlphaBeta(problem, resources), compiled, budget, persistence=2)
