"""The drop-in's exports, and source builds against its header, pkg-config and CMake files."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from program_case import DROPIN, ProgramCase

CLIENT = Path(__file__).parent / "client"
REAL_CLFFT = Path(os.environ["REAL_CLFFT"])
CMAKE = os.environ["CMAKE"]
COMPILER = (os.environ["CC"], *shlex.split(os.environ["CFLAGS"]))
SPECTRUM = "1 0\n0 -1\n-1 0\n0 1\n"


class PackagingTest(ProgramCase):
    def exports(self, library: Path) -> set[str]:
        listed = self.tool("nm", "--dynamic", "--defined-only", library).stdout
        return {line.split()[-1] for line in listed.splitlines()}

    def assert_runs(self, library: Path, program: str | Path) -> None:
        done = self.loading(library, program)
        self.assertEqual((done.stdout, done.stderr), (SPECTRUM + "teardown 0\n", ""))

    def build_with_pkg_config(self, library: Path) -> None:
        path = str(library.parent / "pkgconfig")
        flags = self.tool("pkg-config", "--cflags", "--libs", "clFFT", PKG_CONFIG_PATH=path).stdout
        # With clFFT's own header, a C program does not link without optimisation.
        options = ("-O0", "-Wall", "-Werror", "-MD", "-o", "client")
        self.tool(*COMPILER, *options, CLIENT / "client.c", *shlex.split(flags), "-lOpenCL")
        used = map(Path, next(self.folder.glob("client*.d")).read_text().split())
        header = next(path for path in used if path.name == "clFFT.h")
        self.assertEqual(header.read_text(), (DROPIN.parent / "include/clFFT.h").read_text())
        self.assert_runs(library, "./client")

    def build_with_cmake(self, library: Path) -> None:
        self.tool(
            CMAKE, "-S", CLIENT, "-B", "build", "-G", "Ninja", f"-DclFFT_DIR={library.parent}"
        )
        self.tool(CMAKE, "--build", "build")
        self.assert_runs(library, "build/client")

    def test_it_exports_clffts_functions_and_one_more(self) -> None:
        theirs = {name for name in self.exports(REAL_CLFFT) if name.startswith("clfft")}
        self.assertEqual(self.exports(DROPIN), theirs | {"clfftInitSetupData"})
        self.assertEqual(len(self.exports(DROPIN)), 35)
        self.assertIn("soname: [libclFFT.so.2]", self.tool("readelf", "--dynamic", DROPIN).stdout)

    def test_the_header_has_clffts_constants_and_prototypes(self) -> None:
        def preprocessed(*options: str) -> str:
            (self.folder / "header.c").write_text("#include <clFFT.h>\n")
            return self.tool(*COMPILER, *options, "-E", "-P", "header.c").stdout

        theirs = preprocessed()
        names = sorted(set(re.findall(r"\b(?:CLFFT_\w+|END[A-Z]+|P[A-Z]+CALLBACK)\b", theirs)))
        prototypes = re.findall(r"^\s*(clfftStatus\s+clfft\w+\([^{;]*;)", theirs, re.MULTILINE)
        self.assertEqual(len(prototypes), 33)
        prints = "".join(f'printf("{name} %d\\n", (int){name});\n' for name in names)
        source = "\n".join(["#include <clFFT.h>", "#include <stdio.h>", *prototypes])
        (self.folder / "values.c").write_text(f"{source}\nint main(void) {{ {prints} }}\n")
        outputs = []
        for options in ((), (f"-I{DROPIN.parent}/include",)):
            self.tool(*COMPILER, *options, "-o", "values", "values.c")
            outputs.append(self.tool("./values").stdout)
        self.assertIn("CLFFT_DEVICE_MISMATCH 4104\n", outputs[0])
        self.assertEqual(*outputs)

    def test_the_build_folder_serves_source_builds(self) -> None:
        self.build_with_pkg_config(DROPIN)
        self.build_with_cmake(DROPIN)

    @unittest.skipIf(os.environ["INSTALLS"] == "0", "TUNEFFT_INSTALL is off")
    def test_an_installation_may_be_moved(self) -> None:
        prefix = self.folder / "first"
        build = os.environ["BUILD_FOLDER"]
        self.tool(CMAKE, "--install", build, "--component", "clfft", "--prefix", prefix)
        prefix = prefix.rename(self.folder / "second")
        for path in prefix.rglob("*"):
            self.assertTrue(path.is_dir() or "/tunefft/clfft/" in str(path), path)
        library = next(prefix.rglob(DROPIN.name))
        for path in DROPIN.parents[1].glob("libtunefft.so.*"):
            shutil.copy(path, library.parents[2])
        self.build_with_pkg_config(library)
        self.build_with_cmake(library)

    def test_a_binary_for_clfft_may_exit_without_teardown_in_silence(self) -> None:
        self.tool(*COMPILER, "-O2", "-o", "client", CLIENT / "client.c", REAL_CLFFT, "-lOpenCL")
        for done in (
            self.on_dropin("./client", "no-teardown"),
            self.loading(DROPIN, "./client", "no-teardown", LD_PRELOAD=str(DROPIN)),
        ):
            self.assertEqual((done.stdout, done.stderr), (SPECTRUM, ""))


if __name__ == "__main__":
    unittest.main()
