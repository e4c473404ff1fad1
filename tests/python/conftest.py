"""Fixtures of the package's tests."""

import pyopencl as cl
import pytest
import tunefft

pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session")
def queue():
    """On the device that also serves NumPy arrays."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    device = next(d for d in devices if d.name.strip() == tunefft.get_device().name.strip())
    return cl.CommandQueue(cl.Context([device]))


@pytest.fixture
def unpacked(monkeypatch):
    """Lets small views reach the library with their own strides, as large ones do."""
    monkeypatch.setattr(tunefft._host, "PACK_BYTES", 0)
    yield
    tunefft._routes._function_routes.clear()


@pytest.fixture
def no_call_declined(monkeypatch):
    monkeypatch.setattr(tunefft.scipy_backend, "min_points", 0)
