// -----// IR Dump Before CSE (cse) //----- //
func.func @caller(%arg0: i32, %arg1: i32) -> i32 {
  %0 = arith.muli %arg0, %arg1 : i32
  %1 = arith.muli %arg0, %arg1 : i32
  %2 = call @twice(%0) : (i32) -> i32
  %3 = arith.subi %2, %1 : i32
  return %3 : i32
}

