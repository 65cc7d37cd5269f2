// RUN: %opencl %s | weft-opt -passes=lower-kernel -checked | FileCheck %s

// CHECK:      call void %{{.+}}, i32 0)
// CHECK-NEXT: call void @__weft_barrier()
// CHECK-NEXT: ret void
// CHECK-NOT:  @weft.
kernel void waits(void) { barrier(CLK_LOCAL_MEM_FENCE); }
