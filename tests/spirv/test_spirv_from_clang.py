"""A kernel gives the same result by way of LLVM's SPIR-V back end as it does from source."""

import numpy as np
import pyopencl as cl
import pytest
from numpy.testing import assert_array_equal

from harness import noise
from spirv_kit import from_source, kernel_of

COUNT, GROUP, ROWS = 128, 32, 48

# In each, PUT(x) records a value, i is the global id, and x and f are this work-item's inputs.
BODIES = {
    "work_items": """
        PUT(get_work_dim()); PUT(get_global_size(0)); PUT(get_local_id(0)); PUT(get_local_size(0));
        PUT(get_group_id(0)); PUT(get_num_groups(0)); PUT(get_global_offset(0));
        PUT(get_enqueued_local_size(0)); PUT(get_global_linear_id()); PUT(get_local_linear_id());
        PUT(get_sub_group_id()); PUT(get_sub_group_local_id()); PUT(get_sub_group_size());
        PUT(get_max_sub_group_size()); PUT(get_num_sub_groups());""",
    "barriers_and_copies": """
        local int tile[32], copy[32];
        tile[get_local_id(0)] = x;
        barrier(CLK_LOCAL_MEM_FENCE);
        PUT(tile[31 - get_local_id(0)]);
        event_t event = async_work_group_strided_copy(copy, in, 32, 3, 0);
        wait_group_events(1, &event);
        PUT(copy[get_local_id(0)]);""",
    "collectives": """
        PUT(work_group_reduce_add(x)); PUT(work_group_scan_inclusive_max(x));
        PUT(work_group_scan_exclusive_min((uint)x)); PUT(work_group_broadcast(x, 5));
        PUT(work_group_any(x > 0) != 0); PUT(sub_group_all(x != 0) != 0);
        PUT(sub_group_reduce_max(f)); PUT(sub_group_broadcast(x, 3));""",
    "sub_group_extensions": """
        PUT(sub_group_shuffle(x, i & 3)); PUT(sub_group_shuffle_xor(x, 1));
        PUT(sub_group_ballot(x > 0).x); PUT(sub_group_elect()); PUT(get_sub_group_lt_mask().x);
        PUT(sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0)));
        PUT(sub_group_clustered_reduce_add(x & 255, 4)); PUT(sub_group_rotate(x, 1));
        if (x > 0) PUT(sub_group_non_uniform_scan_inclusive_xor(x));""",
    "atomics": """
        global int* own = out + 40 * 128 + i;
        *own = x;
        PUT(atomic_add(own, 5)); PUT(atomic_sub(own, 1)); PUT(atomic_xor(own, 77));
        PUT(atomic_cmpxchg(own, *own, 9)); PUT(atomic_cmpxchg(own, 8, 1));
        PUT(atomic_xchg(own, x)); PUT(atomic_load((global atomic_int*)own));
        atomic_add(out + 41 * 128, x);""",
    "vector_memory": """
        PUT(vload3(i / 4, in).z); PUT(vload_half(i, (global const half*)in) > 0);
        vstore2((int2)(x, ~x), i, out + 40 * 128);
        vstore_half2_rtz((float2)(f, f / 4), i, (global half*)(out + 42 * 128));""",
    "builtins_of_mixed_types": """
        int exponent; float whole;
        PUT(frexp(f, &exponent) * 1024); PUT(exponent); PUT(fract(f / 8, &whole) * 64); PUT(whole);
        PUT(ldexp(f, 3)); PUT(pown(f, 2)); PUT(ilogb(f)); PUT(isnan(nan((uint)x)));
        PUT(upsample((short)x, (ushort)i)); PUT(select(1, 2, x));
        PUT(dot((float4)(f), (float4)(2))); PUT(cross((float3)(f, 1, 2), (float3)(3)).y);
        PUT(shuffle((int4)(x, 1, 2, 3), (uint4)(i)).y);
        PUT(convert_uchar4_sat((int4)(x)).w); PUT(convert_int_rtn(f / 4));""",
    "generic_pointers": """
        local int tile[32];
        int own = x;
        int* p = &out[40 * 128 + i];
        if (i % 3 != 0) p = i % 3 == 1 ? (int*)&tile[i % 32] : (int*)&own;
        *p = i;
        PUT(*p); PUT(own);
        PUT(to_global(p) != 0); PUT(to_local(p) != 0); PUT(to_private(p) != 0);""",
}


def both_ways(device, source):
    return device.kernel(source, "-cl-std=CL3.0"), kernel_of(device, from_source(source, "-O1"))


@pytest.mark.parametrize("name", BODIES)
def test_builtins_agree(device, name):
    source = f"""
        #define PUT(value) out[__COUNTER__ * {COUNT} + i] = (value)
        kernel void k(global int* out, global const int* in) {{
          int i = get_global_id(0), x = in[i];
          float f = x % 100 + 0.5f;
          {BODIES[name]}
        }}"""
    arguments = np.zeros((ROWS, COUNT), np.int32), noise(1, COUNT).view(np.int32)
    expected, got = (device.call(k, COUNT, GROUP, *arguments)[0] for k in both_ways(device, source))
    assert expected.any()
    assert_array_equal(got, expected)


def image(device, channel_type, texels, flags=cl.mem_flags.READ_WRITE):
    format = cl.ImageFormat(cl.channel_order.RGBA, channel_type)
    flags |= cl.mem_flags.COPY_HOST_PTR
    return cl.Image(device.context, flags, format, texels.shape[-2::-1], hostbuf=texels)


@pytest.mark.parametrize(
    "suffix, channel_type, dtype",
    [("i", cl.channel_type.SIGNED_INT8, np.int8), ("ui", cl.channel_type.UNSIGNED_INT8, np.uint8)],
)
def test_integer_texels_have_the_sign_of_their_format(device, suffix, channel_type, dtype):
    source = f"""
        kernel void k(global int4* out, read_only image2d_t from, write_only image2d_t to) {{
          int2 at = (int2)(get_global_id(0), 1);
          out[at.x] = as_int4(read_image{suffix}(from, at));
          write_image{suffix}(to, at, read_image{suffix}(from, at) * 2);
        }}"""
    texels = noise(2, (2, 16, 4), 256, dtype)
    images = [image(device, channel_type, texels) for _ in range(2)]
    built = kernel_of(device, from_source(source, "-O1"))
    assert_array_equal(
        device.call(built, 16, None, np.zeros((16, 4), np.int32), *images)[0], texels[1]
    )

    written, limits = np.empty_like(texels), np.iinfo(dtype)
    cl.enqueue_copy(device.queue, written, images[1], origin=(0, 0), region=(16, 2))
    assert_array_equal(written[1], np.clip(texels[1].astype(int) * 2, limits.min, limits.max))


def test_samplers_and_image_queries_agree(device):
    source = """
        kernel void k(global float4* out, read_only image3d_t from, sampler_t given) {
          const sampler_t literal =
              CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
          int i = get_global_id(0);
          out[i] = read_imagef(from, literal, (float4)(i * 0.3f, 0.4f, 0.7f, 0));
          out[8 + i] = read_imagef(from, given, (int4)(i - 2, 1, 1, 0));
          out[16 + i].xy = (float2)(get_image_width(from), get_image_depth(from));
        }"""
    volume = image(device, cl.channel_type.FLOAT, noise(3, (2, 3, 4, 4), 99, np.float32))
    sampler = cl.Sampler(device.context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
    arguments = np.zeros((24, 4), np.float32), volume, sampler
    expected, got = (device.call(k, 8, None, *arguments)[0] for k in both_ways(device, source))
    assert_array_equal(got, expected)


def test_printf_takes_a_format_that_is_an_array(device, capfd):
    source = 'kernel void k(int x) { printf("%d %s %.1f\\n", x, "and", 2.5f); }'
    device.call(kernel_of(device, from_source(source, "-O1")), 1, None, np.int32(7))
    assert capfd.readouterr().out == "7 and 2.5\n"
