// RUN: %opencl %s > %t.ll
// RUN: weft-opt -passes=lower-kernel %t.ll | FileCheck %s
// RUN: weft-opt -passes=lower-kernel -kernel=__weft_initialize_variables %t.ll \
// RUN:   | FileCheck %s --check-prefix=FIRST

global int unused_here[3] = {0};
global int counter = 5;
global int* constant tied_to_counter = &counter;
constant int table[2] = {1, 2};

// CHECK-NOT: @counter
// CHECK:     @table = internal addrspace(2) constant
// CHECK:     [[BLOCK:%.+]] = call {{.*}} @__weft_program_variables()
// CHECK:     [[COUNTER:%.+]] = getelementptr inbounds i8, ptr addrspace(1) [[BLOCK]], i64 12
// CHECK:     store i32 {{.*}} [[COUNTER]]
kernel void counts(void) { counter += table[counter]; }

// FIRST:      store i32 5, ptr addrspace(1) [[COUNTER:%[0-9]+]]
// FIRST:      store ptr addrspace(1) [[COUNTER]],
// FIRST-NEXT: ret void
