"""Classes of infinite sequences: bounded, finite on each target, or unlearnable."""

from collections.abc import Iterator

from eascheck.model.answers import Answer
from eascheck.model.sequences import Lasso
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError
from eascheck.solve.sequences.evidence import SequenceEvidence, Unbounded
from eascheck.solve.sequences.iid.criterion import iid_learnability, iid_learner
from eascheck.solve.sequences.rankings import SequenceRanking
from eascheck.solve.sequences.unrolling import prefixes
from eascheck.solve.sequences.verdicts import solve_sequences

__all__ = [
    "SequenceRanking",
    "hard_targets",
    "iid_learnability",
    "iid_learner",
    "prefixes",
    "sequence_ranking",
    "solve_sequences",
]


def sequence_ranking(answer: Answer) -> SequenceRanking:
    """Theorem 10's ranking, from a "bounded" or "finite" answer about a sequence class."""
    expect("answer", answer, Answer)
    if not isinstance(answer.evidence, SequenceEvidence):
        raise InputError("only a sequence class whose verdict is known has this ranking")
    return answer.evidence.ranking()


def hard_targets(answer: Answer, mistakes: int) -> Iterator[Lasso]:
    """Members of a class with no common bound. Any learner makes that many mistakes on one of them."""
    expect("answer", answer, Answer)
    if not isinstance(answer.evidence, Unbounded):
        raise InputError(f'hard targets come with "finite" and "unlearnable", not with "{answer.verdict}"')
    return answer.evidence.targets(mistakes)
