; RUN: weft-opt -passes=canonical-form %s | FileCheck %s

; CHECK-LABEL: @switch_and_unreachable_go(
; CHECK-NOT: {{switch i32|unreachable$}}
; CHECK:     ret void
; CHECK-NOT: ret void
define void @switch_and_unreachable_go(i32 %which, ptr %out) {
  switch i32 %which, label %other [ i32 1, label %one
                                    i32 5, label %never ]
one:
  store i32 1, ptr %out
  ret void
other:
  ret void
never:
  store i32 2, ptr %out
  unreachable
}

; CHECK-LABEL: @two_entries_get_one_header(
; CHECK: irr.guard:
define void @two_entries_get_one_header(i1 %start, i1 %again) {
  br i1 %start, label %first, label %second
first:
  br label %second
second:
  br i1 %again, label %first, label %exit
exit:
  ret void
}

; The latch branches to both entries, and only its edge to the header goes through the guard. The
; other entry must still get the latch's value straight from the latch.
; CHECK-LABEL: @branch_to_both_entries_keeps_its_values(
; CHECK: %second.count = phi i32 [ %next,
define i32 @branch_to_both_entries_keeps_its_values(i1 %start, i1 %again) {
entry:
  br i1 %start, label %second, label %first
first:
  %first.count = phi i32 [ 6, %entry ], [ %next, %latch ]
  br label %middle
second:
  %second.count = phi i32 [ 6, %entry ], [ %next, %latch ]
  br label %middle
middle:
  %count = phi i32 [ %first.count, %first ], [ %second.count, %second ]
  %done = icmp slt i32 %count, 1
  br i1 %done, label %exit, label %latch
latch:
  %next = add i32 %count, -1
  br i1 %again, label %second, label %first
exit:
  ret i32 %count
}
