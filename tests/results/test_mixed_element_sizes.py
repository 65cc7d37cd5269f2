"""One index leads to different places in a buffer that is seen as scalars and as vectors."""

import itertools

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant

SOURCE = """#define JOIN(a, b) a##b
#define FOUR(type) JOIN(type, 4)
kernel void k(global const T* x, global const uint* places, global uint4* out) {
  INDEX i = PLACE;
  out[get_global_id(0)] = convert_uint4(((global const FOUR(T)*)x)[i]) + x[i] * 3u + x[i + 1] * 5u;
}"""
KINDS = {"uchar": np.uint8, "ushort": np.uint16, "uint": np.uint32}
PLACES = ["get_global_id(0)", "places[get_global_id(0)]"]


@every_variant
def test_scalars_and_vectors_at_one_index(request, variant):
    check_cases(request, variant)


def case_reads(device):
    i = np.arange(64, dtype=np.uint32)
    for name, index, place in itertools.product(KINDS, ["uchar", "int", "uint"], PLACES):
        x = np.random.default_rng(1).integers(0, 256, 4 * i.size).astype(KINDS[name])
        options = f"-DT={name} -DINDEX={index} -DPLACE={place}"
        empty = np.zeros((i.size, 4), np.uint32)
        *_, out = device.call(device.kernel(SOURCE, options), i.size, None, x, i, empty)
        x = x.astype(np.uint32)
        assert_array_equal(out, x.reshape(-1, 4) + (x[i] * 3 + x[i + 1] * 5)[:, None], options)
