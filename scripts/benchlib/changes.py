"""Tells a change of speed from noise, by the ranks of timed rounds: a few are always disturbed."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from .rows import Row

# Rounds that differ only by chance pass this many standard deviations once in a hundred times.
SIGNIFICANT_DEVIATIONS = 2.33
# No order of fewer rounds is that unlikely.
FEWEST_ROUNDS = 5
FEWEST_PAIRS = 6


@dataclass(frozen=True)
class Change:
    ratio: float  # The new time over the old.
    is_significant: bool


def judge_differences(differences: Sequence[float], deviation: float) -> Change:
    """Of logarithms. `deviation` is that of the number of positive ones, if nothing has changed."""
    excess = sum((difference > 0) - (difference < 0) for difference in differences) / 2
    ratio = math.exp(statistics.median(differences))
    return Change(ratio, abs(excess) >= SIGNIFICANT_DEVIATIONS * deviation)


def paired_change(old: Sequence[float], new: Sequence[float]) -> Change:
    """The sign test, and the median of the rounds' ratios."""
    logs = [math.log(after / before) for before, after in zip(old, new, strict=True)]
    return judge_differences(logs, math.sqrt(len(logs)) / 2)


def unpaired_change(old: Sequence[float], new: Sequence[float]) -> Change:
    """The test of Mann and Whitney, and the median of the ratios of all rounds to all."""
    logs = [math.log(after / before) for before in old for after in new]
    return judge_differences(logs, math.sqrt(len(logs) * (len(old) + len(new) + 1) / 12))


def find_change(old: Row, new: Row, scale: float, took_turns: bool) -> Change:
    """`scale` brings the new times to the old run's unit."""
    rounds = [scale * time_us for time_us in new.rounds_us]
    if took_turns and len(old.rounds_us) == len(rounds) >= FEWEST_PAIRS:
        return paired_change(old.rounds_us, rounds)
    if min(len(old.rounds_us), len(rounds)) >= FEWEST_ROUNDS:
        return unpaired_change(old.rounds_us, rounds)
    # Disturbances only add time, and one slow round must not hide a regression: so not max_us.
    noise_us = old.median_us - old.min_us + scale * (new.median_us - new.min_us)
    new_us = scale * new.median_us
    return Change(new_us / old.median_us, abs(new_us - old.median_us) > noise_us)
