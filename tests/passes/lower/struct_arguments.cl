// RUN: %opencl %s > %t.ll
// RUN: weft-opt -passes=lower-kernel -kernel=reads %t.ll | FileCheck %s --check-prefix=READS
// RUN: weft-opt -passes=lower-kernel -kernel=writes %t.ll | FileCheck %s --check-prefix=WRITES

typedef struct { int slot[64]; } Table;

int look_up(Table table, int index) { return table.slot[index]; }

// READS-LABEL: define {{.*}} @reads(ptr byval
// READS-NOT:   alloca
// READS:       load i32, {{.*}} !invariant.load
kernel void reads(Table table, global int* io) { *io = look_up(table, *io); }

// WRITES-LABEL: define {{.*}} @writes(ptr byval
// WRITES:       [[COPY:%.+]] = alloca %struct.Table
// WRITES:       call void @llvm.memcpy{{.*}}[[COPY]], {{.*}}%table,
// WRITES-NOT:   %table{{[,)]}}
kernel void writes(Table table, global int* io) {
  table.slot[io[0]] = 1;
  io[1] = table.slot[io[2]];
}
