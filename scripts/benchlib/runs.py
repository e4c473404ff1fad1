"""The runs under a results folder: DEVICE/SUITE.csv, each with its SUITE.run.txt if it has one."""

from dataclasses import dataclass
from pathlib import Path

from .csv_file import InputError, read_text
from .rows import Problem, Row, read_rows

FUSION = "fusion"
HOST = "host"
DROPIN, CUFFT_DROPIN = "clfft-dropin", "cufft-dropin"
SUITES = ("standard", "apps", "cpu", "random", "perffft", "fit", FUSION)
VARIANTS = {"-inverse": "inverse", "-inplace": "in place", "-inverse-inplace": "inverse in place"}
BUILT_IN = [suite + variant for suite in SUITES for variant in ("", "-graph", *VARIANTS)] + [HOST]
INSTANT = "tunefft-instant"
TUNED, MODEL, STAGED, COPY = "tunefft", "tunefft-model", "tunefft-staged", "copy"
CUDA = "tunefft-cuda"
LABELS = {"vkfft": "VkFFT", "cufft": "cuFFT", "clfft": "clFFT", "fftw": "FFTW", "mkl": "oneMKL"}

Times = dict[Problem, float]


def label(library: str) -> str:
    return LABELS.get(library, library)


@dataclass(frozen=True)
class Run:
    name: str
    rows: list[Row]
    record: dict[str, str]

    @property
    def is_own(self) -> bool:
        """Whether it is of the user's own suite or sweep."""
        return self.name not in BUILT_IN

    @property
    def libraries(self) -> list[str]:
        """tunefft's come first and the copy last."""
        order = [TUNED, CUDA, MODEL, STAGED, INSTANT, *LABELS]
        present = {row.library for row in self.rows}
        others = sorted(present - {*order, COPY})
        return [library for library in (*order, *others, COPY) if library in present]

    @property
    def peers(self) -> list[str]:
        ours = (TUNED, CUDA, MODEL, STAGED, INSTANT, DROPIN, CUFFT_DROPIN, COPY)
        return [name for name in self.libraries if name not in ours]

    @property
    def subject(self) -> str:
        """The rows that stand for tunefft."""
        return MODEL if MODEL in self.libraries and TUNED not in self.libraries else TUNED

    def ok_rows(self, library: str) -> list[Row]:
        return [row for row in self.rows if row.library == library and row.status == "ok"]

    def times(self, library: str) -> Times:
        return {row.problem: row.median_us for row in self.ok_rows(library)}

    def note(self, problem: Problem, library: str) -> str:
        return self.record.get(f"{problem.name} {library}", "")

    def origin(self, problem: Problem) -> str:
        """Of the recipe in the `tunefft` row: store, shipped, model, or empty if not recorded."""
        return self.note(problem, TUNED).partition(":")[0]

    def fair_times(self, library: str) -> Times:
        """Without the problems for which FFTW's planner ran out of time."""
        times = self.times(library).items()
        return {key: time for key, time in times if "FFTW_ESTIMATE" not in self.note(key, library)}

    def tuned_times(self) -> Times:
        """Without the problems where the `tunefft` row is known to have run the model's choice."""
        times = self.times(TUNED)
        return {problem: times[problem] for problem in times if self.origin(problem) != "model"}


@dataclass(frozen=True)
class Device:
    folder: Path
    runs: dict[str, Run]

    def recorded(self, key: str) -> list[str]:
        """The different values that the runs have for a key."""
        values = (run.record[key] for run in self.runs.values() if key in run.record)
        return list(dict.fromkeys(values))

    @property
    def name(self) -> str:
        rows = (row for run in self.runs.values() for row in run.rows)
        names = (row.device for row in rows if not row.library.startswith(("fftw", "mkl")))
        return next(names, self.folder.name)

    @property
    def is_cpu(self) -> bool:
        types = self.recorded("type")
        return "cpu" in types if types else self.folder.name.startswith("pocl")

    @property
    def forward_runs(self) -> list[Run]:
        """Those of plain transforms. The suite for this type of device comes first."""
        runs = [
            run
            for name, run in self.runs.items()
            if name not in (FUSION, HOST) and not name.endswith(tuple(VARIANTS))
        ]
        return sorted(runs, key=lambda run: run.name != ("cpu" if self.is_cpu else "standard"))


def read_run(path: Path) -> Run:
    record_path = path.with_suffix(".run.txt")
    lines = read_text(record_path).split("\n") if record_path.exists() else []
    pairs = (line.partition(": ") for line in lines)
    return Run(path.stem, read_rows(path), {key: value for key, _, value in pairs if value})


def read_devices(results: Path) -> tuple[list[Device], list[str]]:
    """Gives the devices, GPUs first, and why each other CSV file was left out."""
    devices = []
    left_out = []
    # mpi.csv has other columns, and is for scripts/project-mpi.
    paths = sorted(path for path in results.glob("*/*.csv") if path.name != "mpi.csv")
    for folder in dict.fromkeys(path.parent for path in paths):
        built_in = [path for name in BUILT_IN if (path := folder / f"{name}.csv") in paths]
        runs = {path.stem: read_run(path) for path in built_in}
        for path in paths:
            if path.parent != folder or path in built_in:
                continue
            try:
                runs[path.stem] = read_run(path)
            except InputError as error:
                if path.name.startswith("sweep-"):
                    raise
                left_out.append(str(error))
        if runs:
            devices.append(Device(folder, runs))
    return sorted(devices, key=lambda device: device.is_cpu), left_out
