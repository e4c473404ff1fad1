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

    def test_fusion_ratios(self) -> None:
        self.write_rows(
            "card/fusion.csv",
            *rows("conv-f32-4096", tunefft=10, tunefft_model=20, cufft=25, vkfft="failed"),
            *rows("c2c-f32-1024", tunefft=10, tunefft_model=12),
            *rows("power-f32-1024", tunefft=11.01, tunefft_model=9, clfft="unsupported"),
            *rows("c2c-f16-1024", tunefft=5),
            *rows("r2c-f32-1024", tunefft=10),
            *rows("dct2-f32-1024", tunefft="wrong"),
            row("dct3-f32-1024", "tunefft", 10).replace(",128,", ",64,"),
        )
        page = self.report()
        for part in (
            "| `conv-f32-4096` | cuFFT | 10.0 | 25.0 | speed-up | 2.50 | **1.25** | at least 2.30",
            "| `conv-f32-4096` | VkFFT | 10.0 | failed | speed-up |  |  | at least 1.00 |",
            "| `c2c-f32-1024` | 11.0 | 10.0 | time ratio | **1.101** | 0.75 | at most 1.10 |",
            "| `c2c-f16-1024` | `c2c-f32-1024` | 5.0 | 10.0 | speed-up | 2.00 |  | at least 1.60 |",
            "| `dct2-f32-1024` | `r2c-f32-1024` | **wrong** | 10.0 | time ratio |  |",
            "| fusion | VkFFT | failed | `conv-f32-4096` |",
        ):
            self.assertIn(part, page)
        for part in ("dct3", "clFFT | unsupported", "Speed-up over peers"):
            self.assertNotIn(part, page)

    def test_dropin_over_clfft(self) -> None:
        self.write_rows(
            "card/standard.csv",
            *rows(A, clfft=80, clfft_dropin=10),
            *rows(B, clfft=5, clfft_dropin=10),
            *rows("c2c-f32-17", clfft="unsupported", clfft_dropin=10),
            *rows("c2c-f32-32", clfft=10, clfft_dropin="wrong"),
        )
        page = self.report()
        self.assertIn(
            f"| 2 | 1 | at least 4.00 | **2.00** | **0.50** | `{B}` | 1 of 2 | 8.00 | `{A}` |", page
        )
        self.assertIn("| standard | clfft-dropin | **wrong** | `c2c-f32-32` |", page)

    def test_host_arrays(self) -> None:
        self.write_rows(
            "card/host.csv",
            *rows(A, fftw_1_thread=40, fftw=5, tunefft_fftw=10),
            *rows(B, tunefft=13000, copy=10000, tunefft_malloc=30000),
        )
        self.write_record("card/host.run.txt", "cached_plan_us: 0.750")
        page = self.report()
        for part in (
            f"| `{A}` | 128 | 10.0 | 4.00 | **0.50** |",
            "| `tunefft_host_alloc` | 13.0 | 10.0 | **1.30** |",
            "| `malloc` | 30.0 | 10.0 | 3.00 |",
            "in the cache takes 0.750 µs",
        ):
            self.assertIn(part, page)
        self.assertNotIn("Speed-up over peers", page)
        self.write_record("card/host.run.txt", "fftw_limit_seconds: 0.25")
        self.assertIn("| 10.0 | 4.00 † | **0.50** † |", self.report())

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

    def test_a_users_own_suite(self) -> None:
        self.write_rows("card/standard.csv", *rows(A, tunefft=10, vkfft=15))
        self.write_rows(
            "card/my sizes.csv",
            *rows(A, mkl=30, tunefft=10),
            *rows("conv-f32-8x8", tunefft=10, mkl="unsupported"),
        )
        self.write_rows("card/my sizes-inverse.csv", *rows(A, tunefft=20))
        page = self.report()
        self.assertIn("| my sizes | tunefft | oneMKL | 3.00 |", page)
        self.assertIn("| my sizes | inverse | tunefft |", page)
        for kind in ("speedup", "size"):
            self.assertIn(f"(card/my%20sizes-{kind}.png)", page)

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
