"""The report's tables of errors, planning times, gaps, and how each file was measured."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from .markdown import bold_if, code, number, section, text
from .ratios import divide, geometric_mean
from .runs import COPY, FUSION, STAGED, TUNED, Device, Run, label

RECORD_KEYS = {"platform": "Platform", "driver": "Driver", "host": "Host"}
NAMED_GAPS = 3
UNKNOWN = "not recorded"


def setup_list(device: Device) -> str:
    versions: dict[str, dict[str, None]] = defaultdict(dict)
    for run in device.runs.values():
        for row in sorted(run.rows, key=lambda row: not row.is_ours):
            if row.version and row.library != COPY:
                versions[TUNED if row.is_ours else label(row.library)][row.version] = None
    facts = {title: "; ".join(device.recorded(key)) for key, title in RECORD_KEYS.items()}
    facts["Versions"] = ", ".join(f"{name} {' and '.join(each)}" for name, each in versions.items())
    return "\n".join(f"- {title}: {text(value) or UNKNOWN}" for title, value in facts.items())


def planning_cells(milliseconds: Iterable[float]) -> list[str]:
    known = [value for value in milliseconds if not math.isnan(value)]
    figures = (statistics.median(known), max(known)) if known else (math.nan, math.nan)
    return [number(value, ".0f" if value >= 10 else ".2g") for value in figures]


def library_cells(run: Run, library: str) -> list[str]:
    rows = run.ok_rows(library)
    ours = {row.problem: row.error for row in run.ok_rows(run.subject)}
    ratio = geometric_mean(divide(ours, {row.problem: row.error for row in rows}).values())
    errors = (
        geometric_mean(row.error for row in rows if row.problem.precision == precision)
        for precision in ("f32", "f64")
    )
    return [
        text(label(library)),
        str(len(rows)),
        *(number(error, ".2e") for error in errors),
        bold_if(ratio > 1, number(ratio)) if library in run.peers else "",
        *planning_cells(row.plan_cold_ms for row in rows),
        *planning_cells(row.plan_warm_ms for row in rows),
    ]


def libraries_table(run: Run) -> str:
    lead = (
        f"On {text(run.name)}. Errors are geometric means of the relative L2 error, over the "
        f"problems that a library got right. The ratio is {run.subject}'s error over the peer's, "
        "on the problems that both got right. Planning is in milliseconds, and excludes tuning."
    )
    header = (
        *("Library", "Problems", "Error, f32", "Error, f64", "Error ratio"),
        *("Cold plan, median", "Longest", "Warm plan, median", "Longest"),
    )
    names = [name for name in run.libraries if name != COPY and run.ok_rows(name)]
    return section("Error and planning", lead, header, [library_cells(run, name) for name in names])


def gaps_table(device: Device) -> str:
    rows = []
    for run in device.runs.values():
        gaps = defaultdict(list)
        for row in run.rows:
            may_refuse = row.library == STAGED or (run.name == FUSION and not row.is_ours)
            is_expected = may_refuse and row.status == "unsupported"
            if row.status != "ok" and not is_expected:
                gaps[row.library, row.status, row.is_ours].append(code(row.problem.name))
        for (library, status, is_ours), names in gaps.items():
            more = f" and {len(names) - NAMED_GAPS} more" if len(names) > NAMED_GAPS else ""
            problems = ", ".join(names[:NAMED_GAPS]) + more
            rows.append([text(run.name), text(label(library)), bold_if(is_ours, status), problems])
    lead = "These are in no ratio. Problems that the staged kernels do not serve are not listed."
    if FUSION in device.runs:
        lead += " Nor are those of the fusion suite that a peer is not set up for."
    return section("Rows without a time", lead, ("Suite", "Library", "Status", "Problems"), rows)


def plans_cell(run: Run) -> str:
    origins = Counter(filter(None, map(run.origin, run.times(TUNED))))
    parts = [f"{origin} {count}" for origin, count in origins.most_common()]
    fftw = run.times("fftw")
    if estimated := len(fftw) - len(run.fair_times("fftw")):
        parts.append(f"FFTW fell back to its estimate on {estimated} of {len(fftw)}")
    return text(", ".join(parts))


def files_table(device: Device) -> str:
    rows = [
        [
            text(f"{device.folder.name}/{run.name}.csv"),
            str(len({row.problem for row in run.rows})),
            text(run.record.get("date", UNKNOWN)),
            code(run.record.get("command", "")) or UNKNOWN,
            plans_cell(run),
        ]
        for run in device.runs.values()
    ]
    lead = (
        "The last column counts where the recipes of the `tunefft` rows came from. The recipes are "
        "in the `.run.txt` file beside each CSV file."
    )
    return section("Files", lead, ("File", "Problems", "Date", "Command", "Plans"), rows)
