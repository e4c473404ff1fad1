"""Markdown in which outside text stays text."""

import math
import re
from collections.abc import Sequence

# Besides markup: what GitHub turns into links, mentions, emoji and mathematics.
MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=[^\s\d])|(?<=www)\.", re.IGNORECASE)


def one_line(value: str) -> str:
    return "".join(character if character.isprintable() else " " for character in value)


def text(value: str) -> str:
    return MARKUP.sub(r"\\\g<0>", one_line(value))


def code(value: str) -> str:
    """For a table's cell. What a code span cannot hold safely there is set as plain text."""
    return text(value) if not value or re.search(r"[`|]", value) else f"`{one_line(value)}`"


def number(value: float, style: str = ".2f") -> str:
    return "" if math.isnan(value) else format(value, style)


def bold_if(condition: bool, cell: str) -> str:
    return f"**{cell}**" if condition else cell


def section(title: str, lead: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table under a heading, or nothing if it has no rows. Cells are Markdown."""
    if not rows:
        return ""
    lines = [f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows)]
    return "\n\n".join(part for part in (f"### {title}", lead, "\n".join(lines)) if part)
