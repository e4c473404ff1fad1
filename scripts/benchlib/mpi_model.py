"""The cost model of a distributed transform: complex, f32, of a cube, and left transposed."""

import math
from dataclasses import dataclass
from pathlib import Path

from .csv_file import InputError, Record, read_csv

COLUMNS = (
    *("problem", "direction", "spectrum", "ranks", "grid", "library", "device", "status"),
    *("median_us", "transform_us", "staging_us", "exchange_us", "pack_us", "sent_bytes"),
)
MIB = 1 << 20
COMPLEX_BYTES = 8


@dataclass(frozen=True)
class Measurement:
    """An `ok` row of tunefft-mpi-bench. Times are in seconds, and FFTW's phases are zero."""

    problem: str
    direction: str
    spectrum: str
    ranks: int
    grid: str
    library: str
    device: str
    median: float
    transform: float
    staging: float
    exchange: float
    pack: float
    sent_bytes: int

    @property
    def points(self) -> int:
        return math.prod(int(length) for length in self.problem.split("-")[2].split("x"))


def measurement_of(row: Record) -> Measurement:
    def seconds(name: str) -> float:
        return row.number(f"{name}_us", 0) * 1e-6

    return Measurement(
        problem=row["problem"],
        direction=row["direction"],
        spectrum=row["spectrum"],
        ranks=int(row["ranks"]),
        grid=row["grid"],
        library=row["library"],
        device=row["device"],
        median=seconds("median"),
        transform=seconds("transform"),
        staging=seconds("staging"),
        exchange=seconds("exchange"),
        pack=seconds("pack"),
        sent_bytes=int(row["sent_bytes"] or 0),
    )


def read_measurements(path: Path) -> list[Measurement]:
    found: list[Measurement] = []

    def take(row: Record) -> None:
        if row["status"] == "ok":
            found.append(measurement_of(row))

    read_csv(path, COLUMNS, "tunefft-mpi-bench", take)
    if not any(row.library == "tunefft" for row in found):
        raise InputError(f"{path} has no row of tunefft that is ok")
    return found


@dataclass(frozen=True)
class Rates:
    """Of one device, in bytes per second."""

    transform: float  # Through all three axes of `points` points.
    pack: float
    bus: float
    shared_memory: float  # What one rank sends while the node's others do too.
    points: int
    source: str


def calibrate(rows: list[Measurement]) -> Rates:
    """The ranks of a row shared one device, so a phase's time is that of all their work on it. The
    row with the fewest ranks lost the least to switching between them, and a lone rank nothing."""
    usable = [
        row
        for row in rows
        if (row.library, row.spectrum) == ("tunefft", "transposed")
        and row.problem.startswith("c2c-f32-")
        and row.problem.count("x") == 2
        and row.ranks > 1
        and row.grid == f"{row.ranks}x1"
        and min(row.transform, row.pack, row.staging - row.pack, row.exchange, row.sent_bytes) > 0
    ]
    if not usable:
        raise InputError("no row is a 3D c2c-f32 problem in transposed slabs on 2 or more ranks")
    few = max(usable, key=lambda row: (row.points, -row.ranks))
    many = max(usable, key=lambda row: (row.points, row.ranks))
    data_bytes = few.points * COMPLEX_BYTES
    lone = (
        row
        for row in rows
        if (row.library, row.problem, row.ranks) == ("tunefft", few.problem, 1)
        and row.transform > 0
    )
    fewest = next(lone, few)
    return Rates(
        transform=data_bytes / fewest.transform,
        pack=(data_bytes + few.sent_bytes) / few.pack,
        bus=2 * few.sent_bytes / (few.staging - few.pack),
        shared_memory=many.sent_bytes / many.ranks / many.exchange,
        points=few.points,
        source=f"`{few.problem}` on {few.ranks} ranks, for the transform on {fewest.ranks}, "
        f"and for shared memory on {many.ranks}",
    )


@dataclass(frozen=True)
class Cluster:
    per_node: int
    network: float  # Bytes per second, per device and in each direction.
    latency: float  # Seconds per message.
    link: float | None = None  # Between the devices of a node, if MPI can read their memory.


@dataclass
class Cost:
    """In seconds. The first three add up to the time without overlap."""

    transform: float = 0
    staging: float = 0
    exchange: float = 0
    overlapped: float = 0


def squarest_grid(devices: int) -> tuple[int, int]:
    width = max(q for q in range(1, math.isqrt(devices) + 1) if devices % q == 0)
    return devices // width, width


def chunk_count(share_bytes: float, slices: int, peers: int) -> int:
    """The default of src/mpi/schedule.c."""
    chunk_bytes = max(min(max(share_bytes / 8, 4 * MIB), 64 * MIB), peers * MIB / 4)
    return min(math.ceil(share_bytes / chunk_bytes), slices)


def project(rates: Rates, cluster: Cluster, length: int, grid: tuple[int, int]) -> Cost:
    height, width = grid
    slices = math.ceil(length / height)
    share = slices * math.ceil(length / width) * length * COMPLEX_BYTES
    per_axis = share / rates.transform * math.log2(length) / math.log2(rates.points)
    # For each exchange: the axes transformed before it, its ranks, and those of them on this node.
    steps = [(1, width, min(width, cluster.per_node))] if width > 1 else []
    steps.append((2 - len(steps), height, min(height, max(cluster.per_node // width, 1))))

    cost = Cost(transform=3 * per_axis, overlapped=per_axis)
    for axes, peers, near in steps:
        chunks = chunk_count(share, slices, peers)
        message = share / peers
        sent = share - message
        bus = 0 if cluster.link else sent / rates.bus
        outward = share / rates.pack + bus
        inward = bus + sent / rates.pack
        exchange = (
            message * (near - 1) / (cluster.link or rates.shared_memory)
            + message * (peers - near) / cluster.network
            + chunks * (peers - 1) * cluster.latency
        )
        stages = (axes * per_axis + outward, exchange, inward)
        cost.staging += outward + inward
        cost.exchange += exchange
        cost.overlapped += max(stages) + (sum(stages) - max(stages)) / chunks
    return cost
