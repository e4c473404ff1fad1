"""The checks of cuda_checks.py, on a mock of CuPy and of CUDA."""

import sys

import cuda_checks
import mock_cuda
import pytest
import tunefft


@pytest.fixture(scope="module")
def library(queue):
    if tunefft.get_device().is_gpu:
        pytest.skip("the mock needs a device that works in the host's memory")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "cupy", mock_cuda.cupy)
        for name, function in mock_cuda.functions(queue).items():
            patch.setitem(tunefft._library.functions, name, function)
        patch.setattr(cuda_checks.CuPy, "stall", lambda _: None)
        yield cuda_checks.CuPy()
    tunefft.clear_cache()


@pytest.mark.parametrize("check", cuda_checks.CHECKS)
def test_on_the_mock(library, check):
    check(library)
