"""What `dimensions` returns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from eascheck.game.rules.base import Amount
from eascheck.runtime.notebooks import Printed
from eascheck.solve.measures.names import standard_name
from eascheck.solve.measures.registry import Witness


@dataclass(eq=False)
class Measurement(Printed):
    """One measure of one class: its proved bounds, and the `reason` if they are not its value."""

    name: str
    lower: Amount | None
    upper: Amount | None
    reason: str | None = None
    _witness: Callable[[], Witness] | None = field(default=None, repr=False)

    @property
    def status(self) -> Literal["exact", "unknown", "undefined"]:
        return "undefined" if self.lower is None else "exact" if self.lower == self.upper else "unknown"

    @property
    def value(self) -> Amount | None:
        """The exact value, or None."""
        return self.lower if self.status == "exact" else None

    def __bool__(self) -> bool:
        return self.status == "exact"

    @cached_property
    def witness(self) -> Witness | None:
        """What shows `lower`, or `upper` for a measure that is a minimum. It has passed its check."""
        return None if self._witness is None else self._witness()


class Dimensions(Printed, Mapping[str, Amount | None]):
    """Exact values by name, as keys or attributes; None where a measure is unknown or does not apply.

    `details[name]` is the `Measurement`. The whole is true only if no measure was left unknown.

    A measurement's `witness` names instances by column and hypotheses by row, as the rows were given, both from 0:

    - `vc`, `natarajan`, `graph`: d `instances` and 2^d `hypotheses`. Entry i differs from entry 0 at instance j
      iff bit j of i is set.
    - `littlestone`: a `tree` of the inner vertices, depth first, each with its `instance` and two `labels`. It is
      the certificate's adversary. In that of `fat(g)`, the `labels` end the low side and start the high one.
    - `dual_vc`, `dual_littlestone`: the same, with instances and hypotheses exchanged.
    - `threshold`: `instances` and `hypotheses`, in the order of the definition.
    - `star`: a `centre`, `instances`, and for each of those one of `hypotheses`.
    - `teaching`: the hardest `hypothesis`, its `instances`, and `teaching_sets` for all.
    - `recursive_teaching`: a `subclass` in which no hypothesis is easier to teach, and the `plan` of removals.
      `teaching_sets` and `plan` are checked too, and are None if the search stopped early.
    - `halving_best`, `halving_worst`: Nature's `positions`, starting with the first. Each has an `instance` and
      `replies`: to a `prediction`, a `label` and the `next` position. `halving_best` answers every tied
      prediction, and `halving_worst` picks one.
    - `eluder`: a `hypothesis`, and the chain's `instances` in order.
    - `min_teaching`: a `hypothesis` with its `instances`. `no_clash` has `teaching_sets` of those for all.
    - Both compressions: the `instances` that split the class in different ways, and `reconstructions`: for what
      is `kept`, their `labels`.
    - `hollow_star`: `instances`, and for each the one of `hypotheses` that departs from the sample there alone.
    - `ds`, `strongly_shattered`: `instances`, and `hypotheses` that show the patterns.
    - `max_degree`: a `hypothesis` and its `neighbours`. `degeneracy` and `density` have a `subclass`.
    - A game: its `certificate`.
    """

    def __init__(self, details: dict[str, Measurement]) -> None:
        self.details = details

    def __getitem__(self, name: str) -> Amount | None:
        return self.details[name if name in self.details else standard_name(str(name))].value

    def __getattr__(self, name: str) -> Amount | None:
        if not {name, standard_name(name)} & set(vars(self).get("details", ())):
            raise AttributeError(f"{name!r} is not among the measures that were computed")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.details)

    def __len__(self) -> int:
        return len(self.details)

    def __bool__(self) -> bool:
        return all(one.status != "unknown" for one in self.details.values())

    @property
    def verdict(self) -> Literal["exact", "unknown"]:
        return "exact" if self else "unknown"

    def __repr__(self) -> str:
        def shown(one: Measurement) -> str:
            if one.status == "unknown":
                return f"{one.lower}..{'' if one.upper is None else one.upper}"
            return str(one.value)

        return f"<Dimensions: {', '.join(f'{name}={shown(one)}' for name, one in self.details.items())}>"
