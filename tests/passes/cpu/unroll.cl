// RUN: %opencl %s > %t.ll
// DEFINE: %{rotated} = lower-kernel,make-body,function(sroa,simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-rotate),simplifycfg,canonical-form)
// DEFINE: %{unroll} = weft-opt '-passes=%{rotated},function(unroll-constant-loops,simplifycfg)' %usual -local-size=8,1,1 %t.ll
// DEFINE: %{rows} = weft-opt '-passes=%{rotated},unroll-row-walks' %usual %t.ll
// RUN: %{unroll} -kernel=spans | FileCheck %s --check-prefix=SPANS
// RUN: %{unroll} -kernel=tiles | FileCheck %s --check-prefix=TILES
// RUN: %{rows} -kernel=along_rows | FileCheck %s --check-prefix=ROWS
// RUN: %{rows} -kernel=down_columns | FileCheck %s --check-prefix=COLUMNS

// SPANS-COUNT-3: call void @__weft_barrier
// SPANS-NOT:     call void @__weft_barrier
kernel void spans(local int* part) {
  for (uint span = 4; span > 0; span /= 2) {
    part[get_local_id(0)] += part[get_local_id(0) + span];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Every turn has the same pattern, so nothing would be learnt.
// TILES:     call void @__weft_barrier
// TILES-NOT: call void @__weft_barrier
kernel void tiles(local int* part) {
  for (int tile = 0; tile < 4; ++tile) {
    part[get_local_id(0)] += tile;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// ROWS-COUNT-4: load float
// ROWS-NOT:     load float
kernel void along_rows(global float* out, global float* in) {
  float sum = 0;
  for (int k = 0; k < 1000; ++k) sum += in[get_global_id(0) * 1000 + k];
  out[get_global_id(0)] = sum;
}

// COLUMNS:     load float
// COLUMNS-NOT: load float
kernel void down_columns(global float* out, global float* in) {
  float sum = 0;
  for (int k = 0; k < 1000; ++k) sum += in[k * 1000 + get_global_id(0)];
  out[get_global_id(0)] = sum;
}
