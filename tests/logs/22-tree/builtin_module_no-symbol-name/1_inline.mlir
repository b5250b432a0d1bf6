// -----// IR Dump Before Inliner (inline) //----- //
#map = affine_map<()[s0] -> (s0 * 2)>
module {
  func.func private @twice(%arg0: i32) -> i32 {
    %0 = arith.addi %arg0, %arg0 : i32
    return %0 : i32
  }
  func.func @caller(%arg0: i32, %arg1: i32) -> i32 {
    %0 = arith.muli %arg0, %arg1 : i32
    %1 = call @twice(%0) : (i32) -> i32
    %2 = arith.subi %1, %0 : i32
    return %2 : i32
  }
  func.func @spread(%arg0: index) -> index {
    %0 = affine.apply #map()[%arg0]
    return %0 : index
  }
}


