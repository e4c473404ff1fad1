"""The library exports all that FFTW offers to programs, and nothing else. It needs no FFTW."""

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from libraries import OURS, run

FOLDER = Path(os.environ["FFTW_LIBRARY_FOLDER"])
SOURCE = Path(__file__).resolve().parents[2]
PUBLIC = re.compile(r"\bfftwf?_\w+")
CC = os.environ["CC"]


def symbols(path: Path | str, which: str = "--defined-only") -> dict[str, int]:
    """The size of each."""
    lines = run("nm", "--dynamic", which, "--format=posix", path).stdout.splitlines()
    return {w[0]: int(w[3], 16) if len(w) > 3 else 0 for w in map(str.split, lines)}


def theirs() -> dict[str, int]:
    paths = [
        FOLDER / f"libfftw3{p}{part}.so.3" for p in ("", "f") for part in ("", "_threads", "_omp")
    ]
    return {name: size for path in paths if path.exists() for name, size in symbols(path).items()}


def declared(header: Path | str) -> set[str]:
    return set(PUBLIC.findall(run(CC, "-E", "-P", header).stdout))


class Symbols(unittest.TestCase):
    def test_exports_are_fftws_public_ones(self) -> None:
        header = declared(os.environ["FFTW_HEADER"])
        wanted = {name for name in theirs() if name in header or re.match("[ds]fftw_", name)}
        self.assertGreater(len(wanted), 300)
        ours = set(symbols(OURS))
        self.assertEqual(wanted - ours, set())
        self.assertEqual({name for name in ours - wanted if "copy_plan" not in name}, set())

    def test_our_header_declares_them(self) -> None:
        exported = {name for name in symbols(OURS) if PUBLIC.match(name)}
        self.assertEqual(exported - declared(SOURCE / "src/fftw/include/fftw3.h"), set())

    def test_our_header_declares_the_other_precisions_of_fftw(self) -> None:
        ours = SOURCE / "src/fftw/include/fftw3.h"
        theirs, declares = (
            set(re.findall(r"\bfftw[lq]_\w+", run(CC, "-E", "-P", header).stdout))
            for header in (os.environ["FFTW_HEADER"], ours)
        )
        self.assertIn("fftwl_plan_dft", theirs)
        self.assertEqual(theirs - declares, set())

    def test_constants_have_fftws_values(self) -> None:
        macros = run(CC, "-E", "-dM", os.environ["FFTW_HEADER"]).stdout
        names = re.findall(r"#define (FFTW_\w+) \(", macros)
        names += re.findall(r"FFTW_\w+(?= *=)", run(CC, "-E", os.environ["FFTW_HEADER"]).stdout)
        self.assertGreater(len(names), 30)
        lines = "".join(f'printf("{name} %f\\n", (double){name});' for name in names)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.c").write_text(f"int main(void) {{ {lines} }}")
            printed = []
            for header in (os.environ["FFTW_HEADER"], SOURCE / "src/fftw/include/fftw3.h"):
                run(CC, "-include", header, "a.c", cwd=folder)
                printed.append(run("./a.out", cwd=folder).stdout)
        self.assertEqual(*printed)

    def test_strings_fit_the_room_that_programs_reserve(self) -> None:
        ours, original = symbols(OURS), theirs()
        for name in ("fftw_cc", "fftw_codelet_optim", "fftw_version", "fftwf_version"):
            self.assertLessEqual(ours[name], original[name], name)

    def test_it_needs_no_fftw(self) -> None:
        self.assertEqual([n for n in symbols(OURS, "--undefined-only") if "fftw" in n], [])
        self.assertNotIn("libfftw3", run("ldd", OURS).stdout)

    def test_a_moved_installation_builds_a_program(self) -> None:
        program = """
            #include <complex.h>
            #include <fftw3.h>
            int main(void) {
                fftw_complex x[2] = {2 * I};
                fftw_execute(fftw_plan_dft_1d(1, x, x + 1, FFTW_FORWARD, FFTW_MEASURE));
                return TUNEFFT_FFTW && cimag(x[1]) == 2 ? 0 : 1;
            }"""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            run(
                os.environ["CMAKE"],
                "--install",
                os.environ["FFTW_BUILD_FOLDER"],
                "--prefix",
                folder / "first",
            )
            shutil.move(folder / "first", folder / "moved")
            (description,) = folder.rglob("tunefft-fftw.pc")
            flags = run("pkg-config", "--cflags", "--libs", description).stdout.split()
            search = f"{description.parents[1]}:{Path(OURS).parent}"
            (folder / "a.c").write_text(program)
            run(CC, "a.c", *flags, cwd=folder, LD_LIBRARY_PATH=search)
            run("./a.out", cwd=folder, LD_LIBRARY_PATH=search)


if __name__ == "__main__":
    unittest.main()
