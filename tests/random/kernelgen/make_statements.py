"""Makes statements: nested control flow, in which barriers and collectives stay legal."""

import itertools
from dataclasses import replace

from kernelgen.cooperation import COMBINERS, Atomic, Barrier, Collective, Ticket
from kernelgen.expressions import Constant, Expression, Query, ShortCircuit, apply, convert
from kernelgen.make_filters import FilterMaker
from kernelgen.make_values import ValueMaker, as_uint, combine
from kernelgen.places import Element, Place, Variable
from kernelgen.scope import Level, Number, Scope
from kernelgen.statements import (
    Advance,
    Assign,
    Block,
    CopyRecord,
    If,
    Jump,
    Labels,
    Loop,
    Statement,
    Switch,
    block,
)
from kernelgen.storage import (
    BINS,
    BUFFER_LENGTH,
    COUNTERS,
    EXCHANGE,
    IN_RECORDS,
    INPUTS,
    LEADERS,
    OUT_RECORDS,
    OUTPUTS,
    RESULTS,
    WIDE_COUNTERS,
)
from kernelgen.types import INT, LONG, UINT, ULONG

CELLS_PER_COMBINER = 64
TICKET_TOTAL = Element(UINT, COUNTERS, Constant(INT, BUFFER_LENGTH - 1))


class StatementMaker:
    def __init__(self, values: ValueMaker, budget: int, collectives: frozenset[str]) -> None:
        self.dice = values.dice
        self.values = values
        self.indexes = values.indexes
        self.ids = values.indexes.ids
        self.budget = budget  # Statements left to make.
        self.collectives = collectives  # The scopes that they may have.
        self._serials = itertools.count()

    def block(self, scope: Scope, depth: int, longest: int = 3) -> Block:
        count = self.dice.randint(1, longest if self.budget > 0 else 1)
        return block(*(self.statement(scope, depth) for _ in range(count)))

    def statement(self, scope: Scope, depth: int) -> Statement:
        self.budget -= 1
        nests = depth > 0 and self.budget > 0
        in_step = scope.control <= Level.GROUP and bool(scope.tiles)
        writes_tiles = in_step and not scope.tiles_are_shared
        # Few places allow a collective, so a kernel that may have them takes many of its chances.
        if self._collective_scopes(scope) and self.dice.chance(0.35):
            return self._collective(scope)
        kind = self.dice.feature(
            assignment=6, store=3, atomic=0.7, record_copy=0.3, jump=1.5 * bool(self._jumps(scope)),
            branch=4 * nests, loop=3 * nests, switch=0.8 * nests, labels=0.8 * nests,
            barrier=in_step, sharing=5 * writes_tiles, tree=writes_tiles, histogram=0.5 * in_step,
            few=2 * writes_tiles, advance=3 * bool(scope.pointers), run=1.5, leader=0.7,
            filter=1,
        )  # fmt: skip
        made: Statement = getattr(self, f"_{kind}")(scope, max(depth - 1, 0))
        return made

    def _level(self, scope: Scope) -> Level:
        """For a new branch or loop. Where all are still together, it often keeps them so."""
        if scope.control <= Level.SUB_GROUP and (scope.tiles or self.collectives):
            return self.dice.choices(list(Level), [2, 4, 1, 4])[0]
        return self.dice.choices(list(Level), [2, 1, 0, 5])[0]

    def _update(self, target: Place, scope: Scope, level: Level) -> Statement:
        value = self.values.value(target.type, scope, level, self.dice.pick([0, 1, 1, 2]))
        if self.dice.chance(0.7):
            value = combine(self.dice.pick("+-" if target.type.is_float else "+-^"), value, target)
        return Assign(target, value)

    def _assignment(self, scope: Scope, _: int) -> Statement:
        variable, level = self.dice.pick(v for v in scope.variables if v[1] >= scope.control)
        return self._update(self.values.part_of(variable), scope, level)

    def _store(self, scope: Scope, _: int) -> Statement:
        return self._update(self.values.memory_place(scope), scope, Level.ITEM)

    def _advance(self, scope: Scope, _: int) -> Statement:
        return Advance(self.dice.pick(scope.pointers), self.values.around_zero(scope))

    def _run(self, scope: Scope, _: int) -> Statement:
        """Accesses to neighbouring elements, as in stencils and records, which get merged."""
        source = self.dice.pick(array for array in INPUTS if array.type in self.values.types)
        target = self.dice.pick(array for array in OUTPUTS if array.type == source.type)
        assert source.type
        slots = self.indexes.slots
        start = self.indexes.below(BUFFER_LENGTH - slots, scope, Level.ITEM)
        made = []
        for slot in self.dice.sample(range(slots), self.dice.pick([slots, 2, min(slots, 3)])):
            value: Expression = Element(source.type, source, apply("+", start, slot))
            if self.dice.chance(0.3):
                other = self.indexes.own(target, self.dice.randrange(slots), only_read=True)
                value = combine("+", value, other)
            made.append(Assign(self.indexes.own(target, slot), value))
        return block(*made)

    def _filter(self, scope: Scope, _: int) -> Statement:
        return FilterMaker(self.indexes).make(scope)

    def _leader(self, scope: Scope, _: int) -> Statement:
        """One work-item writes where all of its group, or of the launch, might have."""
        if self.ids.local and self.ids.group:
            index, is_leader = self.ids.group.value, apply("==", self.ids.local.value, 0)
        else:
            last = apply("-", self.ids.items.value, 1)
            index, is_leader = Constant(INT, 0), apply(">=", self.ids.item.value, last)
        return If(is_leader, block(self._update(Element(UINT, LEADERS, index), scope, Level.ITEM)))

    def _record_copy(self, scope: Scope, _: int) -> Statement:
        private = [array for array in scope.private if array.type is None]
        target, source = (self.dice.pick([array, *private]) for array in (OUT_RECORDS, IN_RECORDS))
        to, start = (self.values.below(a.length, scope, Level.ITEM) for a in (target, source))
        return CopyRecord(
            target, self.ids.item.value if target == OUT_RECORDS else to, source, start
        )

    # Control flow.

    def _jumps(self, scope: Scope) -> list[tuple[str, Level]]:
        return [(text, level) for text, level in scope.jumps if scope.control <= level]

    def _jump(self, scope: Scope, _: int) -> Statement:
        text, level = self.dice.pick(self._jumps(scope))
        before: list[Statement] = []
        if text == "return":
            result = Element(UINT, RESULTS, self.ids.item.value)
            before.append(Assign(result, self.values.value(UINT, scope, Level.ITEM, 1)))
        elif self.dice.chance(0.3):
            before.append(self._assignment(scope.under(level), 0))
        return If(self.values.condition(scope, level), block(*before, Jump(text)))

    def _branch(self, scope: Scope, depth: int) -> Statement:
        level = self._level(scope)
        inside = scope.under(level)
        otherwise = self.block(inside, depth, 2) if self.dice.chance(0.4) else Block()
        return If(self.values.condition(scope, level), self.block(inside, depth), otherwise)

    def _loop(self, scope: Scope, depth: int) -> Statement:
        level = max(self._level(scope), scope.control)
        bounds = self.dice.pick([level, level, Level.LAUNCH])
        counter = Variable(self.dice.pick([INT, INT, UINT, LONG]), f"i{next(self._serials)}")
        start, condition, step, most = self._counting(counter, scope, bounds)
        inside = scope.under(level, "break", "continue").knowing(Number(counter, level, most))
        if self.dice.chance(0.15):
            condition = ShortCircuit(INT, "&&", condition, self.values.condition(inside, level, 0))
        tests_last = counter.type.is_signed and self.dice.chance(0.15)
        loop = Loop(counter, start, condition, step, self.block(inside, depth), tests_last)
        if self.dice.chance(0.7):
            return loop
        # A counter that all share inside a loop differs once they leave at different times.
        total = self.dice.pick(
            v for v, varies in scope.variables if v.type == UINT and varies >= level
        )
        return block(loop, Assign(total, apply("+", total, counter)))

    def _counting(
        self, counter: Variable, scope: Scope, level: Level
    ) -> tuple[Expression, Expression, Expression, int]:
        """A loop's start, condition and step, and the most that its counter can be."""
        trips = convert(counter.type, self.values.below(6, scope, level))
        zero = Constant(counter.type, 0)
        match self.dice.feature(up=5, down=2, halving=1, striding=2 * (level == Level.ITEM)):
            case "down":
                return trips, apply(">", counter, 0), apply("-", counter, 1), 5
            case "halving":
                start = apply("*", trips, 3)
                return start, apply(">", counter, 0), apply(">>", counter, 1), 15
            case "striding":
                first, step = self.ids.item, self.ids.items
                if self.ids.local and self.ids.group_size and self.dice.chance(0.5):
                    first, step = self.ids.local, self.ids.group_size
                end = apply("+", apply("*", step.value, 2), self.dice.randrange(step.most))
                start, most = convert(counter.type, first.value), 3 * step.most
                return start, apply("<", counter, end), apply("+", counter, step.value), most
        step_size = self.dice.pick([1, 1, 1, 2])
        end = apply("+", trips, self.dice.pick([0, 0, 1, 3]))
        return zero, apply("<", counter, end), apply("+", counter, step_size), 7

    def _switch(self, scope: Scope, depth: int) -> Statement:
        level = self._level(scope)
        inside = scope.under(level, "break")
        values = self.dice.sample([None, 0, 1, 2, 3, 4, 5], self.dice.randint(2, 5))
        cases = [self.block(inside, depth // 2, 1) for _ in values]
        cases = [block(case, Jump("break")) if self.dice.chance(0.6) else case for case in cases]
        return Switch(self.values.below(6, scope, level), tuple(values), tuple(cases))

    def _labels(self, scope: Scope, depth: int) -> Statement:
        """Jumps in any direction, which often make loops with several entries. Fuel ends them."""
        serial, level = next(self._serials), self._level(scope)
        fuel = Variable(INT, f"fuel{serial}")
        labels = [f"label{serial}{letter}" for letter in "abcd"[: self.dice.randint(2, 4)]]
        labels.append(f"end{serial}")
        jumps = [f"goto {label}" for label in labels]
        inside = scope.under(level, *jumps)

        def jump() -> Statement:
            return If(self.values.condition(scope, level, 0), block(Jump(self.dice.pick(jumps))))

        burn = Assign(fuel, apply("-", fuel, 1)), If(apply("<", fuel, 0), block(Jump(jumps[-1])))
        blocks = [block(*burn, self.block(inside, depth // 2, 1), jump()) for _ in labels[1:]]
        entry = block(Assign(fuel, Constant(INT, self.dice.randint(3, 7))), jump())
        return Labels((f"start{serial}", *labels), (entry, *blocks, Block()))

    # Work-items together.

    def _barrier(self, scope: Scope, _: int = 0) -> Statement:
        fences_global = EXCHANGE in scope.tiles or self.dice.chance(0.2)
        return Barrier(("local", "global") if fences_global else ("local",))

    def _sharing(self, scope: Scope, depth: int) -> Statement:
        assert self.ids.local
        tile = self.dice.pick(scope.tiles)
        assert tile.type
        own = Element(tile.type, tile, self.indexes.in_tile(tile, self.ids.local.value))
        inside = replace(scope, tiles_are_shared=True, jumps=())
        variable, level = self.dice.pick(
            v for v in scope.variables if v[1] >= Level.GROUP and v[0].type == UINT
        )
        read = Assign(variable, apply("+", variable, as_uint(self.values.neighbour(inside, level))))
        written = self._update(own, scope, Level.ITEM)
        rest = self.block(inside, depth, 2) if self.dice.chance(0.6) else Block()
        return block(written, self._barrier(scope), read, rest, self._barrier(scope))

    def _tree(self, scope: Scope, _: int) -> Statement:
        """A reduction, in which fewer work-items are at work after each barrier."""
        assert self.ids.local and self.ids.group_size
        tile, local, size = self.dice.pick(scope.tiles), self.ids.local.value, self.ids.group_size
        assert tile.type
        span = Variable(local.type, f"span{next(self._serials)}")
        partner = apply("+", local, span)
        own, other = (
            Element(tile.type, tile, self.indexes.in_tile(tile, i)) for i in (local, partner)
        )
        merge = Assign(own, combine("+", own, other))
        if self.dice.chance(0.7):
            start, active = apply("/", size.value, 2), apply("<", local, span)
            loop = span, start, apply(">", span, 0), apply(">>", span, 1)
        else:
            first_of_pair = apply("==", apply("%", local, apply("*", span, 2)), 0)
            active = ShortCircuit(INT, "&&", first_of_pair, apply("<", partner, size.value))
            loop = span, Constant(span.type, 1), apply("<", span, size.value), apply("*", span, 2)
        return block(
            self._barrier(scope), Loop(*loop, block(If(active, block(merge)), self._barrier(scope)))
        )

    def _few(self, scope: Scope, _: int) -> Statement:
        """Between two barriers, only work-items with low ids have anything to do."""
        assert self.ids.local
        bound = self.values.below(self.ids.local.most + 1, scope, Level.GROUP)
        test = apply(self.dice.pick(["<", "<=", "=="]), self.ids.local.value, bound)
        own = Element(UINT, RESULTS, apply("+", self.ids.item.value, self.ids.items.value))
        work = If(test, block(self._update(own, scope, Level.ITEM)))
        return block(self._barrier(scope), work, self._barrier(scope))

    def _histogram(self, scope: Scope, _: int) -> Statement:
        assert self.ids.local and self.ids.group_size
        own = Element(UINT, BINS, self.ids.local.value)
        index = self.values.below(8, scope, self.dice.pick([Level.GROUP, Level.ITEM]))
        cell = Element(UINT, BINS, apply("%", index, self.ids.group_size.value))
        count = Atomic(
            self.dice.pick(COMBINERS), cell, self.values.value(UINT, scope, Level.ITEM, 1)
        )
        total = self.dice.pick(
            v for v, level in scope.variables if (v.type, level) == (UINT, Level.ITEM)
        )
        return block(
            Assign(own, total),
            self._barrier(scope),
            If(self.values.condition(scope, Level.ITEM), block(count)),
            self._barrier(scope),
            Assign(total, own),
        )

    def _atomic(self, scope: Scope, _: int) -> Statement:
        level = self.dice.pick([Level.LAUNCH, Level.GROUP, Level.ITEM])
        index = self.values.below(CELLS_PER_COMBINER, scope, level)
        kind = self.dice.feature(narrow=4, wide=1, ticket=2, exchanging=1)
        if kind == "ticket":
            return Ticket(index, TICKET_TOTAL)
        combiner = "add" if kind == "exchanging" else self.dice.pick(["add", "add", *COMBINERS])
        index = apply("+", index, list(COMBINERS).index(combiner) * CELLS_PER_COMBINER)
        type, array = (ULONG, WIDE_COUNTERS) if kind == "wide" else (UINT, COUNTERS)
        value = self.values.value(type, scope, self.dice.pick([level, Level.ITEM]), 1)
        return Atomic(combiner, Element(type, array, index), value, kind == "exchanging")

    def _collective_scopes(self, scope: Scope) -> list[str]:
        finest = {"work_group": Level.GROUP, "sub_group": Level.SUB_GROUP}
        return [
            name for name in finest if name in self.collectives and scope.control <= finest[name]
        ]

    def _collective(self, scope: Scope) -> Statement:
        among = self.dice.pick(self._collective_scopes(scope))
        lanes = among == "sub_group"
        kind = self.dice.feature(reduce=2, scan=2, vote=1, shuffle=3 * lanes, partial=4 * lanes)
        same_for = Level.SUB_GROUP if lanes else Level.GROUP
        level = same_for if kind in ("reduce", "vote") else Level.ITEM
        target = self.dice.pick(
            v
            for v, varies in scope.variables
            if varies >= level and v.type in (INT, UINT, LONG, ULONG)
        )
        value = self.values.value(target.type, scope, Level.ITEM, 1)
        condition = self.values.condition(scope, Level.ITEM, 0)
        forms = ["reduce"] if kind == "reduce" else ["reduce", "scan_inclusive", "scan_exclusive"]
        function = f"{self.dice.pick(forms)}_{self.dice.pick(['add', 'add', 'min', 'max'])}"
        if kind == "vote":
            return Collective(target, among, self.dice.pick(["any", "all"]), condition)
        if kind == "shuffle":
            function, varies = self.dice.pick([("shuffle", Level.ITEM), ("broadcast", same_for)])
            lane = convert(UINT, self.values.below(32, scope, varies))
            lane = apply("%", lane, Query(UINT, "get_sub_group_size()"))
            return Collective(target, among, function, value, lane)
        if kind == "partial":
            # Which lanes are together is only certain just inside a branch that all have reached.
            if self.dice.chance(0.4):
                function, value = "ballot", self.values.condition(scope, Level.ITEM, 0)
            return If(
                condition, block(Collective(target, "sub_group_non_uniform", function, value))
            )
        return Collective(target, among, function, value)
