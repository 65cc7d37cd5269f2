"""A whole kernel with its launch: its source, and its result by NumPy."""

import functools
from dataclasses import dataclass

import numpy as np

from kernelgen.case import Case, digest_of
from kernelgen.cooperation import ADD_BY_EXCHANGE, Atomic, Ticket
from kernelgen.expressions import Expression
from kernelgen.machine import Machine
from kernelgen.places import Variable
from kernelgen.ranges import Range, WorkItems
from kernelgen.statements import Block, Statement, indented
from kernelgen.storage import RECORD, RECORD_FIELDS, TICKETS, Array
from kernelgen.types import Values


def parts_of(node: object) -> list[object]:
    """The node and everything in it, in the order of the source."""
    parts, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        parts.append(part)
        if isinstance(part, (Expression, Statement)):
            waiting += reversed(vars(part).values())
        elif isinstance(part, tuple):
            waiting += reversed(part)
    return parts


@dataclass(frozen=True)
class Kernel:
    body: Block
    range: Range
    scalars: dict[str, int]  # The value of each scalar argument.
    sub_group_size: int = 0
    options: str = ""

    def evaluate(self) -> dict[Array, Values]:
        """What the buffers that it touches hold afterwards. Raises Undefined if that is open."""
        machine = Machine(WorkItems(self.range, self.sub_group_size))
        for variable in self._variables:
            if (value := self.scalars.get(variable.name)) is not None:
                machine.variables[variable.name] = np.full(
                    machine.count, value, variable.type.dtype
                )
        with np.errstate(all="ignore"):
            self.body.run(machine, ~machine.nobody)
        return {
            array: machine.contents(array)
            for array in self._arrays
            if array.space == "global" and not array.is_input and not array.whole
        }

    def case(self) -> Case:
        results = self.evaluate()
        arrays = [array.name for array in self._arrays if array.is_argument]
        scalars = [self.scalars[v.name] for v in self._variables if v.name in self.scalars]
        digests = {array.name: digest_of(contents) for array, contents in results.items()}
        right = {array.name: contents for array, contents in results.items()}
        return Case(self.source(), self.options, self.range, [*arrays, *scalars], digests, right)

    def source(self) -> str:
        arrays, variables = self._arrays, self._variables
        parameters = [array.declaration() for array in arrays if array.is_argument]
        parameters += [f"{v.type} {v}" for v in variables if v.name in self.scalars]
        declarations = [array.declaration() for array in arrays if not array.is_argument]
        declarations += [v.declaration() for v in variables if v.name not in self.scalars]
        body = indented(*declarations, *self._guard(), *self.body.statements)
        return f"{self._preamble()}kernel void k({', '.join(parameters)}) {{\n{body}}}\n"

    def _guard(self) -> list[str]:
        if self.range.stretch == 1:
            return []
        axis, end = len(self.range.size) - 1, self.range.offset[-1] + self.range.size[-1]
        return [f"if (get_global_id({axis}) >= {end}) return;"]

    def _preamble(self) -> str:
        text = "#pragma OPENCL FP_CONTRACT OFF\n"
        if any(array.type is None for array in self._arrays):
            fields = " ".join(f"{type} {name};" for name, type in RECORD_FIELDS.items())
            text += f"typedef struct {{ {fields} }} {RECORD};\n"
        if any(isinstance(part, Atomic) and part.by_exchange for part in self._parts):
            text += ADD_BY_EXCHANGE
        if self.sub_group_size:
            text += f"__attribute__((intel_reqd_sub_group_size({self.sub_group_size})))\n"
        return text

    @functools.cached_property
    def _parts(self) -> list[object]:
        return parts_of(self.body)

    @functools.cached_property
    def _arrays(self) -> list[Array]:
        arrays = [part for part in self._parts if isinstance(part, Array)]
        arrays += [TICKETS for part in self._parts if isinstance(part, Ticket)]
        wholes = [array.whole for array in arrays if array.whole]
        return list(dict.fromkeys(wholes + arrays))

    @functools.cached_property
    def _variables(self) -> list[Variable]:
        return list(dict.fromkeys(part for part in self._parts if isinstance(part, Variable)))
