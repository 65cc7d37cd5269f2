// RUN: %opencl %s > %t.ll
// DEFINE: %{interior} = weft-opt '-passes=%body,interior' %usual %t.ll
// RUN: %{interior} -kernel=edges | FileCheck %s --check-prefix=EDGES
// RUN: %{interior} -kernel=rows | FileCheck %s --check-prefix=ROWS
// RUN: %{interior} -kernel=patterns | FileCheck %s --check-prefix=PATTERNS

// EDGES-LABEL: @body.interior(
// EDGES-NOT:   {{br i1|llvm.[su]m|usub.sat}}
// EDGES-LABEL: @guard(
// EDGES:       icmp slt i32 {{%.+}}, %
kernel void edges(global int* out, global int* in, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = in[max(i - 1, 0)];
}

// ROWS-LABEL: @body.interior(
// ROWS:       [[FIRST:%.+]] = call i32 @weft.first_lane.i32
// ROWS-NEXT:  udiv i32 [[FIRST]], 1000
kernel void rows(global int* out) { out[get_global_id(0)] = (uint)get_global_id(0) / 1000; }

// Neither data nor every third item is a matter of edges.
// PATTERNS-NOT: @guard
kernel void patterns(global int* io) {
  int i = get_global_id(0);
  if (i % 3 == 0 && io[i] < 100) io[i] = 0;
}
