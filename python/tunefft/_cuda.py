"""Arrays in CUDA's memory, whose pointers go to tunefft_cuda.h. The array library allocates and
copies them, and its current stream takes the work."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any

from . import _abi
from ._arrays import has_whole_strides
from ._context import cache_clearers
from ._library import Handle, call
from ._planning import DeviceSpace, Planning
from ._space import Job, Start


@cache
def _context(device: int) -> Handle:
    return Handle("cuda_context_create", device, None)


cache_clearers.append(_context.cache_clear)


class Cuda(DeviceSpace):
    _pointer: Callable[[Any], int]

    def __init__(self, device: int, planning: Planning) -> None:
        super().__init__(planning)
        self._device = device
        self._context = _context(device)

    @abstractmethod
    def _stream(self) -> int: ...

    @property
    def context(self) -> Handle:
        return self._context

    def _check_device(self, device: int, name: str) -> None:
        if device != self._device:
            raise ValueError(f"{name} is on CUDA's device {device}, not on {self._device}")

    def address(self, array: Any) -> tuple[int, int]:
        return 0, self._pointer(array)

    def can_read(self, array: Any) -> bool:
        return self._pointer(array) % array.dtype.itemsize == 0 and has_whole_strides(array)

    def filter(self, problem: _abi.Convolution, taps: Any) -> Any:
        plan = self._plan(problem)
        spectrum = self._empty_spectrum(plan)
        arrays = self._pointer(taps), self._pointer(spectrum)
        call("cuda_enqueue_filter", plan, self._stream(), *arrays)
        return spectrum

    def bind(self, job: Job) -> Start:
        plan, pointer, stream = self._plan(job.problem), self._pointer, self._stream
        adapt, spectrum = self._adapter(plan), job.spectrum
        direction = getattr(job.problem, "directions", None)
        extras = job.factor, *job.callback_data
        factor, load, store = (None if array is None else pointer(array) for array in extras)
        options = None
        if factor or load or store or job.scalars:
            options = _abi.PointerOptions(
                load_data=load, store_data=store, factor=factor, scalars=job.scalars
            )

        def start(source: Any, target: Any, shift_bytes: tuple[int, int] = (0, 0)) -> None:
            if adapt:
                adapt()
            x, y = pointer(source) + shift_bytes[0], pointer(target) + shift_bytes[1]
            if spectrum is None:
                call("cuda_enqueue", plan, direction, stream(), x, y, options)
            else:
                call("cuda_enqueue_convolution", plan, stream(), x, pointer(spectrum), y, options)

        return start
