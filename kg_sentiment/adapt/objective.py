"""The objective that the learner minimises: a convex loss over posts, and an elastic-net penalty on each change."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.special import expit

PROHIBITIVE = 1e9  # a penalty that allows no change
_SEARCH = {"maxiter": 100, "maxcor": 5, "gtol": 1e-3, "ftol": 1e-5}


class Loss(Protocol):
    """How far each post's margin is from what is known of the post. A margin is a score, or an intensity."""

    @property
    def weights(self) -> np.ndarray: ...

    def __call__(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By post, before its weight: the loss, and its first and second derivatives."""


@dataclass(frozen=True)
class SquaredLoss:
    """`½ (margin − target)²`. A teacher's reading saturates, so going beyond a sure one costs only `1 − sureness`."""

    targets: np.ndarray
    sureness: np.ndarray
    weights: np.ndarray

    def __call__(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        errors = margins - self.targets
        curvatures = 1 - self.sureness * (errors * self.targets > 0)
        return curvatures * errors**2 / 2, curvatures * errors, curvatures


@dataclass(frozen=True)
class LogisticLoss:
    """The cross-entropy of yes-or-no labels, where the chance of a yes is `expit(slope · margin)`."""

    is_yes: np.ndarray
    slope: float
    weights: np.ndarray

    def __call__(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        logits = self.slope * margins
        chances = expit(logits)
        losses = np.logaddexp(0, logits) - self.is_yes * logits
        return losses, self.slope * (chances - self.is_yes), self.slope**2 * chances * (1 - chances)


class Penalty(NamedTuple):
    ridge: float  # on half the square of each change
    lasso: float  # on its size; it keeps terms with little evidence exactly as they were
    intercept: float  # on half the square of the intercept
    frequency_power: float = 0.0  # a term's ridge grows as its frequency in the language, to this power


class Solution(NamedTuple):
    changes: np.ndarray
    intercept: float
    standard_errors: np.ndarray  # of each change, with the others held fixed
    margins: np.ndarray  # by post, after the changes


def minimise(
    design: sparse.csr_array, margins: np.ndarray, loss: Loss, penalty: Penalty, limits: np.ndarray,
    stiffness: np.ndarray | None = None,
) -> Solution:  # fmt: skip
    """Minimise `Σ weight_i · loss_i(margin_i + x_i·β + b) + Σ (½ ridge · β_j² + lasso · |β_j|) + ½ intercept · b²`.

    Each β_j lies between 0 and `limits[j]`, so that a limit of 0 fixes a term. `stiffness[j]` multiplies its ridge,
    and the root of that its lasso. The objective is strictly convex, and each step of L-BFGS-B is linear in the cells
    of the design matrix.

    >>> loss = SquaredLoss(np.array([2.0, -2.0]), np.zeros(2), np.ones(2))
    >>> design = sparse.csr_array([[1.0, 1.0], [-1.0, 0.0]])
    >>> minimise(design, np.zeros(2), loss, Penalty(2, 0, 1), np.array([9.0, 0.0])).changes.round(2).tolist()
    [1.0, 0.0]
    """
    free = np.flatnonzero(limits)
    columns = sparse.hstack([design[:, free], np.ones((len(margins), 1))], format="csr")
    factors, transposed = np.ones(len(free)) if stiffness is None else stiffness[free], columns.T.tocsr()
    lassos = np.append(penalty.lasso * np.sqrt(factors) * np.sign(limits[free]), 0)
    ridges, squares = np.append(penalty.ridge * factors, penalty.intercept), transposed.power(2)

    def standard_errors(margins: np.ndarray) -> np.ndarray:
        return 1 / np.sqrt(squares @ (loss.weights * loss(margins)[2]) + ridges)

    # Common and rare terms differ in curvature by orders of magnitude, so the search runs in units that even it out.
    units = standard_errors(np.zeros(len(margins)))

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        changes = units * scaled
        losses, slopes, _ = loss(margins + columns @ changes)
        total = (loss.weights * losses).sum() + (changes * (ridges * changes / 2 + lassos)).sum()
        return total, units * (transposed @ (loss.weights * slopes) + ridges * changes + lassos)

    lowest, highest = np.append(limits[free].clip(max=0), -np.inf), np.append(limits[free].clip(min=0), np.inf)
    bounds, start = Bounds(lowest / units, highest / units), np.zeros(len(units))
    found = units * minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=_SEARCH).x
    fitted, (changes, errors) = margins + columns @ found, np.zeros((2, len(limits)))
    changes[free], errors[free] = found[:-1], standard_errors(fitted)[:-1]
    return Solution(changes, float(found[-1]), errors, fitted)
