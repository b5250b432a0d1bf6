module {
  func.func @fill(%arg0: memref<8xi32>, %arg1: i32) {
    %c0_i32 = arith.constant 0 : i32
    %0 = arith.subi %c0_i32, %arg1 : i32
    %c5_i32 = arith.constant 5 : i32
    %1 = arith.subi %c5_i32, %0 : i32
    %2 = arith.subi %1, %c5_i32 : i32
    affine.for %arg2 = 0 to 8 {
      affine.store %2, %arg0[%arg2] : memref<8xi32>
    }
    return
  }
  func.func @add_then_copy(%arg0: memref<8xi32>, %arg1: memref<3xi32>, %arg2: i32) {
    affine.for %arg3 = 0 to 8 {
      %0 = affine.load %arg0[%arg3] : memref<8xi32>
      %1 = arith.addi %0, %arg2 : i32
      affine.store %1, %arg0[%arg3] : memref<8xi32>
    }
    affine.for %arg3 = 0 to 3 {
      %0 = affine.load %arg0[%arg3] : memref<8xi32>
      affine.store %0, %arg1[%arg3] : memref<3xi32>
    }
    return
  }
  func.func @main() -> i32 {
    %alloc = memref.alloc() : memref<8xi32>
    %alloc_0 = memref.alloc() : memref<3xi32>
    %alloc_1 = memref.alloc() : memref<5xi32>
    memref.dealloc %alloc_1 : memref<5xi32>
    %c3_i32 = arith.constant 3 : i32
    %c4_i32 = arith.constant 4 : i32
    %true = arith.constant true
    scf.if %true {
      func.call @fill(%alloc, %c3_i32) : (memref<8xi32>, i32) -> ()
    }
    call @add_then_copy(%alloc, %alloc_0, %c4_i32) : (memref<8xi32>, memref<3xi32>, i32) -> ()
    %0 = affine.load %alloc_0[0] : memref<3xi32>
    return %0 : i32
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(canonicalize{  max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}, func.func(lower-affine), transform-interpreter{ debug-payload-root-tag= disable-expensive-checks=false entry-point=__transform_main})",
      disable_threading: false,
      verify_each: true
    }
  }
#-}
