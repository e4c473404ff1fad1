"""Runs other programs in a temporary folder, and asserts which libclFFT they loaded."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DROPIN = Path(os.environ["DROPIN"])


class ProgramCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tool(self, *command: str | Path, **variables: str) -> subprocess.CompletedProcess:
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            errors="replace",
        )
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}\n{done.stderr}")
        return done

    def loading(
        self, library: Path, *command: str | Path, **variables: str
    ) -> subprocess.CompletedProcess:
        """The dynamic loader's own record must name that libclFFT and no other."""
        with tempfile.TemporaryDirectory() as logs:
            done = self.tool(*command, LD_DEBUG="libs", LD_DEBUG_OUTPUT=f"{logs}/log", **variables)
            record = "".join(path.read_text() for path in Path(logs).iterdir())
        loaded = re.findall(r"calling init: (.*/libclFFT\.so.*)", record)
        self.assertEqual({Path(path).resolve() for path in loaded}, {library.resolve()})
        return done

    def on_dropin(self, *command: str | Path, **variables: str) -> subprocess.CompletedProcess:
        """Switches a program that was built for the real clFFT, as a user would."""
        path = os.pathsep.join(filter(None, (str(DROPIN.parent), os.getenv("LD_LIBRARY_PATH"))))
        return self.loading(DROPIN, *command, LD_LIBRARY_PATH=path, **variables)
