"""Reads the CSV files of the benchmarks and the tuner, also after a spreadsheet has saved them."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


class InputError(Exception):
    """A file cannot be used. The message names it and the cause."""


@dataclass(frozen=True)
class Record:
    """A line under the header. A cell that a short line lacks reads as empty."""

    header: list[str]
    cells: list[str]
    decimal_comma: bool

    def __getitem__(self, column: str) -> str:
        index = self.header.index(column)
        return self.cells[index] if index < len(self.cells) else ""

    def optional(self, column: str) -> str:
        """Empty in a file from before the column was added."""
        return self[column] if column in self.header else ""

    def number(self, column: str, default: float) -> float:
        return self.parse_number(column, self[column]) if self[column] else default

    def parse_number(self, column: str, text: str) -> float:
        try:
            return float(text.replace(",", ".") if self.decimal_comma else text)
        except ValueError:
            raise ValueError(f"{column} needs a plain number from 0, not {text!r}") from None


def read_text(path: Path) -> str:
    """A driver may name its device in any encoding. Figures and keywords are ASCII."""
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def check_header(header: list[str], columns: Sequence[str], writer: str) -> None:
    missing = [column for column in columns if column not in header]
    if len(missing) == len(columns):
        raise ValueError(
            f"the file is not from {writer}: it must be CSV in UTF-8 that starts with a header "
            f"such as {','.join(columns[:2])},..."
        )
    if missing:
        raise ValueError(
            f"the header lacks {', '.join(missing)}: the file is not from {writer}, or was edited"
        )
    for column in columns:
        if header.count(column) > 1:
            raise ValueError(f"the header has {column} twice")


def read_csv(
    path: Path, columns: Sequence[str], writer: str, take: Callable[[Record], None]
) -> None:
    """Passes each record to `take`, whose ValueError gets the file's name and the line."""
    text = read_text(path)
    # Where the decimal mark is a comma, spreadsheets separate fields by semicolons or tabs.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    header: list[str] = []
    try:
        for line in reader:
            cells = [cell.strip() for cell in line]
            if not any(cells):
                continue
            if header:
                take(Record(header, cells, delimiter != ","))
            else:
                header = [cell.lower() for cell in cells]
                check_header(header, columns, writer)
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error
