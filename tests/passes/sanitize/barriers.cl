// RUN: %opencl %s | weft-opt -passes=lower-kernel -checked | FileCheck %s

// CHECK:      call i32 %{{.+}}, i32 0)
// CHECK:      call void @__weft_barrier()
// CHECK:      call i32 %{{.+}}, i32 1)
// CHECK:      br i1
// CHECK:      ret void
// CHECK:      ret void
// CHECK-NOT:  @weft.
kernel void waits(void) { barrier(CLK_LOCAL_MEM_FENCE); }
