"""`pytest --checked` runs the tests under the checker of `weft check`, and fails any with a fault.

A test whose kernel has a fault on purpose is marked `faulty(KIND, ...)`. One that depends on how
kernels are compiled, which the checker changes, is marked `unchecked`.
"""

import json
import os
from pathlib import Path

import pytest

import harness

# Python leaves objects to the end of the process, long after the test that made them.
ALWAYS_ALLOWED = {"leak"}
# The tests of these folders make bad calls to see them refused.
MISUSE_THE_API = {"api", "building", "spirv"}
# These run no kernel on the CPU, or run the tools themselves.
NOT_CHECKED = {harness.ROOT / "tests" / folder for folder in ("gpu", "tools")}


class Checker:
    """The plug-in. It must be made before the first OpenCL call."""

    def __init__(self):
        # A file with no name is still there when the library writes at exit.
        self.journal = Path(f"/proc/{os.getpid()}/fd/{os.memfd_create('findings')}")
        os.environ.update(WEFT_CHECK=str(self.journal), WEFT_DEVICES="cpu")

    def pytest_ignore_collect(self, collection_path):
        return collection_path in NOT_CHECKED or None

    def take_findings(self):
        """Has `weft check` read the library's records, as though its own program wrote them."""
        records = self.journal.read_bytes()
        if not any(records):
            return []
        self.journal.write_bytes(b"")
        replay = ["--json", "--", "sh", "-c", 'cat > "$WEFT_CHECK"']
        done = harness.run("weft", "check", *replay, input=records, text=False, check=False)
        return json.loads(done.stdout)["findings"]

    @pytest.fixture(autouse=True)
    def no_faults(self, request):
        if mark := request.node.get_closest_marker("unchecked"):
            pytest.skip(f"not under the checker: {mark.args[0]}")
        yield
        marks = request.node.iter_markers("faulty")
        allowed = ALWAYS_ALLOWED.union(*(mark.args for mark in marks))
        if request.node.path.parent.name in MISUSE_THE_API:
            allowed.add("api")
        if faults := [found for found in self.take_findings() if found["kind"] not in allowed]:
            pytest.fail("\n".join(map(describe, faults)), pytrace=False)


def describe(finding):
    sides = [f"\n  line {side['line']}: {side['source']}" for side in finding["work_items"]]
    return f"{finding['kind']}: {finding['message']}" + "".join(sides)
