#!/usr/bin/python3
"""Checks fusion on random chains of launches, against the same chains with fusion off.

check_chains.py 0 1000 --jobs 4     seeds 0 to 999
check_chains.py 0 200 --gpu         on a card
check_chains.py 17 18 --show        one seed's program, with its kernels
"""

import pprint
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from chaingen.chains import SEEDS_FOR_A_POOL, make_program  # noqa: E402
from chaingen.runner import Runner  # noqa: E402
from seed_options import seed_parser  # noqa: E402

import harness  # noqa: E402

# Each pool of kernels takes the next of these. Threads cut a tiled chain into bands.
SETTINGS = [
    {"WEFT_THREADS": 3},
    {"WEFT_THREADS": 2, "WEFT_TIER": "tuned", "WEFT_FACTS": "flags"},
    {"WEFT_THREADS": 1},
    {"WEFT_THREADS": 5},
]

MANNERS = {"": "fused", "tile": "tiled", "recomputing": "fused by recomputing"}


def digests_of(kind: str, seeds: range) -> list[list[str]]:
    device = harness.Device(kind)
    return [Runner(device, make_program(seed)).run() for seed in seeds]


def compare(kind: str, seeds: range) -> tuple[list[str], Counter]:
    """Returns what went wrong, and counts of what was done. The seeds share a pool."""
    settings = SETTINGS[seeds.start // SEEDS_FOR_A_POOL % len(SETTINGS)] | {
        "OCL_ICD_VENDORS": harness.LIBRARY,
        "OCL_ICD_FILENAMES": harness.LIBRARY,
        "WEFT_DEVICES": kind,
        "WEFT_VERIFY": "on",
    }

    def run(more: dict, **options) -> list[list[str]]:
        options |= {"settings": settings | more, "timeout": 600}
        return harness.in_new_process(digests_of, kind, seeds, **options)

    with tempfile.TemporaryFile("w+") as file:
        try:
            plain = run({"WEFT_FUSION": "off"}, stderr=file)
            fused = run({"WEFT_FUSION": "eager", "WEFT_LOG": "debug"}, stderr=file)
        except AssertionError as error:
            file.seek(0)
            return [
                f"seeds {seeds.start} to {seeds.stop - 1}: {error}\n{file.read()[-2000:]}"
            ], Counter()
        file.seek(0)
        log = file.read()
    faults = [f"seed {seed} differs" for seed, a, b in zip(seeds, plain, fused) if a != b]
    faults += re.findall(r".*(?:cannot fuse|cannot compile|unfused|internal error).*", log)
    merges = re.findall(r"(\d+) launches run as \d+(?:, (\w+))?", log)
    counts = Counter(chains=len(seeds))
    for launches, manner in merges:
        counts["launches " + MANNERS[manner]] += int(launches)
    return faults, counts


def main() -> bool:
    parser = seed_parser(__doc__)
    parser.add_argument("--show", action="store_true", help="print the programs, and run none")
    options = parser.parse_args()
    if options.show:
        for seed in range(options.first, options.end):
            pprint.pp(make_program(seed), width=160)
        return True

    cuts = [seed for seed in range(options.first + 1, options.end) if seed % SEEDS_FOR_A_POOL == 0]
    pools = map(range, [options.first, *cuts], [*cuts, options.end])
    kind, total = "gpu" if options.gpu else "cpu", Counter(wrong=0)
    with ThreadPoolExecutor(options.jobs) as threads:
        for faults, counts in threads.map(lambda seeds: compare(kind, seeds), pools):
            total.update(counts, wrong=len(faults))
            print(*faults, sep="\n", end="\n" if faults else "", flush=True)
    print(", ".join(f"{count} {name}" for name, count in reversed(total.items())))
    return total["wrong"] == 0


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
