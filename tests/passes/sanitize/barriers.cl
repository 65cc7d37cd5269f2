// RUN: %opencl %s | weft-opt -passes=lower-kernel -checked | FileCheck %s

// CHECK:      call i1 (...) @weft.gang_call.1({{.+}}, i32 0, i32 %{{.+}})
// CHECK-NEXT: call void @__weft_barrier()
// CHECK-NEXT: ret void
// CHECK-NOT:  @weft.barrier
kernel void waits(void) { barrier(CLK_LOCAL_MEM_FENCE); }
