// -----// IR Dump Before Canonicalizer (canonicalize) //----- //
func.func private @twice(%arg0: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %0 = arith.addi %arg0, %c0_i32 : i32
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
}

