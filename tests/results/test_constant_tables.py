"""Data that a program's source spells out has the layout of its type, padding included."""

import numpy as np
from numpy.testing import assert_array_equal

from variants import check_cases, every_variant

SPHERES = """
typedef struct { float3 centre; float radius; uchar3 colour; short kind; } Sphere;
constant Sphere spheres[] = {{(float3)(1, 2, 3), 4, (uchar3)(5, 6, 7), 8}, {0},
                             {(float3)(9, 10, 11), 12, (uchar3)(13, 14, 15), 16}};
kernel void k(global float8* out) {
  Sphere s = spheres[get_global_id(0)];
  out[get_global_id(0)] = (float8)(s.centre, s.radius, convert_float3(s.colour), s.kind);
}"""

TRIPLES = """kernel void k(global float* out) {
  SPACE T table[3] = {(T)(1, 2, 3), (T)(4, 5, 6), (T)(7, 8, 9)};
  T row = table[get_global_id(0)];
  vstore3(convert_float3(row), get_global_id(0), out);
}"""

HALVES = """constant half lone = 1.5h, pair[] = {2.5h, 3.5h};
kernel void k(global float* out) {
  int i = get_global_id(0);
  out[i] = *(i == 2 ? &lone : pair + i);
}"""


@every_variant
def test_tables_keep_their_layout(request, variant):
    check_cases(request, variant)


def case_structs_with_triples(device):
    (out,) = device.call(device.kernel(SPHERES), 3, None, np.zeros((3, 8), np.float32))
    assert_array_equal(out, [range(1, 9), [0] * 8, range(9, 17)])


def case_arrays_of_triples(device):
    for space in ["constant", "private"]:
        for name in ["uchar3", "short3", "half3", "int3", "float3", "double3"]:
            kernel = device.kernel(TRIPLES, f"-DSPACE={space} -DT={name}")
            (out,) = device.call(kernel, 3, None, np.zeros(9, np.float32))
            assert_array_equal(out, range(1, 10), f"{space} {name}")


def case_a_lone_half(device):
    (out,) = device.call(device.kernel(HALVES), 3, None, np.zeros(3, np.float32))
    assert_array_equal(out, [2.5, 3.5, 1.5])
