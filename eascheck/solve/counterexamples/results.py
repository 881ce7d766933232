"""What a search reports."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import Any, Literal

from eascheck.game.rules.base import Amount
from eascheck.model.certificates import json_count
from eascheck.model.classes import FiniteClass
from eascheck.model.labels import Label
from eascheck.model.losses import Loss
from eascheck.runtime.notebooks import Printed


@dataclass(frozen=True)
class Sizes:
    """The tables with `instances` columns and from `fewest` to `most` distinct rows."""

    instances: int
    fewest: int
    most: int


@dataclass(frozen=True, eq=False)
class Finding(Printed):
    """The outcome of `find`. It is true only if a class was found.

    Attributes
    ----------
    verdict
        "found"; "none" if every size within the limits was excluded; or "unknown".
    hypotheses, rows
        The class that was found, or None.
    minimal
        Whether every smaller size was excluded: fewer instances, or as many and fewer hypotheses.
    measures
        The values of the query's measures on the class, computed afresh by the ordinary solvers.
    loss
        The given or searched loss under which the class answers the query.
    excluded
        The sizes that were shown to hold no answer, up to that of the class.
    first_open
        The smallest size that was not excluded.
    reason
        Why the verdict is "unknown", or the class is not known to be minimal.
    """

    verdict: Literal["found", "none", "unknown"]
    hypotheses: FiniteClass | None
    minimal: bool
    measures: dict[str, Amount]
    loss: Loss | None = field(repr=False)
    labels: tuple[Label, ...] = field(repr=False)
    excluded: list[Sizes] = field(repr=False)
    first_open: Sizes = field(repr=False)
    reason: str | None = field(repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "found"

    @property
    def rows(self) -> list[list[Label]] | None:
        return None if self.hypotheses is None else [list(row) for row in self.hypotheses.rows]

    def excludes(self, instances: int, hypotheses: int) -> bool:
        """Whether this size was shown to hold no answer."""
        return any(s.instances == instances and s.fewest <= hypotheses <= s.most for s in self.excluded)

    def summary(self) -> list[str]:
        """Sentences that say what was shown, and no more."""
        open_size = f"{self.first_open.instances} × {self.first_open.fewest}"
        excluded = f"Excluded (instances × hypotheses): {'; '.join(self._runs()) or 'no size'}."
        if self.hypotheses is None:
            if self.verdict == "none":
                return ["None exists within the limits.", excluded]
            return [f"Unknown: {self.reason}.", excluded, f"The smallest open size is {open_size}."]
        size = f"{self.hypotheses.width} × {len(self.hypotheses)} (instances × hypotheses)"
        values = ", ".join(f"{name} = {value}" for name, value in self.measures.items())
        found = f"Found a class of size {size}{values and ' with '}{values}."
        if self.minimal:
            return [found, "Minimal: every smaller size was excluded."]
        return [found, f"Not known to be minimal, as {open_size} is open: {self.reason}.", excluded]

    def facts(self) -> dict[str, Any]:
        """The same in plain values, as `find --json` prints them."""
        H = self.hypotheses
        return {
            "verdict": self.verdict,
            "rows": self.rows,
            "minimal": self.minimal,
            "instances": None if H is None else H.width,
            "hypotheses": None if H is None else len(H),
            "measures": {
                name: "inf" if value == inf else json_count(value) for name, value in self.measures.items()
            },
            "labels": list(self.labels),
            "loss": self.loss and self.loss.matrix.astype(int).tolist(),
            "excluded": [{"instances": s.instances, "hypotheses": [s.fewest, s.most]} for s in self.excluded],
            "reason": self.reason,
        }

    def _runs(self) -> Iterator[str]:
        """Neighbouring numbers of instances with the same exclusions share a phrase."""
        phrases = []
        for instances, runs in groupby(self.excluded, lambda sizes: sizes.instances):
            spans = [(sizes.fewest, sizes.most) for sizes in runs]
            whole = spans == [(1, len(self.labels) ** instances)]
            phrases.append((instances, "any" if whole else ", ".join(_span(*span) for span in spans)))
        for (_, phrase), group in groupby(
            enumerate(phrases), lambda item: (item[1][0] - item[0], item[1][1])
        ):
            widths = [instances for _, (instances, _) in group]
            yield f"{_span(widths[0], widths[-1])} × {phrase}"


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"
