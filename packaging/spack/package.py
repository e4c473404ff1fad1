"""The recipe of tunefft for Spack. docs/guides/install.md says how to use it."""

from spack.package import depends_on, license, variant, version  # type: ignore[import-not-found]
from spack_repo.builtin.build_systems.cmake import CMakePackage  # type: ignore[import-not-found]


class Tunefft(CMakePackage):  # type: ignore[misc]
    """Autotuned fast Fourier transforms for OpenCL devices."""

    # There is no address to fetch from, so it is built from a checkout by `spack dev-build`.
    version("main")
    license("MIT")

    variant("mpi", default=True, description="Build the library for distributed transforms")
    variant("fftw", default=True, description="Build the library with the interface of FFTW")
    variant("clfft", default=False, description="Build the drop-in for clFFT")
    variant("cufft", default=False, description="Build the drop-in for cuFFT")

    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("opencl@1.2:")
    depends_on("sqlite")
    depends_on("mpi@3:", when="+mpi")

    def cmake_args(self) -> list[str]:
        parts = ("mpi", "fftw", "clfft", "cufft")
        return [
            *(self.define_from_variant(f"TUNEFFT_BUILD_{part.upper()}", part) for part in parts),
            self.define("TUNEFFT_BUILD_BENCH", False),
            self.define("TUNEFFT_BUILD_TESTS", False),
        ]
