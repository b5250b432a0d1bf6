// @main gives 7. mlir-opt 22's affine-loop-fusion makes it add %k twice in @add_then_copy.
func.func @fill(%all: memref<8xi32>, %k: i32) {
  %zero = arith.constant 0 : i32
  %negative = arith.subi %zero, %k : i32
  %five = arith.constant 5 : i32
  %less = arith.subi %five, %negative : i32
  %back = arith.subi %less, %five : i32
  affine.for %i = 0 to 8 {
    affine.store %back, %all[%i] : memref<8xi32>
  }
  return
}
func.func @add_then_copy(%all: memref<8xi32>, %few: memref<3xi32>, %k: i32) {
  affine.for %i = 0 to 8 {
    %v = affine.load %all[%i] : memref<8xi32>
    %w = arith.addi %v, %k : i32
    affine.store %w, %all[%i] : memref<8xi32>
  }
  affine.for %j = 0 to 3 {
    %v = affine.load %all[%j] : memref<8xi32>
    affine.store %v, %few[%j] : memref<3xi32>
  }
  return
}
func.func @main() -> i32 {
  %all = memref.alloc() : memref<8xi32>
  %few = memref.alloc() : memref<3xi32>
  %unused = memref.alloc() : memref<5xi32>
  memref.dealloc %unused : memref<5xi32>
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %true = arith.constant true
  scf.if %true {
    func.call @fill(%all, %three) : (memref<8xi32>, i32) -> ()
  }
  call @add_then_copy(%all, %few, %four) : (memref<8xi32>, memref<3xi32>, i32) -> ()
  %first = affine.load %few[0] : memref<3xi32>
  return %first : i32
}
