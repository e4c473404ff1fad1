"""Checks the format and the lint of C, C++, OpenCL C and Python. Run it through scripts/lint."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import kernels
from tools import BUILD, CLANG_TIDY, ROOT, WORK, Outcome, run

Check = Callable[[], Outcome]

# The build leaves these out where their library or compiler is missing.
OPTIONAL = {
    "bench/adapters/cuda/cuda_memory.c",
    "bench/adapters/cuda/cuda_dense.c",
    "bench/adapters/cuda/cufft.c",
    "bench/adapters/vkfft.c",
    "bench/ragged/main.c",
    "tests/fftw/windows_test.c",
    "tests/native/gpu_test.c",
    "tests/transforms/cplusplus/handles_test.cpp",
    "tests/transforms/cplusplus/header_test.cpp",
}
OPTIONAL_FOLDERS = ("src/os/windows/", "tests/package/user/")

WINDOWS_BUILD = ROOT / "build-windows" / "tunefft"


def project_files() -> list[str]:
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if not listed.passed:
        raise SystemExit(listed.output)
    return sorted({name for name in listed.output.split("\0") if (ROOT / name).is_file()})


def project_file(argument: str) -> str:
    path = Path(argument).resolve()
    if not path.is_file() or not path.is_relative_to(ROOT):
        raise argparse.ArgumentTypeError(f"{argument} is not a file of this project")
    return str(path.relative_to(ROOT))


def is_python(name: str) -> bool:
    with (ROOT / name).open("rb") as file:
        first_line = file.readline(200)
    return name.endswith(".py") or (first_line.startswith(b"#!") and b"python" in first_line)


def tidy_checks(files: list[str]) -> list[Check]:
    """One process for each file: clang-tidy 14 carries state over, and then misjudges va_list."""
    lists = [folder / "compile_commands.json" for folder in (WINDOWS_BUILD, BUILD)]
    commands = [each for path in lists if path.exists() for each in json.loads(path.read_text())]
    # A file that is built into several programs is linted once, and for Windows only if it must be.
    by_file = {Path(command["file"]).resolve(): command for command in commands}
    (WORK / "compile_commands.json").write_text(json.dumps(list(by_file.values())))

    found: list[Check] = []
    for name in files:
        if ROOT / name in by_file:
            # The commands are for GCC, which knows other warnings.
            lenient = "--extra-arg=-Wno-unknown-warning-option"
            found.append(partial(run, *CLANG_TIDY, "-p", WORK, lenient, name))
        elif name in OPTIONAL or name.startswith(OPTIONAL_FOLDERS):
            print(f"lint: clang-tidy skips {name}, which this build leaves out")
        else:
            found.append(partial(Outcome, False, f"{name} is not part of the build\n"))
    return found


def including(headers: list[str]) -> list[str]:
    """The C files that include these headers, directly or not, going by the files' own names."""
    texts = {
        name: (ROOT / name).read_text()
        for name in project_files()
        if name.endswith((".c", ".cpp", ".h", ".hpp"))
    }
    reached = list(headers)
    for header in reached:
        spellings = [f'{start}{Path(header).name}"' for start in '"/']
        reached += [
            name
            for name, text in texts.items()
            if name not in reached and any(spelling in text for spelling in spellings)
        ]
    return [name for name in reached if not name.endswith((".h", ".hpp"))]


def c_checks(files: list[str]) -> list[Check]:
    """Headers are linted as part of the files that include them."""
    sources = [name for name in files if name.endswith((".c", ".cpp"))]
    headers = [name for name in files if name.endswith((".h", ".hpp"))]
    programs = [name for name in files if name.endswith(".cl")]
    if not (formatted := sources + headers + programs):
        return []
    return [
        partial(run, "clang-format-14", "--dry-run", "--Werror", *formatted),
        *kernels.checks(programs),
        *tidy_checks(sorted({*sources, *including(headers)})),
    ]


def python_checks(files: list[str]) -> list[Check]:
    scripts = [name for name in files if is_python(name)]
    typed = [name for name in scripts if not name.startswith("tests/")]
    ruff = Path(sys.executable).with_name("ruff")
    mypy = (sys.executable, "-m", "mypy", "--strict", "--scripts-are-modules")
    found: list[Check] = []
    if typed:
        found.append(partial(run, *mypy, "--cache-dir", WORK / "mypy", *typed))
    if scripts:
        found.append(partial(run, ruff, "check", "--no-cache", *scripts))
        found.append(partial(run, ruff, "format", "--no-cache", "--diff", *scripts))
    return found


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/lint", description=__doc__)
    parser.add_argument("files", nargs="*", type=project_file, metavar="FILE", help="default: all")
    files = sorted(set(parser.parse_args().files)) or project_files()
    checks = python_checks(files) + c_checks(files)
    failures = 0
    with ThreadPoolExecutor(core_count()) as pool:
        for outcome in pool.map(lambda check: check(), checks):
            if not outcome.passed:
                failures += 1
                print(outcome.output, flush=True)
    if failures:
        sys.exit(f"lint: {failures} of {len(checks)} checks failed")
    print(f"lint: all {len(checks)} checks passed")


if __name__ == "__main__":
    main()
