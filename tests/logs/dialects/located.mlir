#loc3 = loc("control.mlir":4:21)
#loc4 = loc("control.mlir":4:30)
#loc5 = loc("control.mlir":4:39)
#loc6 = loc("control.mlir":4:55)
#loc17 = loc("control.mlir":23:6)
#loc19 = loc("control.mlir":25:6)
#loc20 = loc("control.mlir":25:15)
#loc24 = loc("control.mlir":29:18)
#loc25 = loc("control.mlir":29:29)
#loc26 = loc("control.mlir":29:40)
#loc27 = loc("control.mlir":29:59)
#loc31 = loc("control.mlir":32:21)
#loc43 = loc("control.mlir":49:8)
#loc44 = loc("control.mlir":49:19)
#loc57 = loc("control.mlir":70:10)
#loc58 = loc("control.mlir":70:19)
#loc63 = loc("control.mlir":77:20)
#loc64 = loc("control.mlir":77:41)
#loc65 = loc("control.mlir":77:62)
#loc67 = loc("control.mlir":79:6)
#loc68 = loc("control.mlir":79:15)
#loc69 = loc("control.mlir":79:24)
#loc74 = loc("control.mlir":85:6)
#loc75 = loc("control.mlir":85:15)
#map = affine_map<(d0) -> (d0 * 2)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0)>
module {
  func.func private @loc(i32, i32) -> i32 loc(#loc1)
  func.func @branches(%arg0: i32 loc("control.mlir":4:21), %arg1: i32 loc("control.mlir":4:30), %arg2: memref<i1> loc("control.mlir":4:39), %arg3: i1 loc("control.mlir":4:55)) -> i32 {
    // %arg0 is used by %7, %6
    // %arg1 is used by %11, %7, %6
    // %arg2 is used by %8, %20
    // %arg3 is used by %10, %9
    cf.br ^bb2 loc(#loc7)
  ^bb1:  // pred: ^bb2
    scf.if %8 {
      scf.if %8 {
        memref.store %9, %arg2[] : memref<i1> loc(#loc10) // id: %20
      } loc(#loc9) // id: %18
    } loc(#loc8) // id: %5
    %6 = call @loc(%arg0, %arg1) : (i32, i32) -> i32 loc(#loc11) // user: %7
    cf.switch %6 : i32, [
      default: ^bb3(%arg0 : i32),
      1: ^bb4(%arg1, %arg0 : i32, i32),
      2: ^bb3(%6 : i32)
    ] loc(#loc12) // id: %7
  ^bb2:  // pred: ^bb0
    %8 = memref.load %arg2[] : memref<i1> loc(#loc13) // users: %9, %18, %5
    %9 = arith.xori %8, %arg3 : i1 loc(#loc14) // users: %11, %20
    cf.assert %arg3, "%0 is #map at loc(here) // not ^bb1 {" loc(#loc15) // id: %10
    cf.cond_br %9, ^bb1, ^bb3(%arg1 : i32) loc(#loc16) // id: %11
  ^bb3(%12: i32 loc("control.mlir":23:6)):  // 3 preds: ^bb1, ^bb1, ^bb2
    // %12 is used by %13
    return %12 : i32 loc(#loc18) // id: %13
  ^bb4(%14: i32 loc("control.mlir":25:6), %15: i32 loc("control.mlir":25:15)):  // pred: ^bb1
    // %14 is used by %16
    // %15 is used by %16
    %16 = arith.subi %14, %15 : i32 loc(#loc21) // user: %17
    return %16 : i32 loc(#loc22) // id: %17
  } loc(#loc2)
  func.func @loops(%arg0: index loc("control.mlir":29:18), %arg1: index loc("control.mlir":29:29), %arg2: memref<?xf32> loc("control.mlir":29:40), %arg3: f32 loc("control.mlir":29:59)) -> (f32, index) {
    // %arg0 is used by %10, %6#0, %6#1, %5, %4
    // %arg1 is used by %10, %10, %6#0, %6#1, %5, %11
    // %arg2 is used by %10, %13, %10, %13
    // %arg3 is used by %13, %4
    %c0 = arith.constant 0 : index loc(#loc28) // user: %8
    %c1 = arith.constant 1 : index loc(#loc29) // user: %8
    %4 = affine.for %arg4 loc("control.mlir":32:21) = 0 to %arg0 iter_args(%arg5 = %arg3) -> (f32) {
      // %arg4 is used by %11, %10
      // %arg5 is used by %13
      %10 = affine.apply #map(%arg4) loc(#loc32) // user: %13
      %11 = affine.if #set(%arg4)[%arg1] -> f32 {
        %13 = affine.load %arg2[%10] : memref<?xf32> loc(#loc34) // user: %14
        affine.yield %13 : f32 loc(#loc35) // id: %14
      } else {
        affine.yield %arg5 : f32 loc(#loc36) // id: %13
      } loc(#loc33) // user: %12
      affine.yield %11 : f32 loc(#loc37) // id: %12
    } loc(#loc30) // users: %8, %10
    affine.parallel (%arg4, %arg5) = (0, 0) to (%arg0, %arg1) {
      // %arg4 is used by %10
      // %arg5 is used by %10
      affine.store %4, %arg2[%arg4 + %arg5] : memref<?xf32> loc(#loc39) // id: %10
    } loc(#loc38) // id: %5
    %6:2 = scf.while (%arg4 = %arg0, %arg5 = %arg1) : (index, index) -> (index, index) {
      // %arg4 is used by %11, %10
      // %arg5 is used by %11, %10
      %10 = arith.cmpi ult, %arg4, %arg5 : index loc(#loc41) // user: %11
      scf.condition(%10) %arg4, %arg5 : index, index loc(#loc42) // id: %11
    } do {
    ^bb0(%arg4: index loc("control.mlir":49:8), %arg5: index loc("control.mlir":49:19)):
      // %arg4 is used by %11, %10
      // %arg5 is used by %11, %10
      scf.forall (%arg6, %arg7) in (%arg4, %arg5) {
        // %arg6 is used by %12
        // %arg7 is used by %12
        %12 = arith.subi %arg6, %arg7 : index loc(#loc46) // user: %13
        memref.store %arg3, %arg2[%12] : memref<?xf32> loc(#loc47) // id: %13
      } loc(#loc45) // id: %10
      scf.yield %arg5, %arg4 : index, index loc(#loc48) // id: %11
    } loc(#loc40) // users: (%10), (%7)
    %7 = scf.index_switch %6#1 -> index 
    case 2 {
      scf.yield %6#0 : index loc(#loc50) // id: %10
    }
    case 5 {
      %10 = arith.subi %arg0, %arg1 : index loc(#loc51) // user: %11
      scf.yield %10 : index loc(#loc52) // id: %11
    }
    default {
      scf.yield %arg1 : index loc(#loc53) // id: %10
    } loc(#loc49) // users: %9, %8
    %8 = scf.parallel (%arg4) = (%c0) to (%7) step (%c1) init (%4) -> f32 {
      // %arg4 is used by %10
      %10 = memref.load %arg2[%arg4] : memref<?xf32> loc(#loc55) // user: %11
      scf.reduce(%10 : f32) {
      ^bb0(%arg5: f32 loc("control.mlir":70:10), %arg6: f32 loc("control.mlir":70:19)):
        // %arg5 is used by %12
        // %arg6 is used by %12
        %12 = arith.subf %arg5, %arg6 : f32 loc(#loc59) // user: %13
        scf.reduce.return %12 : f32 loc(#loc60) // id: %13
      } loc(#loc56) // id: %11
    } loc(#loc54) // user: %9
    return %8, %7 : f32, index loc(#loc61) // id: %9
  } loc(#loc23)
  func.func @tensors(%arg0: tensor<4x8xf32> loc("control.mlir":77:20), %arg1: tensor<4x8xf32> loc("control.mlir":77:41), %arg2: tensor<4xf32> loc("control.mlir":77:62)) -> tensor<4xf32> {
    // %arg0 is used by %mapped
    // %arg1 is used by %mapped
    // %arg2 is used by %reduced
    %mapped = linalg.map ins(%arg0, %arg1 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>)
      (%in: f32 loc("control.mlir":79:6), %in_0: f32 loc("control.mlir":79:15), %init: f32 loc("control.mlir":79:24)) {
        // %in is used by %5
        // %in_0 is used by %5
        // %init is unused
        %5 = arith.subf %in_0, %in : f32 loc(#loc70) // user: %6
        %6 = math.exp %5 : f32 loc(#loc71) // user: %7
        linalg.yield %6 : f32 loc(#loc72) // id: %7
      } loc(#loc66) // user: %reduced
    %reduced = linalg.reduce ins(%mapped : tensor<4x8xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [1] 
      (%in: f32 loc("control.mlir":85:6), %init: f32 loc("control.mlir":85:15)) {
        // %in is used by %5
        // %init is used by %6
        %5 = arith.mulf %in, %in : f32 loc(#loc76) // user: %6
        %6 = arith.addf %5, %init : f32 loc(#loc77) // user: %7
        linalg.yield %6 : f32 loc(#loc78) // id: %7
      } loc(#loc73) // user: %4
    return %reduced : tensor<4xf32> loc(#loc79) // id: %4
  } loc(#loc62)
} loc(#loc)
#loc = loc("control.mlir":0:0)
#loc1 = loc("control.mlir":3:1)
#loc2 = loc("control.mlir":4:1)
#loc7 = loc("control.mlir":5:3)
#loc8 = loc("control.mlir":7:3)
#loc9 = loc("control.mlir":8:5)
#loc10 = loc("control.mlir":9:7)
#loc11 = loc("control.mlir":12:8)
#loc12 = loc("control.mlir":13:3)
#loc13 = loc("control.mlir":19:12)
#loc14 = loc("control.mlir":20:13)
#loc15 = loc("control.mlir":21:3)
#loc16 = loc("control.mlir":22:3)
#loc18 = loc("control.mlir":24:3)
#loc21 = loc("control.mlir":26:8)
#loc22 = loc("control.mlir":27:3)
#loc23 = loc("control.mlir":29:1)
#loc28 = loc("control.mlir":30:9)
#loc29 = loc("control.mlir":31:9)
#loc30 = loc("control.mlir":32:10)
#loc32 = loc("control.mlir":33:10)
#loc33 = loc("control.mlir":34:10)
#loc34 = loc("control.mlir":35:12)
#loc35 = loc("control.mlir":36:7)
#loc36 = loc("control.mlir":38:7)
#loc37 = loc("control.mlir":40:5)
#loc38 = loc("control.mlir":42:3)
#loc39 = loc("control.mlir":43:5)
#loc40 = loc("control.mlir":45:10)
#loc41 = loc("control.mlir":46:11)
#loc42 = loc("control.mlir":47:5)
#loc45 = loc("control.mlir":50:5)
#loc46 = loc("control.mlir":51:13)
#loc47 = loc("control.mlir":52:7)
#loc48 = loc("control.mlir":54:5)
#loc49 = loc("control.mlir":56:8)
#loc50 = loc("control.mlir":58:5)
#loc51 = loc("control.mlir":61:10)
#loc52 = loc("control.mlir":62:5)
#loc53 = loc("control.mlir":65:5)
#loc54 = loc("control.mlir":67:12)
#loc55 = loc("control.mlir":68:10)
#loc56 = loc("control.mlir":69:5)
#loc59 = loc("control.mlir":71:12)
#loc60 = loc("control.mlir":72:7)
#loc61 = loc("control.mlir":75:3)
#loc62 = loc("control.mlir":77:1)
#loc66 = loc("control.mlir":78:8)
#loc70 = loc("control.mlir":80:12)
#loc71 = loc("control.mlir":81:12)
#loc72 = loc("control.mlir":82:7)
#loc73 = loc("control.mlir":84:8)
#loc76 = loc("control.mlir":86:12)
#loc77 = loc("control.mlir":87:12)
#loc78 = loc("control.mlir":88:7)
#loc79 = loc("control.mlir":90:3)

