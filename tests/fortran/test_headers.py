"""Holds the Fortran modules to the C headers, and our fftw3.f03 and fftw3.f to FFTW's. gfortran
says what C it takes each declaration for."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/release"))
from interface import declarations  # noqa: E402

MODULES = [ROOT / "fortran/tunefft.f90", ROOT / "fortran/tunefft_mpi.f90"]
FACTS = "\n".join(declarations(os.environ["MPI_FOLDERS"].split(":"))) + "\n"


def as_c(*sources: Path | str) -> str:
    folders = [f"-I{folder}" for folder in os.environ["MPI_MODULES"].split(":")]
    command = [os.environ["FC"], "-fsyntax-only", "-fc-prototypes", *folders, *sources]
    with tempfile.TemporaryDirectory() as work:
        return re.sub(r" */\*.*?\*/", "", subprocess.check_output(command, cwd=work, text=True))


def passed_as(declaration: str) -> str:
    if re.search(r"\*|cl_command_queue|cl_context|cl_device_id|_function\b", declaration):
        return "pointer"
    return (
        "double"
        if "double" in declaration
        else "long"
        if re.search("long|64|size_t", declaration)
        else "int"
    )


def prototypes(text: str) -> dict[str, tuple[str, list[str]]]:
    found = re.findall(r"^(\w[\w ]* \*?)(\w+) \((.*)\);", text, re.M)
    return {
        name: (result, arguments.split(", ") if arguments else [])
        for result, name, arguments in found
    }


class Modules(unittest.TestCase):
    c_text = as_c(*MODULES)

    def test_constants(self) -> None:
        source = "".join(path.read_text() for path in MODULES)
        ours = dict(re.findall(r"\b(TUNEFFT_\w+) = (\d+)", source))
        self.assertIn(f"constant TUNEFFT_MAX_RANK {ours.pop('TUNEFFT_MAX_RANK')}\n", FACTS)
        enumerators = re.findall(r"^enum (\w+) (\w+) (\d+)", FACTS, re.M)
        mirrored = {enum for enum, name, _ in enumerators if name in ours}
        self.assertGreater(len(mirrored), 10)
        self.assertEqual(
            ours, {name: value for enum, name, value in enumerators if enum in mirrored}
        )
        self.assertIn("constant TUNEFFT_EMPTY_BATCH -1\n", FACTS)
        self.assertIn("constant TUNEFFT_CUDA_CURRENT_DEVICE -1\n", FACTS)

    def test_structs(self) -> None:
        structs = dict(re.findall(r"typedef struct (tunefft_\w+) \{(.*?)\}", self.c_text, re.S))
        self.assertEqual(len(structs), 7)
        for name, body in structs.items():
            ours = [
                (field, passed_as(line), re.findall(r"\[\d+\]", line))
                for line in body.split(";")[:-1]
                for field in re.findall(r"(\w+)(?:\)\(\)|\[\d+\])?$", line)
            ]
            theirs = [
                (field, passed_as(sort), re.findall(r"\[\d+\]", sort))
                for field, sort in re.findall(rf"^field {name}\.(\w+) (.*) at", FACTS, re.M)
            ]
            self.assertEqual(ours, theirs, name)

    def test_functions(self) -> None:
        functions = prototypes(self.c_text)
        self.assertGreater(len(functions), 20)
        for name, (result, arguments) in functions.items():
            found = re.search(rf"^function {name} (.*?)\((.*)\)$", FACTS, re.M)
            self.assertTrue(found, name)
            theirs = [found[1], *(found[2].split(", ") if found[2] != "void" else [])]
            self.assertEqual(
                [*map(passed_as, [result, *arguments])], [*map(passed_as, theirs)], name
            )


class Fftw(unittest.TestCase):
    folders = (Path(os.environ["FFTW_FOLDER"]), Path(os.environ["OUR_FOLDER"]))

    def test_constants(self) -> None:
        for name in ("fftw3.f", "fftw3.f03"):
            theirs, ours = (
                {
                    key: int(value)
                    for key, value in re.findall(
                        r"\b(FFTW_\w+) ?= ?([-+]?\d+)", (folder / name).read_text()
                    )
                }
                for folder in self.folders
            )
            self.assertGreater(len(theirs), 30)
            self.assertEqual({key: ours.get(key) for key in theirs}, theirs)

    def test_functions_have_the_same_types_and_keywords(self) -> None:
        found = []
        for folder in self.folders:
            with tempfile.NamedTemporaryFile("w", suffix=".f90") as source:
                source.write("module fftw\nuse iso_c_binding\ninclude 'fftw3.f03'\nend module\n")
                source.flush()
                found.append(prototypes(as_c(f"-I{folder}", source.name)))
        self.assertGreater(len(found[0]), 100)
        self.assertEqual(*found)


if __name__ == "__main__":
    unittest.main()
