"""Wisdom, planner flags and the time limit, each test with an empty store."""

import ctypes
import itertools
import os
import shutil
import sys
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
from libraries import ESTIMATE, EXHAUSTIVE, MEASURE, OURS, PATIENT, WISDOM_ONLY, call, run

LIBRARY = ctypes.CDLL(OURS)
LIBC = ctypes.CDLL(None)
HOME = Path(os.environ["TUNEFFT_HOME"])
END = b"# end of tunefft wisdom\n"
TABLE_HEAD = (
    b"# tunefft tuning table version 1\n"
    b"vendor\tdevice\tdriver\tsubject\tbatch_class\tvalue\ttime_ns\tbasis\n"
)
ROW = b"V\tD\tR\tlocal_bytes\t\t4096\t\tprobed\n"

# FFTW in a process of its own: imports a file if there is one, plans, and exports.
FFTW = """
import ctypes, os, sys
fftw = ctypes.CDLL("libfftw3.so.3")
path, length, flags = os.fsencode(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
assert not os.path.exists(path) or fftw.fftw_import_wisdom_from_filename(path)
fftw.fftw_malloc.restype = fftw.fftw_plan_dft_1d.restype = ctypes.c_void_p
data = ctypes.c_void_p(fftw.fftw_malloc(16 * length))
assert fftw.fftw_plan_dft_1d(length, data, data, -1, flags)
assert fftw.fftw_export_wisdom_to_filename(path)
"""


def can_plan(flags: int, length: int = 8) -> bool:
    block = np.zeros((2, length), np.complex128)
    plan = call(LIBRARY, "fftw_plan_dft_1d", length, *block, -1, flags, gives=ctypes.c_void_p)
    call(LIBRARY, "fftw_destroy_plan", plan)
    return bool(plan)


def exported() -> bytes:
    return call(LIBRARY, "fftw_export_wisdom_to_string", gives=ctypes.c_char_p)


def foreign(*entries: bytes) -> bytes:
    return b"(fftw-3 fftw_wisdom\n%s)\n" % b"".join(b"  %s\n" % entry for entry in entries)


def ours(*notes: bytes) -> bytes:
    return b"".join((b"# tunefft wisdom\n", *notes, END))


def wisdom_of_fftw(prefix: str, *lengths: int) -> bytes:
    """From a process of its own, since our library would talk to an FFTW that is loaded."""
    script = f"""if True:
        import ctypes
        fftw = ctypes.CDLL("lib{prefix.replace("fftw", "fftw3")}.so.3")
        data = (ctypes.c_double * 1024)()
        for length in {lengths}:
            fftw.{prefix}_plan_dft_1d(length, data, data, -1, {ESTIMATE})
        fftw.{prefix}_export_wisdom_to_string.restype = ctypes.c_char_p
        print(fftw.{prefix}_export_wisdom_to_string().decode(), end="")"""
    return run(sys.executable, "-c", script).stdout.encode()


def read_endlessly(text: bytes, *prefixes: str) -> tuple[list[int], int]:
    """Imports in turn from a callback that goes on after the text. Also counts the characters."""
    stream = itertools.chain(text, itertools.repeat(ord("x"), 1000))
    taken = itertools.count()
    read = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(
        lambda _: (next(taken), next(stream, -1))[1]
    )
    return [LIBRARY[f"{prefix}_import_wisdom"](read, None) for prefix in prefixes], next(taken)


def read_file(descriptor: int, *prefixes: str) -> tuple[list[int], bytes]:
    """Imports in turn from a FILE. Also gives what is left in it."""
    file = call(LIBC, "fdopen", descriptor, b"r", gives=ctypes.c_void_p)
    results = [LIBRARY[f"{prefix}_import_wisdom_from_file"](file) for prefix in prefixes]
    rest = bytes(iter(lambda: LIBC.getc(file), -1))
    LIBC.fclose(file)
    return results, rest


def pipe_with(text: bytes) -> int:
    reading, writing = os.pipe()
    os.write(writing, text)
    os.close(writing)
    return reading


def set_limit(seconds: float) -> None:
    LIBRARY.fftw_set_timelimit(ctypes.c_double(seconds))


class Wisdom(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        (HOME / "tuning.db").unlink(missing_ok=True)
        LIBRARY.fftw_cleanup()
        LIBRARY.fftwf_cleanup()

    def test_wisdom_only_knows_what_was_planned(self) -> None:
        self.assertFalse(can_plan(WISDOM_ONLY))
        self.assertTrue(can_plan(MEASURE))
        self.assertTrue(can_plan(WISDOM_ONLY))
        self.assertTrue(can_plan(WISDOM_ONLY | ESTIMATE))
        self.assertFalse(can_plan(WISDOM_ONLY | PATIENT))
        text = exported()
        LIBRARY.fftw_forget_wisdom()
        self.assertFalse(can_plan(WISDOM_ONLY))
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 1)
        self.assertTrue(can_plan(WISDOM_ONLY))

    def test_small_plans_and_short_limits_get_no_search(self) -> None:
        self.assertTrue(can_plan(MEASURE) and can_plan(PATIENT))
        set_limit(0)
        self.assertTrue(can_plan(EXHAUSTIVE))
        self.assertNotIn(b"c2c-f64-8", exported())

    def test_a_search_keeps_to_the_limit_and_travels_as_wisdom(self) -> None:
        set_limit(1)
        start = time.monotonic()
        self.assertTrue(can_plan(EXHAUSTIVE, 64))
        # The last candidate may start just before the limit, and on a busy machine.
        self.assertLess(time.monotonic() - start, 30)
        text = exported()
        self.assertIn(b"\tc2c-f64-64\t", text)
        LIBRARY.fftw_forget_wisdom()
        self.assertTrue(can_plan(WISDOM_ONLY, 64))

        (HOME / "tuning.db").unlink()
        self.assertNotIn(b"\tc2c-f64-64\t", exported())
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 1)
        self.assertIn(b"\tc2c-f64-64\t", exported())

    def test_a_file_of_fftw_still_serves_it(self) -> None:
        first, second = self.folder / "first", self.folder / "second"
        run(sys.executable, "-c", FFTW, first, 48, MEASURE)
        run(sys.executable, "-c", FFTW, second, 80, MEASURE)
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_filename(bytes(first)), 1)
        self.assertTrue(can_plan(WISDOM_ONLY))
        self.assertEqual(LIBRARY.fftw_export_wisdom_to_filename(bytes(second)), 1)
        self.assertIn("# planned", second.read_text())
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_filename(bytes(second)), 1)
        first.write_bytes(exported())
        for path in (first, second):
            for length in (48, 80):
                run(sys.executable, "-c", FFTW, path, length, WISDOM_ONLY)

    def test_two_precisions_share_a_stream(self) -> None:
        self.assertTrue(can_plan(MEASURE))
        stream = bytearray()
        write = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_ubyte), ctypes.c_void_p)(
            lambda character, _: stream.append(character[0])
        )
        LIBRARY.sfftw_export_wisdom_(write, None)
        LIBRARY.dfftw_export_wisdom_(write, None)
        LIBRARY.dfftw_forget_wisdom_()
        rest = iter(stream)
        read = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(lambda _: next(rest, -1))
        self.assertEqual(LIBRARY.fftwf_import_wisdom(read, None), 1)
        self.assertFalse(can_plan(WISDOM_ONLY))

        def read_by_reference(character: ctypes.Array, _: object) -> None:
            character[0] = next(rest, -1)

        succeeded = ctypes.c_int()
        reader = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_int), ctypes.c_void_p)
        LIBRARY.dfftw_import_wisdom_(ctypes.byref(succeeded), reader(read_by_reference), None)
        self.assertEqual(succeeded.value, 1)
        self.assertTrue(can_plan(WISDOM_ONLY))

    def file_with(self, text: bytes) -> int:
        (self.folder / "file").write_bytes(text)
        return os.open(self.folder / "file", os.O_RDONLY)

    def test_a_callback_is_read_to_the_end_of_the_wisdom_only(self) -> None:
        self.assertTrue(can_plan(MEASURE))
        for text in (wisdom_of_fftw("fftw", 8), wisdom_of_fftw("fftw", 48, 80, 360), exported()):
            for saved in (text, text.rstrip()):
                LIBRARY.fftw_forget_wisdom()
                self.assertEqual(read_endlessly(saved, "fftw"), ([1], len(text.rstrip())), saved)
                self.assertTrue(can_plan(WISDOM_ONLY))

    def test_a_callback_without_wisdom_is_given_up_at_once(self) -> None:
        for text in (b"", b"\n(fft", b"# tunefft "):
            self.assertEqual(read_endlessly(text, "fftw"), ([0], len(text) + 1))

    def test_a_stream_goes_on_after_the_wisdom(self) -> None:
        text = exported() + wisdom_of_fftw("fftw", 48, 80, 360) + wisdom_of_fftw("fftwf", 8)
        order = ("fftw", "fftw", "fftwf")
        self.assertEqual(read_endlessly(text, *order), ([1, 1, 1], len(text) - 1))
        for source in (self.file_with, pipe_with):
            self.assertEqual(read_file(source(text + b"more"), *order), ([1, 1, 1], b"\nmore"))
        for first in (foreign(), foreign(b"(a)")):
            self.assertEqual(read_file(self.file_with(first + b"# x"), "fftw"), ([1], b"\n# x"))

    def test_our_part_is_found_behind_a_list_of_any_length(self) -> None:
        note = b"# planned 00000000000000a1 1\n"
        for count in range(5):
            LIBRARY.fftw_forget_wisdom()
            whole = foreign(*(b"(%d)" % i for i in range(count))) + ours(note)
            self.assertEqual(read_file(self.file_with(whole), "fftw"), ([1], b"\n"))
            text = exported()
            self.assertIn(note, text)
            LIBRARY.fftw_forget_wisdom()
            self.assertEqual(read_endlessly(text, "fftw"), ([1], len(text) - 1))
            self.assertEqual(exported(), text)

    def test_fftw_reads_a_list_that_we_filled_up(self) -> None:
        text = wisdom_of_fftw("fftw", 8)
        self.assertEqual(text.count(b"("), 2)
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 1)
        (self.folder / "file").write_bytes(exported())
        run(sys.executable, "-c", FFTW, self.folder / "file", 8, WISDOM_ONLY | ESTIMATE)

    def test_wisdom_imports_as_editors_save_it(self) -> None:
        note = b"# planned 00000000000000a1 1\n"
        # As tunefft 1.0 exported it: no line names the precision.
        old = foreign() + ours(note, TABLE_HEAD, ROW)
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(old), 1)
        text = exported()
        self.assertIn(note, text)
        self.assertIn(ROW, text)
        imports = (
            LIBRARY.fftw_import_wisdom_from_string,
            lambda saved: read_endlessly(saved, "fftw")[0][0],
            lambda saved: read_file(self.file_with(saved), "fftw")[0][0],
        )
        ends = (b"\n", b"\r\n", b"  \n", b"\t \r\n")
        for whole, end, load in itertools.product((old, text), ends, imports):
            for saved in (whole.replace(b"\n", end), whole.replace(b"\n", end).rstrip()):
                LIBRARY.fftw_forget_wisdom()
                LIBRARY.tunefft_store_clear()
                self.assertEqual(load(saved), 1, saved)
                self.assertEqual(exported(), text)

    def test_wisdom_of_the_other_precision_is_refused(self) -> None:
        single = wisdom_of_fftw("fftwf", 8)
        ours_in_single = call(LIBRARY, "fftwf_export_wisdom_to_string", gives=ctypes.c_char_p)
        with_row = ours_in_single.replace(END, TABLE_HEAD + ROW + END)
        before = exported()
        for text in (single, with_row, single + ours(TABLE_HEAD, ROW)):
            self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 0, text)
            self.assertEqual(read_endlessly(text, "fftw")[0], [0], text)
            self.assertEqual(exported(), before)
        self.assertEqual(LIBRARY.fftwf_import_wisdom_from_string(before), 0)
        self.assertEqual(LIBRARY.fftwf_import_wisdom_from_string(with_row), 1)

    def test_one_file_may_hold_the_lists_of_both_precisions(self) -> None:
        path = self.folder / "both"
        path.write_bytes(wisdom_of_fftw("fftwf", 8) + wisdom_of_fftw("fftw", 8))
        self.assertEqual(LIBRARY.fftwf_import_wisdom_from_filename(bytes(path)), 1)
        self.assertFalse(can_plan(WISDOM_ONLY))
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_filename(bytes(path)), 1)
        self.assertTrue(can_plan(WISDOM_ONLY))

    def test_an_export_that_changes_nothing_leaves_the_file_alone(self) -> None:
        path = self.folder / "file"
        path.write_bytes(exported())
        os.utime(path, (0, 0))
        self.assertEqual(LIBRARY.fftw_export_wisdom_to_filename(bytes(path)), 1)
        self.assertEqual(path.stat().st_mtime, 0)

    def test_refused_wisdom_adds_nothing(self) -> None:
        before = exported()
        whole = foreign(b"(a)") + ours(b"# planned 00000000000000a1 1\n")
        for text in (whole[:-9], whole.replace(b"# end", b"not a table\n# end")):
            self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 0)
            self.assertEqual(exported(), before)

    def test_entries_are_merged_whatever_their_lines(self) -> None:
        for text in (foreign(b"(b 1)", b"(c)"), b"(fftw-3 fftw_wisdom (c) (a\n2))", foreign()):
            self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 1)
        self.assertTrue(exported().startswith(foreign(b"(a\n2)", b"(b 1)", b"(c)")))

    def test_long_wisdom_is_kept_whole_up_to_the_limit(self) -> None:
        # Comparing each line with all before it would take many minutes.
        entries = [b"(solver %06d)" % i for i in range(300_000)]
        notes = [b"# planned %016x 1\n" % i for i in range(300_000)]
        text = b"".join(map(foreign, reversed(entries))) + ours(*reversed(notes), *notes)
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 1)
        self.assertTrue(exported().startswith(foreign(*entries) + ours(*notes)[: -len(END)]))
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(foreign().ljust(64 << 20)), 1)
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(foreign().ljust(65 << 20)), 0)

    def test_bad_wisdom_is_refused(self) -> None:
        good = exported()
        bad_row = good.replace(b"# end", b"not\ta row\n# end")
        bad_note = good.replace(b"wisdom\n", b"wisdom\n# planned 12 9\n", 1)
        for text in (b"", b"wisdom", b"(fftw-3.3.10 fftw_wisdom", good[:-9], bad_row, bad_note):
            self.assertEqual(LIBRARY.fftw_import_wisdom_from_string(text), 0, text)
        missing = bytes(self.folder / "missing" / "wisdom")
        self.assertEqual(LIBRARY.fftw_import_wisdom_from_filename(missing), 0)
        self.assertEqual(LIBRARY.fftw_export_wisdom_to_filename(missing), 0)


if __name__ == "__main__":
    unittest.main()
