define internal i32 @square(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %1 = load i32, ptr %slot
  %2 = mul nsw i32 %1, %1
  ret i32 %2
}

define i32 @sum(ptr %data, i32 %n, i32 %k) {
entry:
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %0 = icmp slt i32 %i, %n
  br i1 %0, label %body, label %done

body:
  %1 = add i32 %k, 0
  %2 = call i32 @square(i32 %1)
  %3 = getelementptr i32, ptr %data, i32 %i
  %4 = load i32, ptr %3
  %5 = mul i32 %4, %2
  %more = add i32 %total, %5
  %next = add i32 %i, 1
  br label %head

done:
  ret i32 %total
}
