"""Holds this build to the lists of all releases, with the arguments of interface.py."""

import sys
import unittest
from pathlib import Path

from interface import interface

CURRENT = interface(*sys.argv[1:])
HAS_MPI = len(sys.argv) > 2
RELEASED = [
    line
    for path in sorted(Path(__file__).parent.glob("interface-*.txt"))
    for line in path.read_text().splitlines()
    if HAS_MPI or "tunefft_mpi" not in line
]


def broken(released, current):
    """A struct may grow at its end. Nothing else may change."""
    sizes = dict(line.split()[1:] for line in current if line.startswith("size "))

    def has_grown(line):
        kind, name, *rest = line.split()
        return kind == "size" and int(sizes.get(name, 0)) > int(rest[0])

    return [line for line in released if line not in current and not has_grown(line)]


class Interface(unittest.TestCase):
    def test_all_that_was_released_still_holds(self):
        self.assertIn("export libtunefft.so.1 tunefft_enqueue", RELEASED)
        self.assertEqual(broken(RELEASED, CURRENT), [])

    def test_all_that_is_public_is_listed(self):
        self.assertEqual([line for line in CURRENT if line not in RELEASED], [])

    def test_no_struct_ends_in_padding(self):
        """A later field would lie there, where old programs leave anything."""
        paddings = {line.split()[-1] for line in CURRENT if line.startswith("padding ")}
        self.assertEqual(paddings, {"0"})

    def test_the_libraries_export_what_the_headers_declare(self):
        ours = ("export libtunefft.so", "export libtunefft_mpi.so")
        exported = {line.split()[2] for line in CURRENT if line.startswith(ours)}
        self.assertEqual(exported, {x.split()[1] for x in CURRENT if x.startswith("function ")})

    def test_the_comparison_sees_a_break(self):
        old = ["size a 16", "size b 16", "size c 16", "field a.x int at 8"]
        new = ["size a 24", "size b 8", "field a.x int at 12"]
        self.assertEqual(broken(old, new), old[1:])

    def test_the_reference_names_every_function(self):
        page = (Path(__file__).parents[2] / "docs/reference/api.md").read_text()
        functions = [line.split()[1] for line in CURRENT if line.startswith("function ")]
        self.assertEqual([name for name in functions if f"`{name}(" not in page], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
