"""Help, wrong calls, the list of devices, and a machine without any."""

import unittest

import numpy as np
from command_case import CommandCase

WRONG_CALLS = [
    ("", "Usage"),
    ("transform", "'transform' is not a command"),
    ("devices 0", "takes no argument"),
    ("devices --colour", "--colour"),
    ("devices --device", "--device"),
    ("run in.npy", "output file"),
    ("run --norm unit a b", "backward, forward, ortho"),
    ("run --axes 0, a b", "--axes"),
    ("run --axes 0;1 a b", "--axes"),
    ("run --real --length 8 a b", "--inverse"),
    ("run --real --inverse --length 0 a b", "--length"),
    ("run --real --inverse --length -8 a b", "--length"),
    ("explain", "one problem"),
    ("explain c2c-f80-64", "c2c-f80-64"),
    ("explain dct5-f32-64", "dct5-f32-64"),
    ("explain dct1-f32-1", "DCT"),
    ("explain --family fast c2c-f32-64", "gpu, cpu, staged"),
    ("tune", "--suite"),
    ("tune --suite cpu c2c-f32-64", "either"),
    ("tune --budget 0 c2c-f32-64", "--budget"),
    ("tune --budget nan c2c-f32-64", "--budget"),
    ("tune --budget 1,5 c2c-f32-64", "--budget"),
    ("tune --jobs 0 c2c-f32-64", "--jobs"),
    ("sweep --vary lag", "one problem"),
    ("sweep c2c-f32-64", "--vary"),
    ("sweep c2c-f32-64 --vary colour", "work-items, transforms"),
    ("sweep c2c-f32-64 --vary work-items=64,", "values like 64"),
    ("sweep c2c-f32-64 --vary lag --vary lag", "twice"),
    ("sweep c2c-f32-64 --vary lag --vary radices --vary registers", "no more"),
    ("store", "list, export, import, clear"),
    ("store export", "one file"),
    ("store clear --device 0", "all devices"),
    ("selftest staged rader", "no check"),
]

BAD_SUITES = [
    (b"c2c-f32-64\r\n\r\n# note\r\nc2c-f32\r\n", "suite.txt, line 4"),
    (b"c2c-f32-64\nc2c-f32-0\n", "suite.txt, line 2"),
    (b"# nothing\n\n", "lists no problem"),
    ("c2c-f32-64\n".encode("utf-16"), "UTF-8"),
]


class Usage(CommandCase):
    def test_every_command_has_help(self) -> None:
        overview = self.tunefft("--help").stdout
        for command in ("devices", "run", "tune", "explain", "sweep", "store", "selftest"):
            self.assertIn(f"\n  {command} ", overview)
            text = self.tunefft(command, "--help").stdout
            self.assertIn(f"Usage: tunefft {command} ", text)
            self.assertIn("--device", text)

    def test_a_wrong_call_names_its_fault(self) -> None:
        for line, words in WRONG_CALLS:
            with self.subTest(line):
                result = self.tunefft(*line.split(), status=2)
                self.assertIn(words, result.stderr.splitlines()[0])
                self.assertEqual(result.stdout, "")

    def test_a_bad_suite_file_names_its_fault(self) -> None:
        for content, words in BAD_SUITES:
            with self.subTest(words):
                (self.folder / "suite.txt").write_bytes(content)
                self.assertIn(words, self.tunefft("tune", "--suite", "suite.txt", status=1).stderr)

    def test_an_unknown_suite_lists_the_known_ones(self) -> None:
        self.assertIn("standard", self.tunefft("tune", "--suite", "normal", status=1).stderr)


class Devices(CommandCase):
    def marked(self, *arguments: str) -> list[str]:
        lines = self.tunefft("devices", *arguments).stdout.splitlines()
        return [line for line in lines if line.startswith("*")]

    def test_the_marked_device_is_the_one_that_is_used(self) -> None:
        [line] = self.marked()
        self.assertIn(self.explain("c2c-f32-16-b4")["device"], line)

    def test_the_option_overrides_the_variable(self) -> None:
        self.environment["TUNEFFT_DEVICE"] = "no such device"
        [line] = self.marked("--device", "0")
        self.assertEqual(line.split()[1], "0")

    def test_a_selector_without_a_match_still_gets_the_list(self) -> None:
        result = self.tunefft("devices", "--device", "no such device", status=1)
        self.assertIn("no such device", result.stderr)
        self.assertRegex(result.stdout, r"\n  0 ")

    def test_without_a_device_the_message_says_what_to_install(self) -> None:
        self.remove_all_devices()
        np.save(self.folder / "in.npy", np.ones(16, np.complex64))
        for line in ("devices", "run in.npy out.npy", "explain c2c-f32-16", "tune --suite cpu"):
            with self.subTest(line):
                message = self.tunefft(*line.split(), status=1).stderr
                self.assertRegex(message, "(?is)install.*pocl")
                self.assertEqual(message.count("tunefft: "), 1)


if __name__ == "__main__":
    unittest.main()
