"""`eascheck tree`."""

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from eascheck.cli import options as opt
from eascheck.cli.output import Status, report
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget
from eascheck.runtime.files import QUERY, check_outputs, format_of, write_file
from eascheck.runtime.text import counted

if TYPE_CHECKING:
    from eascheck.display.drawing import Drawing
    from eascheck.model.answers import Answer
    from eascheck.solve.trees import Ranking, Valuation

PICTURES = (".svg", ".png", ".pdf", ".tex", ".tikz", ".txt")
EXPORTS = (".dot", ".gv", ".graphml", ".smt2")


def tree(
    source: opt.ClassName,
    /,
    *,
    out: Annotated[
        str | None,
        Parameter(help="Write this .svg, .png, .pdf, .tex (TikZ), .txt, .dot, .graphml or .smt2 file."),
    ] = None,
    game: opt.GameName = None,
    loss: opt.LossFile = None,
    order: opt.OrderText = None,
    horizon: opt.Horizon = None,
    errors: opt.Errors = 0,
    randomized: opt.Randomized = False,
    deadline: opt.Deadlines = None,
    budget: opt.Budgets = None,
    certificate: Annotated[
        str | None, Parameter(help="Draw the adversary of this certificate of the free game instead.")
    ] = None,
    compact: Annotated[bool, Parameter(negative="", help="Contract the rounds with one label.")] = False,
    max_vertices: Annotated[
        int | None, Parameter(help="Fold the tree to about this size; 35 by default, but DOT is whole.")
    ] = None,
    at_most: Annotated[
        int | None, Parameter(help="The mistakes that a .smt2 query allows; the optimum by default.")
    ] = None,
    timeout: opt.Timeout = None,
    reading: opt.Reading = opt.AS_WRITTEN,
    as_json: opt.AsJson = False,
) -> Status:
    """Draw or export a mistake tree, with its values, its ranks and the adversary's worst path.

    The order is the natural one unless --order gives another. With Nature free, draw a --certificate from check.
    A sequence class with no horizon is drawn as its automaton, with the part that decides its verdict marked.
    For any other game than the standard one, and for a partial class, the adversary's strategy is drawn.
    """
    from eascheck.formats.trees import TREE, save_graphml
    from eascheck.game.rules.mistakes import Mistakes
    from eascheck.model.certificates import json_count
    from eascheck.model.sequences import SequenceClass
    from eascheck.solve import trees
    from eascheck.solve.bounds import mistake_bound
    from eascheck.solve.trees.adversaries import RejectedCertificate
    from eascheck.solve.trees.graphs import finite_part, vertex_count
    from eascheck.solve.trees.valuations import valuation_script

    suffix = ".txt" if out is None else format_of(out, PICTURES + EXPORTS)
    if at_most is not None and suffix != ".smt2":
        raise InputError("--at-most states the query of --out FILE.smt2; to decide it, use eascheck check")
    if certificate is not None and (order, deadline, budget) != (None, None, None):
        raise InputError("--certificate draws the free game, which has no --order, --deadline or --budget")
    if out is not None:
        from eascheck.display.drawing import KINDS

        kinds = {**KINDS, ".graphml": TREE, ".smt2": QUERY}
        check_outputs((out, kinds[suffix]), inputs=[source, loss, certificate, opt.file_of_game(game)])
    H, given = reading.load(source, timeout), opt.read_loss(loss)
    facts, read = opt.what_was_read(source, H)
    clock, ranking = Budget(timeout), None
    stated: dict[str, Any] = {"loss": given, "order": opt.read_order(order, H), "horizon": horizon}
    others: dict[str, Any] = {"game": opt.read_game(game), "errors": errors, "randomized": randomized}
    if type(others["game"]) is not Mistakes or errors or randomized or getattr(H, "partial", False):
        flags = {
            "--deadline": deadline,
            "--budget": budget,
            "--certificate": certificate,
            "--compact": compact,
        }
        for flag, value in (flags | {suffix: suffix in (".graphml", ".smt2")}).items():
            if value:
                raise InputError(f"{flag} is for the mistake tree of the standard game, not for a strategy")
        answer = mistake_bound(H, **stated, **others, timeout=timeout)
        facts |= {"verdict": answer.verdict, "mistakes": json_count(answer.mistakes), "game": answer.game}
        _show(_draw_strategy(answer, max_vertices, suffix, clock), out, as_json, facts | {"out": out}, [read])
        return Status.YES
    if isinstance(H, SequenceClass) and horizon is None:
        if suffix in (".graphml", ".smt2") or (deadline, budget, certificate) != (None, None, None):
            raise InputError(
                "a sequence class is drawn as its automaton; give --horizon T for its tree, "
                "which GraphML, SMT-LIB, --deadline and --budget need. --certificate is for finite classes"
            )
        from eascheck.display.automata import draw_automaton

        answer = mistake_bound(H, **stated, timeout=timeout)
        facts |= {"verdict": answer.verdict, "mistakes": answer.mistakes, "out": out}
        _show(draw_automaton(answer), out, as_json, facts, [read])
        return Status.UNKNOWN if answer.verdict == "unknown" else Status.YES
    assumes_order = order is None and certificate is None and not isinstance(H, SequenceClass)
    if certificate is None:
        H = finite_part(H, stated["order"], horizon)
        valuation = trees.find_valuation(H, **stated, timeout=clock.remaining)
        if (deadline, budget) != (None, None):
            stated["deadline"] = opt.read_numbers("--deadline", deadline)
            stated["budget"] = opt.read_numbers("--budget", budget)
            ranking = trees.find_ranking(H, **stated, fewest=True, timeout=clock.remaining)
        if ranking is not None and not ranking:
            facts |= {"verdict": ranking.verdict, "conflict": ranking.conflict, "reason": ranking.reason}
            report(as_json, facts, [read, str(ranking), "Nothing was drawn."])
            return Status.NO if ranking.verdict == "unrankable" else Status.UNKNOWN
    else:
        try:
            graph = trees.adversary_tree(H, certificate, given, horizon, timeout)
        except RejectedCertificate as error:
            report(as_json, facts | {"accepted": False, "reason": str(error)}, [read, f"Not drawn: {error}."])
            return Status.NO
        valuation = trees.find_valuation(graph, given, timeout=clock.remaining)
    if not valuation:
        raise OutOfBudget(valuation.reason)

    forks = valuation.solved.tree
    size = vertex_count(forks)
    facts |= {"verdict": valuation.verdict, "mistakes": valuation.mistakes, "out": out}
    facts |= {"vertices": size, "forks": forks.forks, "leaves": forks.leaves}
    lines = [
        read,
        f"Its tree has {counted(size, 'vertex', 'vertices')}; the root's value is {valuation.mistakes}.",
    ]
    if assumes_order:
        lines.append("That is in natural order. With Nature free, draw a --certificate from check.")
    if out and suffix == ".smt2":
        allowed = valuation.solved.values.item(0) if at_most is None else at_most
        write_file(out, valuation_script(forks, allowed), QUERY)
    elif out and suffix == ".graphml":
        save_graphml(valuation, out, ranking, compact=compact)
    else:
        drawing = _draw(valuation, ranking, certificate is not None, compact, max_vertices, suffix)
        _show(drawing, out, as_json, facts, lines)
        return Status.YES
    report(as_json, facts, [*lines, f"Wrote {out}."])
    return Status.YES


def _show(
    drawing: "Drawing", out: str | None, as_json: bool, facts: dict[str, Any], lines: list[str]
) -> None:
    if out is None:
        report(as_json, facts | {"drawing": drawing.text()}, [lines[0], "", drawing.text()])
    else:
        drawing.save(out)
        report(as_json, facts, [*lines, f"Wrote {out}."])


def _draw_strategy(answer: "Answer", limit: int | None, suffix: str, budget: Budget) -> "Drawing":
    from eascheck.display.strategies import draw_strategy
    from eascheck.display.trees import LEGIBLE_VERTICES

    if limit is None and (suffix in PICTURES or answer.verdict == "unlearnable"):
        limit = LEGIBLE_VERTICES
    return draw_strategy(answer, max_vertices=limit, timeout=budget.remaining)


def _draw(
    valuation: "Valuation",
    ranking: "Ranking | None",
    forced: bool,
    compact: bool,
    limit: int | None,
    suffix: str,
) -> "Drawing":
    from eascheck.display.trees import LEGIBLE_VERTICES, draw_forced, draw_tree

    limit = LEGIBLE_VERTICES if limit is None and suffix in PICTURES else limit
    if forced:
        return draw_forced(valuation, limit)
    return draw_tree(valuation, ranking=ranking, compact=compact, max_vertices=limit)
