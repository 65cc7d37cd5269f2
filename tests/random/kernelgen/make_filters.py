"""Makes image filters: narrow pixels are loaded, widened, combined and narrowed again."""

import functools

from kernelgen.expressions import Conditional, Constant, Conversion, Expression, apply, convert
from kernelgen.make_indexes import IndexMaker
from kernelgen.make_values import combine
from kernelgen.places import Element
from kernelgen.scope import Level, Scope
from kernelgen.statements import Assign, Statement, block
from kernelgen.storage import BUFFER_LENGTH, INPUTS, OUTPUTS
from kernelgen.types import FLOAT, INT, SHORT, UCHAR, UINT, USHORT

# The distances of a filter's taps from its first, in an image that is 33 pixels wide.
WINDOWS = [[0, 1], [0, 1], [0, 1, 2], [0, 33, 66], [0, 1, 33, 34], [1, 33, 34, 35, 67], [0, 2, 4]]
FOLDS = ["min", "max", "hadd", "rhadd", "abs_diff", "add_sat", "sub_sat"]


class FilterMaker:
    def __init__(self, indexes: IndexMaker) -> None:
        self.dice = dice = indexes.dice
        self.indexes = indexes
        self.pixel = dice.pick([UCHAR, UCHAR, UCHAR, USHORT])
        self.source = next(array for array in INPUTS if array.type == self.pixel)
        self.target = next(array for array in OUTPUTS if array.type == self.pixel)
        self.channels = min(indexes.slots, 4) if indexes.is_interleaved(self.target) else 1

    def make(self, scope: Scope) -> Statement:
        positions, channels = self._positions(scope), self.channels
        if channels > 1 and self.dice.chance(0.5):
            type = self.pixel.times(channels)
            taps: list[Expression] = [
                Element(type, self.source, position, uses_vload=True) for position in positions
            ]
            return Assign(self.indexes.own_vector(self.target, channels), self._filter(taps))
        starts = [apply("*", position, channels) for position in positions]
        made = []
        for channel in range(channels):
            taps = [Element(self.pixel, self.source, apply("+", at, channel)) for at in starts]
            made.append(Assign(self.indexes.own(self.target, channel), self._filter(taps)))
        return block(*made)

    def _positions(self, scope: Scope) -> list[Expression]:
        window, ids = self.dice.pick(WINDOWS), self.indexes.ids
        if self.dice.chance(0.4):
            centre, last = convert(INT, ids.item.value), apply("-", ids.items.value, 1)
            moved = [apply("+", centre, distance - window[-1] // 2) for distance in window]
            return [apply("clamp", position, 0, last) for position in moved]
        first = self.indexes.below(BUFFER_LENGTH // self.channels - window[-1], scope, Level.ITEM)
        return [apply("+", first, distance) for distance in window]

    def _filter(self, taps: list[Expression]) -> Expression:
        first, last = taps[0], taps[-1]
        is_scalar = first.type.width == 1
        match self.dice.feature(weighted=5, folded=2, blended=1, keyed=is_scalar, mapped=is_scalar):
            case "folded":
                return functools.reduce(lambda a, b: apply(self.dice.pick(FOLDS), a, b), taps)
            case "blended":
                return self._narrowed(self._blend(first, last, taps[1]))
            case "keyed":
                is_over = apply(">", convert(INT, first), last)
                return Conditional(self.pixel, is_over, taps[1], Constant(self.pixel, 255))
            case "mapped":
                return Element(self.pixel, self.source, apply("&", convert(INT, first), 255))
        return self._narrowed(self._weighted(taps))

    def _blend(self, front: Expression, back: Expression, mask: Expression) -> Expression:
        wide = self.dice.pick([USHORT, INT, UINT]).times(front.type.width)
        alpha = combine("&", convert(wide, mask), Constant(wide, 255))
        rest = combine("-", Constant(wide, 255), alpha)
        total = combine("+", combine("*", alpha, front), combine("*", rest, back))
        return combine("/", total, Constant(wide, 255))

    def _weighted(self, taps: list[Expression]) -> Expression:
        wide = self.dice.pick([INT, INT, INT, UINT, SHORT, USHORT, FLOAT]).times(taps[0].type.width)
        weights = [1, 1, 2, 4, 29, 77, 150] + [-1, -2, -5] * (wide.is_signed or wide.is_float)
        # An int cannot overflow here, and the compiler may rely on that.
        operate = apply if wide.bits == 32 else combine
        total: Expression = Constant(wide, self.dice.pick([0, 0, 1, 128]))
        for tap in taps:
            term = operate("*", convert(wide, tap), Constant(wide, self.dice.pick(weights)))
            total = operate("+", total, term)
        if wide.is_float:
            return apply("rint", apply("*", total, Constant(wide, self.dice.pick([0.25, 2**-8]))))
        operator, amount = self.dice.pick([(">>", 1), (">>", 2), (">>", 8), ("/", 3), ("/", 9)])
        return combine(operator, total, Constant(wide, amount))

    def _narrowed(self, value: Expression) -> Expression:
        type = self.pixel.times(value.type.width)
        match self.dice.feature(saturated=2, clamped=1, truncated=1):
            case "saturated":
                return Conversion(type, value, clamps=True)
            case "clamped" if not value.type.is_float:
                value = apply("clamp", value, 0, 255)
        return convert(type, value)
