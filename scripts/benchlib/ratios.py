"""Ratios of figures, problem by problem."""

import math
import statistics
from collections.abc import Iterable, Mapping

from .rows import Problem


def divide(above: Mapping[Problem, float], below: Mapping[Problem, float]) -> dict[Problem, float]:
    """Over the problems for which both have a figure above zero."""
    return {
        problem: above[problem] / value
        for problem, value in below.items()
        if value > 0 and above.get(problem, 0) > 0
    }


def least(*figures: Mapping[Problem, float]) -> dict[Problem, float]:
    """Over the problems that any has."""
    problems = (problem for each in figures for problem in each)
    return {problem: min(each.get(problem, math.inf) for each in figures) for problem in problems}


def geometric_mean(values: Iterable[float]) -> float:
    """Of those above zero, which leaves out NaN and exact results. NaN if there is none."""
    positive = [value for value in values if value > 0]
    return statistics.geometric_mean(positive) if positive else math.nan
