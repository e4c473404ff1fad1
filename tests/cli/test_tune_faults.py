"""`tunefft tune` when its processes are killed or stopped, and after Ctrl-C."""

import itertools
import os
import signal
import subprocess
import sys
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from command_case import PATIENCE_SECONDS, PROGRAM, CommandCase, parse_table

Found = TypeVar("Found")

# A search with far more candidates than any test waits for.
SEARCH = ("--exhaustive", "--family", "gpu", "--jobs", "1", "c2c-f32-64-b256")
SEARCHER = "tunefft-search"
BUILDER = "tunefft-build"
# How many known candidates may challenge the stored winner before a search tries new ones.
REMATCHES = 3


def process_facts(pid: int) -> tuple[str, list[str]]:
    """The name, and the fields of /proc/PID/stat from the state on. Empty once it has ended."""
    try:
        head, _, tail = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")
    except OSError:
        return "", []
    return ("", []) if tail.startswith("Z") else (head.partition("(")[2], tail.split())


def is_idle(pid: int) -> bool:
    def cpu_ticks() -> list[str]:
        return process_facts(pid)[1][11:15]

    before = cpu_ticks()
    time.sleep(1.5)
    return cpu_ticks() == before


@unittest.skipUnless(sys.platform == "linux", "processes are found through /proc")
class Faults(CommandCase):
    def start(self, *options: str) -> None:
        (self.folder / "trace.csv").write_text("")
        self.tuner = subprocess.Popen(
            [PROGRAM, "tune", "--trace", "trace.csv", *options, *SEARCH],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(self.tuner.communicate)
        self.addCleanup(self.tuner.kill)
        # Only the first candidate is tried without a builder.
        self.wait_for(lambda: len(self.read_trace()) >= 2)

    def wait_for(self, probe: Callable[[], Found]) -> Found:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := probe()):
            self.assertLess(time.monotonic(), deadline, "the awaited event never came")
            if self.tuner.poll() is not None and not probe():
                self.fail(f"the tuner ended early: {self.tuner.communicate()}")
            time.sleep(0.02)
        return found

    def child(self, name: str) -> int:
        def find() -> list[int]:
            pids = (int(entry) for entry in os.listdir("/proc") if entry.isdigit())
            facts = ((pid, *process_facts(pid)) for pid in pids)
            parent = str(self.tuner.pid)
            return [
                pid for pid, command, fields in facts if command == name and fields[1] == parent
            ]

        return self.wait_for(find)[0]

    def recipes(self) -> list[str]:
        return [trial["recipe"] for trial in self.read_trace()]

    def outcomes(self) -> list[str]:
        return [trial["outcome"] for trial in self.read_trace()]

    def interrupt(self) -> dict[str, str]:
        children = [self.child(SEARCHER), self.child(BUILDER)]
        self.tuner.send_signal(signal.SIGINT)
        table, messages = self.tuner.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual(self.tuner.returncode, 1, messages)
        self.assertEqual([pid for pid in children if process_facts(pid)[0]], [])
        [row] = parse_table(table)
        self.assertEqual(row["search"], "interrupted")
        return row

    def assert_goes_on_after_one(self, outcome: str) -> None:
        self.wait_for(lambda: outcome in self.outcomes()[:-1] and self.outcomes()[-1] == "ok")
        self.assertEqual(self.interrupt()["rejected"], "1")
        self.assertEqual([each for each in self.outcomes() if each != "ok"], [outcome])

    def test_a_killed_builder_costs_one_candidate(self) -> None:
        self.start()
        builder, searcher = self.child(BUILDER), self.child(SEARCHER)
        # Once the search waits for it, the builder is sure to hold a candidate.
        os.kill(builder, signal.SIGSTOP)
        self.wait_for(lambda: is_idle(searcher))
        os.kill(builder, signal.SIGKILL)
        self.assert_goes_on_after_one("crashed")

    def test_a_stopped_builder_costs_one_candidate(self) -> None:
        self.start("--timeout", "15")
        builder = self.child(BUILDER)
        os.kill(builder, signal.SIGSTOP)
        self.assert_goes_on_after_one("hung")
        self.assertEqual(process_facts(builder)[0], "")

    def test_a_killed_searcher_is_replaced(self) -> None:
        self.start("--budget", "600")
        searcher = self.child(SEARCHER)
        os.kill(searcher, signal.SIGKILL)
        self.wait_for(lambda: self.child(SEARCHER) != searcher)
        earlier = len(self.outcomes())
        self.wait_for(lambda: "ok" in self.outcomes()[earlier:])
        self.assertIn(self.interrupt()["rejected"], ("0", "1"))

    def test_a_second_run_goes_on_after_ctrl_c(self) -> None:
        self.start()
        self.wait_for(lambda: len(set(self.recipes())) > REMATCHES + 1)
        row = self.interrupt()
        first = set(self.recipes())
        self.assertGreater(float(row["after_us"]), 0)
        plan = self.explain("--family", "gpu", SEARCH[-1])
        self.assertEqual(plan["origin"], "store")
        self.assertIn(plan["recipe"], first)

        self.start()
        self.wait_for(lambda: set(self.recipes()) - first)
        self.interrupt()
        repeated = list(itertools.takewhile(first.__contains__, self.recipes()))
        self.assertEqual(repeated[0], plan["recipe"])
        self.assertLessEqual(len(repeated), 1 + REMATCHES)

    def test_no_child_outlives_a_killed_tuner(self) -> None:
        self.start()
        children = [self.child(SEARCHER), self.child(BUILDER)]
        self.tuner.kill()
        # The pipes close when the last process that holds them has ended.
        self.tuner.communicate(timeout=PATIENCE_SECONDS)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while any(process_facts(pid)[0] for pid in children):
            self.assertLess(time.monotonic(), deadline, "a child is still there")
            time.sleep(0.02)


if __name__ == "__main__":
    unittest.main()
