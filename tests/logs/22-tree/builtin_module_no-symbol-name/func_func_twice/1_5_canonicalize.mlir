// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func private @twice(%arg0: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  return %0 : i32
}

