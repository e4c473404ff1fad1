"""The kernels that AMD's and Intel's GPUs would get compile for them, and need no scratch memory.

No device is opened. TUNEFFT_TEST_COMPILER is the command of the maker's compiler, which is the one
in its driver. A full run takes the standard suite, and any other run a sample.
"""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from command_case import CommandCase

COMPILER = shlex.split(os.environ["TUNEFFT_TEST_COMPILER"])
STANDARD_SUITE = Path(__file__).parents[2] / "bench" / "suites" / "standard.txt"
IS_FULL = os.environ.get("TUNEFFT_TEST_FULL", "0") != "0"

ARRAY_IN_SCRATCH = """kernel void f(global int *p) {
    int a[512];
    for (int i = 0; i < 512; i++) a[p[i]] = i;
    p[get_global_id(0)] = a[p[0]];
}"""


@dataclass(frozen=True)
class Card:
    profile: str
    architecture: str
    local_kib: int
    has_f64: bool = True


@dataclass(frozen=True)
class Compiled:
    scratch_bytes: int
    local_bytes: int
    most_work_items: int  # The driver holds a launch to this, not to the device's limit.
    has_calls: bool  # Their scratch would not be counted.


def total(pattern: str, text: str) -> int:
    return sum(int(number) for number in re.findall(pattern, text))


class Maker(CommandCase):
    cards: tuple[Card, ...]
    sample: tuple[str, ...]

    def run_compiler(self, card: Card, source: Path) -> Compiled:
        raise NotImplementedError

    def output_of(self, folder: Path, *arguments: str) -> str:
        result = subprocess.run(
            [*COMPILER, *arguments], cwd=folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def compile(self, card: Card, source: str) -> Compiled:
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "kernel.cl"
        path.write_text(source)
        return self.run_compiler(card, path)

    def fault_of(self, card: Card, source: str) -> str:
        kernel = self.compile(card, source)
        if kernel.has_calls:
            return "it calls a function"
        if kernel.local_bytes > card.local_kib << 10 or not (
            0 < total(r"#define WORK_ITEMS (\d+)", source) <= kernel.most_work_items
        ):
            return "the driver would not launch it"
        return f"{kernel.scratch_bytes} bytes of scratch memory" if kernel.scratch_bytes else ""

    def assert_clean(self, problems: Iterable[str], *options: str) -> None:
        # A complex problem has the same kernels in both directions, and a real one has not.
        directions = sorted({each for p in problems for each in (p, p.replace("r2c", "c2r"))})
        faults = []
        for card in self.cards:
            labels: dict[str, str] = {}  # By source, which passes and problems may share.
            for problem in (each for each in directions if card.has_f64 or "f64" not in each):
                plan, *sources = re.split(
                    r"// ==== tunefft pass \d+ ====\n",
                    self.tunefft(
                        "explain", "--source", "--device-profile", card.profile, *options, problem
                    ).stdout,
                )
                recipe = plan.partition("recipe: ")[2].splitlines()[0]
                for index, source in enumerate(sources):
                    labels.setdefault(
                        source, f"{card.profile}: {problem}, pass {index} of {recipe}"
                    )
            self.assertTrue(labels)
            with ThreadPoolExecutor(os.cpu_count() if IS_FULL else 1) as pool:
                found = list(pool.map(self.fault_of, [card] * len(labels), labels))
            print(f"{card.profile}: {found.count('')} of {len(found)} kernels are clean")
            faults += [
                f"{at}: {why}" for at, why in zip(labels.values(), found, strict=True) if why
            ]
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_the_models_kernels_are_clean(self) -> None:
        suite = re.sub("#.*", "", STANDARD_SUITE.read_text()).split()
        self.assert_clean(suite if IS_FULL else self.sample)

    def test_scratch_memory_is_noticed(self) -> None:
        for card in self.cards:
            self.assertGreaterEqual(self.compile(card, ARRAY_IN_SCRATCH).scratch_bytes, 512 * 4)


class Amd(Maker):
    cards = (Card("mi210", "gfx90a", 64), Card("rx6800", "gfx1030", 64))
    sample = ("c2c-f32-4096", "c2c-f32-1009", "c2c-f64-4096", "r2c-f32-1000", "c2c-f32-8192")

    def run_compiler(self, card: Card, source: Path) -> Compiled:
        text = self.output_of(source.parent, f"-mcpu={card.architecture}", "-S", "-o-", source.name)
        self.assertEqual(text.count(".amdhsa_private_segment_fixed_size "), 1)
        return Compiled(
            scratch_bytes=total(r"\.amdhsa_private_segment_fixed_size (\d+)", text),
            local_bytes=total(r"\.amdhsa_group_segment_fixed_size (\d+)", text),
            most_work_items=total(r"\.max_flat_workgroup_size: (\d+)", text),
            has_calls="s_swappc" in text,
        )

    def test_the_general_kernels_are_clean(self) -> None:
        self.assert_clean(["c2c-f32-360-b64", "c2c-f64-360-b64"], "--family", "general")

    def test_a_function_that_is_not_linked_is_noticed(self) -> None:
        source = "void g(void); kernel void f(void) { g(); }"
        self.assertTrue(self.compile(self.cards[0], source).has_calls)


class Intel(Maker):
    cards = (Card("intel-max", "pvc", 128), Card("intel-arc", "acm-g10", 64, has_f64=False))
    # These need the loops' hints, the narrow SIMD width, and the limit on registers.
    sample = ("c2c-f32-17", "c2c-f32-1009", "c2c-f32-10000", "c2c-f64-1009")

    def run_compiler(self, card: Card, source: Path) -> Compiled:
        """The binary describes its kernels in YAML. The options are those of quirks.c."""
        self.output_of(
            source.parent,
            *f"compile -file {source.name} -device {card.architecture} --format zebin".split(),
            *("-options", "-cl-std=CL1.2 -w -cl-intel-greater-than-4GB-buffer-required"),
            *("-out_dir", "out", "-exclude_ir"),
        )
        [binary] = (source.parent / "out").glob("*.bin")
        text = binary.read_bytes().decode("latin-1")
        self.assertIn("simd_size:", text)
        return Compiled(
            scratch_bytes=total(r"usage: +\w+\s+size: +(\d+)", text),
            local_bytes=total(r"slm_size: +(\d+)", text),
            most_work_items=total(r"required_work_group_size: \[ (\d+)", text),
            has_calls="has_stack_calls" in text,
        )


if __name__ == "__main__":
    unittest.main()
