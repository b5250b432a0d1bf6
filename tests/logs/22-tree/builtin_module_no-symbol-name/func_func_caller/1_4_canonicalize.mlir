// -----// IR Dump Before Canonicalizer (canonicalize) //----- //
func.func @caller(%arg0: i32, %arg1: i32) -> i32 {
  %0 = arith.muli %arg0, %arg1 : i32
  %1 = call @twice(%0) : (i32) -> i32
  %2 = arith.subi %1, %0 : i32
  return %2 : i32
}

