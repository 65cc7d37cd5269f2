// RUN: %opencl %s > %t.ll
// DEFINE: %{add} = weft-opt '-passes=%body,function(extra-barriers)' %usual -local-size=8,1,1 %t.ll
// RUN: %{add} -kernel=uniform | FileCheck %s --check-prefix=UNIFORM
// RUN: %{add} -kernel=divergent | FileCheck %s --check-prefix=DIVERGENT

#define STAGE(bit) if (stages & bit) barrier(CLK_GLOBAL_MEM_FENCE); io[bit] = 0;

// Four regions would each hold the last store.
// UNIFORM-COUNT-4: call void @__weft_barrier
// UNIFORM-NOT:     call void @__weft_barrier
kernel void uniform(global int* io, int stages) { STAGE(1) STAGE(2) STAGE(4) }

// Here some work-items may have gone ahead, so no barrier is added.
// DIVERGENT-COUNT-3: call void @__weft_barrier
// DIVERGENT-NOT:     call void @__weft_barrier
kernel void divergent(global int* io, int stages) {
  if (io[get_local_id(0)]) { STAGE(1) STAGE(2) STAGE(4) }
  io[0] = 1;
}
