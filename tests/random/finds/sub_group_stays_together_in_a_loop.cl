// seed 2216 on gpu-tuned0: wrong result, where the hardware took a warp for two.
// case: {"options": "-w -cl-std=CL3.0", "size": [2], "group": [2], "offset": [0], "stretch": 1}
// case: {"arguments": ["counters", "table", "out_uint"]}
// case: {"digests": {"counters": "8de9424c8d06b706", "out_uint": "5d775c896bbad457"}}
#pragma OPENCL FP_CONTRACT OFF
void add_by_exchange(volatile global uint* cell, uint amount) {
  uint seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, expected + amount);
  } while (seen != expected);
}
__attribute__((intel_reqd_sub_group_size(32)))
kernel void k(global uint* counters, constant uint* table, global uint* out_uint) {
  ulong x = 0;
  ulong item = 0;
  uint a = 0;
  uint f = 0;
  int fuel1 = 0;
  x = get_global_id(0);
  item = x;
  a = get_sub_group_local_id();
  add_by_exchange(&counters[1u], 1u);
  if ((((a == 1u) ? table[1] : a) == 0u)) {
    f = sub_group_ballot(1).x;
  }
  start1: {
    fuel1 = 6;
  }
  label1a: {
  }
  label1b: {
    fuel1 = (fuel1 - 1);
    if ((fuel1 < 0)) {
      goto end1;
    }
    f = sub_group_non_uniform_scan_exclusive_max(1u);
    if ((get_sub_group_id() <= 1u)) {
      goto label1b;
    }
  }
  label1c: {
  }
  label1d: {
  }
  end1: {
  }
  out_uint[item] = f;
}
