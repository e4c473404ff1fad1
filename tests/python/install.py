"""Installs the package as a user would, and runs a transform outside the checkout.

install.py wheel VENV    builds a manylinux wheel, and installs it beside the tests' requirements
install.py git           installs from a git URL into an environment that has nothing else
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

FIRST_USE = """
import importlib.metadata, pathlib, subprocess, sys
import numpy as np
import tunefft

package = pathlib.Path(tunefft.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert tunefft.__version__ == importlib.metadata.version("tunefft")
tops = {file.parts[0] for file in importlib.metadata.files("tunefft")}
extras = {"..", "tunefft.libs"}  # The command's script, and the libraries that auditwheel adds.
assert tops - extras == {"tunefft", f"tunefft-{tunefft.__version__}.dist-info"}, tops
assert not any("OpenCL" in file.name for file in importlib.metadata.files("tunefft"))

for command in ([f"{sys.prefix}/bin/tunefft"], [sys.executable, "-m", "tunefft"]):
    assert tunefft.get_device().name in subprocess.check_output([*command, "devices"], text=True)
    assert subprocess.run([*command, "no-such-command"], capture_output=True).returncode == 2

spectrum = tunefft.fft(np.float32([0, 1, 0, 0, 0, 0, 0, 0]))
assert abs(spectrum - np.exp(-2j * np.pi * np.arange(8) / 8)).max() < 1e-6, spectrum
assert not {"scipy", "pyopencl"} & sys.modules.keys()
print("tunefft", tunefft.__version__, "ran on", tunefft.get_device().name)
"""


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def pip(environment, *arguments):
    run(environment / "bin/python", "-m", "pip", "-q", "--disable-pip-version-check", *arguments)


def install_wheel(environment, work):
    requirements, installed = HERE / "requirements.txt", environment / "requirements.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        venv.create(environment, clear=True, symlinks=True, with_pip=True)
        pip(environment, "install", "--no-compile", "--requirement", requirements)
        shutil.copy(requirements, installed)
    pip(environment, "wheel", "--no-deps", "--wheel-dir", work, ROOT)
    (plain,) = work.glob("tunefft-*-py3-none-linux_*.whl")
    path = os.pathsep.join([str(environment / "bin"), os.environ["PATH"]])
    repair = ("auditwheel", "repair", "--exclude", "libOpenCL.so.1", "--wheel-dir", work, plain)
    run(*repair, env=os.environ | {"PATH": path})
    (wheel,) = work.glob("tunefft-*-py3-none-manylinux*.whl")
    pip(environment, "install", "--no-deps", "--force-reinstall", wheel)


def install_from_git(environment, work):
    """The repository is a new one, with the checkout's files as they are now."""
    git = ("git", f"--git-dir={work}/tunefft.git", f"--work-tree={ROOT}")
    run("git", "init", "--quiet", "--bare", work / "tunefft.git")
    run(*git, "add", "--all", cwd=ROOT)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run(*git, *author, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Test")
    venv.create(environment, symlinks=True, with_pip=True)
    pip(environment, "install", "--no-compile", f"git+file://{work}/tunefft.git")


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        match sys.argv[1:]:
            case ["wheel", path]:
                environment = Path(path).resolve()
                install_wheel(environment, work)
            case ["git"]:
                environment = work / "venv"
                install_from_git(environment, work)
            case _:
                sys.exit(__doc__)
        run(environment / "bin/python", "-I", "-c", FIRST_USE, cwd=work)


if __name__ == "__main__":
    main()
