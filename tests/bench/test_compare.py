"""scripts/compare: its verdicts, and the files that it reads."""

import random
import statistics
import unittest

from script_case import HEADER, ScriptCase, row

PROBLEM = "c2c-f32-64"
GOOD = f"{HEADER}\n{row(PROBLEM, 'tunefft', 100.5)}\n"


class CompareTest(ScriptCase):
    def setUp(self) -> None:
        super().setUp()
        self.write_rows(
            "old.csv",
            row(PROBLEM, "tunefft", 100, spread_us=1),
            row(PROBLEM, "vkfft", 100),
            row(PROBLEM, "copy", 50),
        )

    def compare(self, *options: str, status: int) -> str:
        return self.script("compare", "old.csv", "new.csv", *options, status=status)

    def test_verdicts(self) -> None:
        for new, status, message in (
            (row(PROBLEM, "tunefft", 104), 0, "Regressions: 0 of 1"),
            (row(PROBLEM, "tunefft", 110), 1, f"REGRESSION {PROBLEM} tunefft: slower, 1.10"),
            (row(PROBLEM, "tunefft", 110, spread_us=10), 0, "within the noise"),
            (row(PROBLEM, "tunefft", 50), 0, "faster, 0.50"),
            (row(PROBLEM, "tunefft", "wrong"), 1, "was ok, now wrong"),
            (row(PROBLEM, "tunefft", "unsupported"), 1, "was ok, now unsupported"),
            (row("c2c-f32-8", "tunefft", 100), 2, "share no tunefft row"),
        ):
            with self.subTest(new):
                self.write_rows("new.csv", new, row(PROBLEM, "vkfft", 900))
                self.assertIn(message, self.compare(status=status))

    def test_threshold(self) -> None:
        self.write_rows("new.csv", row(PROBLEM, "tunefft", 110))
        self.assertIn("mean: 1.100", self.compare("--threshold", "15", status=0))
        self.assertIn("percentage", self.compare("--threshold", "nan", status=2))

    def test_the_copy_row_allows_for_another_machine(self) -> None:
        slower = row(PROBLEM, "tunefft", 200, device="Other")
        self.write_rows("new.csv", slower, row(PROBLEM, "copy", 100))
        self.assertIn("devices differ", self.compare(status=1))
        self.assertIn("mean: 1.000", self.compare("--normalise", status=0))
        self.write_rows("new.csv", row(PROBLEM, "tunefft", 100), row(PROBLEM, "copy", 25))
        self.assertIn("slower, 2.00", self.compare("--normalise", status=1))
        self.write_rows("new.csv", slower)
        self.assertIn("needs a copy row", self.compare("--normalise", status=2))

    def test_rows_in_one_file_only(self) -> None:
        kept = row(PROBLEM, "tunefft", 100)
        self.write_rows("old.csv", kept, row(PROBLEM, "tunefft-model", 100))
        self.write_rows("new.csv", kept)
        self.assertIn("now absent", self.compare(status=1))
        self.compare("--subset", status=0)
        self.write_rows("new.csv", kept, row("c2c-f32-8", "tunefft", "failed"))
        self.assertIn("was absent, now failed", self.compare("--subset", status=1))

    def test_files_from_a_spreadsheet(self) -> None:
        moved = (["remark", *reversed(line.split(","))] for line in GOOD.splitlines())
        for data in (
            (GOOD + ",,,\n").replace("\n", "\r\n").encode("utf-8-sig"),
            GOOD.replace("\n", "\r").encode(),
            "\n".join(",".join(f'"{cell}"' for cell in line) for line in moved).encode(),
            GOOD.replace(",", ";").replace(".", ",").encode(),
            GOOD.replace(",", "\t").encode(),
            GOOD.replace(HEADER, HEADER.upper()).encode(),
            GOOD.replace("Card", "C\xe4rd").encode("latin-1"),
        ):
            with self.subTest(data):
                (self.folder / "new.csv").write_bytes(data)
                self.assertIn("mean: 1.005", self.compare(status=0))

    def test_a_bad_file_gets_its_cause(self) -> None:
        self.assertIn("cannot read new.csv", self.compare(status=2))
        for text, message in (
            ("", "has no rows"),
            ("PK\x03\x04", "must be CSV in UTF-8"),
            (GOOD.encode("utf-16").decode("latin-1"), "must be CSV in UTF-8"),
            (GOOD.replace("min_us", "least"), "line 1: the header lacks"),
            (GOOD.replace(",128,", ",1.28E+02,"), "line 2: batch needs"),
            (GOOD.replace("100.5", "inf"), "median_us needs"),
            (GOOD.replace("100.5", ""), "a row that is ok needs"),
            (GOOD.replace(",ok,", ",fine,"), "status needs"),
            (GOOD.replace(PROBLEM, "64"), "not a problem"),
            (GOOD + "c2c-f32-8,128", "line 3: 2 fields"),
            (GOOD + row(PROBLEM, "tunefft", 1), "a second row"),
        ):
            with self.subTest(message):
                (self.folder / "new.csv").write_bytes(text.encode("latin-1"))
                self.assertIn(message, self.compare(status=2))


class RoundsTest(ScriptCase):
    """Files that have each round's time, and the recipe."""

    def write_rounds(self, name: str, *rows: tuple[str, str, list[float], str]) -> None:
        lines = [f"{HEADER},rounds_us,recipe"]
        for problem, library, rounds, recipe in rows:
            times = f"{statistics.median(rounds)},{min(rounds)},{max(rounds)}"
            listed = " ".join(map(str, rounds))
            lines.append(f"{problem},1,{library},1.0,Card,ok,{times},1,1e-7,1,1,{listed},{recipe}")
        (self.folder / name).write_text("\n".join(lines), encoding="utf-8")

    def test_taking_turns_shows_a_tenth_under_a_drift_of_a_half(self) -> None:
        for slowdown, count in ((1, 0), (1.1, 40)):
            draw = random.Random(5)
            rows = []
            for length in range(1, 41):
                drift = [draw.uniform(100, 150) for _ in range(45)]
                for library, factor in (("tunefft-baseline", 1), ("tunefft", slowdown)):
                    # One round in ten is disturbed, and takes twice as long.
                    rounds = [
                        factor * t * draw.gauss(1, 0.03) * (1 + (draw.random() < 0.1))
                        for t in drift
                    ]
                    rows.append((f"c2c-f32-{length}", library, rounds, ""))
            self.write_rounds("both.csv", *rows)
            self.assertIn(
                f"Regressions: {count} of 40",
                self.script("compare", "both.csv", status=int(count > 0)),
            )

    def test_two_runs_are_judged_by_all_their_rounds(self) -> None:
        old = [80, 99, 100, 100, 100, 101, 101, 102, 200]
        self.write_rounds("old.csv", (PROBLEM, "tunefft", old, ""))
        for new, status, verdict in (
            ([1.3 * time for time in [*old[1:], 99]], 1, "slower, 1.30"),
            ([70, 80, 90, 95, 110, 120, 130, 140, 150], 0, "within the noise, 1.09"),
        ):
            self.write_rounds("new.csv", (PROBLEM, "tunefft", new, ""))
            self.assertIn(verdict, self.script("compare", "old.csv", "new.csv", status=status))

    def test_a_changed_recipe_is_shown_even_if_it_is_as_fast(self) -> None:
        self.write_rounds(
            "both.csv",
            (PROBLEM, "tunefft-baseline", [100], "staged:64"),
            (PROBLEM, "tunefft", [101], "direct:64"),
        )
        output = self.script("compare", "both.csv")
        self.assertRegex(
            output, "as fast, 1.01 .*\n +the recipe was staged:64\n +and is now +direct:64\n"
        )
        self.write_rows("release.csv", row(PROBLEM, "tunefft", 100).replace(",128,", ",1,"))
        self.assertNotIn("recipe", self.script("compare", "release.csv", "both.csv"))

    def test_bad_files(self) -> None:
        self.write_rounds("one.csv", (PROBLEM, "tunefft", [100], ""))
        self.assertIn("--baseline", self.script("compare", "one.csv", status=2))
        self.write_rounds("one.csv", (PROBLEM, "tunefft", [100, 100, float("nan")], ""))
        self.assertIn("rounds_us needs", self.script("compare", "one.csv", status=2))


if __name__ == "__main__":
    unittest.main()
