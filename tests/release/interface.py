"""Lists the facts that a compiled program relies on, one per line, for 64-bit Linux.

    interface.py LIBRARY_FOLDER [MPI_INCLUDE_FOLDER...]

Without MPI's folders, the list leaves out libtunefft_mpi."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
CLANG = "clang-14"
LIBRARIES = ("libtunefft.so", "libtunefft_mpi.so", "libtunefft_fftw.so", "clfft/libclFFT.so")


def output_of(*command, source=None):
    return subprocess.run(
        command, input=source, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def exports(path):
    soname = re.search(r"SONAME +(\S+)", output_of("objdump", "-p", path))[1]
    symbols = output_of("nm", "-D", "--defined-only", "--just-symbols", path).split()
    return [f"export {soname} {symbol}" for symbol in sorted(symbols)]


def facts_of(node):
    """Pairs of a line and the expression, if any, whose value ends it."""
    name, kind, members = node["name"], node["kind"], node.get("inner", [])
    if kind == "FunctionDecl":
        yield f"function {name} {node['type']['qualType']}", None
    elif kind == "TypedefDecl" and "(" in node["type"]["qualType"]:
        yield f"type {name} {node['type']['qualType']}", None
    elif kind == "EnumDecl":
        for member in members:
            yield f"enum {name} {member['name']}", member["name"]
    elif kind == "RecordDecl" and members:
        yield f"size {name}", f"sizeof({name})"
        for field in members:
            line = f"field {name}.{field['name']} {field['type']['qualType']} at"
            yield line, f"offsetof({name}, {field['name']})"
        last = members[-1]["name"]
        end = f"offsetof({name}, {last}) - sizeof((({name} *)0)->{last})"
        yield f"padding after {name}", f"sizeof({name}) - {end}"


def declarations(mpi_folders):
    headers = [h for h in sorted(INCLUDE.glob("*.h")) if mpi_folders or "mpi" not in h.name]
    source = "#include <stdio.h>\n" + "".join(f'#include "{h}"\n' for h in headers)
    compiler = (CLANG, "-x", "c", "-", *(f"-I{folder}" for folder in mpi_folders))
    tree = output_of(*compiler, "-fsyntax-only", "-Xclang", "-ast-dump=json", source=source)
    ours = (n for n in json.loads(tree)["inner"] if n.get("name", "").startswith("tunefft_"))
    facts = [fact for node in ours for fact in facts_of(node)]
    macros = output_of(*compiler, "-E", "-dM", source=source)
    for name in sorted(re.findall(r"#define (TUNEFFT_(?!API|VERSION)\w+) +\S", macros)):
        facts.append((f"constant {name}", name))
    source += "int main(void) {\n"
    for line, value in facts:
        source += f'printf("{line} %ld\\n", (long)({value}));\n' if value else f'puts("{line}");\n'
    with tempfile.TemporaryDirectory() as folder:
        output_of(*compiler, "-o", f"{folder}/list", source=source + "}\n")
        return output_of(f"{folder}/list").splitlines()


def interface(library_folder, *mpi_folders):
    paths = (Path(library_folder, name) for name in LIBRARIES if mpi_folders or "mpi" not in name)
    return declarations(mpi_folders) + [line for path in paths for line in exports(path)]


if __name__ == "__main__":
    print(*interface(*sys.argv[1:]), sep="\n")
