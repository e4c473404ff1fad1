"""The library's cost model, which the program tunefft-estimate evaluates with any constants."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchlib.csv_file import InputError


@dataclass(frozen=True)
class Problem:
    text: str
    batch: str


@dataclass(frozen=True)
class Trial:
    problem: Problem
    pass_number: int  # -1 for all passes.
    recipe: str
    time_us: float


class Estimator:
    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
            errors="replace",
        )
        self.family, self.kind, self.device = self.read().split("\t", 2)
        fields = self.read().split("\t")
        self.shipped = dict(zip(fields[::2], map(float, fields[1::2]), strict=True))

    def read(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            raise InputError("tunefft-estimate has failed")
        return line.rstrip("\n")

    def write(self, *fields: object) -> None:
        print(*fields, sep="\t", file=self.process.stdin, flush=True)

    def add(self, trials: Sequence[Trial]) -> None:
        for trial in trials:
            problem = trial.problem
            self.write("trial", problem.text, problem.batch, trial.pass_number, trial.recipe)

    def use(self, constants: Mapping[str, float]) -> None:
        for name, value in constants.items():
            self.write(name, f"{value:.12f}")

    def estimate(self, constants: Mapping[str, float]) -> list[float]:
        """The microseconds of each trial that was added."""
        self.use(constants)
        self.write("estimate")
        return [float(word) for word in self.read().split()]

    def choose(self, constants: Mapping[str, float], problem: Problem) -> str:
        self.use(constants)
        self.write("choose", problem.text, problem.batch)
        return self.read()

    def close(self) -> None:
        self.process.communicate()
