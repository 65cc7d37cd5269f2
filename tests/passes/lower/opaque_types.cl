// RUN: %opencl %s | weft-opt -passes=opaque-types | FileCheck %s --implicit-check-not='target('

// CHECK: define {{.*}} @takes_all(ptr byval({{.+}}) align 8 %image, i32 %sampler,
// CHECK: alloca [2 x i64]
kernel void takes_all(read_only image2d_t image, sampler_t sampler, global float4* out,
                      local float4* tile) {
  event_t events[2];
  events[0] = async_work_group_copy(tile, out, 1, 0);
  wait_group_events(1, events);
  *out = read_imagef(image, sampler, (int2)0);
}
