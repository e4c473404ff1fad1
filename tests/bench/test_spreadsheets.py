"""The scripts read the same from a file that a spreadsheet has saved. test_compare.py has more."""

import unittest

from script_case import ROOT, ScriptCase

TRACE = """\
problem,batch,pass,recipe,outcome,work_group_size,transforms_per_group,time_us,message
c2c-f32-16,4,,direct:16,ok,64,4,12.5,
c2c-f32-16,4,,direct:16,ok,128,8,7.25
c2c-f32-16,4,,direct:16,wrong,256,8,,too far off
"""
SWEEP = """\
problem,batch,device,parameter,value,second_parameter,second_value,outcome,time_us,model_us,recipe
c2c-f32-16,4,Card $\\no$,work-items,64,,,ok,12.5,10,direct:16
c2c-f32-16,4,Card $\\no$,work-items,96,,,build-failed,,,direct:16
c2c-f32-16,4,Card $\\no$,work-items,128,,,ok,7.25,8.5,direct:16
"""


def resaved(text: str) -> str:
    header, _, rest = text.replace(",", ";").replace(".", ",").partition("\n")
    return f"\ufeff{header.upper()}\r\n{rest}"


class SpreadsheetTest(ScriptCase):
    def picture(self, trace: str, *options: str) -> bytes:
        (self.folder / "trace.csv").write_text(trace, encoding="utf-8")
        self.script("plot-trace", "trace.csv", "trace.png", *options)
        return (self.folder / "trace.png").read_bytes()

    def test_a_trace(self) -> None:
        self.assertEqual(self.picture(resaved(TRACE), "--problem=C2C-F32-16"), self.picture(TRACE))

    def test_a_bad_trace_gets_its_cause(self) -> None:
        (self.folder / "trace.csv").write_text(TRACE.replace("7.25", "fast"))
        message = self.script("plot-trace", "trace.csv", "trace.png", status=1)
        self.assertIn("trace.csv, line 3: time_us needs", message)

    def test_a_sweep(self) -> None:
        pictures = []
        for text in (SWEEP, resaved(SWEEP)):
            (self.folder / "sweep.csv").write_text(text, encoding="utf-8")
            self.script("plot-sweep", "sweep.csv", "sweep.png")
            pictures.append((self.folder / "sweep.png").read_bytes())
        self.assertEqual(*pictures)
        for text, cause in (
            (TRACE, "not from tunefft sweep"),
            (SWEEP.replace(",ok,", ",hung,"), "no timed point"),
        ):
            (self.folder / "sweep.csv").write_text(text, encoding="utf-8")
            self.assertIn(cause, self.script("plot-sweep", "sweep.csv", "sweep.png", status=1))

    def test_distributed_results(self) -> None:
        path = ROOT / "results/nvidia-h100/mpi.csv"
        (self.folder / "mpi.csv").write_text(resaved(path.read_text()), encoding="utf-8")
        self.assertEqual(
            self.script("project-mpi", "mpi.csv"), self.script("project-mpi", str(path))
        )


if __name__ == "__main__":
    unittest.main()
