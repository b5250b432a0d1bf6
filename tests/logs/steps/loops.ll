source_filename = "loops.ll"

define i32 @dead(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %n
}

define i32 @even(i32 %n) {
  %r = call i32 @odd(i32 %n)
  %s = add i32 %r, 0
  ret i32 %s
}

define i32 @odd(i32 %n) {
  %r = call i32 @even(i32 %n)
  ret i32 %r
}
