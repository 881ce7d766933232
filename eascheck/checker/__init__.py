"""The trusted part: it decides whether a certificate proves its claim about a problem.

It uses the standard library only, shares no code with the solvers, and searches for nothing. It is handed the
game's rules, and restates every other definition on purpose. `free`, `filtering`, `states`, `tallies`, `order`
and `sequences` each check one kind of certificate, and open with why that is sound. The first two walk a tree of
`subclasses` with the help of `tables`, in arithmetic on `words` that `compiled` can hand to Numba.
"""

from typing import Any

from eascheck.checker import filtering, free, order, sequences, states, tallies
from eascheck.checker.basics import Claim, GivenAutomaton, Rejected, Statement, count, require

__all__ = ["FORMAT", "VERSION", "Claim", "GivenAutomaton", "Rejected", "Statement", "check"]

FORMAT = "eascheck-certificate"
VERSION = 2

_KINDS = {  # how each is checked, and the verdicts that it can prove
    "free": (free.check, ("bounded",)),
    "filter": (filtering.check, ("bounded", "unlearnable")),
    "states": (states.check, ("bounded", "unlearnable")),
    "tallies": (tallies.check, ("bounded",)),
    "order": (order.check_valuation, ("bounded",)),
    "best-order": (order.check_permutation, ("at_most",)),
    "worst-order": (order.check_permutation, ("at_least",)),
    "ranking": (order.check_ranking, ("rankable",)),
    "sequences": (sequences.check, ("bounded", "finite", "unlearnable")),
    "iid": (sequences.check, sequences.IID_VERDICTS),
}


def check(problem: Statement, certificate: Any) -> Claim:
    """The claim that `certificate`, any parsed JSON, proves about `problem`. Raises `Rejected` otherwise."""
    require(type(certificate) is dict and certificate.get("format") == FORMAT, "this is not a certificate")
    version = certificate.get("version")
    require(type(version) is int and version == VERSION, f"this checker reads up to version {VERSION}")
    verdict, mistakes, kind = (certificate.get(key) for key in ("verdict", "mistakes", "kind"))
    needed = " or ".join(f'"{name}"' for name in problem.kinds)
    require(
        kind in list(problem.kinds),
        f"it is for another game: this problem needs a certificate of the kind {needed}",
    )
    checker, verdicts = _KINDS[kind]
    require(verdict in verdicts, "the verdict is not one that this kind of certificate can prove")
    counts = verdict in ("bounded", "at_most", "at_least")
    require(counts == (mistakes is not None), "a number of mistakes goes with a bound, and only with one")
    if kind != "ranking":
        asks_more = len(problem.orders) > 1 or problem.deadlines or problem.budgets
        require(not asks_more, "deadlines, budgets and several orders need the certificate of a ranking")
    claim = Claim(verdict, count(mistakes, "mistakes") if counts else None)
    checker(problem, claim, certificate)
    about_iid = {"iid": certificate, "sequences": certificate.get("iid", {})}.get(kind, {})
    return claim._replace(iid=about_iid.get("verdict"))
