// RUN: %opencl %s > %t.ll
// DEFINE: %{cut} = weft-opt '-passes=%body,place-variables,function(early-cse,split-inductions),cut-at-barriers,function(early-cse,adce)' %usual -local-size=64,1,1 %t.ll
// RUN: %{cut} -kernel=passages | FileCheck %s --check-prefix=PASSAGES
// RUN: %{cut} -kernel=counter | FileCheck %s --check-prefix=COUNTER
// RUN: %{cut} -kernel=early_return | FileCheck %s --check-prefix=RETURN
// RUN: %{cut} -kernel=no_barrier | FileCheck %s --check-prefix=WHOLE

// `own` is saved for each work-item and `shared` once; the index is computed again.
// PASSAGES-LABEL: @region.0(
// PASSAGES-DAG:   getelementptr i8, ptr %scratch
// PASSAGES-DAG:   getelementptr i8, ptr %state_out
// PASSAGES-LABEL: @region.1(
// PASSAGES-DAG:   load float
// PASSAGES-DAG:   getelementptr i8, ptr %state_in
// PASSAGES-DAG:   %id0
// PASSAGES-NOT:   load i32
kernel void passages(global float* io) {
  int i = get_local_id(0);
  float own = io[i], shared = io[100];
  barrier(CLK_GLOBAL_MEM_FENCE);
  io[i] = own + shared;
}

// The group shares the number of turns, so nothing is saved for each work-item.
// COUNTER-NOT: getelementptr i8, ptr %scratch
// COUNTER:     @region.1(
// COUNTER-NOT: getelementptr i8, ptr %scratch
kernel void counter(global int* io, int turns) {
  for (int i = get_local_id(0), turn = 0; turn < turns; i += 64, ++turn) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    io[i] = turn;
  }
}

// RETURN-LABEL: @region.1(
// RETURN:       br i1 {{%.+}}, label %waiting, label %elsewhere
kernel void early_return(global int* io) {
  if (io[get_local_id(0)] == 0) return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  io[get_local_id(0)] = 0;
}

// WHOLE:     @body(
// WHOLE-NOT: @region
kernel void no_barrier(global int* io) { io[get_local_id(0)] = 0; }
