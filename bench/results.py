"""Benchmark results, and the tab-separated file that holds them."""

import csv
from dataclasses import dataclass
from pathlib import Path

COLUMNS = ["workload", "implementation", "steady_ms", "cold_ms"]


@dataclass(frozen=True)
class Times:
    """Milliseconds for a run in the steady state, and for new source to give its first result."""

    steady: float
    cold: float

    def best_with(self, other: "Times") -> "Times":
        return Times(min(self.steady, other.steady), min(self.cold, other.cold))


# By workload, then by implementation.
Results = dict[str, dict[str, Times]]


def is_overhead(workload: str) -> bool:
    return workload.startswith("overhead_")


def speedup(row: dict[str, Times], subject: str) -> Times | None:
    """How many times faster the subject is than the best of the others, if both have times."""
    others = [times for name, times in row.items() if name != subject]
    if subject not in row or not others:
        return None
    return Times(
        min(times.steady for times in others) / row[subject].steady,
        min(times.cold for times in others) / row[subject].cold,
    )


def save(results: Results, path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(COLUMNS)
        for workload, row in results.items():
            for name, times in row.items():
                writer.writerow([workload, name, f"{times.steady:.5g}", f"{times.cold:.5g}"])


def load(path: Path) -> Results:
    """Raises ValueError or OSError, with the cause, unless the file is as save() writes it."""
    results: Results = {}
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.reader(file, delimiter="\t")
        if next(reader, None) != COLUMNS:
            raise ValueError(f"{path} does not start with {', '.join(COLUMNS)}, separated by tabs")
        for fields in filter(None, reader):
            try:
                workload, name, steady, cold = fields
                times = Times(float(steady), float(cold))
            except ValueError as error:
                raise ValueError(f"{path}, line {reader.line_num}: {error}") from None
            if not (times.steady > 0 and times.cold > 0):
                raise ValueError(f"{path}, line {reader.line_num}: times must be positive")
            results.setdefault(workload, {})[name] = times
    return results
