"""Packs the builtins' bitcode modules into the one archive that library.cpp embeds and searches.

The archive is a count, that many entries sorted by key, and then the bytes that they point at.
An entry is four 32-bit words: the offset and size of a key, then those of a module. A key is
FOLDER/FUNCTION, such as generic/_Z3absi.
"""

import argparse
import struct
import subprocess
import sys
from pathlib import Path

COUNT = struct.Struct("=I")
ENTRY = struct.Struct("=4I")
BITCODE_ALIGNMENT = 4


def index_functions(nm: str, modules: list[Path], root: Path) -> dict[bytes, Path]:
    """Maps each key to the module that defines its function."""
    command = [nm, "--defined-only", "--extern-only", "--print-file-name", "--just-symbol-name"]
    listing = subprocess.check_output([*command, *modules], text=True)
    by_name = {str(module): (module.relative_to(root).parts[0], module) for module in modules}
    index: dict[bytes, Path] = {}
    for line in listing.splitlines():
        file_name, function = line.rsplit(": ", 1)
        folder, module = by_name[file_name]
        first = index.setdefault(f"{folder}/{function}".encode(), module)
        if first != module:
            sys.exit(f"{function} is defined in both {first} and {module}")
    return index


def build_archive(index: dict[bytes, Path]) -> bytearray:
    archive = bytearray(COUNT.pack(len(index)) + bytes(ENTRY.size * len(index)))

    def append(data: bytes) -> tuple[int, int]:
        archive.extend(bytes(-len(archive) % BITCODE_ALIGNMENT))
        offset = len(archive)
        archive.extend(data)
        return offset, len(data)

    keys = {key: append(key) for key in sorted(index)}
    modules = {module: append(module.read_bytes()) for module in sorted(set(index.values()))}
    for position, (key, span) in enumerate(keys.items()):
        ENTRY.pack_into(archive, COUNT.size + position * ENTRY.size, *span, *modules[index[key]])
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nm", required=True, help="the path of llvm-nm")
    parser.add_argument("--output", required=True, type=Path, help="above every module's folder")
    parser.add_argument("modules", nargs="+", type=Path)
    arguments = parser.parse_args()
    index = index_functions(arguments.nm, arguments.modules, arguments.output.parent)
    arguments.output.write_bytes(build_archive(index))


if __name__ == "__main__":
    main()
