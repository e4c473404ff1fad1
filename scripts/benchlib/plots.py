"""The report's pictures. Each function gives None if the run has nothing for it."""

import math
from collections.abc import Iterable, Mapping

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from .ratios import divide, geometric_mean, least
from .rows import Problem
from .runs import COPY, MODEL, STAGED, TUNED, Run, label

# Colours that stay apart for colour-blind readers, each with a marker of its own.
STYLES = {
    TUNED: ("#0072b2", "o"),
    MODEL: ("#56b4e9", "P"),
    STAGED: ("#555555", "X"),
    "vkfft": ("#d55e00", "s"),
    "cufft": ("#009e73", "^"),
    "clfft": ("#cc79a7", "D"),
    "fftw": ("#e69f00", "v"),
}
OTHER_STYLE = ("#000000", "*")
LOSS_COLOUR = "#fbe3e0"
WIDTH_INCHES = 10
MAX_LISTED_PROBLEMS = 64
DISTANT_SPEEDUP = 2.5
# The ticks in each decade, for an axis that spans at least that factor.
LOG_TICKS = ((100, (1,)), (10, (1, 2, 5)), (0, (1, 1.5, 2, 3, 4, 6, 8)))

Figures = Mapping[Problem, float]


def literal(text: str) -> str:
    """Dollar signs would start mathematics."""
    return text.replace("$", r"\$")


def new_figure(title: str, height_inches: float) -> Figure:
    figure = Figure(figsize=(WIDTH_INCHES, height_inches), layout="constrained")
    figure.suptitle(literal(title), fontweight="bold")
    return figure


def mark(axes: Axes, library: str, x: list[float], y: list[float]) -> None:
    """Peers are hollow and on top, so that a tie hides nobody."""
    colour, marker = STYLES.get(library, OTHER_STYLE)
    is_ours = library in (TUNED, MODEL, STAGED)
    axes.plot(
        x,
        y,
        linestyle="none",
        marker=marker,
        markersize=5.5,
        color=colour,
        markerfacecolor=colour if is_ours else "none",
        label=literal(label(library)),
    )
    axes.grid(color="#dddddd", linewidth=0.6)


def label_log_axis(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    steps = next(steps for span, steps in LOG_TICKS if high >= span * low)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def plot_against_size(axes: Axes, series: Mapping[str, Figures]) -> None:
    """A line joins the complex 1D powers of two, where each length has one problem."""
    for library, figures in series.items():
        mark(axes, library, [problem.points for problem in figures], list(figures.values()))
        line = sorted(
            (problem.points, value)
            for problem, value in figures.items()
            if problem.kind == "c2c" and len(problem.shape) == 1 and problem.is_power_of_two
        )
        if len(dict(line)) == len(line) > 1:
            colour = STYLES.get(library, OTHER_STYLE)[0]
            axes.plot(*zip(*line, strict=True), color=colour, linewidth=1, alpha=0.7)


def scale_sizes(axes: Axes, problems: Iterable[Problem]) -> None:
    """A narrow range may hold no power of two to put a tick at."""
    sizes = [problem.points for problem in problems]
    if max(sizes) >= 8 * min(sizes):
        axes.set_xscale("log", base=2)
    axes.set_xlabel("Points of one transform")


def size_panels(run: Run) -> dict[str, dict[str, Figures]]:
    rows = {name: run.ok_rows(name) for name in (run.subject, *run.peers)}
    return {
        "GFLOPS": {name: {row.problem: row.gflops for row in rows[name]} for name in rows},
        "Share of copy bandwidth": {
            name: divide(run.times(COPY), run.times(name)) for name in rows
        },
        "Relative L2 error": {
            name: {row.problem: row.error for row in rows[name]} for name in rows
        },
    }


def select(series: Mapping[str, Figures], precision: str | None = None) -> dict[str, Figures]:
    """Keeps what a logarithmic axis can show."""
    kept: dict[str, Figures] = {
        library: {
            problem: value
            for problem, value in figures.items()
            if value > 0 and precision in (None, problem.precision)
        }
        for library, figures in series.items()
    }
    return {library: figures for library, figures in kept.items() if figures}


def add_legend(figure: Figure, axes: Axes) -> None:
    """One for the whole figure, to the right of `axes`."""
    entries: dict[str, Artist] = {}
    for each in figure.axes:
        handles, labels = each.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    axes.legend(
        entries.values(), entries.keys(), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )


def size_figure(run: Run, title: str) -> Figure | None:
    panels = {name: kept for name, series in size_panels(run).items() if (kept := select(series))}
    problems = least(*(figures for series in panels.values() for figures in series.values()))
    precisions = sorted({problem.precision for problem in problems})
    if not precisions:
        return None
    figure = new_figure(title, 0.8 + 2.9 * len(panels))
    grid = figure.subplots(len(panels), len(precisions), sharex=True, squeeze=False)
    for line, (name, series) in zip(grid, panels.items(), strict=True):
        line[0].set_ylabel(name)
        for axes, precision in zip(line, precisions, strict=True):
            kept = select(series, precision)
            plot_against_size(axes, kept)
            if name.startswith("Share"):
                axes.axhline(1, color="black", linewidth=0.8)
            if not name.endswith("error"):
                axes.set_ylim(bottom=0)
            elif kept:
                axes.set_yscale("log")
                label_log_axis(axes.yaxis)
    for column, precision in enumerate(precisions):
        grid[0][column].set_title(precision)
        scale_sizes(grid[-1][column], problems)
    add_legend(figure, grid[0][-1])
    return figure


def plot_by_problem(
    axes: Axes, series: Mapping[str, Figures], names: Mapping[Problem, str]
) -> None:
    places = {problem: place for place, problem in enumerate(names)}
    for library, figures in series.items():
        mark(axes, library, list(figures.values()), [places[problem] for problem in figures])
    axes.set_yticks(range(len(names)), list(names.values()), fontsize=9)
    axes.set_ylim(len(names) - 0.4, -0.6)


def plot_speedups(axes: Axes, series: Mapping[str, Figures], problems: list[Problem]) -> None:
    listed = {
        peer: {problem: figures[problem] for problem in problems if problem in figures}
        for peer, figures in series.items()
    }
    plot_by_problem(axes, listed, {problem: problem.name for problem in problems})
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    low, high = min(low, 0.7), max(high, 2)
    axes.axvspan(low, 1, color=LOSS_COLOUR, zorder=0)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlim(low, high)
    label_log_axis(axes.xaxis)


def speedup_figure(run: Run, title: str) -> Figure | None:
    """The worst problems come first, and are the ones that stay if there are too many."""
    ours = run.times(run.subject)
    series = select({peer: divide(run.fair_times(peer), ours) for peer in run.peers})
    if not series:
        return None
    worst = least(*series.values())
    problems = sorted(worst, key=worst.__getitem__)[:MAX_LISTED_PROBLEMS]
    if len(problems) < len(worst):
        title += f", the worst {len(problems)} of {len(worst)} problems"
    # Distant peers get a panel of their own, so that their scale does not shrink a close race.
    groups: dict[bool, dict[str, Figures]] = {}
    for peer, figures in series.items():
        groups.setdefault(geometric_mean(figures.values()) > DISTANT_SPEEDUP, {})[peer] = figures
    figure = new_figure(title, 1.4 + 0.17 * len(problems))
    panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    for axes, is_distant in zip(panels, sorted(groups), strict=True):
        plot_speedups(axes, groups[is_distant], problems)
    figure.supxlabel(
        f"Speed-up of {run.subject} over each peer. In the red area it is slower.", fontsize=10
    )
    add_legend(figure, panels[-1])
    return figure


def precision_ratios(run: Run, library: str) -> Figures:
    """GFLOPS in f32 over those in f64, under the f32 problem."""
    rows = run.ok_rows(library)
    doubles = {row.problem.name: row.gflops for row in rows if row.problem.precision == "f64"}
    singles = {row.problem: row.gflops for row in rows if row.problem.precision == "f32"}
    partners = {
        problem: doubles.get(problem.name.replace("-f32-", "-f64-"), math.nan)
        for problem in singles
    }
    return divide(singles, partners)


def plot_gain(axes: Axes, title: str, library: str, speedups: Figures) -> None:
    mark(axes, library, [problem.points for problem in speedups], list(speedups.values()))
    scale_sizes(axes, speedups)
    low, high = axes.get_ylim()
    low, high = max(0, min(low, 0.9)), max(high, 1.1)
    axes.axhspan(low, 1, color=LOSS_COLOUR, zorder=0)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set(title=title, ylabel="Speed-up", ylim=(low, high))


def choices_figure(run: Run, title: str) -> Figure | None:
    gains = select(
        {
            "Fused over staged": divide(run.times(STAGED), run.times(run.subject)),
            "Tuned over model": divide(run.times(MODEL), run.tuned_times()),
        }
    )
    precisions = select({name: precision_ratios(run, name) for name in (run.subject, *run.peers)})
    count = len(gains) + bool(precisions)
    if not count:
        return None
    figure = new_figure(title, 3.6)
    panels = figure.subplots(1, count, squeeze=False)[0]
    for axes, (name, speedups) in zip(panels, gains.items(), strict=False):
        plot_gain(axes, name, run.subject, speedups)
    if precisions:
        problems = sorted(least(*precisions.values()), key=lambda problem: problem.points)
        names = {problem: problem.name.replace("-f32-", "-") for problem in problems}
        plot_by_problem(panels[-1], precisions, names)
        panels[-1].set(title="f32 over f64", xlabel="Ratio of GFLOPS", xlim=(0, None))
        add_legend(figure, panels[-1])
    return figure
