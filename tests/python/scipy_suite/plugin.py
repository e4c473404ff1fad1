"""Turns pytest's run of SciPy's FFT tests into a test of our backend. run.py loads it.

Every test runs. One counts as skipped only if the backend declined it and skipped.txt says so. One
in rounding.txt compares within our error bound. One that passes without a transform by tunefft
fails, unless no_transform.txt says why.
"""

import contextlib
import importlib
import multiprocessing
import os
import re
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest
import scipy.fft
from scipy.fft import _pocketfft
from support import assert_close

HERE = Path(__file__).parent


def read_list(name):
    """Maps patterns to the heading above them. In a pattern, only * is special."""
    entries, heading = {}, None
    for line in (HERE / name).read_text().splitlines():
        if line.startswith("    "):
            entries[re.compile(".*".join(map(re.escape, line.strip().split("*"))))] = heading
        elif line and not line.startswith("#"):
            heading = line
    return entries


SKIPPED, NO_TRANSFORM, QUICK = map(read_list, ("skipped.txt", "no_transform.txt", "quick.txt"))
ROUNDING = read_list("rounding.txt")


def name_of(item):
    path = item.path.relative_to(Path(scipy.fft.__file__).parent)
    return f"{path}::{item.nodeid.partition('::')[2]}"


def look_up(entries, item):
    name = name_of(item)
    return next((text for pattern, text in entries.items() if pattern.fullmatch(name)), None)


def count():
    return importlib.import_module("counting_backend").count()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the tests of quick.txt")


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    descriptor, path = tempfile.mkstemp(prefix="tunefft-calls-")
    os.close(descriptor)
    config.add_cleanup(lambda: os.unlink(path))
    os.environ["TUNEFFT_TEST_COUNTER"] = path
    importlib.import_module("counting_backend")
    # SciPy's tests start their processes from a fork server, which needs the backend too.
    multiprocessing.set_forkserver_preload(["counting_backend"])


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """The tests under _pocketfft import from there, past all backends. While they do, they get
    the public functions. Other tests keep pocketfft, which they use as the reference."""
    with contextlib.ExitStack() as patches:
        if isinstance(collector, pytest.Module) and "_pocketfft" in collector.path.parts:
            for module in (_pocketfft, _pocketfft.realtransforms):
                for name in dir(module):
                    if re.fullmatch(r"i?([rh]?fft|dct|dst)[2n]?", name):
                        patches.enter_context(
                            mock.patch.object(module, name, getattr(scipy.fft, name))
                        )
        return (yield)


def pytest_collection_modifyitems(config, items):
    names = [name_of(item) for item in items]
    if config.args == ["scipy.fft"]:
        for pattern in (*SKIPPED, *ROUNDING, *NO_TRANSFORM, *QUICK):
            if not any(map(pattern.fullmatch, names)):
                raise pytest.UsageError(f"SciPy has no test that matches {pattern.pattern}")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if not look_up(QUICK, i)])
        items[:] = [item for item in items if look_up(QUICK, item)]


def assert_within_bound(actual, expected, **_tolerances):
    """Both sides are rounded transforms, and the coarser of their types sets the bound."""
    coarser = min(actual.dtype, expected.dtype, key=lambda dtype: dtype.itemsize)
    assert_close(actual.astype(coarser), expected, transforms=2)


@pytest.fixture(autouse=True)
def our_rounding(request, monkeypatch):
    if look_up(ROUNDING, request.node):
        for name in ("assert_allclose", "assert_array_almost_equal"):
            monkeypatch.setattr(request.module, name, assert_within_bound, raising=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    before = count()
    try:
        result = yield
    except NotImplementedError as error:
        if "OpenCL has no long double" in str(error) and (reason := look_up(SKIPPED, item)):
            pytest.skip(reason)
        raise
    item.user_properties.append(("transforms", count() - before))
    if count() == before and not look_up(NO_TRANSFORM, item):
        pytest.fail(f"{name_of(item)} passed without a transform by tunefft")
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not look_up(SKIPPED, item):
        report.outcome = "failed"
        report.longrepr = f"{name_of(item)} is not in skipped.txt: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    passed = terminalreporter.stats.get("passed", [])
    counts = [dict(report.user_properties)["transforms"] for report in passed]
    idle = Counter(counts)[0]
    terminalreporter.write_line(
        f"tunefft did {sum(counts)} transforms for {len(counts) - idle} tests that passed; "
        f"{idle} more need none"
    )
