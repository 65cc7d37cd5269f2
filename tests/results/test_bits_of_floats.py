"""A float that is stored in pieces, or only in part, keeps its bits in every variant."""

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant

COUNT = 64
REALS = {"half": ("ushort", 2), "float": ("uint", 4), "double": ("ulong", 8)}
PARTS = {"uchar": 1, "ushort": 2, "uint": 4}


@every_variant
def test_floats_keep_their_bits(request, variant):
    check_cases(request, variant)


def values(size):
    return (np.arange(COUNT) * 1.37 + 3).astype(f"f{size}")


def case_low_bits(device):
    source = """kernel void k(global const REAL* x, global PART* direct, global PART* staged) {
      local PART tile[64];
      int i = get_local_id(0);
      direct[i] = BITS(x[i] + 1);
      tile[i] = BITS(x[i] * x[i]);
      barrier(CLK_LOCAL_MEM_FENCE);
      staged[i] = tile[63 - i];
    }"""
    for real, (whole, size) in REALS.items():
        for part, part_size in [each for each in PARTS.items() if each[1] < size]:
            x, out = values(size), np.zeros(COUNT, f"u{part_size}")
            kernel = device.kernel(source, f"-DREAL={real} -DPART={part} -DBITS=as_{whole}")
            _, direct, staged = device.call(kernel, COUNT, COUNT, x, out, out)
            assert_array_equal(direct, (x + 1).view(f"u{size}").astype(out.dtype))
            assert_array_equal(staged, (x * x)[::-1].view(f"u{size}").astype(out.dtype))


def case_packed_members(device):
    source = """typedef struct __attribute__((packed)) { char tag; REAL value; } Packed;
    kernel void k(global Packed* x) {
      global Packed* own = x + get_global_id(0);
      own->value *= own->value;
    }"""
    for real, (_, size) in REALS.items():
        x = np.zeros(COUNT, [("tag", "i1"), ("value", f"f{size}")])
        x["value"] = values(size)
        (out,) = device.call(device.kernel(source, f"-DREAL={real}"), COUNT, None, x.view("u1"))
        assert_array_equal(out.view(x.dtype)["value"], values(size) * values(size))
