"""Unmodified programs give the same results under LD_PRELOAD as over FFTW.

The argument names one of the classes. If its program is missing, the exit status is 77.
"""

import ctypes.util
import os
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from libraries import OURS, run


def find(*names: str) -> str | None:
    """The system's own program comes first."""
    search = f"/usr/bin:{os.environ['PATH']}"
    return next(filter(None, (shutil.which(name, path=search) for name in names)), None)


class Program(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def plain(self, *command: object) -> str:
        return run(*command, cwd=self.folder).stdout

    def preloaded(self, *command: object, executes: set[str]) -> str:
        """Asserts that these are the problems that were executed, and all by tunefft."""
        result = run(*command, cwd=self.folder, LD_PRELOAD=OURS, TUNEFFT_LOG="1")
        lines = set(re.findall("tunefft-fftw: (.*)", result.stderr))
        self.assertEqual(lines, {f"tunefft executed {problem}" for problem in executes})
        return result.stdout


class ImageMagick(Program):
    program = find("convert-im6", "magick", "convert")
    package = "imagemagick"

    def read(self, name: str) -> np.ndarray:
        return np.fromfile(self.folder / name, "<u2").astype(int)

    def test_spectrum_and_back(self) -> None:
        """Pixels have 16 bits, so the two may round a value to either side."""
        image = np.random.default_rng(1).integers(0, 65536, (48, 48)).astype("<u2")
        image.tofile(self.folder / "image")
        raw = (self.program, "-size", "48x48", "-depth", "16", "-endian", "LSB")
        raw += ("-define", "fourier:normalize=forward")
        forward = (*raw, "gray:image", "-fft", "-depth", "16", "+adjoin")
        self.plain(*forward, "gray:theirs-%d")
        self.preloaded(*forward, "gray:ours-%d", executes={"r2c-f64-48x48"})
        self.assertLessEqual(np.abs(self.read("ours-0") - self.read("theirs-0")).max(), 1)
        # The phase of a bin that is real and negative may be at either end of its range.
        turn = (self.read("ours-1") - self.read("theirs-1")) % 65535
        self.assertLessEqual(np.minimum(turn, 65535 - turn).max(), 1)

        inverse = (*raw, "gray:theirs-0", "gray:theirs-1", "-ift", "-depth", "16")
        self.plain(*inverse, "gray:theirs")
        self.preloaded(*inverse, "gray:ours", executes={"c2r-f64-48x48"})
        self.assertLessEqual(np.abs(self.read("ours") - self.read("theirs")).max(), 1)
        self.assertGreater(np.corrcoef(self.read("ours"), image.ravel())[0, 1], 0.999)


class Gromacs(Program):
    program = find("gmx")
    package = "gromacs"

    def energies(self, name: str) -> np.ndarray:
        """The mesh's share of the electrostatics and the potential energy, at each step."""
        (self.folder / "terms").write_text("Coul.-recip.\nPotential\n")
        self.plain("sh", "-c", '"$0" energy -dp -f "$1" -o "$1" <terms', self.program, name)
        return np.loadtxt(self.folder / f"{name}.xvg", comments=("#", "@"))[:, 1:]

    def test_a_box_of_water(self) -> None:
        (self.folder / "water.top").write_text(
            '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n'
            "[ system ]\nWater\n[ molecules ]\n"
        )
        (self.folder / "run.mdp").write_text(
            "nsteps = 20\ndt = 0.001\nnstcalcenergy = 1\nnstenergy = 1\ncoulombtype = PME\n"
            "rcoulomb = 0.9\nrvdw = 0.9\nfourier-nx = 24\nfourier-ny = 24\nfourier-nz = 24\n"
        )
        self.plain(self.program, "solvate", "-cs", "-box", 2.5, "-o", "box.gro", "-p", "water.top")
        self.plain(self.program, "grompp", "-f", "run.mdp", "-c", "box.gro", "-p", "water.top")
        simulate = (self.program, "mdrun", "-nt", 1, "-notunepme", "-s", "topol.tpr", "-deffnm")
        self.plain(*simulate, "theirs")
        self.preloaded(*simulate, "ours", executes={"r2c-f32-24x24x24", "c2r-f32-24x24x24"})
        theirs, ours = self.energies("theirs"), self.energies("ours")
        self.assertEqual(theirs.shape, (21, 2))
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)


class Mpb(Program):
    program = find("mpb")
    package = "mpb"

    def test_bands_of_a_lattice_of_rods(self) -> None:
        (self.folder / "rods.ctl").write_text("""
            (set! geometry-lattice (make lattice (size 1 1 no-size)))
            (set! geometry (list (make cylinder (center 0 0 0) (radius 0.2) (height infinity)
                                       (material (make dielectric (epsilon 12))))))
            (set! k-points (list (vector3 0.25 0 0) (vector3 0.5 0 0) (vector3 0.5 0.25 0)))
            (set! resolution 24)
            (set! num-bands 4)
            (set! tolerance 1e-11)
            (set! deterministic? true)
            (run-tm)""")

        def bands(output: str) -> np.ndarray:
            rows = re.findall(r"^tmfreqs:, \d.*", output, re.MULTILINE)
            return np.array([row.split(",")[6:] for row in rows], float)

        theirs = bands(self.plain(self.program, "rods.ctl"))
        ours = bands(self.preloaded(self.program, "rods.ctl", executes={"c2c-f64-24x24-b12"}))
        self.assertEqual(theirs.shape, (3, 4))
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)  # It prints six digits.


class Mpi(Program):
    """FFTW's MPI library makes plans of its own, which then come to our fftw_execute()."""

    program = ctypes.util.find_library("fftw3_mpi")
    package = "libfftw3-mpi3"

    def test_its_plans_go_back_to_fftw(self) -> None:
        script = f"""if True:
            import ctypes, os, numpy as np
            os.environ["OMPI_MCA_ess_singleton_isolated"] = "1"  # One process, and no daemon.
            os.environ["OMPI_MCA_btl"] = "self"
            size = ctypes.c_ssize_t
            mpi, ours = ctypes.CDLL("{self.program}"), ctypes.CDLL(None)
            assert mpi.MPI_Init(None, None) == 0
            mpi.fftw_mpi_init()
            world = ctypes.byref(ctypes.c_char.in_dll(mpi, "ompi_mpi_comm_world"))
            mpi.fftw_mpi_plan_dft_2d.restype = ctypes.c_void_p
            x, y = np.zeros((2, 8, 12), complex)
            plan = mpi.fftw_mpi_plan_dft_2d(size(8), size(12), x.ctypes, y.ctypes, world, -1, 0)
            plan = ctypes.c_void_p(plan)
            x[:] = np.random.default_rng(1).random(x.shape)
            wanted = np.fft.fft2(x)
            ours.fftw_execute(plan)
            assert np.abs(y - wanted).max() < 1e-13
            y[:] = 0
            mpi.fftw_mpi_execute_dft(plan, x.ctypes, y.ctypes)
            assert np.abs(y - wanted).max() < 1e-13
            mpi.fftw_mpi_broadcast_wisdom(world)
            ours.fftw_destroy_plan(plan)
            mpi.fftw_mpi_cleanup()
            mpi.MPI_Finalize()
            print(ctypes.string_at(ctypes.byref(ctypes.c_char.in_dll(ours, "fftw_version"))))"""
        self.assertIn("tunefft", self.preloaded(sys.executable, "-c", script, executes=set()))


if __name__ == "__main__":
    chosen = globals()[sys.argv[1]]
    if not chosen.program:
        print(f"Skipped: the package {chosen.package} is not installed")
        sys.exit(77)
    unittest.main()
