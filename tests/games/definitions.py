"""Each game's value by brute force, from its definition in docs/games.md. A cell that is None is undefined.

`CASES[name]` draws the arguments of `mistake_bound` for a table, and gives the value that they should have.
"""

from fractions import Fraction
from functools import cache
from itertools import permutations

from eascheck.game.rules.costs import Costs

CASES = {}


def case(name, labels=(2, 3, 4)):
    def register(function):
        CASES[name] = function, labels
        return function

    return register


def sides(space, x):
    labels = {row[x] for row in space} - {None}
    return {y: frozenset(row for row in space if row[x] == y) for y in labels}


def splits(space):
    every = (sides(space, x) for x in range(len(next(iter(space)))))
    return [split for split in every if len(split) > 1]


def fixed_point(step):
    """`step(value, space, …)` as a recursive function."""
    value = cache(lambda *arguments: step(value, *arguments))
    return value


def labels_of(rows):
    return sorted({y for row in rows for y in row} - {None})


def costly(rows, actions, cost):
    @fixed_point
    def value(value, space):
        rounds = (
            min(max(cost(a, y) + value(side) for y, side in split.items()) for a in actions)
            for split in splits(space)
        )
        return max(rounds, default=0)

    return value(rows)


@case("standard")
def standard(rows, random):
    return {}, costly(rows, labels_of(rows), lambda a, y: int(a != y))


@case("absolute")
def absolute(rows, random):
    return {"game": "absolute"}, costly(rows, labels_of(rows), lambda a, y: abs(a - y))


@case("squared")
def squared(rows, random):
    return {"game": "squared"}, costly(rows, labels_of(rows), lambda a, y: (a - y) ** 2)


@case("costs")
def costs(rows, random):
    prices, labels = [0, 1, 1, 2, 5, Fraction(1, 2), Fraction(2, 3)], labels_of(rows)
    table = {a: {y: 0 if a == y else random.choice(prices) for y in labels} for a in [*labels, "pass"]}
    return {"game": Costs(table)}, costly(rows, table, lambda a, y: table[a][y])


@case("bandit")
def bandit(rows, random):
    horizon = random.choice([None, None, 0, 1, 2, 3])

    @fixed_point
    def value(value, space):
        def after(split, y):
            return value(frozenset().union(*(side for label, side in split.items() if label != y)))

        return max((1 + min(after(split, y) for y in split) for split in splits(space)), default=0)

    return {"game": "bandit", "horizon": horizon}, min(value(rows), 99 if horizon is None else horizon)


@case("list")
def lists(rows, random):
    k = random.randint(1, 3)

    @fixed_point
    def value(value, space):
        return max(
            (1 + sorted(map(value, s.values()))[-k - 1] for s in splits(space) if len(s) > k), default=0
        )

    return {"game": f"list:{k}"}, value(rows)


@case("abstain")
def abstain(rows, random):
    k = random.randint(0, 2)

    @fixed_point
    def value(value, space, k):
        def worth(split):
            risks = [max(value(side, k - (y != guess)) for y, side in split.items()) for guess in split if k]
            return min([1 + max(value(side, k) for side in split.values()), *risks])

        return max(map(worth, splits(space)), default=0)

    return {"game": f"abstain:{k}"}, value(rows, k)


@case("self-directed")
def self_directed(rows, random):
    @fixed_point
    def value(value, space):
        two_largest = (sorted(map(value, split.values()))[-2:] for split in splits(space))
        return min((max(a, 1 + b) for b, a in two_largest), default=0)

    return {"game": "self-directed"}, value(rows)


@case("membership")
def membership(rows, random):
    @fixed_point
    def value(value, space):
        return min((1 + max(map(value, split.values())) for split in splits(space)), default=0)

    return {"game": "membership"}, value(rows)


@case("equivalence")
def equivalence(rows, random):
    @fixed_point
    def value(value, space):
        def left(g):
            return [side for x, said in enumerate(g) for y, side in sides(space, x).items() if y != said]

        return (
            0 if len(space) == 1 else min(1 + max(map(value, left(g))) for g in rows if space not in left(g))
        )

    return {"game": "equivalence"}, value(rows)


def in_order(space, order):
    if not order or not (split := sides(space, order[0])):
        return 0
    later = {y: in_order(side, order[1:]) for y, side in split.items()}
    return min(max((guess != y) + worth for y, worth in later.items()) for guess in later)


def over_orders(rows):
    return [in_order(rows, order) for order in permutations(range(len(next(iter(rows)))))]


@case("best-order")
def best_order(rows, random):
    return {"game": "best-order"}, min(over_orders(rows))


@case("worst-order")
def worst_order(rows, random):
    return {"game": "worst-order"}, max(over_orders(rows))


def guess(later, randomized):
    """What a round is worth."""
    if not randomized:
        return min(max((a != y) + worth for y, worth in enumerate(later)) for a in range(len(later)))
    # The least level at which the chances that hold every label to it add up to no more than 1.
    levels = {
        max(later),
        *(
            Fraction(sum(s) + len(s) - 1, len(s))
            for n in range(len(later))
            for s in permutations(later, n + 1)
        ),
    }
    return min(
        level for level in levels if level >= max(later) and sum(max(0, 1 + w - level) for w in later) <= 1
    )


def regrets(rows, randomized):
    """The value, as a function of each row's mistakes so far and the rounds that are left."""
    labels = labels_of(rows) if len(labels_of(rows)) > 1 else [rows[0][0], None]

    @fixed_point
    def value(value, losses, left):
        def later(x):
            return [
                value(tuple(n + (row[x] != y) for n, row in zip(losses, rows, strict=True)), left - 1)
                for y in labels
            ]

        return max(guess(later(x), randomized) for x in range(len(rows[0]))) if left else -min(losses)

    return value


@case("regret", (2, 2, 3))
def regret(rows, random):
    horizon, randomized = random.randint(0, 4), random.random() < 0.5
    value = regrets(sorted(rows), randomized)((0,) * len(rows), horizon)
    return {"game": "regret", "horizon": horizon, "randomized": randomized}, value


@case("apple", (2,))
def apple(rows, random):
    horizon = random.randint(0, 5)

    @fixed_point
    def value(value, unseen, left):
        """`unseen` pairs each target that is left with the mistakes that it would have made unseen."""

        def tasted(x):
            parts = {y: frozenset((row, n) for row, n in unseen if row[x] == y) for y in (0, 1)}
            return max(1 - y + value(part, left - 1) for y, part in parts.items() if part)

        def passed(x):
            return value(frozenset((row, n + row[x]) for row, n in unseen), left - 1)

        if not left:
            return max(n for _, n in unseen)
        return max(min(tasted(x), passed(x)) for x in range(len(next(iter(rows)))))

    return {"game": "apple", "horizon": horizon}, value(frozenset((row, 0) for row in rows), horizon)
