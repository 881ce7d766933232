"""`eascheck rank`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from eascheck.cli import options as opt
from eascheck.cli.certifying import certify, nothing_to_certify
from eascheck.cli.importing import find_object
from eascheck.cli.output import Status, report
from eascheck.display.sentences import ranking_sentences, ranking_table
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError, OutOfBudget
from eascheck.runtime.files import CERTIFICATE, QUERY, check_outputs, write_file

if TYPE_CHECKING:
    from eascheck.model.classes import FiniteClass
    from eascheck.solve.trees import Ranking

JSON_KEYS = (
    "verdict",
    "deadline",
    "rank_count",
    "ranks",
    "deadlines",
    "mistakes",
    "conflict",
    "conflict_is_minimal",
    "sooner_conflict",
    "reason",
)


def rank(
    source: opt.ClassName,
    /,
    *,
    loss: opt.LossFile = None,
    order: opt.Orders = None,
    horizon: opt.Horizon = None,
    deadline: opt.Deadlines = None,
    budget: opt.Budgets = None,
    fewest: Annotated[bool, Parameter(negative="", help="Use as few different ranks as possible.")] = False,
    ranks: Annotated[str | None, Parameter(help="Check these ranks, R,R,… by row, instead.")] = None,
    learner: Annotated[
        str | None, Parameter(help="Derive the ranking of this MODULE:FACTORY instead.")
    ] = None,
    certificate: Annotated[str | None, Parameter(help="Save the ranking's proof to this file.")] = None,
    smtlib: Annotated[str | None, Parameter(help="Save the question as an SMT-LIB query.")] = None,
    timeout: opt.Timeout = None,
    reading: opt.Reading = opt.AS_WRITTEN,
    as_json: opt.AsJson = False,
) -> Status:
    """Find a ranking that meets deadlines or mistake budgets. Given neither, find the least deadline."""
    from eascheck.solve import trees
    from eascheck.solve.trees.graphs import finite_part

    inputs = [source, loss, learner and learner.rpartition(":")[0]]
    check_outputs((certificate, CERTIFICATE), (smtlib, QUERY), inputs=inputs)
    if (ranks is not None) + (learner is not None) + fewest > 1:
        raise InputError("--ranks, --learner and --fewest each choose the ranking: give one of them")
    given = reading.load(source, timeout)
    facts, read = opt.what_was_read(source, given)
    orders = [opt.read_order(text, given) for text in order or ["natural"]]
    clock = Budget(timeout)
    H = [finite_part(given, one, horizon) for one in orders][-1]
    if H is not given and certificate is not None:
        raise InputError("--certificate needs a finite class; for a sequence class, use eascheck check")
    game: dict[str, Any] = {"loss": opt.read_loss(loss), "orders": orders, "horizon": horizon}
    demands: dict[str, Any] = {
        "deadline": opt.read_numbers("--deadline", deadline),
        "budget": opt.read_numbers("--budget", budget),
    }
    has_demands = (deadline, budget) != (None, None)
    if has_demands and learner is not None:
        raise InputError("--learner derives a ranking; to hold a learner to demands, use eascheck test")
    own: Any = opt.read_numbers("--ranks", ranks)
    if learner is not None:
        ranking = _of_learner(learner, H, game, clock)
    elif own is None:
        ranking = trees.find_ranking(H, **game, **demands, fewest=fewest, timeout=clock.remaining)
    elif has_demands and not (found := trees.check_ranking(H, own, **game, **demands, timeout=timeout)):
        facts |= {"verdict": "invalid", "vertex": found.vertex, "reason": found.reason}
        report(as_json, facts, [read, f"Not a ranking that meets the demands: {found.reason}."])
        return Status.NO
    else:
        ranking = trees.ranking_of(H, own, **game, budget=demands["budget"], timeout=clock.remaining)

    lines = [read, *ranking_sentences(ranking), *ranking_table(ranking, "--json lists")] + [""] * bool(
        ranking
    )
    facts |= {key: getattr(ranking, key) for key in JSON_KEYS}
    facts["certified"], remark = _certify(ranking, H, game | demands, certificate, clock)
    lines += filter(None, [remark])
    if smtlib is not None and (has_demands or ranking):
        asked = demands if has_demands else {"deadline": ranking.deadline}
        most = ranking.rank_count if fewest else None
        write_file(smtlib, trees.ranking_smtlib(H, **game, **asked, most_ranks=most), QUERY)
        lines.append(f"Wrote the query to {smtlib}.")
    report(as_json, facts, lines)
    if ranking.verdict == "unrankable":
        return Status.NO
    return Status.YES if ranking and (facts["certified"] or certificate is None) else Status.UNKNOWN


def _of_learner(name: str, H: "FiniteClass", game: dict[str, Any], clock: Budget) -> "Ranking":
    from eascheck.runtime.factories import for_class
    from eascheck.solve.trees import ranking_of

    with redirect_stdout(sys.stderr):  # what the learner prints must not mix with the result
        factory = for_class(find_object(name), H, False)
        if not callable(factory):
            raise InputError(f"{name} is not a function or a class that makes learners")
        try:
            return ranking_of(H, factory, **game, timeout=clock.remaining)
        except (InputError, OutOfBudget):
            raise
        except Exception as error:
            raise InputError(
                f"the learner raised {error!r}; eascheck test finds a short game that shows it"
            ) from error


def _certify(
    ranking: "Ranking", H: "FiniteClass", stated: dict[str, Any], path: str | None, clock: Budget
) -> tuple[bool, str]:
    from eascheck.model.certificates import verify

    proof = ranking.certificate
    if proof is None:
        return nothing_to_certify(path)
    certified, remark = certify(lambda seconds: verify(H, proof, **stated, timeout=seconds), path, clock)
    if certified and path:
        proof.save(path)
    return certified, remark
