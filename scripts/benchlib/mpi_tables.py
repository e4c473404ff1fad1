"""The measured and the projected table of results/mpi.md."""

import math
import textwrap

from . import markdown
from .mpi_model import COMPLEX_BYTES, Cluster, Measurement, Rates, project, squarest_grid

DEVICE_COUNTS = (8, 16, 32, 64, 128, 256, 512, 1024)


def figure(value: float) -> str:
    """Three digits, and no exponent."""
    return f"{value:.{max(2 - math.floor(math.log10(value)), 0)}f}" if value > 0 else ""


def milliseconds(*seconds: float) -> list[str]:
    return [figure(time * 1e3) for time in seconds]


def section(title: str, text: str, head: list[str], body: list[list[str]]) -> str:
    lead = textwrap.fill(text, 104, break_on_hyphens=False)
    return markdown.section(title, lead, head, body) + "\n"


def measured_table(rows: list[Measurement]) -> str:
    def key(row: Measurement) -> tuple[str, str, str, str]:
        return row.problem, row.direction, row.spectrum, row.grid

    fftw = {key(row): row.median for row in rows if row.library == "fftw-mpi"}
    ours = sorted((row for row in rows if row.library == "tunefft"), key=lambda row: row.problem)
    body = [
        [
            markdown.code(row.problem) + (", inverse" if row.direction == "inverse" else ""),
            markdown.text(row.spectrum),
            markdown.text(row.grid),
            *milliseconds(row.median, row.transform, row.staging, row.exchange),
            *milliseconds(fftw.get(key(row), 0)),
        ]
        for row in ours
    ]
    head = ["Problem", "Spectrum", "Grid", "Time", "Transform", "Staging", "Exchange", "FFTW-MPI"]
    text = (
        "Medians in ms, with all ranks on the one device. The three phases are timed without "
        "overlap. FFTW-MPI runs on the host, with one thread per rank."
    )
    return section(f"Measured: {markdown.text(ours[0].device)}", text, head, body)


def projected_table(rates: Rates, cluster: Cluster, length: int) -> str:
    body = []
    for devices in DEVICE_COUNTS:
        for grid in ((devices, 1), squarest_grid(devices)):
            cost = project(rates, cluster, length, grid)
            phases = (cost.transform, cost.staging, cost.exchange)
            times = milliseconds(*phases, sum(phases), cost.overlapped)
            body.append([str(devices), f"{grid[0]}x{grid[1]}", *times])
    head = ["Devices", "Grid", "Transform", "Staging", "Exchange", "No overlap", "Full overlap"]
    text = (
        f"None of this has been run. Times are in ms, for `c2c-f32-{length}x{length}x{length}` "
        f"({length**3 * COMPLEX_BYTES / (1 << 30):g} GiB), left transposed. Measured, in GB/s: "
        f"transform {figure(rates.transform / 1e9)}, pack {figure(rates.pack / 1e9)}, "
        f"bus {figure(rates.bus / 1e9)}, shared memory {figure(rates.shared_memory / 1e9)} per "
        f"rank, from {rates.source}. Assumed: {cluster.per_node} devices per node, each with a bus "
        f"of its own and {cluster.network / 1e9:g} GB/s of network each way, "
        f"{cluster.latency * 1e6:g} µs per message, and no congestion."
    )
    if cluster.link:
        text += (
            f" MPI reads the devices' memory, at {cluster.link / 1e9:g} GB/s each way within a "
            "node, so staging is only the packing."
        )
    return section(
        "Projection of the direct route" if cluster.link else "Projection", text, head, body
    )
