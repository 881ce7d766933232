"""The ceilings that the checker takes from the rules, for the games that the Lean development does not define.

The tests compare `volume` and `guessing_cost`, and `line` of the binary rounds, with the rules' own arithmetic.
"""

from collections.abc import Iterable
from math import comb
from typing import Any

import sympy
from z3 import And, Bools, If, Ints, Not, Or, Reals

from proofs.kernel.smt import Implication
from proofs.kernel.statements import lemma
from proofs.kernel.steps import Steps
from proofs.kernel.symbolic import Identity


def volume(rounds: int, spares: Iterable[int]) -> int:
    """Of hypotheses that have so many errors to spare."""
    return sum(comb(rounds, i) for spare in spares for i in range(spare + 1))


def guessing_cost(rounds: Any, labels: Any) -> Any:
    return rounds * (1 - 1 / labels)


@lemma(
    "checker: K errors",
    "induction on q",
    "volumes add over hypotheses",
    "C(q, 0) = C(q, q) = 1, and C(q, k) = 0 for k > q",
)
def volume_bound() -> Steps:
    """Forcing q mistakes needs volume 2^q, where k errors to spare count as C(q, 0) + … + C(q, k)."""
    k, rest = sympy.symbols("k rest", integer=True, positive=True)
    q = k + rest
    yield Identity(
        "Pascal's rule, term by term: a hypothesis's volume is its volume if right plus its volume if wrong",
        value=sympy.binomial(q - 1, k) + sympy.binomial(q - 1, k - 1),
        equals=sympy.binomial(q, k),
        but_not=sympy.binomial(q, k - 1),
        at={k: 2, rest: 3},
    )
    right, wrong = Ints("right wrong")
    gives_one, gives_other = Bools("gives_one gives_other")
    after_both = If(gives_one, right, wrong) + If(gives_other, right, wrong)
    yield Implication(
        "however many labels there are, a hypothesis's volumes after two of them add up to at most its own",
        given=[wrong <= right, Not(And(gives_one, gives_other))],
        then=after_both <= right + wrong,
        but_not=after_both == right + wrong,
    )
    predicted, revealed, power = Ints("predicted revealed power")  # power is 2^(q − 1)
    yield Implication(
        "a mistake of the label with most volume takes a volume below 2^q to one below 2^(q−1)",
        given=[predicted + revealed < 2 * power, revealed <= predicted],
        then=revealed < power,
        but_not=predicted < power,
    )


@lemma("checker: randomized", "induction on the rounds", "no right prediction costs more than 0")
def uniform_guessing() -> Steps:
    """Guessing uniformly among k labels, T rounds cost at most T(1 − 1/k) in expectation."""
    rounds, labels, if_right, if_wrong, later = Reals("rounds labels if_right if_wrong later")
    expected = (if_right + (labels - 1) * if_wrong) / labels + later
    yield Implication(
        "one more round adds at most 1 − 1/k, whichever label comes",
        given=[labels >= 1, if_right <= 0, if_wrong <= 1, later <= guessing_cost(rounds - 1, labels)],
        then=expected <= guessing_cost(rounds, labels),
        but_not=expected < guessing_cost(rounds, labels),
    )


@lemma(
    "checker: K errors, randomized",
    "induction on the rounds",
    "randomized-round",
    "weights add over hypotheses",
    "the logarithm is increasing, and turns products into sums",
)
def weight_bound() -> Steps:
    """If k errors to spare weigh β^-k, a state of weight W is worth at most ln W / (2 ln(2 / (1 + β)))."""
    beta, weight, if_wrong, a, b = Reals("beta weight if_wrong a b")
    yield Implication(
        "a hypothesis weighs no more after either label, and at most 1 + β times as much after the two together",
        given=[beta > 0, beta < 1, weight >= 1, Or(if_wrong == beta * weight, if_wrong == 0)],
        then=And(if_wrong <= weight, weight + if_wrong <= (1 + beta) * weight),
        but_not=weight + if_wrong < (1 + beta) * weight,
    )
    yield Implication(
        "so the product of the two weights is at most ((1 + β) W / 2)²",
        given=[a >= 0, b >= 0, a + b <= (1 + beta) * weight],
        then=4 * a * b <= ((1 + beta) * weight) * ((1 + beta) * weight),
        but_not=4 * a * b < ((1 + beta) * weight) * ((1 + beta) * weight),
    )
    total, share = sympy.symbols("total share", positive=True)  # share is (1 + β) / 2
    divisor = -2 * sympy.log(share)
    yield Identity(
        "at that product, half a mistake and the mean of the two bounds make the state's own bound",
        value=(1 + sympy.log((share * total) ** 2) / divisor) / 2,
        equals=sympy.log(total) / divisor,
        but_not=sympy.log(share * total) / divisor,
        at={total: 4, share: sympy.Rational(3, 4)},
    )


@lemma(
    "checker: regret",
    "induction on the rounds",
    "randomized-round",
    "a hypothesis errs j times on at most C(T, j) paths of a complete tree of depth T",
)
def regret_tree() -> Steps:
    """In the game of regret Nature loses nothing by playing down a complete tree, whose paths can be counted."""

    def greater(p: Any, q: Any) -> Any:
        return If(p >= q, p, q)

    def near(p: Any, q: Any) -> Any:
        return And(p - q <= 1, q - p <= 1)

    a, b, c, d = Reals("a b c d")
    for learner, split in (
        ("without coins", lambda p, q: 1 - greater(-p, -q)),
        ("with a coin", lambda p, q: (1 + p + q) / 2),
    ):
        first, second = greater(greater(a, b), split(a, b)), greater(greater(c, d), split(c, d))
        yield Implication(
            f"{learner}, games that are within 1 of each other after each label are so before it",
            given=[near(a, c), near(b, d)],
            then=near(first, second),
            but_not=first - second < 1,
        )
        yield Implication(
            f"{learner}, a round whose labels lead to games within 1 of each other is worth its split",
            given=[near(a, b)],
            then=first == split(a, b),
            but_not=first > greater(a, b),
        )
