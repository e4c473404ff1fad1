"""Reads a CSV file of tunefft-bench."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from .csv_file import InputError, Record, read_csv

COLUMNS = (
    *("problem", "batch", "library", "version", "device", "status"),
    *("median_us", "min_us", "max_us", "gflops", "rel_l2_error", "plan_cold_ms", "plan_warm_ms"),
)
STATUSES = ("ok", "unsupported", "wrong", "failed")
PROBLEM = re.compile(r"([\w.]+)-(f\d+)-(0*[1-9]\d*(?:x0*[1-9]\d*)*)(?:-\w+)*", re.ASCII)


@dataclass(frozen=True)
class Problem:
    name: str
    batch: int
    kind: str
    precision: str
    shape: tuple[int, ...]

    @property
    def points(self) -> int:
        return math.prod(self.shape)

    @property
    def is_power_of_two(self) -> bool:
        return self.points & (self.points - 1) == 0


@dataclass(frozen=True)
class Row:
    """A figure that was not measured is NaN. A row that is `ok` has its three times."""

    problem: Problem
    library: str
    version: str
    device: str
    status: str
    median_us: float
    min_us: float
    max_us: float
    gflops: float
    error: float
    plan_cold_ms: float
    plan_warm_ms: float
    rounds_us: tuple[float, ...] = ()  # In their order.
    recipe: str = ""

    @property
    def is_ours(self) -> bool:
        return self.library.partition("-")[0] == "tunefft" or self.library.endswith("-dropin")


def parse_problem(name: str, batch: str) -> Problem:
    match = PROBLEM.fullmatch(name)
    if not match:
        raise ValueError(f"{name!r} is not a problem such as c2c-f32-1024")
    if not batch.isdecimal():
        raise ValueError(f"batch needs a whole number with all its digits, not {batch!r}")
    kind, precision, shape = match.groups()
    return Problem(name, int(batch), kind, precision, tuple(map(int, shape.split("x"))))


def parse_figure(fields: Record, column: str) -> float:
    value = fields.number(column, math.nan)
    if fields[column] and not 0 <= value < math.inf:
        raise ValueError(f"{column} needs a plain number from 0, not {fields[column]!r}")
    return value


def parse_row(fields: Record) -> Row:
    if len(fields.cells) != len(fields.header):
        raise ValueError(f"{len(fields.cells)} fields, where the header has {len(fields.header)}")
    if fields["status"] not in STATUSES:
        raise ValueError(f"status needs one of {', '.join(STATUSES)}, not {fields['status']!r}")
    median_us, min_us, max_us, gflops, error, plan_cold_ms, plan_warm_ms = (
        parse_figure(fields, column) for column in COLUMNS[6:]
    )
    row = Row(
        parse_problem(fields["problem"], fields["batch"]),
        fields["library"],
        # The benchmark puts an apostrophe before text that looks like a formula.
        fields["version"].removeprefix("'"),
        fields["device"].removeprefix("'"),
        fields["status"],
        median_us,
        min_us,
        max_us,
        gflops,
        error,
        plan_cold_ms,
        plan_warm_ms,
        rounds_us=tuple(
            fields.parse_number("rounds_us", word) for word in fields.optional("rounds_us").split()
        ),
        recipe=fields.optional("recipe"),
    )
    if not all(0 < time_us < math.inf for time_us in row.rounds_us):
        raise ValueError("rounds_us needs times above 0, with spaces between them")
    if row.status == "ok" and not 0 < row.min_us <= row.median_us <= row.max_us:
        raise ValueError("a row that is ok needs 0 < min_us <= median_us <= max_us")
    return row


def read_rows(path: Path) -> list[Row]:
    """Gives at least one row, and only one for each problem and library."""
    rows: dict[tuple[Problem, str], Row] = {}

    def take(fields: Record) -> None:
        row = parse_row(fields)
        if rows.setdefault((row.problem, row.library), row) is not row:
            raise ValueError(f"a second row for {row.problem.name} and {row.library!r}")

    read_csv(path, COLUMNS, "tunefft-bench", take)
    if not rows:
        raise InputError(f"{path} has no rows")
    return list(rows.values())
