// -----// IR Dump Before Canonicalizer (canonicalize) //----- //
func.func @spread(%arg0: index) -> index {
  %0 = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%arg0]
  return %0 : index
}

