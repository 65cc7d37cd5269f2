// seed 24070250 on avx2-tuned6: lanes that the constant part of a mask excludes were read.
// case: {"options": "-w -cl-std=CL3.0", "size": [100], "group": [100], "offset": [0], "stretch": 1}
// case: {"arguments": ["tallies", "in_uint", "results"]}
// case: {"digests": {"tallies": "0ec352f23ea44eb1", "results": "8d473cd9f3c4ecfb"}}
#pragma OPENCL FP_CONTRACT OFF
__attribute__((intel_reqd_sub_group_size(32)))
kernel void k(global uint* tallies, global const uint* in_uint, global uint* results) {
  uint x = 0;
  uint item = 0;
  uint d = 0;
  uint digest = 0;
  x = ((uint)get_local_id(0));
  item = x;
  if ((atomic_inc(&tallies[1u]) == 4000000000u)) {
    return;
  }
  d = sub_group_all((1u <= ((((get_sub_group_local_id() ^ 2u) + 4091u) < 4096u) ? in_uint[((get_sub_group_local_id() ^ 2u) + 4091u)] : 302234860u))) != 0;
  digest = d;
  results[item] = digest;
}
