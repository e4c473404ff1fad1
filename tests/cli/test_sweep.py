"""`tunefft sweep`, `explain --profile`, and the endings of problems, which `tune` takes too."""

import subprocess
import sys
import unittest
from pathlib import Path

from command_case import PATIENCE_SECONDS, CommandCase, parse_table

PROBLEM = "c2c-f32-64-b32"
RECIPE = "direct:64 [gpu r8.8 w16 t2]"
TWO_PASSES = "direct:8+direct:4 [gpu r8 w4 t4] [gpu r4 w4 t4]"
PLOT_SWEEP = Path(__file__).parents[2] / "scripts" / "plot-sweep"


class Sweep(CommandCase):
    def sweep(self, *arguments: str, status: int = 0) -> list[dict[str, str]]:
        result = self.tunefft("sweep", "--csv", "points.csv", *arguments, status=status)
        points = self.read_trace("points.csv")
        # A title, a blank line, and the header.
        self.assertEqual(len(result.stdout.splitlines()), 3 + len(points))
        return points

    def test_a_grid_changes_two_words_and_is_plotted(self) -> None:
        varied = ("--vary", "work-items=8,16", "--vary", "radices=8.8,4.4.4")
        points = self.sweep(PROBLEM, "--recipe", RECIPE, *varied)
        self.assertEqual(
            [(point["value"], point["second_value"], point["recipe"]) for point in points],
            [
                (w, r, f"direct:64 [gpu {r} w{w} t2]")
                for w in ("8", "16")
                for r in ("r8.8", "r4.4.4")
            ],
        )
        for point in points:
            self.assertEqual((point["outcome"], point["batch"]), ("ok", "32"))
            self.assertGreater(float(point["time_us"]), 0)
            self.assertTrue(0 < float(point["rel_l2_error"]) < 3e-7)
        self.assertNotEqual(self.explain(PROBLEM)["origin"], "store")

        plot = [sys.executable, "-B", str(PLOT_SWEEP), "points.csv", "points.png"]
        subprocess.run(plot, cwd=self.folder, timeout=PATIENCE_SECONDS, check=True)
        self.assertEqual((self.folder / "points.png").read_bytes()[:4], b"\x89PNG")

    def test_a_point_that_cannot_be_built_has_a_cause_and_no_time(self) -> None:
        good, bad = self.sweep(PROBLEM, "--recipe", RECIPE, "--vary", "radices=8.8,8.4")
        self.assertEqual(
            (good["outcome"], bad["outcome"], bad["time_us"]), ("ok", "build-failed", "")
        )
        self.assertNotEqual(bad["message"], "")
        self.sweep(PROBLEM, "--recipe", RECIPE, "--vary", "radices=8.4", status=1)

    def test_one_pass_changes_alone(self) -> None:
        call = ("c2c-f32-4x8-b8", "--recipe", TWO_PASSES, "--vary")
        [point] = self.sweep(*call, "transforms=2", "--pass", "1")
        self.assertEqual(point["recipe"], "direct:8+direct:4 [gpu r8 w4 t4] [gpu r4 w4 t2]")
        points = self.sweep(*call, "radices", "--pass", "1")
        self.assertEqual([point["value"] for point in points], ["r4", "r2.2"])
        for words, cause in (
            (("radices",), "needs --pass"),
            (("lag",), "no kernel has the parameter lag"),
            (("transforms", "--pass", "2"), "the last is 1"),
        ):
            self.assertIn(cause, self.tunefft("sweep", *call, *words, status=1).stderr)

    def test_a_family_gives_the_start(self) -> None:
        [point] = self.sweep(PROBLEM, "--family", "gpu", "--vary", "transforms=1")
        self.assertRegex(point["recipe"], r"^direct:64 \[gpu r[\d.]+ w\d+ t1\b")

    def test_a_profile_has_a_line_for_each_launch(self) -> None:
        text = self.tunefft(
            "explain", "--profile", "--recipe", TWO_PASSES, "c2c-f32-4x8-b1000"
        ).stdout
        header, *launches = (line.split() for line in text.split("\n\n")[1].splitlines())
        self.assertEqual(header[:4], ["passes", "time_us", "model_us", "MB"])
        self.assertEqual(
            [(cells[0], cells[3]) for cells in launches], [("0", "0.512"), ("1", "0.512")]
        )
        absent = self.tunefft("explain", "--profile", "--device-profile", "h100", PROBLEM, status=2)
        self.assertIn("--profile", absent.stderr)


class Endings(CommandCase):
    def test_each_ending_reaches_the_problem(self) -> None:
        for problem, canonical in (
            ("c2c-f32-64-b100@64:100:1/b:1:64", "c2c-f32-64@64:100:1/b:1:64"),
            ("c2c-f32-8-b2-planarin-halfout", "c2c-f32-8-planarin-halfout"),
            ("c2r-f32-8-b2-planarin", "c2r-f32-8-planarin"),
            ("conv-f32-64-b2-each", "conv-f32-64-from64-to64-each"),
            ("rconv-f32-50-b2-filter15-full", "rconv-f32-64-from50-to64"),
            (
                "CONV-F32-8\N{MULTIPLICATION SIGN}16-B2-FILTER3X3-VALID",
                "conv-f32-8x16-from8x16-to6x14",
            ),
        ):
            with self.subTest(problem):
                plan = self.explain("--device-profile", "h100", problem)
                self.assertEqual(plan["canonical"], canonical)

    def test_a_bad_ending_gets_its_cause(self) -> None:
        for problem, cause in (
            ("c2c-f32-8-full", "only conv and rconv"),
            ("c2c-f32-8-factor-b1", "after another ending"),
            ("conv-f32-8-planarin", "not planar"),
            ("conv-f32-8x8-filter3-same", "a length for each axis"),
            ("c2c-f32-8@4:1:1/b:8:8", "a layout is"),
            ("c2c-f32-8@8:1:1/b:8", "a layout is"),
            ("c2c-f32-8-b2@8:1:1/b:8:4", "overlap"),
            ("power-f32-8", "tunefft-bench"),
        ):
            with self.subTest(problem):
                self.assertIn(cause, self.tunefft("explain", problem, status=2).stderr)

    def test_convolutions_and_strided_problems_are_tuned_and_swept(self) -> None:
        problems = ["rconv-f32-10-b4-filter5-same", "c2c-f32-16-b4@16:4:1/b:1:16"]
        rows = parse_table(self.tunefft("tune", "--budget", "0.01", *problems).stdout)
        for problem, row in zip(problems, rows, strict=True):
            plan = self.explain(problem)
            self.assertEqual((plan["origin"], plan["recipe"]), ("store", row["recipe"]))
            self.tunefft("sweep", problem, "--recipe", row["recipe"], "--csv", "points.csv")
            self.assertEqual(self.read_trace("points.csv")[0]["outcome"], "ok")


if __name__ == "__main__":
    unittest.main()
