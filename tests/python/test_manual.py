"""The examples of docs/python.md run, one after the other."""

import re
from pathlib import Path

import numpy as np
import scipy.signal
import tunefft
from support import assert_close, precise


def test_examples(tmp_path, monkeypatch):
    monkeypatch.setenv("TUNEFFT_HOME", str(tmp_path))
    tunefft.clear_cache()
    page = (Path(__file__).resolve().parents[2] / "docs/python.md").read_text()
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    tunefft.clear_cache()
    image = precise(names["image"])
    assert_close(names["spectrum"], np.fft.rfft2(image, norm="ortho"))
    frames = np.lib.stride_tricks.sliding_window_view(np.arange(1152), 256)[::128]
    assert_close(names["spectra"].get(), np.fft.rfft(precise(frames) * names["window"].get()))
    assert_close(names["smooth"], scipy.signal.fftconvolve(image, image[:9, :9]), 3)
