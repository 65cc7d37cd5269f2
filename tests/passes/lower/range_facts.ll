; RUN: weft-opt -passes=range-facts %s | FileCheck %s --check-prefixes=CHECK,UNKNOWN
; RUN: weft-opt -passes=range-facts -local-size=8,4,1 -global-size=64,6,1 -zero-offset %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,KNOWN

; CHECK-LABEL: @sizes_are_constants(
; KNOWN-NEXT: call void @use(i64 8, i64 2, i64 0)
; UNKNOWN:    call void @use(i64 %size, i64 %groups, i64 %id)
define void @sizes_are_constants() {
  %size = call i64 @__weft_local_size(i32 0)
  %groups = call i64 @__weft_num_groups(i32 1)
  %id = call i64 @__weft_global_id(i32 2)
  call void @use(i64 %size, i64 %groups, i64 %id)
  ret void
}

; CHECK-LABEL: @the_last_group_may_be_smaller(
; KNOWN-NEXT: call i64 @__weft_local_size(i32 1), !range [[UP_TO_FOUR:![0-9]+]]
define i64 @the_last_group_may_be_smaller() {
  %size = call i64 @__weft_local_size(i32 1)
  ret i64 %size
}

; CHECK-LABEL: @a_rebuilt_id_is_the_global_id(
; KNOWN-NEXT: call i64 @__weft_global_id(i32 0), !range
; KNOWN-NOT:  call
; UNKNOWN:    mul i64 %group, %size
define i64 @a_rebuilt_id_is_the_global_id() {
  %group = call i64 @__weft_group_id(i32 0)
  %size = call i64 @__weft_local_size(i32 0)
  %local = call i64 @__weft_local_id(i32 0)
  %start = mul i64 %group, %size
  %id = add i64 %start, %local
  ret i64 %id
}

; KNOWN: [[UP_TO_FOUR]] = !{i64 1, i64 5}

declare void @use(i64, i64, i64)
declare i64 @__weft_global_id(i32) nounwind willreturn memory(none)
declare i64 @__weft_group_id(i32) nounwind willreturn memory(none)
declare i64 @__weft_local_id(i32) nounwind willreturn memory(none)
declare i64 @__weft_local_size(i32) nounwind willreturn memory(none)
declare i64 @__weft_num_groups(i32) nounwind willreturn memory(none)
