// -----// IR Dump After CSE (cse) //----- //
func.func @caller(%arg0: i32, %arg1: i32) -> i32 {
  %0 = arith.muli %arg0, %arg1 : i32
  return %0 : i32
}

