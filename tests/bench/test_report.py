"""scripts/report: its figures against ones worked out here, and partial or odd input."""

import re
import unittest

from script_case import ScriptCase, row

A, B = "c2c-f32-64", "c2c-f64-64"


def rows(problem: str, **times_us: float | str) -> list[str]:
    return [row(problem, name.replace("_", "-"), time) for name, time in times_us.items()]


class ReportTest(ScriptCase):
    def report(self) -> str:
        self.assertNotIn("Warning", self.script("report", "."))
        return (self.folder / "README.md").read_text(encoding="utf-8")

    def write_record(self, name: str, *lines: str) -> None:
        (self.folder / name).write_text("\n".join(lines), encoding="utf-8")

    def test_a_full_run(self) -> None:
        self.write_rows(
            "card/cpu.csv",
            *rows(A, tunefft=10, tunefft_model=20, tunefft_staged=70, vkfft=80, clfft=20, copy=5),
            *rows(B, tunefft=10, tunefft_model=10, vkfft=5, clfft="unsupported", copy=5),
            row(A, "fftw", 30, error=4e-7),
        )
        self.write_record(
            "card/cpu.run.txt",
            *("type: cpu", "driver: 3.1", "command: tunefft-bench --suite cpu"),
            *(f"{A} tunefft: store: x", f"{B} tunefft: model: x", f"{A} fftw: FFTW_ESTIMATE"),
        )
        page = self.report()
        for part in (
            f"| VkFFT | 2.00 | **0.50** | `{B}` | 1 of 2 |",
            f"| clFFT | 2.00 | 2.00 | `{A}` | 0 of 1 |",
            f"| the faster of clFFT and VkFFT | 1.00 | **0.50** | `{B}` | 1 of 2 |",
            f"| tuned over model | 2.00 | 2.00 | `{A}` | 0 of 1 |",
            "| fused over staged | 7.00 |",
            "| FFTW | 1 | 4.00e-07 |  | 0.25 | 250 | 250 | 2.5 | 2.5 |",
            f"| clFFT | unsupported | `{B}` |",
            "- Driver: 3.1",
            "`tunefft-bench --suite cpu` | store 1, model 1, FFTW fell back to its estimate on 1",
        ):
            self.assertIn(part, page)
        pictures = re.findall(r"!\[.*\]\((.*)\)", page)
        self.assertEqual(len(pictures), 3)
        for name in pictures:
            self.assertEqual((self.folder / name).read_bytes()[:4], b"\x89PNG")

    def test_variants_allow_for_their_own_copy(self) -> None:
        self.write_rows("card/standard.csv", *rows(A, tunefft=10, copy=5))
        self.write_rows("card/standard-inverse.csv", *rows(A, tunefft=20, copy=10))
        self.write_rows("card/standard-inplace.csv", *rows(f"{A}-inplace", tunefft=12, copy=4))
        page = self.report()
        self.assertIn(f"| inverse | tunefft | 1.00 | 1.00 | `{A}` | 0 of 1 | 2.00 |", page)
        self.assertIn(f"| in place | tunefft | **1.50** | **1.50** | `{A}` | 1 of 1 | 1.20 |", page)

    def test_perffft_groups(self) -> None:
        self.write_rows(
            "card/perffft.csv",
            *rows("c2c-f32-4096-b128", tunefft=5, clfft=10, copy=4),
            *rows("c2c-f32-10000-b128", tunefft=10, clfft=30, copy=5),
        )
        page = self.report()
        self.assertIn("| small, powers of two | 128 | 1 | 2.00 | 1.47 | 2.50 | 1.25 |", page)
        self.assertIn("| large, other lengths | 128 | 1 | **3.00** | 5.39 | 6.00 | 2.00 |", page)
        self.assertIn("differ from the paper's", page)

    def test_partial_files(self) -> None:
        self.write_rows("a/random.csv", *rows(A, tunefft_model=10, vkfft=15))
        self.write_rows("b/standard.csv", *rows(A, tunefft="wrong", copy=5))
        self.write_rows("c/cpu-inverse.csv", *rows(A, fftw=5))
        self.write_rows("d/sweep-c2c-f32-1-1.csv", row("c2c-f32-1", "fftw", 5, error=0))
        page = self.report()
        self.assertIn("| random | tunefft-model | VkFFT | 1.50 |", page)
        self.assertIn(f"| tunefft | **wrong** | `{A}` |", page)
        self.assertIn("| c/cpu-inverse.csv | 1 | not recorded | not recorded |", page)
        self.assertIn("(d/sweep-c2c-f32-1-1-size.png)", page)

    def test_outside_text_stays_text(self) -> None:
        name = '"<b>[x](y) $\\no$\n# *z*"'
        self.write_rows("a (b)/standard.csv", row(A, "tunefft", 10, device=name))
        self.write_record("a (b)/standard.run.txt", "command: a|`b`", "driver: https://x")
        page = self.report()
        self.assertIn(r"## \<b\>\[x\](y) \$\\no\$ \# \*z\*" + "\n", page)
        self.assertIn(r"| a\|\`b\` |", page)
        self.assertIn(r"https\://x", page)
        self.assertIn("(a%20%28b%29/standard-size.png)", page)

    def test_bad_input_leaves_the_old_report(self) -> None:
        self.write_record("README.md", "old")
        self.write_rows("card/trace.csv")
        output = self.script("report", ".", status=1)
        self.assertIn("left out card/trace.csv", output)
        self.assertIn("tunefft-bench --suite", output)
        self.write_rows("card/cpu.csv", "c2c-f32-8,1")
        self.assertIn("card/cpu.csv, line 2", self.script("report", ".", status=1))
        self.assertEqual((self.folder / "README.md").read_text(encoding="utf-8"), "old")


if __name__ == "__main__":
    unittest.main()
