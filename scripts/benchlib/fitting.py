"""Finds the constants with which the cost model best ranks a set of timed candidates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares  # type: ignore[import-untyped]

from benchlib.estimator import Estimator, Trial

# The model has to rank rivals, so this much of the error that they have in common is forgiven.
FORGIVEN_SHARE = 0.8
# Errors beyond this, as a difference of logarithms, count linearly: some timings are disturbed.
USUAL_ERROR = 0.05
# A constant that changes by a factor of e costs as much as this error of one set of rivals. The
# search only times what the old constants favour, so the trials alone would not hold all in place.
COST_OF_CHANGE = 0.1


def rivalry(trial: Trial) -> tuple[object, ...]:
    """Whole recipes of a problem compete, and so do kernels for one pass of one outline."""
    outline, *kernels = trial.recipe.split(" [")
    is_whole = trial.pass_number < 0 or len(kernels) == 1
    return (trial.problem,) if is_whole else (trial.problem, outline, trial.pass_number)


def fit(estimator: Estimator, trials: Sequence[Trial]) -> dict[str, float]:
    """Least squares on the logarithms of times and constants, starting from the shipped ones."""
    estimator.add(trials)
    numbers: dict[tuple[object, ...], int] = {}
    sets = np.array([numbers.setdefault(rivalry(trial), len(numbers)) for trial in trials])
    sizes = np.bincount(sets)
    measured = np.log([trial.time_us for trial in trials])
    # A set weighs as the root of its size.
    weights = sizes[sets] ** -0.25

    def constants(changes: NDArray[np.float64]) -> dict[str, float]:
        pairs = zip(estimator.shipped.items(), np.exp(changes), strict=True)
        return {name: float(value * factor) for (name, value), factor in pairs}

    def residuals(changes: NDArray[np.float64]) -> NDArray[np.float64]:
        errors = np.log(estimator.estimate(constants(changes))) - measured
        errors -= FORGIVEN_SHARE * (np.bincount(sets, errors) / sizes)[sets]
        softened = errors / (1 + (errors / USUAL_ERROR) ** 2) ** 0.25
        return np.concatenate([weights * softened, COST_OF_CHANGE * changes])

    solution = least_squares(residuals, np.zeros(len(estimator.shipped)), max_nfev=200)
    return {name: float(f"{value:.3g}") for name, value in constants(solution.x).items()}
