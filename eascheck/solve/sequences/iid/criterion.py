"""Whether a sequence class is learnable under every distribution.

An accepted run ends up in one recurrent component, and goes round its phases. If one prediction covers each
phase's labels, those predictions form a periodic *tail* that covers the run from there on. Prefixes are
countable, so the class is effectively countable, and learnable in any order. If some phase has no cover, its
labels can be chosen independently at instances far enough apart, and `HardDistribution` defeats every learner.
"""

from functools import cached_property
from typing import Any

import numpy as np

from eascheck.game.natures import Target
from eascheck.model.automata import Automaton
from eascheck.model.certificates import Certificate, Verification, verify_problem
from eascheck.model.digraphs import Word, shortest_paths
from eascheck.model.labels import ordered
from eascheck.model.losses import Loss
from eascheck.model.problems import pose
from eascheck.model.sequences import Lasso, SequenceClass
from eascheck.runtime.arguments import expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError
from eascheck.runtime.notebooks import Printed
from eascheck.runtime.resources import Resources, collector_paused
from eascheck.solve.sequences.covers import Covers
from eascheck.solve.sequences.iid.distributions import HardDistribution
from eascheck.solve.sequences.iid.learner import IidLearner
from eascheck.solve.sequences.iid.littlestone import littlestone_finite
from eascheck.solve.sequences.iid.loops import ConflictingLoops, conflicting_loops
from eascheck.solve.sequences.iid.words import least_rotation


class IidLearnability(Printed):
    """The verdict, "effectively_countable" or "effectively_uncountable", with its evidence.

    It is true if the class is effectively countable under distributions of full support, which is when one
    learner makes finitely many mistakes on each target under every distribution and in every order.
    """

    def __init__(self, covers: Covers) -> None:
        self.problem, self._covers, self._buchi = covers.problem, covers, covers.problem.sequences.buchi
        self._phases = {number: self._buchi.phases.labels[number] for number in self._buchi.anchors}
        uncovered = (
            (number, phase)
            for number, phases in self._phases.items()
            for phase, labels in enumerate(phases)
            if covers.of(labels) is None
        )
        self._uncovered = next(uncovered, None)
        self.verdict = "effectively_countable" if self else "effectively_uncountable"

    def __bool__(self) -> bool:
        return self._uncovered is None

    def __repr__(self) -> str:
        return f"<IidLearnability: {self.verdict}>"

    @cached_property
    def littlestone_finite(self) -> bool | None:
        """Whether one bound on the mistakes holds in every order; None unless the loss is classification."""
        return littlestone_finite(self._buchi) if self.problem.loss.is_classification else None

    @cached_property
    def full_support(self) -> bool | None:
        """Whether it is learnable under all distributions of full support or under none; None if not known."""
        if self:
            return True
        # In such a component the loss is classification, and the class uncountable: Theorem 11 applies.
        is_classification = (
            any(len(labels) > 1 for labels in phases) and all(map(self._covers.tells_apart, set(phases)))
            for phases in self._phases.values()
        )
        return False if any(is_classification) else None

    @property
    def tails(self) -> tuple[Lasso, ...]:
        """Periodic sequences. From some instance on, each member has zero loss against a shift of one."""
        self._require(True, "cover")
        return self._tails

    @cached_property
    def cover(self) -> SequenceClass:
        """A countable class that covers this one: any finite word, and then one of the `tails`."""
        loops, own = [tail.loop for tail in self.tails], self.problem.sequences.labels
        labels = ordered([*own, *(label for loop in loops for label in loop)])
        code = {label: i for i, label in enumerate(labels)}
        edges, size = [(0, code[label], 0) for label in own], 1
        for loop in loops:
            edges += [(0, code[label], size) for label in own]
            edges += [(size + i, code[label], size + (i + 1) % len(loop)) for i, label in enumerate(loop)]
            size += len(loop)
        return SequenceClass(
            Automaton(size, (0,), np.array(edges), labels, "buchi", frozenset(range(1, size)))
        )

    def learner(self) -> IidLearner:
        """A fresh learner for instances in any order, with repeats, however large."""
        self._require(True, "learner for every order")
        return self.attempt()

    def attempt(self) -> IidLearner:
        """The same learner for any class, with no guarantee: where a phase has no cover, it picks a label."""
        return IidLearner(self._covers, self._tails)

    @cached_property
    def distribution(self) -> HardDistribution:
        """A distribution of full support under which every learner errs infinitely often on some target."""
        self._require(False, "distribution that defeats every learner")
        return HardDistribution(self.problem.sequences, self._loops)

    def adversary(self, seed: Any = None) -> Target:
        """A Nature, for `play`, that labels endless draws from `distribution` by a random one of its targets."""
        rng = np.random.default_rng(seed)
        return Target(self.distribution.target(rng), self.distribution.draws(rng))

    @cached_property
    def certificate(self) -> Certificate:
        return Certificate.of(self.verdict, None, {"kind": "iid", **self.proof()})

    def verify(self, timeout: float | None = None) -> Verification:
        """Have the independent checker confirm the verdict."""
        return verify_problem(self.problem, self.certificate, Budget(timeout), Resources())

    def proof(self) -> dict[str, Any]:
        """The certificate's fields, which eascheck/checker/sequences.py defines."""
        if self:
            anchors = self._buchi.anchors
            return {"cycles": [[anchors[number], list(self._predictions(number))] for number in anchors]}
        found = self._loops
        loops = [[self._covers.numbers(loop.labels), list(loop.states)] for loop in found.loops]
        return {"state": found.state, "loops": loops, "places": list(found.places)}

    def _predictions(self, component: int) -> Word:
        return tuple([self._covers.prediction((), labels) for labels in self._phases[component]])

    @cached_property
    def _tails(self) -> tuple[Lasso, ...]:
        """One for each cycle of predictions, in step with the shortest run that reaches it."""
        buchi, labels = self._buchi, self.problem.loss.labels
        tails: dict[Word, Lasso] = {}
        for state, (distance, _, _) in shortest_paths(buchi.start, buchi.out.__getitem__).items():
            if buchi.anchors.get(buchi.component[state]) == state:
                word = self._predictions(buchi.component[state])
                if (key := least_rotation(word)[0]) not in tails:
                    turn = -distance % len(word)
                    tails[key] = Lasso((), [labels[y] for y in word[turn:] + word[:turn]])
        return tuple(tails.values())

    @cached_property
    def _loops(self) -> ConflictingLoops:
        assert self._uncovered is not None
        return conflicting_loops(self._buchi, self._covers, *self._uncovered)

    def _require(self, learnable: bool, what: str) -> None:
        if bool(self) != learnable:
            other = "learner()" if self else "distribution"
            raise InputError(
                f"the class is {self.verdict.replace('_', ' ')} under this loss, so it has no {what}; "
                f"see iid_learnability(hypotheses, loss).{other}"
            )


@collector_paused()
def iid_learnability(hypotheses: SequenceClass, loss: Loss | None = None) -> IidLearnability:
    """Decide, in linear time, whether a sequence class is learnable under every distribution.

    >>> found = iid_learnability(SequenceClass("(0|1)*(01)^w"))
    >>> found.verdict, found.tails, found.littlestone_finite
    ('effectively_countable', (<Lasso: (01)^w>,), False)
    """
    expect("hypotheses", hypotheses, SequenceClass)
    return IidLearnability(Covers(pose(hypotheses, loss)))


@collector_paused()
def iid_learner(hypotheses: SequenceClass, loss: Loss | None = None) -> IidLearner:
    """A fresh learner that makes finitely many mistakes on each member, on instances in any order.

    Raises `InputError` if there is none. The learner keeps its examples. If a shift of a tail covers the target
    past instance T, it makes at most T mistakes up to T, and fewer past T than the tails' total length. On an
    automaton of up to 512 states it also errs only where the examples leave labels that have no cover, and refuses
    a label that no member fits.

    >>> learner = iid_learner(SequenceClass("0*1^w"))
    >>> learner.update(10**30, 0)
    >>> learner.predict(7), learner.predict(10**40)
    (0, 1)
    """
    return iid_learnability(hypotheses, loss).learner()
