"""Makes expressions and places. Each varies no more finely than the level that is asked for."""

from kernelgen.dice import Dice
from kernelgen.expressions import (
    BitsOfSum,
    Conditional,
    Constant,
    Expression,
    Query,
    ShortCircuit,
    VectorLiteral,
    apply,
    convert,
)
from kernelgen.images import Channel, Texel, colour_type
from kernelgen.make_edges import EdgeMaker, largest
from kernelgen.make_indexes import IndexMaker
from kernelgen.operators import COMPARISONS
from kernelgen.places import (
    EitherElement,
    Element,
    HalfElement,
    Place,
    Pointee,
    Subscript,
    Swizzle,
    Variable,
)
from kernelgen.scope import Level, Scope
from kernelgen.statements import Assign, Statement
from kernelgen.storage import (
    BUFFER_LENGTH,
    IMAGE_SIDE,
    IN_HALF,
    IN_IMAGES,
    IN_RECORDS,
    INPUTS,
    OUT_HALF,
    OUTPUTS,
    RECORD_FIELDS,
    SETTINGS,
    STEPS,
    Array,
)
from kernelgen.types import (
    DOUBLE,
    FLOAT,
    INT,
    INTEGER_TYPES,
    UCHAR,
    UINT,
    ULONG,
    VECTOR_WIDTHS,
    Type,
)

WRAPPING = ["+", "+", "+", "-", "*", "*", "^", "^", "&", "|", "<<"]
INTEGER_BUILTINS = {
    "min": 2, "max": 2, "rotate": 2, "add_sat": 2, "sub_sat": 2, "hadd": 2, "mul_hi": 2,
    "rhadd": 2, "popcount": 1, "clz": 1, "bitselect": 3,
}  # fmt: skip
FLOAT_BUILTINS = {"fmin": 2, "fmax": 2, "fabs": 1, "floor": 1, "rint": 1}
MAX_INDIRECTIONS = 3
ROUNDINGS = ["", "", "_rte", "_rtz", "_rtp", "_rtn"]


def combine(operator: str, left: Expression, right: Expression) -> Expression:
    """An operation that neither overflows nor is subject to C's promotions."""
    type = left.type
    if type.is_float:
        return apply(operator, left, right)
    working = type.unsigned if operator in WRAPPING else type
    if type.width == 1 and type.bits < 32:
        working = UINT if operator in WRAPPING else INT
    return convert(type, apply(operator, convert(working, left), right))


class ValueMaker:
    def __init__(self, dice: Dice, indexes: IndexMaker, types: list[Type], generic: bool) -> None:
        self.dice = dice
        self.indexes = indexes
        self.types = types  # The scalar types that this kernel works in.
        self.generic = generic  # Whether it has the generic address space.
        self.overflows = dice.has("overflow", 0.4)
        self.leaves_ranges = dice.has("out_of_range", 0.3)
        self.has_structs = dice.has("structs", 0.2)
        self.has_images = dice.has("images", 0.07)
        self._indirections = 0  # How many indexes the expression that is being made lies in.

    def value(self, type: Type, scope: Scope, level: Level, depth: int = 2) -> Expression:
        if depth == 0 or self.dice.chance(0.15):
            return self._leaf(type, scope, level)

        def operand() -> Expression:
            finer = level if self.dice.chance(0.8) else self.dice.pick(list(Level)[: level + 1])
            return self.value(type, scope, finer, depth - 1)

        integer = not type.is_float
        match self.dice.feature(
            arithmetic=8, shift=integer, division=0.7 * (type.element != "float"), builtin=1.5,
            conversion=1.5, conditional=1, selection=0.5 * (type.width > 1 or type.bits >= 32),
            fused=type.element == "float", wrapped=2 * (self.overflows and type.width == 1),
            unrepresentable=2 * (self.leaves_ranges and integer), by_zero=0.2 * integer,
            zeros=0.15 * (type.width == 1), float_bits=0.3 * (integer and type.width == 1),
            root=0.7 * (type.element == "double"),
        ):  # fmt: skip
            case "arithmetic":
                is_promoted = type.width == 1 and type.bits < 32
                operate = apply if self.overflows and not is_promoted else combine
                return operate(self.dice.pick(WRAPPING if integer else "+-*"), operand(), operand())
            case "wrapped":
                return convert(type, self.edges(scope, level).overflow())
            case "unrepresentable":
                held = self.dice.pick([type, self.dice.pick(INTEGER_TYPES).times(type.width)])
                return convert(type, self.edges(scope, level).out_of_range(held))
            case "by_zero":
                return self.edges(scope, level).trapping_division(type)
            case "zeros":
                return convert(type, self.edges(scope, level).sign_of_zeros())
            case "float_bits":
                real = self.dice.pick([FLOAT, DOUBLE])
                return BitsOfSum(type, self.value(real, scope, level, depth - 1))
            case "shift":
                fixed = Constant(type, self.dice.randrange(type.bits))
                return combine(">>", operand(), fixed if self.dice.chance(0.7) else operand())
            case "division":
                return self._division(operand(), operand())
            case "root":
                # Only a double's root must be correctly rounded.
                return apply("sqrt", apply("fabs", operand()))
            case "builtin":
                name, count = self.dice.pick(
                    (INTEGER_BUILTINS if integer else FLOAT_BUILTINS).items()
                )
                return apply(name, *(operand() for _ in range(count)))
            case "conversion":
                source = self.dice.pick(self.types).times(type.width)
                return convert(type, self.value(source, scope, level, depth - 1))
            case "conditional":
                return Conditional(type, self.condition(scope, level, 0), operand(), operand())
            case "selection":
                return apply("choose", operand(), operand(), operand(), operand())
        return apply("fma", operand(), operand(), operand())

    def edges(self, scope: Scope, level: Level) -> EdgeMaker:
        """Its operands are often ids and arguments, whose values a tuned variant may know."""

        def operand(type: Type) -> Expression:
            finer = self.dice.pick([level, level, Level.LAUNCH])
            if type.width == 1 and self.dice.chance(0.5):
                return convert(type, self.indexes.number(scope, finer).value)
            return self._leaf(type, scope, finer)

        return EdgeMaker(self.dice, operand)

    def _division(self, dividend: Expression, divisor: Expression) -> Expression:
        type = dividend.type
        if type.is_float:
            # A float's quotient may be inexact, but a double's may not.
            return apply("/", dividend, apply("+", apply("fabs", divisor), 1))
        operator = self.dice.pick("/%")
        if type.width == 1 and not type.is_signed and self.dice.chance(0.4):
            divisor = combine("&", divisor, Constant(type, 3))
            quotient = combine(operator, dividend, divisor)
            return Conditional(type, apply("!=", divisor, 0), quotient, dividend)
        if self.dice.chance(0.4):
            return combine(operator, dividend, Constant(type, self.dice.pick([2, 3, 7, 10, 64])))
        # An even divisor is never -1.
        even = combine("<<", divisor, Constant(type, 2))
        return combine(operator, dividend, combine("|", even, Constant(type, 2)))

    def condition(self, scope: Scope, level: Level, depth: int = 1) -> Expression:
        match self.dice.feature(bit=3, ordered=2, bounded=4, residue=1, both=2 * depth):
            case "both":
                levels = self.dice.sample([level, self.dice.pick(list(Level)[: level + 1])], 2)
                left, right = (self.condition(scope, each, depth - 1) for each in levels)
                return ShortCircuit(INT, self.dice.pick(["&&", "||"]), left, right)
            case "bit":
                bits = self.dice.pick([1, 2, 3, 4, 7, 16, 31, 256])
                masked = apply("&", self.value(UINT, scope, level, 1), bits)
                return apply(self.dice.pick(["==", "!="]), masked, 0)
            case "ordered":
                type = self.dice.pick(self.types)
                left, right = (self.value(type, scope, level, depth) for _ in range(2))
                return apply(self.dice.pick(COMPARISONS), left, right)
            case "residue":
                number = self.indexes.number(scope, level)
                return apply("==", apply("%", number.value, self.dice.randint(2, 5)), 0)
        number = self.indexes.number(scope, level)
        bound: Expression | int = self.dice.pick([0, 1, self.dice.randint(0, number.most)])
        if self.dice.chance(0.5):
            bound = self.indexes.number(scope, min(level, Level.GROUP)).value
        return apply(self.dice.pick(["<", "<", *COMPARISONS]), number.value, bound)

    def below(self, limit: int, scope: Scope, level: Level) -> Expression:
        """A number that is known, follows a pattern, or depends on data."""
        level = self.dice.pick([level, level, Level.LAUNCH])
        may_nest = self._indirections < MAX_INDIRECTIONS
        hashed = 0.4 * (may_nest and self.overflows)
        match kind := self.dice.feature(known=1, patterned=3, scattered=may_nest, hashed=hashed):
            case "known":
                return Constant(INT, self.dice.randrange(limit))
            case "patterned":
                return self.indexes.below(limit, scope, level)
        self._indirections += 1
        if kind == "hashed":
            index = self.edges(scope, level).hashed(limit)
        else:
            index = apply("%", self.value(UINT, scope, level, 0), limit)
        self._indirections -= 1
        return index

    def around_zero(self, scope: Scope) -> Expression:
        level = self.dice.pick([Level.LAUNCH, Level.ITEM])
        return apply("-", convert(INT, self.below(12, scope, level)), self.dice.pick([0, 4, 9]))

    def _leaf(self, type: Type, scope: Scope, level: Level) -> Expression:
        variables = [v for v, varies in scope.variables if varies <= level]
        fitting = [v for v in variables if v.type.width == type.width]
        vectors = [v for v in variables if v.type.width > 1]
        scalar, varying = type.width == 1, level == Level.ITEM
        match self.dice.feature(
            variable=8 * bool(fitting), literal=1.5, number=1.5 * scalar, load=3,
            swizzle=3 * bool(vectors), vector=2 * (not scalar), raw_id=0.3 * (scalar and varying),
            widened=0.7 * scalar, row=0.7 * scalar, argument=3 * (scalar and self.has_structs),
            texel=2 * (self.has_images and type.width in (1, 4)),
            subscript=0.5 * (scalar and bool(vectors)),
            given=3 * (scalar and varying and bool(scope.sources)),
            own=1.5 * (scalar and varying), neighbour=6 * (scalar and scope.tiles_are_shared),
        ):  # fmt: skip
            case "variable":
                exact = [v for v in fitting if v.type == type]
                return convert(type, self.dice.pick(exact * 4 + fitting))
            case "number":
                return convert(type, self.indexes.number(scope, level).value)
            case "widened":
                return convert(type, as_uint(self.indexes.widened(scope, level)))
            case "row":
                return convert(type, self.indexes.row_or_column(scope, level))
            case "load":
                return convert(type, self._load(type, scope, level))
            case "swizzle":
                vector = self.dice.pick(vectors)
                components = self.dice.choices(range(vector.type.width), k=type.width)
                swizzle = Swizzle(vector.type.times(type.width), vector, tuple(components))
                return convert(type, swizzle)
            case "subscript":
                return convert(type, self._subscript(self.dice.pick(vectors), scope, level))
            case "argument" if self.dice.chance(0.5):
                return convert(type, self._field(SETTINGS, Constant(INT, 0)))
            case "argument":
                return convert(type, Element(UINT, STEPS, self.below(STEPS.length, scope, level)))
            case "given":
                source = self.dice.pick(scope.sources)
                return convert(type, Element(UINT, source, self.below(source.length, scope, level)))
            case "texel":
                return convert(type, self._texel(type.width, scope, level))
            case "vector":
                count = self.dice.pick([1, type.width if type.width <= 4 else 2])
                part = type.times(type.width // count if count > 1 else 1)
                return VectorLiteral(
                    type, tuple(self._leaf(part, scope, level) for _ in range(count))
                )
            case "raw_id":
                return convert(type, Query(ULONG, f"get_global_id({self.dice.pick('0012')})"))
            case "own":
                return convert(type, self.own_element(scope, only_read=True))
            case "neighbour" if level >= Level.GROUP:
                return convert(type, self.neighbour(scope, level))
        return self._literal(type)

    def _literal(self, type: Type) -> Expression:
        if type.is_float:
            return Constant(type, self.dice.randint(-64, 64) / 8)
        value = self.dice.pick([1, 2, 3, 7, 31, largest(type), self.dice.randint(0, largest(type))])
        return Constant(type, -value if type.is_signed and self.dice.chance(0.3) else value)

    def _subscript(self, vector: Variable, scope: Scope, level: Level) -> Place:
        return Subscript(vector.type.scalar, vector, self.below(vector.type.width, scope, level))

    def _texel(self, width: int, scope: Scope, level: Level) -> Expression:
        """All four channels, or one."""
        image, addressing = (
            self.dice.pick(IN_IMAGES),
            self.dice.pick(["", "CLAMP", "CLAMP_TO_EDGE"]),
        )
        margin = 3 if addressing else 0
        x, y = (
            apply("-", convert(INT, self.below(IMAGE_SIDE + 2 * margin, scope, level)), margin)
            for _ in range(2)
        )
        texel = Texel(colour_type(image), image, x, y, addressing)
        return texel if width > 1 else Channel(texel.type.scalar, texel, self.dice.randrange(4))

    def _load(self, type: Type, scope: Scope, level: Level) -> Expression:
        if self.dice.feature(as_stored=12, from_half=1) == "from_half":
            return HalfElement(
                FLOAT.times(type.width), self._elements(IN_HALF, type.width, scope, level)
            )
        exact = [array for array in INPUTS if array.type == type.scalar.unsigned]
        array = self.dice.pick(exact * 8 + [a for a in INPUTS if a.type in self.types])
        assert array.type
        if type.width > 1:
            return self._elements(array, type.width, scope, level)
        pointers = scope.pointers if level == Level.ITEM else ()
        match self.dice.feature(plain=6, guarded=2, field=1, pointee=4 * bool(pointers)):
            case "pointee":
                pointer = self.dice.pick(pointers)
                assert pointer.array.type
                return Pointee(pointer.array.type, pointer, self.around_zero(scope))
            case "guarded":
                wraps = self.overflows and self.dice.chance(0.3)
                stray = self.indexes.overflowing if wraps else self.indexes.straying
                index, inside = stray(scope, level)
                element = Element(array.type, array, index)
                return Conditional(array.type, inside, element, self._literal(array.type))
            case "field":
                return self._field(IN_RECORDS, self.below(BUFFER_LENGTH, scope, level))
        return Element(array.type, array, self.below(BUFFER_LENGTH, scope, level))

    def _elements(self, array: Array, width: int, scope: Scope, level: Level) -> Element:
        """As many neighbours as `width`, which may start at any element."""
        assert array.type
        type = array.type.times(width)
        match self.dice.feature(aligned=3, skewed=1, anywhere=2):
            case "skewed":
                index = self.below(BUFFER_LENGTH // width - 1, scope, level)
                shift = self.below(width + 1, scope, min(level, Level.GROUP))
            case "anywhere":
                index = Constant(INT, 0)
                shift = self.below(BUFFER_LENGTH - width + 1, scope, level)
            case _:
                index = self.below(BUFFER_LENGTH // width, scope, level)
                return Element(type, array, index, uses_vload=width == 3 or self.dice.chance(0.5))
        return Element(type, array, index, uses_vload=True, shift=shift)

    def _field(self, records: Array, index: Expression) -> Element:
        field, type = self.dice.pick(RECORD_FIELDS.items())
        return Element(type, records, index, field)

    def neighbour(self, scope: Scope, level: Level) -> Element:
        """Any work-item's slot in a tile."""
        ids, tile = self.indexes.ids, self.dice.pick(scope.tiles)
        assert ids.local and ids.group_size and tile.type
        size, local = ids.group_size.value, ids.local.value
        varying = level == Level.ITEM
        match self.dice.feature(anywhere=2, mirrored=varying, adjacent=2 * varying):
            case "mirrored":
                local = apply("-", apply("-", size, 1), local)
            case "adjacent":
                moved = apply(self.dice.pick("+-"), convert(INT, local), self.dice.randint(1, 4))
                local = apply("clamp", moved, 0, apply("-", size, 1))
            case _:
                local = apply("%", self.below(ids.group_size.most, scope, level), size)
        return Element(tile.type, tile, self.indexes.in_tile(tile, local))

    def own_element(self, scope: Scope, only_read: bool = False) -> Element:
        """Memory that this work-item alone may read and write."""
        owns_tiles = bool(scope.tiles) and not scope.tiles_are_shared
        match self.dice.feature(output=3, private=4 * bool(scope.private), tile=4 * owns_tiles):
            case "private":
                array = self.dice.pick(scope.private)
                if array.type is None:
                    return self._field(array, self.below(array.length, scope, Level.ITEM))
                if array.type == UINT and self.dice.chance(0.1):
                    return Element(UCHAR, array, self.below(4 * array.length, scope, Level.ITEM))
                index = self.below(array.length, scope, Level.ITEM)
            case "tile":
                assert self.indexes.ids.local
                array = self.dice.pick(scope.tiles)
                index = self.indexes.in_tile(array, self.indexes.ids.local.value)
            case _:
                array = self.dice.pick(a for a in OUTPUTS if a.type in self.types)
                return self.indexes.own(array, self._slot(scope), only_read)
        assert array.type
        return Element(array.type, array, index)

    def _slot(self, scope: Scope) -> Expression | int:
        if self.dice.chance(0.8):
            return self.dice.randrange(self.indexes.slots)
        return self.below(self.indexes.slots, scope, Level.ITEM)

    def _own_elements(self, output: Array, scope: Scope) -> Element:
        """A vector, if the output's layout has room for one."""
        slots = self.indexes.slots
        if not self.indexes.is_interleaved(output):
            return self.indexes.own(output, self._slot(scope))
        width = self.dice.pick([slots, self.dice.pick(n for n in VECTOR_WIDTHS if n <= slots)])
        return self.indexes.own_vector(output, width)

    def memory_place(self, scope: Scope) -> Place:
        element = self.own_element(scope)
        array = element.array.whole or element.array
        match self.dice.feature(single=8, pointer=2, several=3, to_half=1):
            case "pointer":
                other = self.own_element(scope)
                reachable = self.generic or other.array.space == array.space
                if other.type == element.type and reachable:
                    condition = self.condition(scope, Level.ITEM, 0)
                    return EitherElement(element.type, condition, element, other)
            case "several" if array in OUTPUTS:
                return self._own_elements(array, scope)
            case "to_half":
                cell = self._own_elements(OUT_HALF, scope)
                return HalfElement(FLOAT.times(cell.type.width), cell, self.dice.pick(ROUNDINGS))
        return element

    def update(self, target: Place, scope: Scope, level: Level) -> Statement:
        """Most keep something of the old value."""
        value = self.value(target.type, scope, level, self.dice.pick([0, 1, 1, 2]))
        if self.dice.chance(0.7):
            value = combine(self.dice.pick("+-" if target.type.is_float else "+-^"), value, target)
        return Assign(target, value)

    def part_of(self, variable: Variable, scope: Scope, level: Level) -> Place:
        """The variable or, of a vector, perhaps some components."""
        width = variable.type.width
        if width == 1 or self.dice.chance(0.7):
            return variable
        if self.dice.chance(0.3):
            return self._subscript(variable, scope, level)
        components = self.dice.sample(range(width), self.dice.pick([1, 2]))
        return Swizzle(variable.type.times(len(components)), variable, tuple(components))


def as_uint(value: Expression) -> Expression:
    """Keeps as much of a scalar as is defined."""
    if value.type in (FLOAT, DOUBLE):
        return convert(UINT, convert(INT, apply("*", value, 4096)))
    if value.type.bits == 64:
        return convert(UINT, combine("^", value, apply(">>", value, 32)))
    return convert(UINT, value)
