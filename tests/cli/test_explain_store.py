"""`tunefft explain`, and `tunefft store` as `explain` sees it."""

import re
import unittest

from command_case import EMULATOR, CommandCase, parse_table

PROBLEM = "c2c-f32-16-b4"


class Explain(CommandCase):
    def test_a_recipe_that_it_prints_can_be_forced(self) -> None:
        chosen = self.explain(PROBLEM)
        self.assertIn(chosen["origin"], ("model", "shipped"))
        self.assertEqual((chosen["batch"], chosen["passes"]), ("4", "1"))
        self.assertEqual(chosen["scratch"], "0 bytes")
        forced = self.explain("--recipe", chosen["recipe"], PROBLEM)
        self.assertEqual(forced, {**chosen, "origin": "caller"})

    def test_each_kind_in_the_help_is_a_problem_of_its_own(self) -> None:
        kinds = ("c2c", "r2c", "c2r", "dct1", "dct4", "dst1", "dst4", "dht", "r2hc", "hc2r")
        text = self.tunefft("explain", "--help").stdout
        for kind in kinds:
            self.assertIn(kind, text)
        canonical = {self.explain(f"{kind}-f32-16-b4")["canonical"] for kind in kinds}
        self.assertEqual(len(canonical), len(kinds))

    def test_half_storage_gets_the_default_batch_of_f32(self) -> None:
        half, full = self.explain("c2c-f16-16"), self.explain("c2c-f32-16")
        self.assertEqual((half["canonical"], half["batch"]), ("c2c-f16-16", full["batch"]))

    def test_a_problem_may_be_typed_in_capitals(self) -> None:
        self.assertEqual(self.explain("C2C-F32-16-B4"), self.explain(PROBLEM))

    def test_a_bad_recipe_is_a_failure(self) -> None:
        result = self.tunefft("explain", "--recipe", "fastest", PROBLEM, status=1)
        self.assertIn("recipe", result.stderr)

    def test_the_source_splits_into_one_program_per_pass(self) -> None:
        output = self.tunefft("explain", "--source", "--family", "staged", "c2c-f32-4-b4").stdout
        head, *sources = re.split(r"(?m)^// ==== tunefft pass \d+ ====\n", output)
        self.assertGreater(len(sources), 1)
        self.assertIn(f"\npasses: {len(sources)}\n", head)
        for source in sources:
            self.assertRegex(source, r"kernel\b")

    def test_a_profile_needs_no_device(self) -> None:
        self.remove_all_devices()
        for name, device, line in (
            ("h100", "H100", "#define USES_PTX 1"),
            ("mi210", "gfx90a", "#define USES_PTX 0"),
            ("intel-max", "Max 1100", "#define SIMD_WIDTH 16"),
        ):
            arguments = ("--device-profile", name, "c2c-f32-1024")
            plan = self.explain(*arguments)
            self.assertIn(device, plan["device"])
            self.assertIn("[gpu ", plan["recipe"])
            self.assertIn(line, self.tunefft("explain", "--source", *arguments).stdout)
        self.assertEqual(list(self.folder.rglob("kernels.db")), [])

    def test_an_unknown_profile_gets_the_list(self) -> None:
        result = self.tunefft("explain", "--device-profile", "h1000", PROBLEM, status=1)
        self.assertIn("h100, mi210, rx6800, intel-max and intel-arc", result.stderr)
        self.tunefft("explain", "--device-profile", "h100", "--device", "0", PROBLEM, status=2)


class Store(CommandCase):
    def tune_and_export(self) -> tuple[str, str]:
        [row] = parse_table(self.tunefft("tune", "--budget", "0.01", PROBLEM).stdout)
        self.tunefft("store", "export", "table.tsv")
        return row["recipe"], (self.folder / "table.tsv").read_text()

    def test_a_result_survives_export_clear_and_import(self) -> None:
        recipe, table = self.tune_and_export()
        self.assertIn(recipe, self.tunefft("store", "list").stdout)
        self.tunefft("store", "clear")
        self.assertNotEqual(self.explain(PROBLEM)["origin"], "store")

        (self.folder / "windows.tsv").write_bytes(table.replace("\n", "\r\n\r\n").encode())
        self.assertIn("imported", self.tunefft("store", "import", "windows.tsv").stdout)
        plan = self.explain(PROBLEM)
        self.assertEqual((plan["origin"], plan["recipe"]), ("store", recipe))
        if not EMULATOR:  # Windows has no paths for descriptors.
            (self.folder / "stdout").symlink_to("/dev/fd/1")
            self.assertEqual(self.tunefft("store", "export", "stdout").stdout, table)

    def test_a_refused_line_is_named_and_nothing_is_imported(self) -> None:
        recipe, table = self.tune_and_export()
        self.tunefft("store", "clear")
        (self.folder / "bad.tsv").write_text(table + "not a row\n")
        message = self.tunefft("store", "import", "bad.tsv", status=1).stderr
        self.assertRegex(message, rf"bad\.tsv.*line {len(table.splitlines()) + 1}\b")
        self.assertNotIn(recipe, self.tunefft("store", "list").stdout)

    def test_the_device_option_selects_rows(self) -> None:
        _, table = self.tune_and_export()
        name = self.explain(PROBLEM)["device"]
        (self.folder / "other.tsv").write_text(table.replace(name, name + " Mark II"))
        self.tunefft("store", "import", "other.tsv")
        self.assertIn("Mark II", self.tunefft("store", "list").stdout)
        self.tunefft("store", "export", "--device", name, "mine.tsv")
        self.assertEqual((self.folder / "mine.tsv").read_text(), table)

    def test_it_needs_no_device(self) -> None:
        self.remove_all_devices()
        self.assertEqual(self.tunefft("store", "list").stdout.split()[:2], ["vendor", "device"])


if __name__ == "__main__":
    unittest.main()
