"""Runs the FFT tests that SciPy installs, with tunefft as the only backend.

    python tests/python/scipy_suite/run.py [--quick] [PYTEST_OPTION...]

That Python needs tunefft and tests/python/requirements.txt. `-n 16` uses 16 processes.
"""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    folders = [str(here), str(here.parent), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    options = ["-p", "plugin", "-p", "no:cacheprovider", "-q", "--pyargs", "scipy.fft"]
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *options, *sys.argv[1:]])
