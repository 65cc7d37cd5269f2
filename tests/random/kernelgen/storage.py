"""The arrays that kernels may use, and what the buffers among them hold at the start."""

import functools
import hashlib
from dataclasses import dataclass, replace

import numpy as np

from kernelgen.types import DOUBLE, FLOAT, HALF, SHORT, UCHAR, UINT, ULONG, USHORT, Type, Values

# Every buffer is a whole number of pages, so that both of its ends can touch a guard page.
BUFFER_LENGTH = 4096
TILE_LENGTH = 1024

RECORD = "Record"
RECORD_FIELDS = {"tag": UCHAR, "count": UINT, "weight": FLOAT, "delta": SHORT, "total": ULONG}
RECORD_DTYPE = np.dtype([(name, type.dtype) for name, type in RECORD_FIELDS.items()], align=True)


@dataclass(frozen=True)
class Array:
    name: str
    type: Type | None  # None for an array of records.
    space: str
    length: int = BUFFER_LENGTH
    is_input: bool = False
    is_argument: bool = True
    # A view is a second argument for the memory of `whole`, from the element `origin` on.
    whole: "Array | None" = None
    origin: int = 0

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return self.type.dtype if self.type else RECORD_DTYPE

    @property
    def qualifiers(self) -> str:
        return self.space + (" const" if self.is_input and self.space == "global" else "")

    def declaration(self) -> str:
        element = self.type or RECORD
        if self.is_argument:
            return f"{self.qualifiers} {element}* {self.name}"
        if self.space == "local":
            return f"local {element} {self.name}[{self.length}];"
        return f"{element} {self.name}[{self.length}] = {{0}};"


STORED_TYPES = [UINT, FLOAT, UCHAR, USHORT, ULONG, DOUBLE]

INPUTS = [Array(f"in_{type}", type, "global", is_input=True) for type in STORED_TYPES]
INPUTS.append(Array("table", UINT, "constant", is_input=True))
OUTPUTS = [Array(f"out_{type}", type, "global") for type in STORED_TYPES]
IN_HALF = Array("in_half", HALF, "global", is_input=True)
OUT_HALF = Array("out_half", HALF, "global")
IN_RECORDS = Array("in_records", None, "global", is_input=True)
OUT_RECORDS = Array("out_records", None, "global")
RESULTS = Array("results", UINT, "global")
COUNTERS = Array("counters", UINT, "global")
WIDE_COUNTERS = Array("wide_counters", ULONG, "global")
TICKETS = Array("tickets", UINT, "global")
LEADERS = Array("leaders", UINT, "global")
EXCHANGE = Array("exchange", UINT, "global")

TILES = [
    Array("tile", UINT, "local", TILE_LENGTH, is_argument=False),
    Array("float_tile", FLOAT, "local", TILE_LENGTH, is_argument=False),
    Array("given_tile", UINT, "local", TILE_LENGTH),
    Array("byte_tile", UCHAR, "local", TILE_LENGTH),
]
BINS = Array("bins", UINT, "local", TILE_LENGTH, is_argument=False)

# A sub-buffer that starts at a multiple of this many elements is aligned on every device.
VIEW_STEP = 256


def views_of(output: Array) -> list[Array]:
    """The buffer itself and two overlapping sub-buffers, each as a plain and a const pointer."""
    views = [
        replace(
            output,
            name=f"{output.name}_from{origin}",
            length=BUFFER_LENGTH - origin,
            whole=output,
            origin=origin,
        )
        for origin in (0, VIEW_STEP, 2 * VIEW_STEP)
    ]
    return views + [replace(view, name=f"{view.name}_const", is_input=True) for view in views]


VIEWS = {output: views_of(output) for output in [*OUTPUTS, OUT_HALF]}

ARGUMENTS = {
    array.name: array
    for array in [*INPUTS, *OUTPUTS, *TILES, IN_RECORDS, OUT_RECORDS, RESULTS, EXCHANGE]
    + [COUNTERS, WIDE_COUNTERS, TICKETS, LEADERS, IN_HALF, OUT_HALF]
    + [view for views in VIEWS.values() for view in views]
}


def noise(name: str, type: Type) -> Values:
    """Never changes, since the saved finds depend on it."""
    data = hashlib.shake_128(name.encode()).digest(BUFFER_LENGTH * type.dtype.itemsize)
    if not type.is_float:
        return np.frombuffer(data, type.dtype)
    if type == HALF:
        halves = np.frombuffer(data, type.dtype)
        return np.where(np.isnan(halves), np.float16("nan"), halves)  # None is a signalling NaN.
    values = (np.frombuffer(data, np.int16)[:BUFFER_LENGTH] / 1000).astype(type.dtype)
    values[5::211] = np.resize([0, np.inf, np.nan, -np.inf, 1e-40, 1e30], values[5::211].size)
    return values


@functools.cache
def first_contents(array: Array) -> Values:
    """Outputs start as noise too, so that a stray store shows."""
    if array.type:
        return noise(array.name, array.type)
    records = np.zeros(BUFFER_LENGTH, RECORD_DTYPE)
    for field, type in RECORD_FIELDS.items():
        records[field] = noise(f"{array.name}.{field}", type)
    return records
