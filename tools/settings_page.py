#!/usr/bin/python3
"""Prints docs/settings.md from the table of settings.

tools/settings_page.py > docs/settings.md
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "src/support/settings.def"

HEADING = """\
# Settings

Weft needs no configuration. These environment variables change its defaults. Each is read once, at
a process's first OpenCL call, and an empty one counts as unset. A value that is not listed gets a
warning on stderr, and the default. A set-uid program ignores them all.

<!-- tools/settings_page.py makes this page from src/support/settings.def. -->

| Variable | Values | Default | Meaning |
|---|---|---|---|"""


def settings() -> Iterator[list[str]]:
    """Yields each setting's variable, values, default and meaning."""
    for arguments in re.findall(r'^SETTING\(\w+,\s*(".*?")\)$', TABLE.read_text(), re.M | re.S):
        # With neighbouring literals joined, the arguments read as JSON.
        yield json.loads("[" + re.sub(r'"\n\s*"', "", arguments) + "]")


def row(variable: str, values: str, default: str, meaning: str) -> str:
    if "|" in values:
        values = ", ".join(f"`{value}`" for value in values.split("|"))
    return f"| `{variable}` | {values} | {f'`{default}`' if default else 'unset'} | {meaning} |"


def main() -> None:
    print(HEADING)
    for setting in settings():
        print(row(*setting))


if __name__ == "__main__":
    main()
