"""The report's table of the fusion suite."""

import math
from dataclasses import dataclass

from .markdown import bold_if, code, number, section, text
from .rows import Row
from .runs import FUSION, MODEL, Device, Run, label


@dataclass(frozen=True)
class Comparison:
    """tunefft on `problem` beside a peer on the same, or else beside itself on `plain`."""

    problem: str
    peer: str = ""
    plain: str = ""
    is_speedup: bool = True
    goal: float = math.nan

    def misses(self, ratio: float) -> bool:
        return ratio < self.goal if self.is_speedup else ratio > self.goal


COMPARISONS = (
    Comparison("conv-f32-4096", peer="cufft", goal=2.3),
    Comparison("conv-f32-4096", peer="vkfft", goal=1),
    Comparison("rconv-f32-4096", peer="cufft"),
    Comparison("conv-f32-256x256", peer="cufft"),
    Comparison("conv-f32-256x256", peer="vkfft"),
    Comparison("power-f32-1024", plain="c2c-f32-1024", is_speedup=False, goal=1.1),
    Comparison("c2c-f16-1024", plain="c2c-f32-1024", goal=1.6),
    Comparison("dct2-f32-1024", plain="r2c-f32-1024", is_speedup=False, goal=1.25),
    Comparison("dct3-f32-1024", plain="r2c-f32-1024", is_speedup=False),
    Comparison("dct4-f32-1024", plain="r2c-f32-1024", is_speedup=False),
    *(Comparison(f"dct{kind}-f32-1024", peer="vkfft") for kind in (2, 3, 4)),
)

LEAD = """\
`conv` and `rconv` are complex and real circular convolutions with one filter, whose spectrum is
ready. cuFFT runs its forward transform, a multiply kernel and its inverse. VkFFT runs its own
convolution, [mended in two lines](method.md#pipelines). `power` is a window, the
transform and the squared magnitude, through callbacks. `f16` is half storage on both sides.

Both sides of a row have the same batch. Times are in microseconds. "Model" is the ratio with
`tunefft-model` in place of `tunefft`. The goals are for a GPU, where bold marks a miss."""


def find_pair(run: Run, comparison: Comparison, library: str) -> tuple[Row, Row] | None:
    rows = {(row.problem.name, row.library): row for row in run.rows}
    ours = rows.get((comparison.problem, library))
    other = rows.get((comparison.plain or comparison.problem, comparison.peer or library))
    return (ours, other) if ours and other and ours.problem.batch == other.problem.batch else None


def time_cell(row: Row) -> str:
    return number(row.median_us, ".1f") if row.status == "ok" else bold_if(row.is_ours, row.status)


def ratio_cell(device: Device, comparison: Comparison, pair: tuple[Row, Row] | None) -> str:
    if not pair or any(row.status != "ok" for row in pair):
        return ""
    ours, other = (row.median_us for row in pair)
    ratio = other / ours if comparison.is_speedup else ours / other
    style = ".3f" if abs(ratio - comparison.goal) < 0.005 else ".2f"
    return bold_if(comparison.misses(ratio) and not device.is_cpu, number(ratio, style))


def comparison_cells(device: Device, run: Run, comparison: Comparison) -> list[str]:
    pair = find_pair(run, comparison, run.subject)
    if not pair:
        return []
    bound = "at least" if comparison.is_speedup else "at most"
    return [
        code(comparison.problem),
        text(label(comparison.peer)) or code(comparison.plain),
        *map(time_cell, pair),
        "speed-up" if comparison.is_speedup else "time ratio",
        ratio_cell(device, comparison, pair),
        ratio_cell(device, comparison, find_pair(run, comparison, MODEL)),
        "" if math.isnan(comparison.goal) else f"{bound} {number(comparison.goal)}",
    ]


def fusion_table(device: Device) -> str:
    run = device.runs.get(FUSION)
    if not run:
        return ""
    header = ("Problem", "Beside", run.subject, "The other", "Figure", "Ratio", "Model", "Goal")
    rows = [cells for each in COMPARISONS if (cells := comparison_cells(device, run, each))]
    return section("Fused pipelines", LEAD, header, rows)
