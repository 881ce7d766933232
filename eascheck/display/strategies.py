"""Drawing the adversary's strategy in any game."""

from collections import deque
from math import inf
from typing import Any

import networkx as nx

from eascheck.display.drawing import Drawing
from eascheck.display.trees import LEGIBLE_VERTICES, answered, asking, draw_forced, given_order, short_name
from eascheck.model.answers import Answer
from eascheck.model.bitsets import first_member
from eascheck.model.classes import FiniteClass
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget, whole_number
from eascheck.solve.engine.alphabeta import AlphaBeta
from eascheck.solve.engine.solution import Solution
from eascheck.solve.trees import find_valuation

_BRANCHES = 4  # at one vertex of a folded drawing
_ACTIONS = 2  # that an edge names


def draw_strategy(
    answer: Answer | FiniteClass, *, max_vertices: int | None = LEGIBLE_VERTICES, timeout: float | None = None
) -> Drawing:
    """What Nature asks, and how it replies to each action, to force an answer's value on a finite class.

    >>> import eascheck as eas
    >>> print(draw_strategy(eas.mistake_bound(eas.FiniteClass(["0", "1"]), game="bandit")))
    Nature forces 1 mistake: bandit feedback, with Nature free
    x0?  (forces 1)
    ├─ 0 → False (+1) ─ h1
    └─ 1 → False (+1) ─ h0
    An edge has the learner's action, what it is told, and what that costs.
    """
    budget = Budget(timeout)
    answer = answered(answer, timeout)
    solution, problem = answer.evidence, answer.problem
    if solution is None:
        raise OutOfBudget(answer.reason)
    if not hasattr(problem.hypotheses, "cells"):
        raise InputError("a sequence class has no finite strategy to draw; use draw_automaton")
    if not isinstance(solution, Solution):
        ordered: Any = getattr(solution, "problem", problem)
        if problem.randomized:
            solution = AlphaBeta(problem, answer.resources)
            solution.solve(budget)
        else:
            valuation = find_valuation(
                problem.finite,
                problem.loss,
                order=given_order(ordered),
                horizon=problem.horizon,
                timeout=budget.remaining,
            )
            return draw_forced(valuation, max_vertices)
    limit = inf if max_vertices is None else whole_number("max_vertices", max_vertices, 1)
    if limit == inf == solution.value:
        raise InputError("a strategy that never ends cannot be drawn whole; give max_vertices")
    graph = _unfolded(solution, limit, budget)
    graph.graph["title"] = f"Nature forces {problem.amount(solution.value)}: {problem}"
    graph.graph["caption"] = (
        "An edge has a label, and the chance that Nature draws it."
        if problem.randomized
        else "An edge has the learner's action, what it is told, and what that costs."
    )
    return Drawing(graph)


def _unfolded(solution: Solution, limit: float, budget: Budget) -> nx.DiGraph:
    """The first vertices, level by level."""
    graph, waiting = nx.DiGraph(), deque([(0, solution.start, solution.value)])
    graph.add_node(0)
    while waiting:
        vertex, state, owed = waiting.popleft()
        amount = solution.goal(state, owed)
        if amount <= 0 or not solution.rules.asked(state):
            graph.nodes[vertex].update(text=_survivors(solution, state), shape="leaf")
            continue
        x, retorts = solution.attack(state, amount, budget)
        edges = _edges(solution, retorts)
        shown = edges if limit == inf else edges[:_BRANCHES]
        if len(graph) + len(shown) + (len(shown) < len(edges)) > limit:
            graph.nodes[vertex].update(text=f"⋯\nforces {amount}", shape="folded")
            continue
        graph.nodes[vertex]["text"] = f"{_question(solution, x)}\nforces {amount}"
        for text, cost, after in shown:
            graph.add_edge(vertex, child := len(graph), text=text)
            waiting.append((child, after, 0 if cost == inf else amount - cost))
        if len(shown) < len(edges):
            graph.add_node(child := len(graph), text=f"{len(edges) - len(shown):,} more", shape="folded")
            graph.add_edge(vertex, child, dashed=True)
    return graph


def _question(solution: Solution, x: Any) -> str:
    problem = solution.problem
    if solution.rules.learner_leads:
        return "the learner's turn"
    return asking(problem.finite.instance_name(x)) if problem.game.asks_instances else f"{short_name(x)}?"


def _edges(solution: Solution, retorts: Any) -> list[tuple[str, Any, Any]]:
    if solution.randomized:
        ((_, replies),) = retorts
        return [(f"{short_name(y)} (1/{len(replies)})", 0, after) for _, y, after in replies]
    actions: dict[Any, list[Any]] = {}
    for action, (reply,) in retorts:
        actions.setdefault(reply, []).append(action)
    edges = []
    for (cost, told, after), met in actions.items():
        named = ", ".join(map(short_name, met[:_ACTIONS])) + ", …" * (len(met) > _ACTIONS)
        price = " (not allowed)" if cost == inf else f" ({'+' * (cost > 0)}{cost})" * (cost != 0)
        edges.append((f"{named} → {short_name(told)}{price}", cost, after))
    return edges


def _survivors(solution: Solution, state: Any) -> str:
    if not solution.problem.filters:
        return "end"
    H, rows = solution.problem.finite, solution.rules.position(state)[0]
    name = short_name(H.hypothesis_name(int(H.representatives[H.sorted_order[first_member(rows)]])))
    return name if rows.bit_count() == 1 else f"{name}\nand {rows.bit_count() - 1:,} more"
