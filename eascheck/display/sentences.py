"""Results in words, for `print`, the command line and notebooks alike."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, floor, inf
from typing import TYPE_CHECKING, Any

from eascheck.runtime.text import counted, for_terminal, printable

if TYPE_CHECKING:
    from eascheck.families.formulas import Growth
    from eascheck.model.answers import Answer
    from eascheck.model.certificates import Verification
    from eascheck.solve.counterexamples import Finding
    from eascheck.solve.distributions.covers import EffectiveCover
    from eascheck.solve.distributions.probabilities import ErrorProbabilities
    from eascheck.solve.measures import Measurement
    from eascheck.solve.sequences.iid.criterion import IidLearnability
    from eascheck.solve.trees import Ranking, Valuation
    from eascheck.solve.trees.inspecting import Inspection

SHOWN_NAMES, SHOWN_ROWS = 12, 40


def worded(name: str, result: Any) -> str:
    """What an instance of the `Printed` type of this name prints."""
    return for_terminal(*_WORDINGS[name](result))


def _optimum(answer: "Answer") -> str:
    problem = answer.problem
    where = "" if hasattr(problem.hypotheses, "cells") else " in the order 1, 2, 3, …"
    if answer.verdict == "bounded":
        amount = problem.amount(answer.mistakes)
        return f"Bounded{where}: {amount}. A learner can guarantee that, and no learner can guarantee fewer."
    if answer.verdict == "finite":
        return f"Finite{where}: a learner makes finitely many mistakes on every target, but no bound holds for all."
    if answer.verdict == "unlearnable":
        return f"Unlearnable{where}: an adversary forces {problem.amount(inf)} on any learner."
    upper = "" if answer.upper is None else f" and at most {_rounded(answer.upper, ceil)}"
    bounds = f"at least {_rounded(answer.lower or 0, floor)}{upper}"
    return f"Unknown: {answer.reason}. The optimum is {problem.amount(bounds)}."


def _rounded(bound: int | Fraction, outward: Callable[[Fraction], int]) -> str:
    return str(bound) if bound.denominator <= 1024 else f"{outward(Fraction(bound) * 10_000) / 10_000:.4f}"


def ranking_sentences(ranking: "Ranking") -> list[str]:
    if ranking.conflict is not None:
        minimal = "None of them can be dropped from this conflict."
        verdict = f"Unrankable: no ranking meets the demands on {_names(ranking, ranking.conflict)}."
        return [verdict, minimal if ranking.conflict_is_minimal else f"Fewer may conflict: {ranking.reason}."]
    if ranking.mistakes is None:
        return [f"Unknown: {ranking.reason}."]
    ranks = counted(ranking.rank_count or 0, "rank") + ", the fewest possible" * ranking.fewest
    settled = f"every hypothesis settles by depth {ranking.deadline}"
    lines = [
        f"Rankable: with {ranks}, {settled} and costs at most {counted(max(ranking.mistakes), 'mistake')}."
    ]
    if ranking.least:
        lines = [f"The least common deadline is {ranking.deadline}: a learner errs in no later round."]
    if ranking.sooner_conflict:
        lines.append(f"No ranking settles {_names(ranking, ranking.sooner_conflict)} a round sooner.")
    return lines


def _names(ranking: "Ranking", rows: list[Any]) -> str:
    tree = ranking.tree
    *others, last = (
        tree.hypothesis_name(tree.names.index(h)) if tree else str(h) for h in rows[:SHOWN_NAMES]
    )
    if len(rows) > SHOWN_NAMES:
        others, last = [*others, last], f"{len(rows) - SHOWN_NAMES:,} more"
    return f"{', '.join(others)} and {last}"


def ranking_table(ranking: "Ranking", rest: str = "`ranks`, `deadlines` and `mistakes` list") -> list[str]:
    """The first rows, if there is a ranking. `rest` says where to find the others."""
    if not (ranking.tree and ranking.ranks and ranking.deadlines and ranking.mistakes):
        return []
    shown = range(min(SHOWN_ROWS, len(ranking.ranks)))
    names = ["hypothesis", *map(printable, map(ranking.tree.hypothesis_name, shown))]
    columns = ["rank", *ranking.ranks], ["settles at", *ranking.deadlines], ["mistakes", *ranking.mistakes]
    width, hidden = max(map(len, names)), len(ranking.ranks) - len(shown)
    lines = [f"{h:<{width}} {r:>5} {n:>11} {m:>9}" for h, r, n, m in zip(names, *columns, strict=False)]
    return ["", *lines] + [f"… and {counted(hidden, 'more row')}, which {rest}."] * (hidden > 0)


def measure_lines(*measurements: "Measurement") -> Iterator[str]:
    width = max((len(one.name) for one in measurements), default=0)
    for one in measurements:
        outcome = str(one.value)
        if one.status == "undefined":
            outcome = f"does not apply: {one.reason}"
        elif one.status == "unknown":
            outcome = f"unknown: at least {one.lower}" + (
                "" if one.upper is None else f", at most {one.upper}"
            )
            outcome += "" if "time limit" in str(one.reason) else f" ({one.reason})"
        yield f"{one.name:{width}}  {outcome}"


def _finding(found: "Finding") -> list[str]:
    from eascheck.formats.printing import class_text, loss_text

    tables = [] if found.hypotheses is None else [class_text(found.hypotheses)]
    if found.loss is not None and not found.loss.is_classification:
        tables += ["Under the loss:", loss_text(found.loss)]
    return [*tables, *found.summary()]


def _verification(result: "Verification") -> list[str]:
    if not result:
        hint = f"Checked for: {result.game}. A certificate holds only for the class and game that it was made for."
        return [f"Rejected: {result.reason}.", *[hint] * bool(result.game)]
    relation = {"at_most": "at most", "at_least": "at least"}.get(result.verdict or "", "exactly")
    claim = f"the optimal bound is {relation} {result.mistakes}"
    if result.mistakes is None:
        claim = f'the verdict is "{result.verdict}"'
    if result.iid not in (None, result.verdict):
        claim += f', and for i.i.d. instances it is "{result.iid}"'
    return [f"Accepted: {claim}."]


def _inspection(found: "Inspection") -> list[str]:
    return ["Valid: it meets the definition." if found else f"Invalid: {found.reason}."]


def _valuation(valuation: "Valuation") -> list[str]:
    if valuation.mistakes is None:
        return [f"Unknown: {valuation.reason}."]
    return [f"{valuation.verdict.capitalize()}: the least value of the root is {valuation.mistakes}."]


def _iid(found: "IidLearnability") -> tuple[str, ...]:
    from eascheck.solve.sequences.iid.notes import consequences

    return consequences(found, None)[0]


def _growth(growth: "Growth") -> list[str]:
    from eascheck.display.growth import growth_table

    return [growth_table(growth)]


def _cover(cover: "EffectiveCover") -> list[str]:
    if cover:
        return [f"A least cover has {counted(cover.upper, 'member')}."]
    return [f"Unknown: {cover.reason}. A least cover has from {cover.lower} to {cover.upper} members."]


def _probabilities(found: "ErrorProbabilities") -> list[str]:
    if not found:
        return [f"Unknown: {found.reason}."]
    return [
        f"Expected number of errors: {found.expected_total}",
        f"Probability of an error at step n: {found.at_step}",
        f"Probability of an error after step n: {found.after_step}",
        f"Probability of infinitely many errors: {found.infinitely_often}",
    ]


def _simulation(result: Any) -> list[str]:
    from eascheck.display.gallery import CAVEAT, run_lines, summary

    return [*run_lines(run := result.facts()), summary([run]), CAVEAT]


_WORDINGS: dict[str, Callable[[Any], Any]] = {
    "Answer": lambda answer: [_optimum(answer), f"Game: {answer.game}.", *answer.notes],
    "Ranking": lambda ranking: ranking_sentences(ranking) + ranking_table(ranking),
    "Measurement": measure_lines,
    "Dimensions": lambda found: measure_lines(*found.details.values()),
    "Finding": _finding,
    "Verification": _verification,
    "Inspection": _inspection,
    "Valuation": _valuation,
    "IidLearnability": _iid,
    "Growth": _growth,
    "EffectiveCover": _cover,
    "ErrorProbabilities": _probabilities,
    "ResultTable": lambda table: [table.text()],
    "LeanFile": lambda file: [
        f"Wrote the theorem {file.statement} to {file.path}. Run lean on it to check it."
    ],
    "Result": _simulation,
}
