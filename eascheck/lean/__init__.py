"""An answer as a Lean theorem, in one file that `lean FILE` checks with no project and no download.

`games` says a problem in Lean's terms, `claims` draws the certificate from the solution, and `writing` puts them
together with the parts of `Eas/` that they need. The theorems about the papers, in `proofs/lean/`, build on `Eas/` too.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from eascheck.lean.writing import lean_proof
from eascheck.model.answers import Answer
from eascheck.runtime.arguments import PATH, expect
from eascheck.runtime.budget import Budget
from eascheck.runtime.errors import InputError
from eascheck.runtime.files import LEAN, PathLike, check_outputs, write_file
from eascheck.runtime.notebooks import Printed
from eascheck.solve.bounds import mistake_bound

if TYPE_CHECKING:
    from eascheck.solve.counterexamples import Finding


@dataclass(frozen=True)
class LeanFile(Printed):
    """A theorem that has been written, and that Lean has yet to check.

    `compiled` is whether Lean will evaluate the proof as compiled code, and not by its kernel alone.
    """

    path: Path
    statement: str
    compiled: bool
    verdict: str = "written"


def to_lean(
    answer: "Answer | Finding", path: PathLike, *, timeout: float | None = None, compiled: bool | None = None
) -> LeanFile:
    """Write the answer as a Lean theorem. This needs no Lean.

    Parameters
    ----------
    answer
        From `mistake_bound`. For what `find` returns, it is the optimal bound of that class, under its loss.
    timeout
        Seconds, after which `OutOfBudget` is raised and nothing is written.
    compiled
        False leaves even a large proof to the kernel, and True has even a small one evaluated as compiled code.
    """
    budget = Budget(timeout)
    check_outputs((expect("path", path, *PATH), LEAN))
    proof = lean_proof(answer if isinstance(answer, Answer) else _solved(answer, budget), budget, compiled)
    write_file(path, proof.text, LEAN)
    return LeanFile(Path(path), proof.statement, proof.compiled)


def _solved(finding: "Finding", budget: Budget) -> Answer:
    from eascheck.solve.counterexamples import Finding

    expect("answer", finding, Answer, Finding)
    if finding.hypotheses is None:
        raise InputError("find found no class, so there is nothing to write in Lean")
    answer = mistake_bound(finding.hypotheses, finding.loss, timeout=budget.remaining)
    budget.check()
    return answer
