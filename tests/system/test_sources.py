"""What is built for Windows keeps to the C that MSVC takes, and leaves the system to src/os/.

The compiler's warnings already refuse other extensions, arrays of variable length and long strings.
"""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
NOT_ON_WINDOWS = (
    "src/os/posix/",
    "src/cufft/",
    "src/mpi/",
    "bench/adapters/cuda/",
    "bench/host/",
    "bench/mpi/",
    "bench/ragged/",
    "bench/slowdown/",
)
COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
ONLY_IN_KERNELS = re.compile(r"#if defined\(__OPENCL_C_VERSION__\).*?#else", re.DOTALL)


def code_of(folders: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for path in sorted(path for folder in folders for path in (ROOT / folder).rglob("*.[ch]")):
        name = path.relative_to(ROOT).as_posix()
        # Each public header of a drop-in declares what the original does.
        if not name.startswith(NOT_ON_WINDOWS) and "/include/" not in name:
            yield name, ONLY_IN_KERNELS.sub("", COMMENT_OR_STRING.sub("", path.read_text()))


class Sources(unittest.TestCase):
    def assert_absent(
        self,
        pattern: str,
        but_in: tuple[str, ...] = (),
        folders: tuple[str, ...] = ("src", "tuner", "kernels", "bench"),
    ) -> None:
        files = dict(code_of(folders))
        self.assertGreater(len(files), 100)
        found = [
            f"{name}: {match.group()}"
            for name, code in files.items()
            if not name.startswith(but_in)
            for match in re.finditer(pattern, code)
        ]
        self.assertEqual(found, [])

    def test_extensions_are_in_one_header(self) -> None:
        self.assert_absent(
            r"\b(__attribute__|__builtin_\w+|__extension__|__int128|__asm__|_Pragma|__declspec)\b",
            but_in=("src/base/compiler.h",),
        )

    def test_nothing_uses_the_parts_of_c_that_msvc_lacks(self) -> None:
        self.assert_absent(r"\b(_Complex|aligned_alloc)\b|<(complex|tgmath)\.h>|\[static\b")

    def test_the_libraries_need_nothing_wider_than_double(self) -> None:
        self.assert_absent(
            r"\blong double\b|\b(sin|cos|sqrt|exp|log|pow|fma)l\b|\bfma\b|\.\d+L\b",
            but_in=("src/cli/",),
            folders=("src", "tuner", "kernels"),
        )

    def test_the_system_is_in_one_place(self) -> None:
        self.assert_absent(
            r"<(sys/\w+|unistd|pthread|dlfcn|fcntl|poll|sched|strings|libgen|dirent|windows)\.h>"
            r"|\b(_WIN32|__linux__|__APPLE__|PATH_MAX|ssize_t|off_t)\b"
            r"|\b(strn?casecmp|strtok_r|strndup|(un)?setenv|f(seek|tell)o|\w+time_r|usleep)\(",
            but_in=("src/os/", "src/base/os.h", "src/base/compiler.h"),
        )


if __name__ == "__main__":
    unittest.main()
