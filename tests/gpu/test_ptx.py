"""The PTX that kernels compile to. No card is needed."""

import re
import shutil
import subprocess

import pytest
from planned_kernels import CASES


PTXAS = shutil.which("ptxas") or shutil.which("/usr/local/cuda/bin/ptxas")
TUNED = ["--tier=tuned", "--global=1048576"]

SCALE = """kernel void k(global const float* x, global float* y, float a) {
             size_t i = get_global_id(0);
             y[i] = a * x[i];
           }"""

REVERSE = """kernel void k(global int* x) {
               local int shared[256];
               shared[get_local_id(0)] = x[get_global_id(0)];
               barrier(CLK_LOCAL_MEM_FENCE);
               x[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
             }"""


def plan_count(done):
    return int(re.search(r"(\d+) plans", done.stderr)[1])


def test_neighbours_share_one_wide_read_only_load(ptx):
    code = ptx(SCALE, *TUNED)
    assert re.findall(r"(?:ld|st)\.global\S*", code) == ["ld.global.nc.v4.b32", "st.global.v4.b32"]


def test_buffers_that_may_overlap_are_not_read_only(ptx):
    assert ".nc" not in ptx(SCALE)


def test_small_ids_are_worked_out_in_32_bits(ptx):
    assert "mul.lo.s64" not in ptx(SCALE) and "mul.wide" in ptx(SCALE)


def test_groups_in_one_block_share_a_barrier(ptx):
    code = ptx(REVERSE, *TUNED, "--local=256")
    assert code.count("bar.sync") == 1
    assert code.count("st.shared") == 4
    assert "[4096]" in code


def test_a_group_of_one_warp_needs_no_block_barrier(ptx):
    code = ptx(REVERSE, "--local=32")
    assert "bar.warp.sync" in code and "bar.sync" not in code


def test_a_hash_adds_on_the_multiplier_in_all_but_one_plan(ptx):
    source = CASES["hash"].kernel()
    plans = [ptx(source, *TUNED, f"--plan={plan}") for plan in range(3)]
    sums = [code.count("mad.lo.u32") for code in (ptx(source), *plans)]
    assert sums.pop(2) == 0 and min(sums) >= 48


def test_a_constant_is_not_added_on_the_multiplier(ptx):
    code = ptx(CASES["hash"].kernel().replace("rotate(c, 5u) + 0x9E3779B9", "c ^ (b + 0x9E3779B9)"))
    addends = re.findall(r"mad\.lo\.u32 .*, (\S+);", code)
    assert addends and all(addend.startswith("%r") for addend in addends)
    assert len(re.findall(r"add\.s32.*, -1640531527;", code)) >= 20


def test_a_majority_is_one_instruction(ptx):
    source = "kernel void k(global ulong* x) { x[0] = x[1] & x[2] | x[3] & (x[1] ^ x[2]); }"
    assert re.findall(r"lop3.*, (\d+);", ptx(source)) == [str(0b11101000)] * 2


def test_variables_past_48_kib_lie_in_dynamic_memory(ptx):
    code = ptx(REVERSE.replace("[256]", "[20000]"), "--local=256")
    assert re.findall(r"\.shared \.align.*\[(\d*)\]", code) == [""]


def test_a_small_group_that_fills_a_multiprocessor_is_spread_over_four_warps(compile_kernel):
    for words, is_spread in [(30000, True), (10000, False)]:
        remarks = compile_kernel(REVERSE.replace("[256]", f"[{words}]"), "--local=55").stderr
        assert ("a warp runs 14 work-items" in remarks) == is_spread


def test_a_group_that_is_spread_still_has_its_own_id(ptx):
    code = ptx(REVERSE.replace("[256]", "[30000]"), "--tier=tuned", "--local=16", "--global=128")
    assert "%ctaid.x" in code


def test_variables_need_no_padding_between_them(ptx):
    source = """kernel void k(global int* x) {
                  local char a[1]; local int b[12284]; local char c[15];
                  a[x[0]] = b[x[1]] = c[x[2]] = 1;
                  barrier(CLK_LOCAL_MEM_FENCE);
                  x[0] = a[x[3]] + b[x[4]] + c[x[5]];
                }"""
    assert re.findall(r"\.shared \.align (\d+)", ptx(source)) == ["16", "1", "1"]


def test_a_float_is_copied_before_part_of_it_is_stored(ptx):
    code = ptx("kernel void k(global double* x, global int* y) { *y = as_long(x[0] * x[1]); }")
    product = re.search(r"mul.rn.f64\s+(%rd\d+)", code)[1]
    assert re.search(rf"mov.b64 (%\w+), {product}; st.global.b32\s+\S+, \1;", code)


def test_a_kernel_that_waits_for_others_keeps_a_thread_for_each_work_item(compile_kernel):
    source = """kernel void k(global int* lock) {
                  while (atomic_cmpxchg(lock, 0, 1) != 0) {}
                  lock[1] += 1;
                  atomic_xchg(lock, 0);
                }"""
    assert plan_count(compile_kernel(source, *TUNED)) == 1


def test_the_assembler_may_not_fuse_what_the_source_kept_apart(ptx):
    code = ptx("kernel void k(global float* x) { float p = x[0] * x[1]; x[0] = p + x[2]; }")
    assert "mul.rn.f32" in code and "add.rn.f32" in code and "fma" not in code


def test_division_and_roots_are_exact_only_on_request(ptx):
    source = "kernel void k(global float* x) { x[0] = sqrt(x[1]) / x[2]; }"
    assert {"sqrt.approx.f32", "rcp.approx.ftz.f32"} <= set(ptx(source).split())
    exact = ptx(source, "--options=-cl-fp32-correctly-rounded-divide-sqrt")
    assert {"sqrt.rn.f32", "div.rn.f32"} <= set(exact.split()) and "approx" not in exact


def test_a_known_divisor_is_still_left_to_the_hardware(ptx):
    source = "kernel void k(global float* x, int n) { x[0] /= n; }"
    assert re.search(
        r"xor\.b32\s+(%r\d+).*\n\s*rcp\.approx\S*\s+%r\d+, \1;", ptx(source, "--known=n=7")
    )
    assert "rcp" not in ptx(source, "--known=n=8")


def test_bytes_become_floats_without_the_conversion_unit(ptx):
    source = "kernel void k(global %s* x, global float* y) { y[0] = x[0]; }"
    assert "cvt.rn.f32" not in ptx(source % "uchar") + ptx(source % "short")
    assert "cvt.rn.f32" in ptx(source % "int")


def test_relaxed_math_keeps_the_denormals_that_a_logarithm_needs(ptx):
    source = "kernel void k(global float* x) { x[0] = log(x[1]); }"
    assert ".ftz" not in ptx(source, "--options=-cl-fast-relaxed-math")


def test_a_warp_combines_its_exchanges_of_halves(ptx):
    source = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
                kernel void k(global atomic_%s* x) { atomic_exchange(x, get_global_id(0)); }"""
    assert "match.any" in ptx(source % "half", "--options=-cl-std=CL3.0")
    assert "match.any" not in ptx(source % "float", "--options=-cl-std=CL3.0")


def test_ordered_atomics_are_fenced_and_relaxed_ones_are_not(ptx):
    source = """kernel void k(global atomic_int* x) {
                  atomic_fetch_add_explicit(x, 1, memory_order_%s, memory_scope_device);
                }"""
    ordered = ptx(source % "acq_rel", "--options=-cl-std=CL3.0")
    assert re.findall(r"\b(fence|atom)\.", ordered) == ["fence", "atom", "fence"]
    assert "fence" not in ptx(source % "relaxed", "--options=-cl-std=CL3.0")


def test_a_shuffle_names_the_whole_warp_unless_lanes_may_be_missing(ptx):
    source = """kernel void k(global int* x) {
                  size_t i = get_global_id(0);
                  if (%s) x[i] = sub_group_shuffle(x[i], 0);
                }"""
    uniform, divergent = (ptx(source % at, "--options=-cl-std=CL3.0") for at in ("x[0]", "x[i]"))
    assert re.search(r"shfl.*, -1;", uniform) and "vote" not in uniform
    mask = re.search(r"vote.sync.ballot.b32\s+(%r\d+)", divergent)[1]
    assert re.search(f"shfl.*, {mask};", divergent)


def test_a_private_array_with_loops_of_constant_length_lives_in_registers(ptx):
    source = """kernel void k(global uint* x) {
                  uint w[64];
                  for (int t = 0; t < 8; t++) w[t] = x[t];
                  for (int t = 8; t < 64; t++) w[t] = rotate(w[t - 3] ^ w[t - 8], 1u) + w[t - 1];
                  x[0] = w[63];
                }"""
    assert ".local" not in ptx(source)


def test_a_limit_on_registers_is_passed_on_as_far_as_the_block_allows(ptx):
    assert ".maxnreg 40" in ptx(SCALE, "--options=-cl-nv-maxrregcount=40")
    assert ".maxnreg 64" in ptx(REVERSE, "--options=-cl-nv-maxrregcount=200", "--local=1024")
    assert ".maxnreg" not in ptx(SCALE)


def test_an_address_is_not_derived_from_one_whose_index_is_two_gigabytes_away(ptx):
    source = """kernel void k(global uchar* x) {
                  const uint near = 4095u - (uint)get_global_size(0) * 5;
                  const int wrapped = (int)near + 2147483627;
                  x[0] = wrapped < 0 ? x[(long)wrapped + 2147483648L] : 3;
                  if (near >= 16u) x[1] = x[(int)near - 16];
                }"""
    assert not re.search(r"\+-2147\d+\]", ptx(source))


def test_inline_ptx_takes_registers_of_every_size(ptx):
    source = """kernel void k(global float* f, global ulong* l, global ushort* h) {
                  asm("tanh.approx.f32 %0, %1;" : "=f"(f[0]) : "f"(f[1]));
                  asm("brev.b64 %0, %0;" : "+l"(l[0]));
                  asm volatile("not.b16 %0, %1;" : "=h"(h[0]) : "h"(h[1]));
                }"""
    for instruction in [r"tanh.approx.f32 %r\d", r"brev.b64 %rd\d", r"not.b16 %rs\d"]:
        assert re.search(instruction, ptx(source))


def test_only_filtered_reads_use_the_texture_units(ptx):
    source = """kernel void k(read_only image2d_t image, global float4* x) {
                  const sampler_t sampler = CLK_ADDRESS_CLAMP | CLK_FILTER_%s;
                  x[0] = read_imagef(image, sampler, x[1].xy);
                }"""
    assert "tex.2d" in ptx(source % "LINEAR")
    assert "tex.2d" not in ptx(source % "NEAREST")


@pytest.mark.skipif(PTXAS is None, reason="no ptxas")
@pytest.mark.parametrize("name", CASES)
def test_the_likeliest_plan_assembles(compile_kernel, tmp_path, name):
    case = CASES[name]
    options = [
        "--tier=tuned",
        "--options=-cl-std=CL3.0",
        f"--global={','.join(map(str, case.size))}",
    ]
    if case.group:
        options.append(f"--local={','.join(map(str, case.group))}")
    done = compile_kernel(case.kernel(), *options)
    assert plan_count(done) > 1 or "ALL_LOCAL_WORDS" in case.source
    (tmp_path / "k.ptx").write_text(done.stdout)
    subprocess.run([PTXAS, "-arch=sm_80", "k.ptx"], cwd=tmp_path, check=True)


def test_lanes_that_pass_a_lock_are_kept_apart(ptx):
    source = """kernel void k(global int* lock, global int* count, global int* total) {
                  while (atomic_xchg(lock, 1)) {}
                  const int drawn = (*count)++;
                  atomic_xchg(lock, 0);
                  barrier(CLK_LOCAL_MEM_FENCE);
                  atomic_add(total, drawn);
                }"""
    hidden_address = r"selp\.b64\s+(%rd\d+), 128, 0.*add\.s64\s+(%rd\d+), %rd\d+, \1;.*\[\2\]"
    assert re.search(hidden_address + r".*bar\.warp\.sync.*bar\.sync", ptx(source), re.S)
    assert "%lanemask_eq" not in ptx(REVERSE)


def test_integers_of_128_bits_are_converted(ptx):
    source = """kernel void k(global float* x, global ulong* y) {
                  const unsigned long long wide = x[0];
                  y[0] = wide >> 70;
                  x[1] = wide * y[1];
                }"""
    assert ".entry" in ptx(source)
