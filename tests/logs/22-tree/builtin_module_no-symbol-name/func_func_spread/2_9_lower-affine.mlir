// -----// IR Dump After LowerAffinePass (lower-affine) //----- //
func.func @spread(%arg0: index) -> index {
  %c2 = arith.constant 2 : index
  %0 = arith.muli %arg0, %c2 overflow<nsw> : index
  return %0 : index
}

