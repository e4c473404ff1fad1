"""The report's table of one clFFT program on clFFT and on the drop-in."""

from .markdown import bold_if, code, number, section
from .ratios import divide, geometric_mean
from .runs import DROPIN, Device
from .speed_tables import SPEEDUP_HEADER, speedup_cells

GOAL = 4

LEAD = """\
The same code makes the same clFFT calls, once on clFFT and once on
[tunefft's `libclFFT.so.2`](../docs/guides/from-clfft.md), which tunes nothing while it runs.
The speed-up is over the problems that both got right. The goal is for a GPU, where bold marks a
miss."""


def dropin_table(device: Device) -> str:
    run = next(iter(device.forward_runs), None)
    if not run or not (speedups := divide(run.times("clfft"), run.times(DROPIN))):
        return ""
    mean = geometric_mean(speedups.values())
    best = max(speedups, key=speedups.__getitem__)
    cells = [
        str(len(speedups)),
        str(len(run.times(DROPIN).keys() - speedups.keys())),
        f"at least {number(GOAL)}",
        bold_if(mean < (1 if device.is_cpu else GOAL), number(mean)),
        *speedup_cells(speedups)[1:],
        number(speedups[best]),
        code(best.name),
    ]
    header = ("Problems", "Only on the drop-in", "Goal", *SPEEDUP_HEADER, "Best", "Best problem")
    return section("The clFFT drop-in", LEAD, header, [cells])
