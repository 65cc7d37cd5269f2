"""A kernel's source, launch and right result: all that it takes to try it, in a .cl file."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from kernelgen.ranges import Range
from kernelgen.types import Values

MARK = "// case: "


def canonical(contents: Values) -> Values:
    """Rows of bits, without what OpenCL leaves open: padding, NaNs' payloads and zeros' signs."""
    if contents.dtype.names:
        return np.hstack([canonical(contents[name]) for name in contents.dtype.names])
    if contents.dtype.kind == "f":
        contents = np.where(np.isnan(contents), np.nan, np.where(contents == 0, 0, contents))
    return np.ascontiguousarray(contents).view(np.uint8).reshape(contents.size, -1)


def digest_of(contents: Values) -> str:
    return hashlib.sha256(canonical(contents).tobytes()).hexdigest()[:16]


@dataclass(frozen=True)
class Case:
    source: str
    options: str
    range: Range
    arguments: list[str | int]  # An array's name, or the value of a 32-bit scalar.
    digests: dict[str, str]  # Of each output's right contents.
    right: dict[str, Values] = field(default_factory=dict)  # The contents, which are not saved.

    def save(self, path: Path, note: str) -> None:
        launch = {"options": self.options, **vars(self.range)}
        facts = [launch, {"arguments": self.arguments}, {"digests": self.digests}]
        lines = [f"// {line}" for line in note.splitlines()]
        lines += [MARK + json.dumps(fact) for fact in facts]
        path.write_text("\n".join([*lines, self.source]))

    @staticmethod
    def load(path: Path) -> "Case":
        source, facts = path.read_text(), {}
        for line in source.splitlines():
            if line.startswith(MARK):
                facts.update(json.loads(line.removeprefix(MARK)))
        group = tuple(facts["group"]) if facts["group"] else None
        launch = Range(tuple(facts["size"]), group, tuple(facts["offset"]), facts.get("stretch", 1))
        return Case(source, facts["options"], launch, facts["arguments"], facts["digests"])
