#map = affine_map<(d0) -> (d0 * 2)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0)>
module {
  func.func private @loc(i32, i32) -> i32
  func.func @branches(%arg0: i32, %arg1: i32, %arg2: memref<i1>, %arg3: i1) -> i32 {
    cf.br ^bb2
  ^bb1:  // pred: ^bb2
    scf.if %1 {
      scf.if %1 {
        memref.store %2, %arg2[] : memref<i1>
      }
    }
    %0 = call @loc(%arg0, %arg1) : (i32, i32) -> i32
    cf.switch %0 : i32, [
      default: ^bb3(%arg0 : i32),
      1: ^bb4(%arg1, %arg0 : i32, i32),
      2: ^bb3(%0 : i32)
    ]
  ^bb2:  // pred: ^bb0
    %1 = memref.load %arg2[] : memref<i1>
    %2 = arith.xori %1, %arg3 : i1
    cf.assert %arg3, "%0 is #map at loc(here) // not ^bb1 {"
    cf.cond_br %2, ^bb1, ^bb3(%arg1 : i32)
  ^bb3(%3: i32):  // 3 preds: ^bb1, ^bb1, ^bb2
    return %3 : i32
  ^bb4(%4: i32, %5: i32):  // pred: ^bb1
    %6 = arith.subi %4, %5 : i32
    return %6 : i32
  }
  func.func @loops(%arg0: index, %arg1: index, %arg2: memref<?xf32>, %arg3: f32) -> (f32, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = affine.for %arg4 = 0 to %arg0 iter_args(%arg5 = %arg3) -> (f32) {
      %4 = affine.apply #map(%arg4)
      %5 = affine.if #set(%arg4)[%arg1] -> f32 {
        %6 = affine.load %arg2[%4] : memref<?xf32>
        affine.yield %6 : f32
      } else {
        affine.yield %arg5 : f32
      }
      affine.yield %5 : f32
    }
    affine.parallel (%arg4, %arg5) = (0, 0) to (%arg0, %arg1) {
      affine.store %0, %arg2[%arg4 + %arg5] : memref<?xf32>
    }
    %1:2 = scf.while (%arg4 = %arg0, %arg5 = %arg1) : (index, index) -> (index, index) {
      %4 = arith.cmpi ult, %arg4, %arg5 : index
      scf.condition(%4) %arg4, %arg5 : index, index
    } do {
    ^bb0(%arg4: index, %arg5: index):
      scf.forall (%arg6, %arg7) in (%arg4, %arg5) {
        %4 = arith.subi %arg6, %arg7 : index
        memref.store %arg3, %arg2[%4] : memref<?xf32>
      }
      scf.yield %arg5, %arg4 : index, index
    }
    %2 = scf.index_switch %1#1 -> index 
    case 2 {
      scf.yield %1#0 : index
    }
    case 5 {
      %4 = arith.subi %arg0, %arg1 : index
      scf.yield %4 : index
    }
    default {
      scf.yield %arg1 : index
    }
    %3 = scf.parallel (%arg4) = (%c0) to (%2) step (%c1) init (%0) -> f32 {
      %4 = memref.load %arg2[%arg4] : memref<?xf32>
      scf.reduce(%4 : f32) {
      ^bb0(%arg5: f32, %arg6: f32):
        %5 = arith.subf %arg5, %arg6 : f32
        scf.reduce.return %5 : f32
      }
    }
    return %3, %2 : f32, index
  }
  func.func @tensors(%arg0: tensor<4x8xf32>, %arg1: tensor<4x8xf32>, %arg2: tensor<4xf32>) -> tensor<4xf32> {
    %mapped = linalg.map ins(%arg0, %arg1 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>)
      (%in: f32, %in_0: f32, %init: f32) {
        %0 = arith.subf %in_0, %in : f32
        %1 = math.exp %0 : f32
        linalg.yield %1 : f32
      }
    %reduced = linalg.reduce ins(%mapped : tensor<4x8xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %0 = arith.mulf %in, %in : f32
        %1 = arith.addf %0, %init : f32
        linalg.yield %1 : f32
      }
    return %reduced : tensor<4xf32>
  }
}

