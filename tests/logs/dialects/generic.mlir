#map = affine_map<(d0) -> (d0 * 2)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<() -> (0)>
#map3 = affine_map<()[s0] -> (s0)>
#map4 = affine_map<(d0, d1) -> (d0 + d1)>
#map5 = affine_map<() -> (0, 0)>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0)>
"builtin.module"() ({
  "func.func"() <{function_type = (i32, i32) -> i32, sym_name = "loc", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32, memref<i1>, i1) -> i32, sym_name = "branches"}> ({
  ^bb0(%arg25: i32, %arg26: i32, %arg27: memref<i1>, %arg28: i1):
    "cf.br"()[^bb2] : () -> ()
  ^bb1:  // pred: ^bb2
    "scf.if"(%21) ({
      "scf.if"(%21) ({
        "memref.store"(%22, %arg27) : (i1, memref<i1>) -> ()
        "scf.yield"() : () -> ()
      }, {
      }) : (i1) -> ()
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    %20 = "func.call"(%arg25, %arg26) <{callee = @loc}> : (i32, i32) -> i32
    "cf.switch"(%20, %arg25, %arg26, %arg25, %20)[^bb3, ^bb4, ^bb3] <{case_operand_segments = array<i32: 2, 1>, case_values = dense<[1, 2]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 1, 3>}> : (i32, i32, i32, i32, i32) -> ()
  ^bb2:  // pred: ^bb0
    %21 = "memref.load"(%arg27) : (memref<i1>) -> i1
    %22 = "arith.xori"(%21, %arg28) : (i1, i1) -> i1
    "cf.assert"(%arg28) <{msg = "%0 is #map at loc(here) // not ^bb1 {"}> : (i1) -> ()
    "cf.cond_br"(%22, %arg26)[^bb1, ^bb3] <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (i1, i32) -> ()
  ^bb3(%23: i32):  // 3 preds: ^bb1, ^bb1, ^bb2
    "func.return"(%23) : (i32) -> ()
  ^bb4(%24: i32, %25: i32):  // pred: ^bb1
    %26 = "arith.subi"(%24, %25) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    "func.return"(%26) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index, index, memref<?xf32>, f32) -> (f32, index), sym_name = "loops"}> ({
  ^bb0(%arg8: index, %arg9: index, %arg10: memref<?xf32>, %arg11: f32):
    %6 = "arith.constant"() <{value = 0 : index}> : () -> index
    %7 = "arith.constant"() <{value = 1 : index}> : () -> index
    %8 = "affine.for"(%arg8, %arg11) <{lowerBoundMap = #map2, operandSegmentSizes = array<i32: 0, 1, 1>, step = 1 : index, upperBoundMap = #map3}> ({
    ^bb0(%arg23: index, %arg24: f32):
      %17 = "affine.apply"(%arg23) <{map = #map}> : (index) -> index
      %18 = "affine.if"(%arg23, %arg9) <{condition = #set}> ({
        %19 = "affine.load"(%arg10, %17) <{map = #map1}> : (memref<?xf32>, index) -> f32
        "affine.yield"(%19) : (f32) -> ()
      }, {
        "affine.yield"(%arg24) : (f32) -> ()
      }) : (index, index) -> f32
      "affine.yield"(%18) : (f32) -> ()
    }) : (index, f32) -> f32
    "affine.parallel"(%arg8, %arg9) <{lowerBoundsGroups = dense<1> : tensor<2xi32>, lowerBoundsMap = #map5, reductions = [], steps = [1, 1], upperBoundsGroups = dense<1> : tensor<2xi32>, upperBoundsMap = #map6}> ({
    ^bb0(%arg21: index, %arg22: index):
      "affine.store"(%8, %arg10, %arg21, %arg22) <{map = #map4}> : (f32, memref<?xf32>, index, index) -> ()
      "affine.yield"() : () -> ()
    }) : (index, index) -> ()
    %9:2 = "scf.while"(%arg8, %arg9) ({
    ^bb0(%arg19: index, %arg20: index):
      %16 = "arith.cmpi"(%arg19, %arg20) <{predicate = 6 : i64}> : (index, index) -> i1
      "scf.condition"(%16, %arg19, %arg20) : (i1, index, index) -> ()
    }, {
    ^bb0(%arg15: index, %arg16: index):
      "scf.forall"(%arg15, %arg16) <{operandSegmentSizes = array<i32: 0, 2, 0, 0>, staticLowerBound = array<i64: 0, 0>, staticStep = array<i64: 1, 1>, staticUpperBound = array<i64: -9223372036854775808, -9223372036854775808>}> ({
      ^bb0(%arg17: index, %arg18: index):
        %15 = "arith.subi"(%arg17, %arg18) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
        "memref.store"(%arg11, %arg10, %15) : (f32, memref<?xf32>, index) -> ()
        "scf.forall.in_parallel"() ({
        ^bb0:
        }) : () -> ()
      }) : (index, index) -> ()
      "scf.yield"(%arg16, %arg15) : (index, index) -> ()
    }) : (index, index) -> (index, index)
    %10 = "scf.index_switch"(%9#1) <{cases = array<i64: 2, 5>}> ({
      "scf.yield"(%arg9) : (index) -> ()
    }, {
      "scf.yield"(%9#0) : (index) -> ()
    }, {
      %14 = "arith.subi"(%arg8, %arg9) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
      "scf.yield"(%14) : (index) -> ()
    }) : (index) -> index
    %11 = "scf.parallel"(%6, %10, %7, %8) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
    ^bb0(%arg12: index):
      %12 = "memref.load"(%arg10, %arg12) : (memref<?xf32>, index) -> f32
      "scf.reduce"(%12) ({
      ^bb0(%arg13: f32, %arg14: f32):
        %13 = "arith.subf"(%arg13, %arg14) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
        "scf.reduce.return"(%13) : (f32) -> ()
      }) : (f32) -> ()
    }) : (index, index, index, f32) -> f32
    "func.return"(%11, %10) : (f32, index) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<4x8xf32>, tensor<4x8xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "tensors"}> ({
  ^bb0(%arg0: tensor<4x8xf32>, %arg1: tensor<4x8xf32>, %arg2: tensor<4xf32>):
    %0 = "linalg.map"(%arg0, %arg1, %arg0) ({
    ^bb0(%arg5: f32, %arg6: f32, %arg7: f32):
      %4 = "arith.subf"(%arg6, %arg5) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      %5 = "math.exp"(%4) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
      "linalg.yield"(%5) : (f32) -> ()
    }) : (tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x8xf32>
    %1 = "linalg.reduce"(%0, %arg2) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg3: f32, %arg4: f32):
      %2 = "arith.mulf"(%arg3, %arg3) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      %3 = "arith.addf"(%2, %arg4) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      "linalg.yield"(%3) : (f32) -> ()
    }) : (tensor<4x8xf32>, tensor<4xf32>) -> tensor<4xf32>
    "func.return"(%1) : (tensor<4xf32>) -> ()
  }) : () -> ()
}) : () -> ()

