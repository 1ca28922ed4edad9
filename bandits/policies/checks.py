"""Calling a policy that someone else wrote, so that its faults are named and do no harm."""

import inspect
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np

from bandits import limits
from bandits.arrays import Floats
from bandits.policies.contract import IndexPolicy, Policy, Time, is_built_in

Fault = Literal["raised", "wrote", "shape", "nan", "unrepeatable", "mixed"]
Scorer = Callable[[Floats, Floats, Time, Floats], Floats]

_MEANINGS: dict[Fault, str] = {
    "raised": "raised",
    "wrote": "wrote to its inputs",
    "shape": "returned the wrong shape",
    "nan": "returned NaN",
    "unrepeatable": "gave other scores for the same inputs",
    "mixed": "let one run's scores depend on another run",
}


class PolicyError(ValueError):
    """A policy broke the contract, at `line` of `file`."""

    def __init__(self, fault: Fault, file: str, line: int, detail: str = "") -> None:
        super().__init__(fault, file, line, detail)
        self.fault, self.file, self.line, self.detail = fault, file, line, detail

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: the policy {_MEANINGS[self.fault]} {self.detail}".strip()


def scorer(policy: Policy) -> Scorer:
    """`policy.scores`, checked on every call unless the policy is built in."""
    if is_built_in(policy):
        return policy.scores
    return lambda counts, sums, t, noise: checked(policy, policy.scores, counts, sums, t, noise)


def checked(policy: Policy, method: Callable[..., Any], counts: Floats, *rest: Any) -> Floats:
    """Call a method on read-only arrays, and insist on one number for each arm of each run."""
    arguments = [_read_only(a) if isinstance(a, np.ndarray) else a for a in (counts, *rest)]
    try:
        with np.errstate(all="ignore"):
            scores = np.asarray(method(*arguments), float)
    except (Exception, SystemExit) as error:
        raise raised(type(policy), error) from error
    if scores.shape != counts.shape:
        raise PolicyError("shape", *_place(type(policy)), f"{scores.shape} ≠ {counts.shape}")
    if np.isnan(scores).any():
        raise PolicyError("nan", *_place(type(policy)))
    return scores


def check_policy(policy: Policy) -> None:
    """Try a policy on made-up runs; raise `PolicyError` if it breaks the contract."""
    if not isinstance(policy, Policy):
        raise TypeError(f"expected an instance of bandits.Policy, such as ucb1(), not {policy!r}")
    if is_built_in(policy):
        return
    score, rng, runs, arms = scorer(policy), np.random.default_rng(0), 4, 3
    try:
        draws = limits.whole("draws", policy.draws(arms), 0, 1000)
    except Exception as error:
        raise raised(type(policy), error) from error
    for pulls in (0, 9, 60):
        counts = rng.multinomial(pulls, [1 / arms] * arms, runs) + policy.warm_up
        sums, t = rng.binomial(counts, 0.5).astype(float), int(counts[0].sum()) + 1
        seen, noise = counts.astype(float), rng.random((runs, draws))
        scores = score(seen, sums, t, noise).copy()
        if any(not np.array_equal(scores, score(seen, sums, t, noise)) for _ in range(20)):
            raise PolicyError("unrepeatable", *_place(type(policy)))
        alone = [score(seen[[run]], sums[[run]], t, noise[[run]])[0] for run in range(runs)]
        if not np.allclose(scores, alone, rtol=1e-12, atol=0):
            raise PolicyError("mixed", *_place(type(policy)))


def _read_only(array: Floats) -> Floats:
    view = array.view()
    view.flags.writeable = False
    return view


def _place(kind: type[Policy]) -> tuple[str, int]:
    """The file and first line of the method that the policy's author wrote."""
    method = getattr(kind, "bonus" if kind.scores is IndexPolicy.scores else "scores")
    code = getattr(inspect.unwrap(method), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (kind.__name__, 1)


def raised(kind: type[Policy], error: BaseException) -> PolicyError:
    """An exception from a policy's code, placed at the last line of that code that it passed."""
    file, line = _place(kind)
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename) == Path(file):
            line = frame.lineno or line
    if isinstance(error, ValueError) and "read-only" in str(error):
        return PolicyError("wrote", file, line)
    return PolicyError("raised", file, line, f"{type(error).__name__}: {error}")
