"""Our library, which TUNEFFT_FFTW names, and FFTW's, for tests in Python."""

import ctypes
import os
import subprocess

import numpy as np

OURS = os.environ["TUNEFFT_FFTW"]

MEASURE, EXHAUSTIVE, PATIENT, ESTIMATE, WISDOM_ONLY = 0, 8, 32, 64, 1 << 21

# Only there to turn a hang into a failure.
PATIENCE_SECONDS = 600


def call(library: ctypes.CDLL, name: str, *arguments: object, gives: type | None = None) -> object:
    """Arrays go by address, and a pointer comes back in a form that can be passed again."""
    function = library[name]
    function.restype = gives
    result = function(*(a.ctypes if isinstance(a, np.ndarray) else a for a in arguments))
    return ctypes.c_void_p(result) if gives is ctypes.c_void_p else result


def run(*command: object, cwd: object = None, **variables: str) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stderr}")
    return result
