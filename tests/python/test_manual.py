"""The examples of docs/guides/python.md run, one after the other."""

import re
from pathlib import Path

import numpy as np
import scipy.signal
import tunefft
from support import assert_close, precise


def test_examples(tmp_path, monkeypatch):
    monkeypatch.setenv("TUNEFFT_HOME", str(tmp_path))
    tunefft.clear_cache()
    page = (Path(__file__).resolve().parents[2] / "docs/guides/python.md").read_text()
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    tunefft.clear_cache()
    image = precise(names["image"])
    assert_close(names["spectrum"], np.fft.rfft2(image, norm="ortho"))
    frames = np.lib.stride_tricks.sliding_window_view(np.arange(1152), 256)[::128]
    assert_close(names["spectra"].get(), np.fft.rfft(precise(frames) * names["window"].get()))
    padded = np.fft.rfft2(image, (1024, 1024)) * np.exp(-100 * names["k2"])
    assert_close(names["diffused"], np.fft.irfft2(padded)[:512, :512], 3)
    large = scipy.signal.resample(scipy.signal.resample(image, 1024), 1024, axis=1)
    assert_close(names["large"], large, 3)
    assert_close(names["in_space"][3], np.fft.ifft2(precise(names["disc"])))
    damped = np.fft.rfft(precise(names["window"].get())) * np.exp(-0.5 * np.arange(129) ** 2)
    assert_close(names["later"].get(), np.fft.irfft(damped), 3)
    assert_close(names["smooth"], scipy.signal.fftconvolve(image, image[:9, :9]), 3)
