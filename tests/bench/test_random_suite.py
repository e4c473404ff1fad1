"""scripts/random-suite, and the built-in suite that it made."""

import math
import unittest

from script_case import ROOT, ScriptCase


class RandomSuiteTest(ScriptCase):
    def test_the_built_in_suite_is_that_of_seed_1(self) -> None:
        built_in = (ROOT / "bench/suites/random.txt").read_text(encoding="utf-8")
        self.assertEqual(self.script("random-suite", "1"), built_in)

    def test_another_seed_gives_other_problems(self) -> None:
        first, second = (self.script("random-suite", seed).splitlines()[1:] for seed in "12")
        self.assertEqual(len(set(second)), 40)
        self.assertLess(len(set(first) & set(second)), 5)

    def test_every_class_occurs_and_no_transform_is_huge(self) -> None:
        classes = set()
        for line in self.script("random-suite", "--count", "1000", "7").splitlines()[1:]:
            kind, precision, shape = line.split("-")
            lengths = [int(length) for length in shape.split("x")]
            points = math.prod(lengths)
            self.assertLessEqual(points, 1 << 22)
            is_smooth = (2 * 3 * 5 * 7 * 11 * 13) ** 22 % points == 0
            classes.add((kind, precision, len(lengths), is_smooth))
        self.assertEqual(len(classes), 2 * 2 * 3 * 2)

    def test_wrong_calls(self) -> None:
        self.assertIn("negative", self.script("random-suite", "-1", status=2))
        self.assertIn("1 to 1000", self.script("random-suite", "--count", "0", "1", status=2))


if __name__ == "__main__":
    unittest.main()
