"""Work-item queries, vector access, copies to local memory and generic pointers."""

import numpy as np
import pytest

from expressions import OPTIONS, TYPES, awkward


def test_a_dimension_may_be_a_variable_or_out_of_range(device):
    kernel = device.kernel("""
        kernel void k(global ulong8* out, uint dimensions) {
          if (get_global_id(0) != 15 || get_global_id(1) != 22) return;
          for (uint d = 0; d < dimensions; d++)
            out[d] = (ulong8)(get_global_id(d), get_local_id(d), get_group_id(d),
                              get_global_offset(d), get_global_size(d), get_local_size(d),
                              get_num_groups(d), get_work_dim());
        }""")
    out = np.zeros((4, 8), np.uint64)
    (out,) = device.call(kernel, (8, 6), (4, 2), out, np.uint32(4), offset=(10, 20))
    unused = [0, 0, 0, 0, 1, 1, 1, 2]
    assert out.tolist() == [[15, 1, 1, 10, 8, 4, 2, 2], [22, 0, 1, 20, 6, 2, 3, 2], unused, unused]


@pytest.mark.parametrize(
    ("name", "width"), [("uchar", 3), ("float", 3), ("short", 8), ("long", 16)]
)
def test_vector_access_needs_no_alignment_and_touches_no_neighbour(device, name, width):
    kernel = device.kernel(f"""
        kernel void k(global const {name}* from, global {name}* to) {{
          size_t i = get_global_id(0);
          vstore{width}(vload{width}(i, from + 1), 2 * i, to + 1);
        }}""")
    source = awkward(name, 0, 1 + 37 * width)
    _, out = device.call(kernel, 37, None, source, np.ones(1 + 74 * width, TYPES[name]))
    np.testing.assert_array_equal(out[1:].reshape(37, 2, width)[:, 0].ravel(), source[1:])
    assert out[0] == 1 and (out[1:].reshape(37, 2, width)[:, 1] == 1).all()


@pytest.mark.parametrize(("name", "words"), [("uint", 1), ("uint3", 4)])
def test_strided_copies_gather_into_local_memory_and_scatter_from_it(device, name, words):
    kernel = device.kernel(f"""
        kernel void k(global const {name}* from, global {name}* packed, global {name}* spread) {{
          local {name} tile[50];
          size_t start = 50 * get_group_id(0);
          prefetch(from, 10);
          event_t event = async_work_group_strided_copy(tile, from + 3 * start, 50, 3, 0);
          wait_group_events(1, &event);
          event = async_work_group_copy(packed + start, tile, 50, 0);
          async_work_group_strided_copy(spread + 2 * start, tile, 50, 2, event);
          wait_group_events(1, &event);
        }}""")
    source = awkward("uint", 0, 300 * words).reshape(-1, words)
    empty = np.zeros((100, words), np.uint32), np.zeros((200, words), np.uint32)
    _, packed, spread = device.call(kernel, (14, 3), (7, 3), source, *empty)
    np.testing.assert_array_equal(packed[:, :3], source[::3, :3])
    np.testing.assert_array_equal(spread[::2, :3], source[::3, :3])
    assert not spread[1::2].any()


def test_a_generic_pointer_converts_only_to_its_own_space(device):
    source = """
        kernel void k(global int* out) {
          local int shared[1];
          int own = 0;
          int i = get_global_id(0);
          int* p = i % 3 == 0 ? (int*)out : i % 3 == 1 ? (int*)shared : &own;
          out[i] = (to_global(p) != NULL) + 2 * (to_local(p) != NULL) +
                   4 * (to_private(p) != NULL) +
                   8 * (i % 3 < 2 && get_fence(p) == CLK_LOCAL_MEM_FENCE);
        }"""
    (out,) = device.call(device.kernel(source, OPTIONS), 48, 24, np.zeros(48, np.int32))
    assert out.tolist() == [1, 2 + 8, 4] * 16


def test_the_clock_advances_across_work(device):
    source = """
        kernel void k(global ulong* ticks, volatile global uint* work) {
          ticks[0] = clock_read_device();
          for (int i = 0; i < 100000; i++) atomic_inc(work);
          ticks[1] = as_ulong(clock_read_hilo_device());
        }"""
    empty = np.zeros(2, np.uint64), np.zeros(1, np.uint32)
    ticks, _ = device.call(device.kernel(source, OPTIONS), 1, 1, *empty)
    assert ticks[1] > ticks[0]


def test_a_null_pointer_stays_null_in_every_address_space(device):
    source = """
    kernel void k(global int* out) {
      local int shared[4];
      const int id = get_global_id(0);
      int own = id;
      local int* in_local = id & 1 ? shared + 1 : NULL;
      private int* in_private = id & 2 ? &own : NULL;
      local int* nothing = NULL;
      int *first = in_local, *second = in_private, *third = nothing;
      out[id] = (first != NULL) + 2 * (second != NULL) + 4 * (third != NULL);
    }"""
    (got,) = device.call(device.kernel(source, "-cl-std=CL3.0"), 4, None, np.zeros(4, np.int32))
    assert list(got) == [0, 1, 2, 3]
