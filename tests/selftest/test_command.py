"""The report and the exit status of `tunefft selftest`, on one of its checks."""

import os
import unittest

from command_case import CommandCase

CHECK = ("selftest", "gpu rader", "f32")


def cells_of(report: str) -> dict[str, str]:
    """The one row's results, by the way that the data took."""
    [heading] = [line for line in report.splitlines() if line.startswith("check ")]
    [row] = [line for line in report.splitlines() if line.startswith(CHECK[1])]
    return dict(zip(heading.split()[2:], row.split()[3:], strict=True))


class Selftest(CommandCase):
    def test_a_sound_device_passes(self) -> None:
        report = self.tunefft(*CHECK).stdout
        cells = cells_of(report)
        self.assertLessEqual({"buffers", "host"}, set(cells))
        for way, share in cells.items():
            self.assertTrue(0 < float(share) <= 1, way)
        self.assertIn(f"\n{len(cells)} right, 0 wrong, 0 failed", report)
        [device] = [row for row in self.tunefft("devices").stdout.splitlines() if row[0] == "*"]
        self.assertIn(report.split("device: ")[1].split(", by ")[0], device)

    def test_a_wrong_number_fails_with_its_recipe(self) -> None:
        self.environment["LD_PRELOAD"] = os.environ["TUNEFFT_TEST_PRELOAD"]
        report = self.tunefft(*CHECK, status=1).stdout
        self.assertEqual(cells_of(report)["buffers"], "WRONG")
        self.assertRegex(report, r"\n    buffers.*: rader:101 \[gpu ")

    def test_no_device_is_a_failure(self) -> None:
        self.remove_all_devices()
        self.assertIn("Install", self.tunefft("selftest", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
