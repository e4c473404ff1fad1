"""Where the commands write: through links and descriptors, and when a signal ends them.

A descriptor is reached through a link of the test's own, so that a fault cannot harm /dev."""

import io
import os
import resource
import signal
import socket
import subprocess
import unittest
from collections.abc import Callable
from typing import IO

import numpy as np
from command_case import PATIENCE_SECONDS, PROGRAM, CommandCase

SPECTRUM = [4, 0, 0, 0]


class Outputs(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        np.save(self.folder / "in.npy", np.ones(4, "c8"))
        self.link, self.log = self.folder / "link", self.folder / "log"
        self.link.symlink_to("/proc/self/fd/1")
        self.log.write_text("earlier\n")
        self.tunefft("store", "export", "table.tsv")
        self.table = (self.folder / "table.tsv").read_text()

    def call(
        self,
        line: str,
        output: IO[bytes] | int = subprocess.DEVNULL,
        prepare: Callable[[], object] | None = None,
    ) -> int:
        return subprocess.run(
            [PROGRAM, *line.split()],
            cwd=self.folder,
            env=self.environment,
            stdout=output,
            preexec_fn=prepare,
            timeout=PATIENCE_SECONDS,
            check=False,
        ).returncode

    def test_an_export_is_appended_to_a_log(self) -> None:
        (self.folder / "descriptors").symlink_to("/proc/self/fd")
        (self.folder / "chain").symlink_to("link")
        with self.log.open("ab") as log:
            (self.folder / "parents").symlink_to(f"/proc/{os.getpid()}/fd/{log.fileno()}")
            for name in ("link", "chain", "descriptors/1"):
                self.assertEqual(self.call(f"store export {name}", log), 0)
            self.assertEqual(self.call("store export parents"), 0)
        self.assertEqual(self.log.read_text(), "earlier\n" + 4 * self.table)

    def test_arrays_follow_each_other_in_a_redirected_file(self) -> None:
        with self.log.open("wb", buffering=0) as log:
            for _ in range(3):
                self.assertEqual(self.call("run in.npy link", log), 0)
            log.write(b"end")
        self.assertTrue(self.link.is_symlink())
        written = io.BytesIO(self.log.read_bytes())
        self.assertEqual([np.load(written).tolist() for _ in range(3)], 3 * [SPECTRUM])
        self.assertEqual(written.read(), b"end")

    def test_a_trace_is_appended_to_a_log(self) -> None:
        with self.log.open("ab") as log:
            self.assertEqual(self.call("tune --budget 0.01 --trace link c2c-f32-4-b1", log), 0)
        self.assertRegex(self.log.read_text(), r"\Aearlier\nproblem,batch,.*\nc2c-f32-4-b1,1,")

    def test_a_socket_is_written(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, ours.makefile() as received:
            with theirs:
                self.assertEqual(self.call("store export link", theirs.fileno()), 0)
            self.assertEqual(received.read(), self.table)

    def test_a_link_is_never_replaced(self) -> None:
        for target, status in (("new.tsv", 0), ("/proc/self/fd/99", 1), ("link", 1)):
            with self.subTest(target):
                self.link.unlink()
                self.link.symlink_to(target)
                self.tunefft("store", "export", "link", status=status)
                self.assertTrue(self.link.is_symlink())
        self.assertEqual((self.folder / "new.tsv").read_text(), self.table)

    def assert_leaves_nothing(self, line: str, status: int, prepare: Callable[[], object]) -> None:
        (self.folder / "out.npy").write_text("old")
        self.assertEqual(self.call(line, prepare=prepare), status)
        left = {path.name: path.read_bytes() for path in self.folder.glob("out.*")}
        for name in left:
            (self.folder / name).unlink()
        self.assertEqual(left, {"out.npy": b"old"})

    def signal_at_rename(self, number: int, action: signal.Handlers) -> Callable[[], object]:
        self.environment["LD_PRELOAD"] = os.environ["TUNEFFT_TEST_PRELOAD"]
        self.environment["TUNEFFT_TEST_SIGNAL"] = f"{number:d}"
        return lambda: signal.signal(number, action)

    def test_a_signal_leaves_nothing(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            for line in ("run in.npy out.npy", "store export out.npy"):
                with self.subTest(signal=number, line=line):
                    prepare = self.signal_at_rename(number, signal.SIG_DFL)
                    self.assert_leaves_nothing(line, -number, prepare)

    def test_an_ignored_signal_stays_ignored(self) -> None:
        prepare = self.signal_at_rename(signal.SIGHUP, signal.SIG_IGN)
        self.assertEqual(self.call("run in.npy out.npy", prepare=prepare), 0)
        self.assertEqual(np.load(self.folder / "out.npy").tolist(), SPECTRUM)

    def test_a_limit_on_file_sizes_leaves_nothing(self) -> None:
        np.save(self.folder / "empty.npy", np.ones((0, 4)))
        self.assert_leaves_nothing(
            "run empty.npy out.npy", 1, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))
        )


if __name__ == "__main__":
    unittest.main()
