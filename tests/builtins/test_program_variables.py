"""Variables at program scope."""

import numpy as np

SOURCE = """
constant int steps[2] = {5, 50};
global int table[4] = {10, 20, 30, 40};
global struct { char tag; global int* cursor; constant int* step; }
  state = {1, &table[1], steps + 1};
global int* constant last = &table[3];

kernel void bump(void) {
  static global int launches;
  if (get_global_id(0) == 0) *state.cursor++ += *state.step + ++launches;
}

kernel void look(global int* out) {
  int id = get_global_id(0);
  out[id] = id < 4 ? table[id] : (state.cursor == last) + 2 * (state.step == &steps[1]);
}"""


def look(device, program):
    return list(device.call(program.look, 5, None, np.zeros(5, np.int32))[0])


def test_variables_start_initialised_and_last_across_kernels_and_variants(device):
    program = device.build(SOURCE, "-cl-std=CL3.0")
    assert look(device, program) == [10, 20, 30, 40, 2]
    device.launch(program.bump, 8, 8)
    device.launch(program.bump, 6, 3)
    assert look(device, program) == [10, 71, 82, 40, 3]


def test_two_programs_from_one_source_share_nothing(device):
    first, second = (device.build(SOURCE, "-cl-std=CL3.0") for _ in range(2))
    device.launch(first.bump, 1, 1)
    assert look(device, second) == [10, 20, 30, 40, 2]


def test_constructors_run_before_the_first_kernel(device):
    source = """
    struct Counter {
      Counter(int start) : value(start * start) {}
      int value;
    };
    global Counter counter(7);
    kernel void k(global int* out) { *out = counter.value; }"""
    kernel = device.kernel(source, "-cl-std=CLC++2021")
    assert device.call(kernel, 1, 1, np.zeros(1, np.int32))[0] == [49]
