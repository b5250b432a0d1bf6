// -----// IR Dump Before SymbolDCE (symbol-dce) //----- //
module {
  func.func @caller(%arg0: i32, %arg1: i32) -> i32 {
    %0 = arith.muli %arg0, %arg1 : i32
    return %0 : i32
  }
  func.func @spread(%arg0: index) -> index {
    %c2 = arith.constant 2 : index
    %0 = arith.muli %arg0, %c2 overflow<nsw> : index
    return %0 : index
  }
}


