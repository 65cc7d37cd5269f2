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
