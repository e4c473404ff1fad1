"""Holds the package to the names and signatures of all releases, which tests/release/ lists."""

import dataclasses
import inspect
from pathlib import Path

import tunefft

RELEASED = [
    line
    for path in sorted((Path(__file__).parents[1] / "release").glob("python-*.txt"))
    for line in path.read_text().splitlines()
]


def signatures(name, function):
    """The whole signature last, after those that lack its last parameters with defaults."""
    found = inspect.signature(function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in found]
    required = max((i + 1 for i, p in enumerate(bare) if p.default is p.empty), default=0)
    return [f"{name}{inspect.Signature(bare[:end])}" for end in range(required, len(bare) + 1)]


def class_promises(name, sort):
    if issubclass(sort, Exception):
        return [[f"{name} extends {base.__name__}"] for base in sort.__bases__]
    if dataclasses.is_dataclass(sort):
        return [[f"{name}.{field.name}"] for field in dataclasses.fields(sort)]
    methods = [key for key in vars(sort) if not key.startswith("_")]
    return [
        signatures(name, sort),
        *([f"{name}.{attribute}"] for attribute in inspect.get_annotations(sort)),
        *(signatures(f"{name}.{method}", getattr(sort, method)) for method in methods),
    ]


def promises():
    """For each, the lines that it fulfils. The last one describes it."""
    for name in tunefft.__all__:
        member = getattr(tunefft, name)
        if inspect.isclass(member):
            yield from class_promises(name, member)
        elif inspect.isfunction(member) and member.__module__.startswith("tunefft"):
            yield [name, *signatures(name, member)]  # It may once have been NumPy's.
        else:
            yield [name]  # A module, or one of NumPy's functions.


def test_all_that_was_released_still_holds():
    fulfilled = {line for lines in promises() for line in lines}
    assert "fft(a, n=None, axis=-1, norm=None, out=None)" in RELEASED
    assert [line for line in RELEASED if line not in fulfilled] == []


def test_all_that_is_public_is_listed():
    assert {name for name in vars(tunefft) if not name.startswith("_")} == set(tunefft.__all__)
    assert [lines[-1] for lines in promises() if lines[-1] not in RELEASED] == []


def test_a_signature_may_only_grow_by_defaults():
    assert signatures("f", lambda a, b=1, *, c=2: a) == ["f(a)", "f(a, b=1)", "f(a, b=1, *, c=2)"]
    assert signatures("f", lambda a, b=1, *, c: a) == ["f(a, b=1, *, c)"]
