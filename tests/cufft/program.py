"""A user's script, which knows nothing of tunefft: `program.py torch|cupy|jax CALLS`."""

import random
import sys

import numpy as np

FUNCTIONS = ("fft", "ifft", "rfft", "irfft", "fftn", "ifftn", "rfftn", "irfftn")


def check(values, wanted, what):
    assert values.shape == wanted.shape, what
    error = np.linalg.norm(values - wanted) / np.linalg.norm(wanted)
    assert error < 20 * np.finfo(values.dtype).eps, f"{what}: error {error}"


def random_calls(fft, send, fetch):
    for seed in range(int(sys.argv[2])):
        rng = random.Random(seed)
        name = rng.choice(FUNCTIONS)
        rank = rng.randint(1, 3)
        shape = [rng.randint(4, (3000, 120, 30)[rank - 1]) for _ in range(rank)]
        axes = rng.sample(range(rank), rng.randint(1, rank) if name[-1] == "n" else 1)
        data = np.random.default_rng(seed).uniform(-1, 1, shape)
        if name.startswith("irfft"):
            data = np.fft.rfftn(data, [shape[axis] for axis in axes], axes)
        elif not name.startswith("rfft"):
            data = data + 1j * np.flip(data) ** 2
        single = rng.random() < 0.6
        narrow = data.astype("c8" if np.iscomplexobj(data) else "f4") if single else data
        lengths = [shape[axis] for axis in axes]
        arguments = (lengths, axes) if name[-1] == "n" else (lengths[0], axes[0])
        arguments += (rng.choice(["backward", "ortho", "forward"]),)
        values = fetch(getattr(fft, name)(send(narrow), *arguments))
        check(values, getattr(np.fft, name)(data, *arguments), f"{name} {shape} {arguments}")


def run_torch():
    import torch

    def send(array):
        return torch.as_tensor(array, device="cuda")

    random_calls(torch.fft, send, lambda tensor: tensor.resolve_conj().cpu().numpy())
    results = []
    signal = np.random.default_rng(0).uniform(-1, 1, (3, 16000))
    for device in ("cuda", "cpu"):
        x = torch.tensor(signal, device=device, requires_grad=True)
        window = torch.hann_window(400, device=device, dtype=x.dtype)
        frames = torch.stft(x, 400, 160, window=window, return_complex=True)
        back = torch.istft(frames, 400, 160, window=window)
        (frames.abs().square().sum() + torch.fft.fft2(back).real.square().sum()).backward()
        results.append([tensor.detach().cpu().numpy() for tensor in (frames, back, x.grad)])
    for values, wanted, what in zip(*results, ("stft", "istft", "gradient"), strict=True):
        check(values, wanted, what)


def run_cupy():
    import cupy

    with cupy.cuda.Stream(non_blocking=True):
        random_calls(cupy.fft, cupy.asarray, cupy.asnumpy)


def run_jax():
    import jax

    jax.config.update("jax_enable_x64", True)
    assert jax.default_backend() == "gpu"
    random_calls(jax.numpy.fft, jax.numpy.asarray, np.asarray)


if __name__ == "__main__":
    {"torch": run_torch, "cupy": run_cupy, "jax": run_jax}[sys.argv[1]]()
