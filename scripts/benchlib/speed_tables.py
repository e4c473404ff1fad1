"""The report's tables of speed."""

from dataclasses import replace

from .markdown import bold_if, code, number, section, text
from .ratios import divide, geometric_mean, least
from .runs import (
    COPY,
    CUDA,
    CUFFT_DROPIN,
    MODEL,
    STAGED,
    TUNED,
    VARIANTS,
    Device,
    Run,
    Times,
    label,
)

SPEEDUP_HEADER = ("Geometric mean", "Worst", "Worst problem", "Slower on")
VARIANT_TOLERANCE = 1.10

# The paper's mean speed-ups over clFFT, by (small, power of two, batch).
PERFFFT = {
    (True, True, 128): 1.47,
    (True, True, 256): 1.58,
    (True, False, 128): 3.58,
    (True, False, 256): 4.07,
    (False, True, 128): 2.04,
    (False, True, 256): 2.38,
    (False, False, 128): 5.39,
    (False, False, 256): 5.28,
}
LONGEST_SMALL = 4096


def speedup_cell(value: float) -> str:
    return bold_if(value < 1, number(value, ".3f" if 0.995 <= value < 1 else ".2f"))


def speedup_cells(speedups: Times) -> list[str]:
    worst = min(speedups, key=speedups.__getitem__)
    return [
        speedup_cell(geometric_mean(speedups.values())),
        speedup_cell(speedups[worst]),
        code(worst.name),
        f"{sum(value < 1 for value in speedups.values())} of {len(speedups)}",
    ]


def rivals(device: Device, run: Run) -> dict[str, Times]:
    found = {label(peer): run.fair_times(peer) for peer in run.peers}
    if device.is_cpu and {"clfft", "vkfft"} <= set(run.peers):
        found["the faster of clFFT and VkFFT"] = least(run.times("clfft"), run.times("vkfft"))
    return found


def peers_table(device: Device) -> str:
    rows = []
    for run in device.forward_runs:
        # The random suite is there to show the speed without tuning.
        subjects = (TUNED, MODEL) if run.name == "random" else (run.subject, CUDA, CUFFT_DROPIN)
        for subject in subjects:
            for name, times in rivals(device, run).items():
                is_wanted = subject != CUFFT_DROPIN or name == label("cufft")
                if is_wanted and (speedups := divide(times, run.times(subject))):
                    rows.append([text(run.name), subject, text(name), *speedup_cells(speedups)])
    return section("Speed-up over peers", "", ("Suite", "Of", "Over", *SPEEDUP_HEADER), rows)


def tuning_table(device: Device) -> str:
    rows = []
    for run in device.forward_runs:
        for name, speedups in (
            ("tuned over model", divide(run.times(MODEL), run.tuned_times())),
            ("fused over staged", divide(run.times(STAGED), run.times(run.subject))),
        ):
            if speedups:
                rows.append([text(run.name), name, *speedup_cells(speedups)])
    return section("What tuning and fusion buy", "", ("Suite", "Speed-up", *SPEEDUP_HEADER), rows)


def perffft_row(run: Run, group: tuple[bool, bool, int]) -> list[str]:
    ours = {
        problem: time
        for problem, time in run.times(run.subject).items()
        if (problem.points <= LONGEST_SMALL, problem.is_power_of_two, problem.batch) == group
    }
    speedups = divide(run.times("clfft"), ours)
    if not speedups:
        return []
    copies = {problem: time for problem, time in run.times(COPY).items() if problem in speedups}
    mean = geometric_mean(speedups.values())
    small, power_of_two, batch = group
    return [
        f"{'small' if small else 'large'}, {'powers of two' if power_of_two else 'other lengths'}",
        str(batch),
        str(len(speedups)),
        bold_if(mean < PERFFFT[group], number(mean)),
        number(PERFFFT[group]),
        number(geometric_mean(divide(run.times("clfft"), copies).values())),
        number(geometric_mean(divide(ours, copies).values())),
    ]


def perffft_table(device: Device) -> str:
    run = device.runs.get("perffft")
    if not run:
        return ""
    lead = (
        "Speed-ups over clFFT, as geometric means, beside the means that the PerfFFT paper "
        "reports. The hardware and the lengths differ from the paper's. Small is up to "
        f"{LONGEST_SMALL} points. Bold is below the paper. The copy kernel's speed-up is the most "
        "that one launch can reach: where it is below the paper's figure, the cost of a launch or "
        "the memory caps the ratio."
    )
    header = ("Lengths", "Batch", "Problems", run.subject, "Paper", "Copy kernel", "Time over copy")
    rows = [row for group in PERFFFT if (row := perffft_row(run, group))]
    return section("Beside the PerfFFT paper", lead, header, rows)


def without_placement(times: Times) -> Times:
    return {
        replace(problem, name=problem.name.removesuffix("-inplace")): time
        for problem, time in times.items()
    }


def variant_cells(forward: Run, variant: Run) -> list[str]:
    subjects = [name for name in (TUNED, MODEL) if forward.times(name) and variant.times(name)]
    if not subjects:
        return []

    def change(library: str) -> Times:
        after, before = (without_placement(run.times(library)) for run in (variant, forward))
        return divide(after, before)

    plain = change(subjects[0])
    ratios = divide(plain, change(COPY))
    plain_cell = number(geometric_mean(plain.values()))
    if not ratios:
        return [subjects[0], "", "", "no copy rows in common", "", plain_cell]
    worst = max(ratios, key=ratios.__getitem__)
    figures = (geometric_mean(ratios.values()), ratios[worst])
    return [
        subjects[0],
        *(bold_if(value > VARIANT_TOLERANCE, number(value)) for value in figures),
        code(worst.name),
        f"{sum(value > VARIANT_TOLERANCE for value in ratios.values())} of {len(ratios)}",
        plain_cell,
    ]


def variants_table(device: Device) -> str:
    rows = []
    for forward in device.forward_runs:
        for suffix, name in VARIANTS.items():
            variant = device.runs.get(forward.name + suffix)
            if variant and (cells := variant_cells(forward, variant)):
                rows.append([text(forward.name), name, *cells])
    limit = number(VARIANT_TOLERANCE)
    lead = (
        "Time over that of the forward transform out of place, so lower is better. Bold is above "
        f"{limit}. The two come from different runs, so each time is first divided by its own "
        "run's copy, which in an in-place run is in place too. The last column is the geometric "
        "mean without that step."
    )
    header = ("Suite", "Variant", "Of", *SPEEDUP_HEADER[:3], f"Above {limit}", "Plain times")
    return section("Inverse and in place", lead, header, rows)
