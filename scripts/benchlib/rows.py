"""Reads a CSV file of tunefft-bench, also after a spreadsheet has saved it."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

COLUMNS = (
    *("problem", "batch", "library", "version", "device", "status"),
    *("median_us", "min_us", "max_us", "gflops", "rel_l2_error", "plan_cold_ms", "plan_warm_ms"),
)
STATUSES = ("ok", "unsupported", "wrong", "failed")
PROBLEM = re.compile(r"(\w+)-(f\d+)-([1-9]\d*(?:x[1-9]\d*)*)(?:-\w+)*", re.ASCII)


class InputError(Exception):
    """A file cannot be used. The message names it and the cause."""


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

    @property
    def is_ours(self) -> bool:
        return self.library.partition("-")[0] == "tunefft" or self.library == "clfft-dropin"


def read_text(path: Path) -> str:
    """A driver may name its device in any encoding. Figures and keywords are ASCII."""
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def parse_problem(name: str, batch: str) -> Problem:
    match = PROBLEM.fullmatch(name)
    if not match:
        raise ValueError(f"{name!r} is not a problem such as c2c-f32-1024")
    if not batch.isdecimal():
        raise ValueError(f"batch needs a whole number with all its digits, not {batch!r}")
    kind, precision, shape = match.groups()
    return Problem(name, int(batch), kind, precision, tuple(map(int, shape.split("x"))))


def parse_figure(column: str, text: str, decimal_comma: bool) -> float:
    if not text:
        return math.nan
    try:
        value = float(text.replace(",", ".") if decimal_comma else text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ValueError(f"{column} needs a plain number from 0, not {text!r}")
    return value


def parse_row(fields: dict[str, str], decimal_comma: bool) -> Row:
    if fields["status"] not in STATUSES:
        raise ValueError(f"status needs one of {', '.join(STATUSES)}, not {fields['status']!r}")
    row = Row(
        parse_problem(fields["problem"], fields["batch"]),
        fields["library"],
        # The benchmark puts an apostrophe before text that looks like a formula.
        fields["version"].removeprefix("'"),
        fields["device"].removeprefix("'"),
        fields["status"],
        *(parse_figure(column, fields[column], decimal_comma) for column in COLUMNS[6:]),
    )
    if row.status == "ok" and not 0 < row.min_us <= row.median_us <= row.max_us:
        raise ValueError("a row that is ok needs 0 < min_us <= median_us <= max_us")
    return row


def check_header(header: list[str]) -> None:
    missing = [column for column in COLUMNS if column not in header]
    if len(missing) == len(COLUMNS):
        raise ValueError("this is not the benchmark's header: the file must be CSV in UTF-8")
    if missing:
        raise ValueError(f"the header lacks the benchmark's columns {', '.join(missing)}")
    for column in COLUMNS:
        if header.count(column) > 1:
            raise ValueError(f"the header has {column} twice")


def read_rows(path: Path) -> list[Row]:
    """Gives at least one row, and only one for each problem and library."""
    text = read_text(path)
    # Where the decimal mark is a comma, spreadsheets separate fields by semicolons or tabs.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    header: list[str] = []
    rows: dict[tuple[Problem, str], Row] = {}
    try:
        for line in reader:
            cells = [cell.strip() for cell in line]
            if not any(cells):
                continue
            if not header:
                header = cells
                check_header(header)
                continue
            if len(cells) != len(header):
                raise ValueError(f"{len(cells)} fields, where the header has {len(header)}")
            row = parse_row(dict(zip(header, cells, strict=True)), delimiter != ",")
            if rows.setdefault((row.problem, row.library), row) is not row:
                raise ValueError(f"a second row for {row.problem.name} and {row.library!r}")
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error
    if not rows:
        raise InputError(f"{path} has no rows")
    return list(rows.values())
