#double = affine_map<(d0) -> (d0 * 2)>
func.func private @twice(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %sum = arith.addi %same, %same : i32
  return %sum : i32
}
func.func @caller(%x: i32, %y: i32) -> i32 {
  %a = arith.muli %x, %y : i32
  %b = arith.muli %x, %y : i32
  %c = call @twice(%a) : (i32) -> i32
  %d = arith.subi %c, %b : i32
  return %d : i32
}
func.func @spread(%i: index) -> index {
  %j = affine.apply #double(%i)
  return %j : index
}
