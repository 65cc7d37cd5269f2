"""Sources just inside each limit build. Those past it are refused, in bounded time and memory."""

import resource

import pytest
from building import WRITE_VALUE, failure_log, value_of, write

import harness


def doubling(line, levels):
    return "".join(line.format(this=level + 1, last=level) for level in range(levels))


PAST_A_LIMIT = {
    "size": (lambda: " " * (64 << 20) + WRITE_VALUE, "64 MiB"),
    "macros": (
        lambda: "#define M0 ;\n" + doubling("#define M{this} M{last} M{last}\n", 50) + "M50",
        "tokens",
    ),
    "macro arguments": (lambda: "#define D(x) x x\n" + "D(" * 50 + ";" + ")" * 50, "memory"),
    "parentheses": (lambda: "constant int x = " + "(" * 5000 + "1" + ")" * 5000 + ";", "nesting"),
    "braces": (lambda: "void f() " + "{" * 5000 + "}" * 5000, "nesting"),
    "operators": (lambda: "constant int x = " + "~" * 1_000_000 + "1;", "nesting"),
    "inlining": (
        lambda: (
            "int f0(int x) { return x + 1; }"
            + doubling("int f{this}(int x) {{ return f{last}(f{last}(x)); }}", 50)
            + "kernel void k(global int* out) { *out = f50(*out); }"
        ),
        "inlined",
    ),
    "private memory": (
        lambda: "kernel void k(global int* out) { int a[1 << 28]; a[*out] = 1; *out = a[1]; }",
        "private memory",
    ),
    "arguments": (
        lambda: "typedef struct { char bytes[1 << 21]; } Large; kernel void k(Large large) {}",
        "arguments",
    ),
}


def refuse_under_caps():
    """Each compiler inherits the caps, and one that passed them would log another cause."""
    device = harness.Device()
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    return {name: failure_log(device, source())[:500] for name, (source, _) in PAST_A_LIMIT.items()}


@pytest.fixture(scope="module")
def refusals():
    return harness.in_new_process(refuse_under_caps)


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_source_past_a_limit_is_told_which(refusals, limit):
    assert PAST_A_LIMIT[limit][1] in refusals[limit]


def test_a_header_that_includes_itself_is_refused(cpu, tmp_path):
    write(tmp_path / "self.h", '#include "self.h"\n')
    assert "nested too deeply" in failure_log(cpu, '#include "self.h"\n', f"-I {tmp_path}")


def test_deep_nesting_within_the_limit_builds(cpu):
    source = "#define VALUE " + "(1 + " * 1000 + "*out" + ")" * 1000 + "\n" + WRITE_VALUE
    assert value_of(cpu, source) == 1000


def test_a_long_expression_does_not_overflow_the_compilers_stack(cpu):
    source = "kernel void k(global int* out) { int x = *out + 1; *out = x" + " + x" * 20_000 + "; }"
    assert value_of(cpu, source) == 20_001
