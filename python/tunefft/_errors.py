"""The exceptions: one for each status of the library, and one for a fork."""


class Error(Exception):
    """The base of all the others."""


class ArgumentError(Error, ValueError):
    """The request cannot be right on any device."""


class UnsupportedError(Error):
    """This device cannot do it, or, as with long double, none can."""


class NoDeviceError(Error):
    """There is no OpenCL device, or none that matches."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""


class BuildError(Error):
    """A kernel did not compile. The message holds the log."""


class OpenCLError(Error):
    """Another OpenCL call failed."""


class StoreError(Error):
    """The tuning store could not be used."""


class ForkError(Error, RuntimeError):
    """This process was forked from one that had used OpenCL."""


BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: UnsupportedError,
    3: NoDeviceError,
    4: OutOfMemoryError,
    5: BuildError,
    6: OpenCLError,
    7: StoreError,
}
