"""Fits the priorities of the search: for each rule, corrections to the log-odds that its prior states, and its cost."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from mallet.bench.results import Attempt
from mallet.errors import needing_extra

with needing_extra("data"):
    from scipy.optimize import minimize
    from scipy.special import expit

# Tuned: how far, in log-odds, a weight is expected to be from zero. A rule with little evidence keeps its prior.
BIAS_SPREAD, FEATURE_SPREAD = 0.7, 0.35
# Tuned: the evidence that a rule needs before its cost is fitted. Else the cost would be that of hopeless goals.
RUNS_FOR_COST = 20
NEGLIGIBLE = 0.02


class Correction(BaseModel):
    """As in `Mallet/Search/Priority.lean`."""

    weights: dict[str, float]
    millis: float | None
    #: The evidence: how often the rule ran on a goal that was proved in the end, and how often by it.
    runs: int
    wins: int


class Priorities(BaseModel):
    format: Literal["mallet-priorities"] = "mallet-priorities"
    version: Literal[1] = 1
    rules: dict[str, Correction]


def _fit_weights(attempts: Sequence[Attempt]) -> dict[str, float]:
    """Logistic regression, with the prior as an offset and a Gaussian penalty."""
    names = sorted({name for attempt in attempts for name in attempt.features})
    if not names:
        return {}
    values = np.array([[attempt.features.get(name, 0.0) for name in names] for attempt in attempts])
    priors, won = np.array([attempt.prior for attempt in attempts]), np.array([attempt.won for attempt in attempts])
    precision = np.array([BIAS_SPREAD if name == "bias" else FEATURE_SPREAD for name in names]) ** -2.0

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_odds = priors + values @ weights
        misfit = np.logaddexp(0, log_odds).sum() - log_odds[won].sum()
        return misfit + precision @ weights**2 / 2, values.T @ (expit(log_odds) - won) + precision * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(weight, 2) for name, weight in zip(names, weights, strict=True) if abs(weight) >= NEGLIGIBLE}


def _fit_rule(attempts: Sequence[Attempt]) -> Correction:
    evidence = [attempt for attempt in attempts if attempt.won is not None]
    times = [attempt.millis for attempt in attempts if "round" not in attempt.features]
    return Correction(
        weights=_fit_weights(evidence),
        millis=round(float(np.mean(times)), 1) if min(len(times), len(evidence)) >= RUNS_FOR_COST else None,
        runs=len(evidence),
        wins=sum(bool(attempt.won) for attempt in evidence),
    )


def fit(attempts: Iterable[Attempt]) -> Priorities:
    by_rule = defaultdict(list)
    for attempt in attempts:
        by_rule[attempt.rule].append(attempt)
    return Priorities(rules={rule: _fit_rule(by_rule[rule]) for rule in sorted(by_rule)})
