"""The PTX keeps clear of what LLVM's back end or NVIDIA's assembler gets wrong.

No card is needed. `tests/results` and `tests/random/finds` check the results on one.
"""

import re

import pytest

import harness


def test_one_index_into_elements_of_two_sizes_gives_two_loads(ptx):
    source = """kernel void k(global const uchar* p, global uint4* out) {
                  uint i = get_global_id(0);
                  out[i] = convert_uint4(((global const uchar4*)p)[i]) + p[i];
                }"""
    assert re.findall(r"ld\.global\S*", ptx(source)) == ["ld.global.b32", "ld.global.b8"]


@pytest.mark.parametrize("operation", ["-x[1]", "x[2] - x[1]", "abs(x[1])"])
def test_the_sign_of_a_short_is_not_left_to_the_assembler(ptx, operation):
    code = ptx(f"kernel void k(global short* x) {{ short y = {operation}; x[0] = y >> 3; }}")
    assert re.search(r"lo\.s16.*, -1|sad\.s32", code)
    assert not re.search(r"(neg|sub|abs)\.s16", code)


@pytest.mark.parametrize("kind", ["int", "long"])
def test_an_absolute_value_is_not_one_that_the_assembler_takes_for_positive(ptx, kind):
    code = ptx(f"kernel void k(global {kind}* x) {{ x[0] = abs(x[1]); }}")
    assert re.findall(r"\b(?:abs|sad)\b", code) == ["sad"]


@pytest.mark.parametrize(
    ("operation", "whole_shifts"),
    [("(y >> 5) - (y << 59)", 0), ("((long)y >> 63) + (y << 1)", 0), ("(y >> 5) - (y << 58)", 1)],
)
def test_shifts_that_look_like_a_rotation_are_made_by_words(ptx, operation, whole_shifts):
    code = ptx(f"kernel void k(global ulong* x, ulong y) {{ x[0] = {operation}; }}")
    assert code.count("shl.b64") == whole_shifts


def test_the_high_word_of_a_long_is_shifted_out(ptx):
    code = ptx("kernel void k(global uint* x, ulong a, ulong b) { x[0] *= (uint)(a * b >> 32); }")
    assert re.search(r"shr\.u64 %high, \S+, 32;", code)
    assert not re.search(r"mov\.b64\s+\{", code)


@pytest.mark.parametrize(
    ("kind", "value", "first"),
    [
        ("int", "-x[1] >> 4", "neg.s32"),
        ("int", "(ulong)(uint)mul_hi(x[1], x[1]) - *(global ulong*)x >> 32", "mul.hi.s32"),
        ("uint", "mul_hi(x[1], x[2]) + x[3]", "mul.hi.u32"),
        ("uint", "(uint)(0.0f - (float)(x[1] > 4))", "selp.f32"),
        ("int", "as_int((float)(uint)(char)(x[1] >> 8)) + x[1]", "bfe.s32"),
        ("float", "-(float)(x[1] < 1 & x[2] < 2)", "selp.b32"),
        ("float", "-fabs((float)(x[1] < 9) - 1)", "selp.f32"),
        ("float", "fmax(fmin(x[1], 1), 0)", "min.f32"),
        ("float", "clamp(x[1], -0.0f, 1.0f)", "max.f32"),
        ("half", "fmax(fmin(x[1], 1.0h), 0.0h)", "min.f16"),
        ("half", "clamp(x[1], -0.0h, 1.0h)", "mov.b16"),
        ("int", "-x[1] / x[2] + (x[3] >> 4)", None),
        ("float", "clamp(x[1], 0.0f, 1.0f)", None),
    ],
)
def test_a_copy_parts_what_the_assembler_would_merge_wrongly(ptx, kind, value, first):
    code = ptx(f"kernel void k(global {kind}* x) {{ x[0] = {value}; }}")
    assert re.findall(r"(\S+) .*\n\tsad\.u", code) == ([first] if first else [])


@pytest.mark.parametrize(
    ("kind", "value", "spelling"),
    [
        ("ushort", "min(x[1], (ushort)25)", "min.u32"),
        ("short", "max(x[1], (short)-25)", "max.s32"),
        ("float", "x[1] < 2 ? 1.0f : -0.0f", "selp.b32"),
        ("float", "fabs(x[1]) >= -2 ? x[2] : 3", "setp.ltu.f32"),
        ("float", "fabs(x[1]) > -2 ? x[2] : 3", "setp.leu.f32"),
    ],
)
def test_an_instruction_that_the_assembler_mistakes_is_respelt(ptx, kind, value, spelling):
    assert spelling in ptx(f"kernel void k(global {kind}* x) {{ x[0] = {value}; }}")


@pytest.mark.parametrize(("wide", "narrow"), [("long", "float"), ("double", "int")])
def test_the_words_of_what_is_converted_are_tied(ptx, wide, narrow):
    code = ptx(f"kernel void k(global {narrow}* x, {wide} y) {{ x[0] = y; }}")
    assert re.search(r"sad\.u32 %lo, %hi, %hi, %lo;.* cvt\.r.*, %tied;", code)


def test_a_long_is_shifted_by_31_as_two_words(ptx):
    code = ptx("kernel void k(global long* x) { x[0] = x[1] << 31; x[2] = x[3] << 30; }")
    assert re.findall(r"shl\.b64.*, (3\d);", code) == ["30"]
    assert re.search(r"shf\.l\.wrap\.b32.*, 31;", code)


@pytest.mark.parametrize(("first", "counts_down"), [("x[1]", True), ("0", False)])
def test_a_loop_that_may_end_where_the_sign_changes_ends_at_zero(ptx, first, counts_down):
    source = """kernel void k(global uint* x, uint end) {
                  for (uint i = %s; i != end; ++i) { x[0] ^= i; barrier(CLK_GLOBAL_MEM_FENCE); }
                }"""
    last_test = re.findall(r"setp\.(?:ne|eq).*", ptx(source % first))[-1]
    assert last_test.endswith(", 0;") == counts_down


@pytest.mark.parametrize("width", [2, 4, 8])
def test_the_high_short_of_a_word_is_shifted_out(ptx, width):
    code = ptx(f"kernel void k(global short{width}* x) {{ x[0] = x[1] * x[2]; }}")
    assert len(re.findall(r"shr\.u32 %high, \S+, 16;", code)) == width
    assert not re.search(r"ld\S*\.v\d\.b16|mov\.b32\s+\{", code)


def bytes_of_constants(code):
    lists = re.findall(r"\.b8 constant\d*\[\d+\] = \{(.*)\}", code)
    return sorted([int(byte) for byte in each.split(", ")] for each in lists)


def test_triples_in_a_table_keep_their_padding(ptx):
    source = """typedef struct { uchar3 colour; uchar kind; } Row;
                constant Row rows[] = {{(uchar3)(1, 2, 3), 4}, {(uchar3)(5, 6, 7), 8}};
                kernel void k(global uint* x) { x[0] = rows[x[1]].kind; }"""
    assert bytes_of_constants(ptx(source)) == [[1, 2, 3, 0, 4, 0, 0, 0, 5, 6, 7, 0, 8]]


def test_a_lone_half_is_written_as_one(ptx):
    source = """constant half lone = 1.5h;
                kernel void k(global half* x, constant half* y) { *x = *(*x > 0 ? &lone : y); }"""
    assert bytes_of_constants(ptx(source)) == [[0x00, 0x3E]]


def test_wide_vectors_are_read_before_they_are_swapped(ptx):
    code = ptx("kernel void k(global long16* x) { long16 t = x[0]; x[0] = x[1]; x[1] = t; }")
    accesses = re.findall(r"(?:ld|st)\.global\S*", code)
    assert accesses == ["ld.global.v2.b64"] * 16 + ["st.global.v2.b64"] * 16


HUGE_ARRAYS = """OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
%void = OpTypeVoid  %uint = OpTypeInt 32 0  %length = OpConstant %uint 100000
%array = OpTypeArray %uint %length  %pointer = OpTypePointer CrossWorkgroup %array
%signature = OpTypeFunction %void %pointer %pointer
%k = OpFunction %void None %signature
%x = OpFunctionParameter %pointer  %y = OpFunctionParameter %pointer  %entry = OpLabel
%first = OpLoad %array %x  {between}  OpStore %y %first  OpReturn  OpFunctionEnd"""


@pytest.mark.parametrize(
    ("between", "stores"),
    [
        ("", ["st.global.b8"]),
        ("%second = OpLoad %array %y  OpStore %x %second", ["st.b8", *["st.global.b8"] * 2]),
    ],
)
def test_a_huge_array_is_set_aside_only_if_it_may_change(tmp_path, between, stores):
    text, module = HUGE_ARRAYS.format(between=between), tmp_path / "k.spv"
    harness.run("spirv-as", "--target-env", "spv1.2", "-o", module, "-", input=text)
    compiler = harness.BUILD / "lib/weft/weft-compiler"
    code = harness.run(compiler, module, "--target=sm_80", "--emit=asm").stdout
    assert re.findall(r"\bst\.\S+", code) == stores


def test_a_move_between_spaces_is_made(ptx):
    code = ptx("kernel void k(global int* x, local int* y, int n) { __builtin_memmove(x, y, n); }")
    assert "ld.shared" in code and "st.global" in code


@pytest.mark.parametrize(
    ("choice", "is_one_instruction"),
    [("x < 0 ? x : 0", False), ("x > -0.0f ? x : -0.0f", False), ("x > 0 ? x : 0", True)],
)
def test_a_choice_of_zero_is_an_extreme_only_if_the_sign_is_kept(ptx, choice, is_one_instruction):
    source = f"kernel void k(global float* p) {{ float x = p[1]; p[0] = {choice}; }}"
    assert bool(re.search(r"(min|max)\.f32", ptx(source))) == is_one_instruction


def test_a_shift_into_the_sign_is_no_product(ptx):
    source = """kernel void k(global int* x, global long* y) {
                  int mask = 0;
                  for (int i = 1; i < x[0]; ++i) mask = x[i] > 3 ? x[i + 9] >> 31 : ~mask;
                  y[0] = mask << 31;
                }"""
    assert not re.search(r"mul\.wide.*, -2147483648;", ptx(source))


@pytest.mark.parametrize(
    ("statement", "forks"),
    [
        ("for (int old; old = x, (x = atomic_cmpxchg(v, old, 3 * old)) != old;) {}", 2),
        ("while ((x = atomic_inc(v)) < n) a[x] = 1;", 2),
        ("for (int j = 0; j < n; ++j) if (v[j]) { if (a[j]) break; ++a[x]; }", 2),
        ("atomic_fetch_max((global atomic_float*)v, (float)x);", 2),
        ("for (int j = 0; j < n; ++j) if (atomic_inc(v + j) == 0) a[j] = x;", 0),
        ("while (a[x]) x += v[0] & 0;", 0),
    ],
)
def test_a_loop_that_yields_is_one_that_only_some_lanes_seem_to_reach(ptx, statement, forks):
    source = f"""kernel void k(global int* a, volatile global int* v, int n) {{
                   int x = a[get_global_id(0)];
                   {statement}
                   a[get_global_id(0)] = x;
                 }}"""
    assert ptx(source, "--options=-cl-std=CL3.0").count("trap;") == forks


def test_each_loop_has_one_entry(compile_kernel):
    source = """kernel void k(volatile global int* x) {
                  if (x[0]) goto second;
                  first: x[1] = 1;
                  second: x[2] = 2;
                  if (x[3]) goto first;
                }"""
    assert re.search(r"^irr\.guard", compile_kernel(source, "--emit=ir").stdout, re.MULTILINE)
