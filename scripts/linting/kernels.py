"""Runs clang-tidy on OpenCL C.

Most files of kernels/ are templates, which compile only after a header of constants. They are
linted inside the sources that `tunefft explain --source` prints for a few plans."""

import re
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools import BUILD, CLANG_TIDY, ROOT, WORK, Outcome, run

# Arguments of `tunefft explain`. Between them they must use every template. Recipes are spelled
# out, so that neither the device nor the cost model changes what is linted.
PLANS = (
    "c2c-f32-60-b8 --recipe 'direct:60 [gpu r12.5 w16 t2 pad]'",
    "r2c-f64-64-b8 --recipe 'direct:64 [gpu r8.4 w8 t2]'",
    "c2c-f32-48-b8 --recipe 'direct:48 [cpu r8.6 v4 t4 relay-in relay-out]'",
    "c2c-f64-64-b8 --recipe 'direct:64 [cpu r4.4 v4 t1 spread]'",
    "r2c-f32-64-b8 --recipe 'direct:64 [cpu r8 v4 t1 spread]'",
    "c2c-f32-8x8-b8 --recipe 'direct:8+direct:8 [cpu r8 v4 t4 prefetch] [cpu r8 v4 t4 chained]'",
    "c2c-f32-64-b8-inplace --recipe 'split:8x8 [gpu r8 w8 t8] [gpu r4.2 w8 t8 chained]'",
    "c2c-f32-64-b8 --recipe 'split:8x8 [gpu r8 w8 t8] [gpu r4.2 w8 t8 joined]'",
    "c2c-f32-64-b8-inplace --family staged",
    "dst3-f16-16-b8 --recipe 'direct:16 [gpu r4.2 w8 t2 relay-out]'",
    "c2c-f32-60-b8 --recipe 'direct:60 [general r12.5 w16 t2 powers]'",
    "c2c-f64-60-b8 --recipe 'direct:60 [general r12.5 v4 t4]'",
)

# A snippet ends with this file where a pass has its kernel. It is linted behind the first plan.
SNIPPET = "kernels/launch/snippet.cl"
SNIPPET_ENDING = f"""#define POINTS_PER_ITEM 4
#define table_words ((global const uint *)0)
#include "{SNIPPET}"
"""

FILTER_AXIS = ("PADDED=16", "LENGTH=9", "TAPS=4", "SHIFT=1")

# The kernels that are no templates, and the definitions that their hosts put before them.
STANDALONE = {
    "bench/adapters/copy.cl": (),
    "bench/adapters/dense.cl": (
        *("-Dscalar_t=float", "-Dpair_t=float2", "-DAXES(AXIS)=AXIS(8,2,3,8,3)", "-DCOUNT=64"),
        *("-DMAPPED=1", "-DPACKED=2", "-DFACTOR=0", "-DROW=8", "-DPITCH=8", "-DPERIOD=8"),
        *("-DSCALE=1", "-DON_CUDA=0"),
    ),
    "bench/adapters/power.cl": ("-Dreal_t=float", "-Dcomplex_t=float2", "-DPOINTS=1024"),
    "examples/poisson.cl": ("-DPOINTS=63",),
    "examples/radar.cl": (
        *("-DLENGTH=1000", "-Dfft_WORK_GROUP_SIZE=64", "-Dfft_POINTS_PER_ITEM=16"),
        *("-Dfft_LOCAL_POINTS=1000", "-Dfft_forward(v,m)=(void)m", "-Dfft_inverse(v,m)=(void)m"),
    ),
    "examples/spectral.cl": ("-DTUNEFFT_REAL=float", "-includekernels/callbacks/element.cl"),
    "examples/spectrogram.cl": ("-DFRAME=512", "-DHOP=128"),
    "examples/vortex.cl": (
        *("-DGRID=24", "-DMODES=15", "-DVISCOSITY=0.01F"),
        *("-DTUNEFFT_REAL=float", "-includekernels/callbacks/element.cl"),
    ),
    "kernels/callbacks/filter.cl": (
        *("-Dpair_t=float2", "-Dtap_t=float", "-Delement_t=float2"),
        *(f"-DAXIS{axis}_{name}" for axis in range(3) for name in FILTER_AXIS),
        *("-DIS_COMPLEX=0", "-DIS_CIRCULAR=0", "-DCORRELATES=1", "-DELEMENTS=16", "-DROWS=4"),
        *("-DROW_LENGTH=4", "-DBIN_STEP=1"),
    ),
    "kernels/callbacks/element.cl": ("-DTUNEFFT_REAL=float",),
    "kernels/tuner/copy.cl": ("-DWORDS=4",),
    "kernels/tuner/probe.cl": ("-DWORDS=1024",),
    "kernels/callbacks/store_check.cl": ("-DTUNEFFT_STORE=store", "-DTUNEFFT_MORE(m,e)="),
    "kernels/tuner/testbed.cl": ("-Dscalar_t=float", "-Dpair_t=float2", "-includekernels/shared.h"),
    "python/tunefft/copy.cl": ("-DSOURCE=half", "-DTARGET=float", "-DSOURCE_IS_HALF=1"),
    "src/mpi/copy_boxes.cl": ("-Delement_t=uint2",),
    "tests/sweep/fill.cl": (),
}

COMPILER_OPTIONS = (
    *("-x", "cl", "-cl-std=CL1.2", "--target=spir64", f"-I{ROOT}"),
    *("-Wall", "-Wextra", "-Wshadow", "-Wconversion"),
)

# As on a device without doubles, where a literal without its suffix is an error.
WITHOUT_FP64 = ("-Xclang", "-cl-ext=-cl_khr_fp64", "-Werror")

# A general kernel reads at run time the ints that are literals elsewhere, so the compiler no longer
# knows that they are positive. The other plans check the signs in the files that it shares.
WITHOUT_SIGNS = ("-Wno-sign-conversion", "-Wno-sign-compare")

PASS_MARKER = re.compile(r"^// ==== tunefft pass \d+ ====\n", re.MULTILINE)
FILE_MARKER = re.compile(r'^#line 1 "(kernels/[^"]+)"\n', re.MULTILINE)


def tidy(path: Path, definitions: tuple[str, ...] = ()) -> Outcome:
    config = f"--config-file={ROOT / 'kernels/.clang-tidy'}"
    text = path.read_text()
    precision = () if "typedef double" in text else WITHOUT_FP64
    signs = WITHOUT_SIGNS if "kernels/general/" in text else ()
    options = (*COMPILER_OPTIONS, *precision, *signs, *definitions)
    return run(*CLANG_TIDY, config, path, "--", *options)


def include_templates(source: str) -> str:
    """Replaces each template by an #include, because clang-tidy's messages ignore #line."""
    header, *pieces = FILE_MARKER.split(source)
    for name, text in zip(pieces[::2], pieces[1::2], strict=True):
        template = (ROOT / name).read_text()
        if not text.startswith(template):
            raise SystemExit(f"lint: build/bin/tunefft does not print {name} as it is on disk")
        header += f'#include "{name}"\n{text.removeprefix(template)}'
    return header


def write_sources() -> dict[Path, set[str]]:
    """Writes a file for each pass of each plan, and returns the templates that each uses."""
    # The simulator compiles quickly, and unlike PoCL it allows every recipe.
    environment = ("env", f"TUNEFFT_HOME={WORK}", "TUNEFFT_DEVICE=Oclgrind", "oclgrind")
    explain = (*environment, f"{BUILD}/bin/tunefft", "explain", "--source")
    sources = {}
    for number, plan in enumerate(PLANS):
        explained = run(*explain, *shlex.split(plan))
        if not explained.passed:
            raise SystemExit(explained.output)
        for index, source in enumerate(PASS_MARKER.split(explained.output)[1:]):
            path = WORK / f"plan{number}-pass{index}.cl"
            path.write_text(include_templates(source) + (SNIPPET_ENDING if number == 0 else ""))
            sources[path] = {*FILE_MARKER.findall(source), *([SNIPPET] if number == 0 else [])}
    return sources


def checks(files: list[str]) -> list[Callable[[], Outcome]]:
    found: list[Callable[[], Outcome]] = [
        partial(tidy, ROOT / name, STANDALONE[name]) for name in files if name in STANDALONE
    ]
    templates = set(files) - STANDALONE.keys()
    sources = write_sources() if templates else {}
    found += [partial(tidy, path) for path, used in sources.items() if used & templates]
    for name in sorted(templates.difference(*sources.values())):
        advice = "extend PLANS or STANDALONE in scripts/linting/kernels.py"
        found.append(partial(Outcome, False, f"{name} is not linted: {advice}\n"))
    return found
