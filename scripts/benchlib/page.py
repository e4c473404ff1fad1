"""Puts the report together."""

from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from matplotlib.figure import Figure

from . import fact_tables, plots, speed_tables
from .dropin_table import dropin_table
from .fusion_table import fusion_table
from .host_tables import crossover_table, streaming_table
from .markdown import one_line, text
from .runs import Device, Run

DOTS_PER_INCH = 100

INTRODUCTION = """\
# Benchmark results

`scripts/report` makes this page from the CSV files beside it.

Every library transforms the same data, which is already on the device, and its output is checked
against FFTW in a higher precision. A time is the median of several rounds in which the libraries
take turns. [The benchmark](method.md) has the method in full, and lists further measurements.

A speed-up is the other's time over tunefft's in the same run, on the problems that both got right.
**Bold marks a loss.** `tunefft` runs the best recipe that it knows, `tunefft-model` the cost
model's without any tuning, and `tunefft-staged` unfused kernels. The copy kernel reads and writes
the data once, and the share of copy bandwidth is its time over a library's. FFTW runs on the host's
processor. In the plots against size, lines join the complex 1D powers of two."""

PICTURES: dict[str, tuple[str, Callable[[Run, str], Figure | None]]] = {
    "speedup": ("Speed-up per problem", plots.speedup_figure),
    "size": ("Speed and error against size", plots.size_figure),
    "choices": ("Fusion, tuning and precision", plots.choices_figure),
}


def picture(device: Device, run: Run, kind: str) -> str:
    """Writes DEVICE/SUITE-KIND.png, and gives the Markdown that shows it."""
    caption, draw = PICTURES[kind]
    figure = draw(run, one_line(f"{device.name}: {run.name}"))
    if figure is None:
        return ""
    name = f"{run.name}-{kind}.png"
    figure.savefig(device.folder / name, dpi=DOTS_PER_INCH)
    return f"![{caption}, {text(run.name)}]({quote(device.folder.name)}/{quote(name)})"


def device_blocks(device: Device) -> list[str]:
    blocks = [
        f"## {text(device.name)}",
        fact_tables.setup_list(device),
        speed_tables.peers_table(device),
    ]
    first = device.forward_runs[:1]
    for run in device.forward_runs:
        if (
            run in first
            or run.name == "random"
            or (run.is_own and not run.name.startswith("sweep-"))
        ):
            blocks.append(picture(device, run, "speedup"))
        if run in first or run.is_own:
            blocks.append(picture(device, run, "size"))
    return [
        *blocks,
        speed_tables.tuning_table(device),
        *(picture(device, run, "choices") for run in first),
        fusion_table(device),
        dropin_table(device),
        streaming_table(device),
        crossover_table(device),
        speed_tables.perffft_table(device),
        speed_tables.variants_table(device),
        *(fact_tables.libraries_table(run) for run in first),
        fact_tables.gaps_table(device),
        fact_tables.files_table(device),
    ]


def write_report(devices: Sequence[Device], path: Path) -> None:
    blocks = [INTRODUCTION, *(block for device in devices for block in device_blocks(device))]
    path.write_text("\n\n".join(filter(None, blocks)) + "\n", encoding="utf-8")
