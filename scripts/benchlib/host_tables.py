"""The report's tables of transforms of host arrays, from tunefft-host-bench."""

import math

from .markdown import bold_if, code, number, section, text
from .rows import Problem
from .runs import COPY, HOST, TUNED, Device, Run

STREAMING_GOAL = 1.25
MEMORIES = {TUNED: "`tunefft_host_alloc`", "tunefft-malloc": "`malloc`"}
INTERFACE = "tunefft-fftw"
FFTWS = ("fftw-1-thread", "fftw")


def streaming_table(device: Device) -> str:
    run = device.runs.get(HOST)
    if not run:
        return ""
    rows = []
    for library, memory in MEMORIES.items():
        for problem, time_us in run.times(library).items():
            copy_us = run.times(COPY).get(problem, math.nan)
            ratio = time_us / copy_us
            is_miss = library == TUNED and not device.is_cpu and ratio > STREAMING_GOAL
            times = (number(time / 1000, ".1f") for time in (time_us, copy_us))
            cells = [code(problem.name), str(problem.batch), memory, *times]
            rows.append([*cells, bold_if(is_miss, number(ratio))])
    lead = (
        "One call of `tunefft_transform`, beside moving the same pinned bytes up and down at once. "
        f"The goal on a GPU is at most {STREAMING_GOAL} times that, in tunefft's own memory."
    )
    if cached := run.record.get("cached_plan_us"):
        lead += f" Finding the plan in the cache takes {text(cached)} µs."
    header = ("Problem", "Batch", "Memory from", "Time, ms", "Transfers, ms", "Time over transfers")
    return section("Host arrays", lead, header, rows)


def speedup_cell(run: Run, fftw: str, problem: Problem, time_us: float) -> str:
    speedup = run.times(fftw).get(problem, math.nan) / time_us
    limit_ms = 1000 * float(run.record.get("fftw_limit_seconds", "inf"))
    hurried = {row.problem for row in run.ok_rows(fftw) if row.plan_cold_ms >= limit_ms}
    return bold_if(speedup < 1, number(speedup)) + (" †" if problem in hurried else "")


def crossover_table(device: Device) -> str:
    run = device.runs.get(HOST)
    if not run:
        return ""
    rows = []
    for problem, time_us in run.times(INTERFACE).items():
        cells = [code(problem.name), str(problem.batch), number(time_us, ".1f")]
        rows.append(cells + [speedup_cell(run, fftw, problem, time_us) for fftw in FFTWS])
    lead = (
        "The same `fftw_execute` over "
        "[tunefft's interface](../docs/guides/from-fftw.md#when-it-pays) and "
        "over FFTW, on memory from `malloc`, with the transfers included. At a † FFTW's planner "
        "reached its time limit, and FFTW may be much faster with more."
    )
    header = ("Problem", "Batch", "Time, µs", "Speed-up over one thread", "Over all threads")
    return section("The FFTW interface", lead, header, rows)
