func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %a, %b : i32
  return %c : i32
}
// -----
func.func @f(%x: f32) -> f32 {
  %a = arith.mulf %x, %x : f32
  return %a : f32
}
// -----
func.func @g(%x: i8) -> i8 {
  return %x : i8
}
