"""The ctypes declarations against the headers, as a C compiler reads them."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import pytest
from tunefft import _abi, _errors

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = (
    "tunefft.h",
    "tunefft_problem.h",
    "tunefft_convolution.h",
    "tunefft_cuda.h",
    "tunefft_host.h",
    "tunefft_ragged.h",
    "tunefft_svm.h",
    "tunefft_tuning.h",
)
CODE = re.sub(r"/\*.*?\*/", "", "".join((INCLUDE / h).read_text() for h in HEADERS), flags=re.S)
SCALARS = {
    ctypes.c_int32: "int32_t: 1, unsigned: 1",  # An enum is either.
    ctypes.c_uint32: "uint32_t: 1",
    ctypes.c_int64: "int64_t: 1",
    ctypes.c_uint64: "uint64_t: 1",
    ctypes.c_double: "double: 1",
    ctypes.c_char: "char: 1",
    ctypes.c_char_p: "const char *: 1",
}


def c_name(struct):
    return "tunefft" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), struct.__name__)


def assert_in_c(claims):
    lines = [f'#include "{header}"' for header in HEADERS]
    lines += [f'_Static_assert({claim}, "{claim}");' for claim in claims]
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", f"-I{INCLUDE}", "-xc", "-"]
    result = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("struct", _abi.Struct.__subclasses__())
def test_struct(struct):
    """The C struct may have grown at its end, which `struct_size` provides for."""
    name = c_name(struct)
    claims = [f"sizeof({name}) >= {ctypes.sizeof(struct)}"]
    for field, sort in struct._fields_:
        member = f"(({name} *)0)->{field.rstrip('_')}"
        claims.append(f"offsetof({name}, {field.rstrip('_')}) == {getattr(struct, field).offset}")
        claims.append(f"sizeof({member}) == {ctypes.sizeof(sort)}")
        if issubclass(sort, ctypes.Array):
            member, sort = f"{member}[0]", sort._type_
        if sort in SCALARS and field != "struct_size":
            claims.append(f"_Generic({member}, {SCALARS[sort]}, default: 0)")
    assert_in_c(claims)


def test_constants():
    values = {name: value for name, value in vars(_abi).items() if type(value) is int}
    lists = [("", _abi.KINDS), ("NORM_", _abi.NORMS), ("MODE_", _abi.MODES), ("", _abi.EFFORTS)]
    lists += [("PART_", _abi.PARTS), ("FACTOR_", _abi.FACTORS)]
    for prefix, names in [*lists, ("ORIGIN_", _abi.ORIGINS), ("TRIAL_", _abi.OUTCOMES)]:
        values |= {prefix + name.upper(): value for value, name in enumerate(names)}
    # The package passes these as booleans.
    values |= {"F64": 1, "CORRELATE": 1}
    assert_in_c(f"TUNEFFT_{name} == {value}" for name, value in values.items())


def test_each_status_has_its_exception():
    statuses = re.findall(r"TUNEFFT_ERROR_(\w+) = (\d+)", CODE)
    assert len(statuses) == len(_errors.BY_STATUS)
    for name, value in statuses:
        assert name.replace("_", "") in _errors.BY_STATUS[int(value)].__name__.upper()


@pytest.mark.parametrize("name", _abi.FUNCTIONS)
def test_function(name):
    declared = re.search(rf"tunefft_status\s+tunefft_{name}\((.*?)\);", CODE, re.S)[1]
    declared = re.sub(r"\w+ \(\*(\w+)\)\(.*?\)", r"void *\1", declared, flags=re.S)  # A callback.
    parameters = [] if declared == "void" else declared.split(",")
    claims = []
    for parameter, sort in zip(parameters, _abi.FUNCTIONS[name], strict=True):
        c_type = re.sub(r"\w+$", "", " ".join(parameter.split()))
        claims.append(f"sizeof({c_type}) == {ctypes.sizeof(sort)}")
        if getattr(sort, "_type_", None) in _abi.Struct.__subclasses__():
            assert c_type.removeprefix("const ") == f"{c_name(sort._type_)} *"
    assert_in_c(claims)
