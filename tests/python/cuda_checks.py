"""Checks the package on arrays in CUDA's memory, against NumPy. It needs a GPU, but not pytest.

    python tests/python/cuda_checks.py cupy|torch|jax

Everything runs on a stream that is not the default. test_cuda.py runs the same checks on a mock.
"""

import contextlib
import importlib
import pickle
import sys
import traceback

import numpy as np
import tunefft
from support import assert_close, noise, precise


class CuPy:
    is_mutable = True

    def __init__(self):
        self.module = importlib.import_module("cupy")
        self.send, self.fetch = self.module.asarray, self.module.asnumpy

    def own_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def stall(self):
        busy = self.module.ones(1 << 26, "f4")
        for _ in range(100):
            busy += 1


class Torch:
    is_mutable = True

    def __init__(self):
        self.module = importlib.import_module("torch")

    def send(self, array):
        return self.module.tensor(array, device="cuda")

    def fetch(self, tensor):
        return tensor.cpu().resolve_conj().resolve_neg().numpy()

    def own_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())

    def stall(self):
        self.module.cuda._sleep(50_000_000)


class Jax:
    is_mutable = False
    fetch = staticmethod(np.asarray)
    own_stream = contextlib.nullcontext

    def __init__(self):
        self.module = importlib.import_module("jax")
        self.module.config.update("jax_enable_x64", True)
        self.send = self.module.device_put


def expect(library, result, like, expected, transforms=1):
    assert type(result) is type(like), type(result)
    assert_close(library.fetch(result), expected, transforms)


@contextlib.contextmanager
def refused(error, message):
    try:
        yield
    except error as raised:
        assert message in str(raised), raised
    else:
        raise AssertionError(f"no {error.__name__} that says {message!r}")


def check_random_calls(library, count=100):
    """Each call is made twice, since the second may follow a route."""
    random = np.random.default_rng(19)
    for seed in range(count):
        name = str(random.choice(["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]))
        rank = int(random.integers(1, 4))
        shape = random.choice([4, 5, 6, 8, 9, 12], rank)
        is_real = name in ("rfft", "ihfft") or random.random() < 0.2
        dtype = random.choice(["f4", "f8"] if is_real else ["c8", "c16"])
        # A view in JAX is a copy, which it compiles a kernel for.
        steps = random.choice([1, 2], rank) if library.is_mutable else np.ones(rank, int)
        view = tuple(slice(int(step) - 1, None, int(step)) for step in steps)
        is_swapped = library.is_mutable and random.random() < 0.3
        options = {"norm": str(random.choice(["backward", "ortho", "forward"]))}
        if "h" not in name and random.random() < 0.5:
            name += "n"
            options["axes"] = tuple(random.permutation(rank)[: random.integers(1, 4)].tolist())
        else:
            options["axis"] = int(random.integers(rank))
            options["n"] = [None, None, 6, 16][random.integers(4)]
        for repeat in range(2):
            whole = noise(shape * steps, dtype, 2 * seed + repeat)
            x, sent = whole[view], library.send(whole)[view]
            if is_swapped:
                x, sent = x.swapaxes(0, -1), sent.swapaxes(0, -1)
            try:
                y = getattr(tunefft, name)(sent, **options)
                reference = getattr(np.fft, name)
                expect(library, y, sent, reference(precise(x), **options))
                assert library.fetch(y).dtype == reference(x, **options).dtype
                assert np.array_equal(library.fetch(sent), x)
            except Exception as error:
                error.add_note(f"{name} of {x.shape}, {x.strides}, {dtype}, with {options}")
                raise


def check_the_stream(library):
    """The input arrives late. Work on any other stream would find zeros."""
    x = noise((64, 48), np.complex64)
    sent = library.send(x)
    if not library.is_mutable:
        return expect(library, tunefft.fftn(sent + sent), sent, 2 * np.fft.fftn(precise(x)))
    tunefft.fftn(sent)
    for _ in range(3):
        late = library.send(0 * x)
        library.stall()
        late[...] = sent
        expect(library, tunefft.fftn(late), sent, np.fft.fftn(precise(x)))
    return None


def check_out(library):
    x = noise((8, 6))
    expected = np.fft.fft(precise(x))
    if not library.is_mutable:
        with refused(ValueError, "read-only"):
            tunefft.fft(library.send(x), out=library.send(x))
        return
    for _ in range(2):
        sent, gaps = library.send(x), library.send(np.full((8, 12), 7j))
        out = gaps[:, 1::2]
        assert tunefft.fft(sent, out=out) is out
        expect(library, out, sent, expected)
        assert (library.fetch(gaps)[:, ::2] == 7j).all()
        expect(library, tunefft.fft(sent, out=library.send(x.astype("c8"))), sent, expected)
        expect(library, tunefft.fft(sent, out=sent), sent, expected)
        for start in (4, 1, 0):  # Apart, overlapping and the same, all with one layout.
            sent = library.send(x)
            expect(library, tunefft.fft(sent[:4], out=sent[start : start + 4]), sent, expected[:4])
    with refused(TypeError, "out must be"):
        tunefft.fft(sent, out=x)


def check_other_functions(library):
    x = noise((4, 6))
    sent = library.send(x)
    cosines = np.cos(np.arccos(precise(-1)) * (np.outer(2 * np.arange(6) + 1, range(6)) % 24) / 12)
    for _ in range(2):
        expect(library, tunefft.dct(sent), sent, 2 * precise(x) @ cosines)
    expect(library, tunefft.hfftn(sent), sent, 40 * np.fft.irfftn(precise(x).conj()))
    assert np.array_equal(library.fetch(tunefft.fftshift(sent)), np.fft.fftshift(x))
    counts = np.arange(24).reshape(4, 6)
    expect(library, tunefft.fft(library.send(counts)), sent, np.fft.fft(precise(counts)))
    assert tuple(tunefft.fft(sent[:0]).shape) == (0, 6)


def check_plans(library):
    x = noise((8, 12), np.float32)
    sent = library.send(x)
    plan = tunefft.Plan(x.shape, x.dtype, like=sent, effort="instant")
    for each in (plan, plan, pickle.loads(pickle.dumps(plan))):
        expect(library, each.forward(sent), sent, np.fft.rfftn(precise(x)))
        expect(library, each.inverse(each.forward(sent)), sent, x, 2)
    with refused(TypeError, "must be a"):
        plan.forward(x)


def check_half_storage_and_callbacks(library):
    x = noise((4, 16), np.float16)
    sent, window = library.send(x), noise(16, np.float32, 1)
    plan = tunefft.Plan(x.shape, "f4", -1, like=sent, half="signal", effort="instant")
    expect(library, plan.forward(sent), sent, np.fft.rfft(precise(x)))
    load = tunefft.Callback(
        "float load(global const half *x, ulong i, global const float *window)"
        "{ return window[i % 16] * vload_half(i, x); }"
    )
    plan = tunefft.Plan(x.shape, "f4", -1, like=sent, load=load)
    y = plan.forward(sent, load_data=library.send(window))
    expect(library, y, sent, np.fft.rfft(precise(x * window)))


def check_pruning_and_columns(library):
    x = noise((2, 4, 6))
    sent = library.send(x)
    spectrum = np.fft.fft2(precise(x), (6, 8))
    mask = noise((6, 8), np.float64, 1) > 0
    options = {"s": (6, 8), "like": sent}
    low = tunefft.Plan(
        x.shape, x.dtype, (1, 2), spectrum_shape=(2, 3, 8), effort="instant", **options
    )
    listed = tunefft.Plan(x.shape, x.dtype, (1, 2), columns=mask, **options)
    for _ in range(2):
        expect(library, low.forward(sent), sent, spectrum[:, [0, 1, -1]])
        expect(library, listed.forward(sent), sent, spectrum[:, mask])
        back = listed.inverse(listed.forward(sent))
        expect(library, back, sent, np.fft.ifft2(spectrum * mask)[:, :4, :6], 2)


def check_operators(library):
    x = noise((2, 6, 8), np.float64)
    sent, spectrum = library.send(x), np.fft.rfft2(precise(x))
    operator = tunefft.SpectralOperator(x.shape, x.dtype, (1, 2), like=sent, effort="instant")
    for factor in (noise((6, 5), "f8", 1), noise((6, 1), "f4", 2), noise((2, 6, 5), "c16", 3)):
        expected = np.fft.irfft2(spectrum * factor)
        expect(library, operator.apply(sent, library.send(factor)), sent, expected, 3)
    if library.is_mutable:
        expect(library, operator.apply(sent, library.send(factor), sent), sent, expected, 3)


def check_functions_and_scalars(library):
    source = """
        float2 load(global const float2 *x, ulong i, global void *data, tunefft_element at)
        { return x[i] * (at.scalars[0] + at.coordinates[0]); }
        float2 factor(global const float *gains, ulong i, float2 z, tunefft_element at)
        { return z * gains[at.entry] * (at.scalars[1] + at.wavenumbers[0]); }"""
    x, gains = noise((3, 8), np.complex64), np.float32([1, 2, 4])
    sent, load = library.send(x), tunefft.Callback(source, takes_element=True)
    operator = tunefft.SpectralOperator(x.shape, x.dtype, 1, function=source, load=load, like=sent)
    for first, second in ((1, 0.5), (-3, 2)):
        factor = gains[:, None] * (second + np.fft.fftfreq(8, 1 / 8))
        expected = np.fft.ifft(factor * np.fft.fft(precise(x) * (first + np.arange(8))))
        y = operator.apply(sent, library.send(gains), scalars=(first, second))
        expect(library, y, sent, expected, 3)


def check_convolutions(library):
    x, taps = noise((3, 20), np.complex64), noise((1, 5), np.complex64, 1)
    sent, sent_taps = library.send(x), library.send(taps)
    full = np.array([np.convolve(row, precise(taps[0])) for row in precise(x)])
    expect(library, tunefft.convolve(sent, sent_taps, axes=1), sent, full, 3)
    valid = np.array([np.correlate(precise(taps[0]), row, "valid") for row in precise(x)])
    expect(library, tunefft.correlate(sent_taps, sent, "valid", 1), sent, valid, 3)
    plan = tunefft.ConvolutionPlan(x.shape, x.dtype, sent_taps, axes=1, effort="instant")
    for factor, each in enumerate((plan, plan, plan, pickle.loads(pickle.dumps(plan)))):
        expect(library, each.apply(library.send(2**factor * x)), sent, 2**factor * full, 3)


def check_ragged_rows(library):
    x = noise((3, 25), np.float32)
    sent = library.send(x)
    plan = tunefft.RaggedPlan([8, 5, 12], x.dtype, 3, like=sent)
    rows = np.split(precise(x), plan.offsets[1:-1], -1)
    for _ in range(2):
        expect(library, plan.forward(sent), sent, np.hstack([np.fft.rfft(row) for row in rows]))
        expect(library, plan.inverse(plan.forward(sent)), sent, x, 2)


def check_an_array_with_only_the_cuda_interface(library):
    class Bare:
        def __init__(self, array):
            self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__

    x = noise((4, 6))
    sent, out = library.send(x), library.send(0 * x)
    assert_close(tunefft.fft(Bare(sent)).get(), np.fft.fft(precise(x)))
    if library.is_mutable:
        tunefft.fft(Bare(sent), out=Bare(out))
        expect(library, out, sent, np.fft.fft(precise(x)))


def check_what_only_torch_has(library):
    x = noise((4, 6))
    sent = library.send(x)
    for each in (sent, sent.cpu()):
        tunefft.fft(each), tunefft.rfft(each.imag)
        expect(library, tunefft.fft(each.conj()), sent, np.fft.fft(precise(x).conj()))
        expect(library, tunefft.rfft(each.conj().imag), sent, np.fft.rfft(-precise(x).imag))
        with refused(ValueError, "requires grad"):
            tunefft.fft(each.clone().requires_grad_())
        with refused(TypeError, "bfloat16"):
            tunefft.fft(each.real.bfloat16())
    for _ in range(2):
        on_host = tunefft.fft(x, out=0 * sent.cpu())
        expect(library, on_host, sent, np.fft.fft(precise(x)))
    out = library.send(x).conj()
    expect(library, tunefft.fft(sent, out=out), sent, np.fft.fft(precise(x)))
    for _ in range(2):
        version = sent._version
        assert tunefft.fft(sent, out=sent)._version > version


CHECKS = [
    check_random_calls,
    check_the_stream,
    check_out,
    check_other_functions,
    check_plans,
    check_half_storage_and_callbacks,
    check_pruning_and_columns,
    check_operators,
    check_functions_and_scalars,
    check_convolutions,
    check_ragged_rows,
    check_an_array_with_only_the_cuda_interface,
]
LIBRARIES = {"cupy": CuPy, "torch": Torch, "jax": Jax}


def main(name):
    library, failures = LIBRARIES[name](), 0
    for check in CHECKS + [check_what_only_torch_has] * (name == "torch"):
        try:
            with library.own_stream():
                check(library)
            print(name, check.__name__, "passed", flush=True)
        except Exception:
            failures += 1
            print(name, check.__name__, "FAILED", traceback.format_exc(-4), flush=True)
    return failures


if __name__ == "__main__":
    is_known = len(sys.argv) == 2 and sys.argv[1] in LIBRARIES
    sys.exit(main(sys.argv[1]) if is_known else __doc__)
