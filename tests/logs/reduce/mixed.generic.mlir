#map = affine_map<() -> (0)>
#map1 = affine_map<()[s0] -> (s0)>
#map2 = affine_map<(d0) -> (d0)>
"builtin.module"() ({
  "memref.global"() <{constant, initial_value = dense_resource<table> : tensor<4xf32>, sym_name = "table", sym_visibility = "private", type = memref<4xf32>}> : () -> ()
  "func.func"() <{function_type = (i32) -> i32, sym_name = "external", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{arg_attrs = [{test.first}, {test.second}], function_type = (i32, f64) -> i32, res_attrs = [{test.result}], sym_name = "leaf", sym_visibility = "private"}> ({
  ^bb0(%arg20: i32, %arg21: f64):
    %28 = "arith.muli"(%arg20, %arg20) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    %29 = "math.ctpop"(%28) : (i32) -> i32
    "func.return"(%29) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, f64) -> i32, sym_name = "middle", sym_visibility = "private"}> ({
  ^bb0(%arg18: i32, %arg19: f64):
    %26 = "func.call"(%arg18, %arg19) <{callee = @leaf}> : (i32, f64) -> i32
    %27 = "func.call"(%26) <{callee = @external}> : (i32) -> i32
    "func.return"(%27) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, f64) -> i32, sym_name = "top"}> ({
  ^bb0(%arg16: i32, %arg17: f64):
    %25 = "func.call"(%arg16, %arg17) <{callee = @middle}> : (i32, f64) -> i32
    "func.return"(%25) : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index, f32, i1) -> (f32, i64), sym_name = "loops"}> ({
  ^bb0(%arg7: index, %arg8: f32, %arg9: i1):
    %14 = "arith.constant"() <{value = 0 : index}> : () -> index
    %15 = "arith.constant"() <{value = 1 : index}> : () -> index
    %16 = "arith.constant"() <{value = 0 : i64}> : () -> i64
    %17 = "memref.get_global"() <{name = @table}> : () -> memref<4xf32>
    %18:2 = "scf.for"(%14, %arg7, %15, %arg8, %16) ({
    ^bb0(%arg13: index, %arg14: f32, %arg15: i64):
      %21 = "memref.load"(%17, %arg13) : (memref<4xf32>, index) -> f32
      %22 = "scf.if"(%arg9) ({
        %24 = "math.tanh"(%21) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
        "scf.yield"(%24) : (f32) -> ()
      }, {
        "scf.yield"(%arg14) : (f32) -> ()
      }) : (i1) -> f32
      "scf.if"(%arg9) ({
        "vector.print"(%arg15) <{punctuation = #vector.punctuation<newline>}> : (i64) -> ()
        "scf.yield"() : () -> ()
      }, {
        "vector.print"(%arg13) <{punctuation = #vector.punctuation<newline>}> : (index) -> ()
        "scf.yield"() : () -> ()
      }) : (i1) -> ()
      %23 = "arith.addi"(%arg15, %arg15) <{overflowFlags = #arith.overflow<none>}> : (i64, i64) -> i64
      "scf.yield"(%22, %23) : (f32, i64) -> ()
    }) : (index, index, index, f32, i64) -> (f32, i64)
    %19:2 = "affine.for"(%arg7, %18#0, %18#1) <{lowerBoundMap = #map, operandSegmentSizes = array<i32: 0, 1, 2>, step = 1 : index, upperBoundMap = #map1}> ({
    ^bb0(%arg10: index, %arg11: f32, %arg12: i64):
      %20 = "math.sqrt"(%arg11) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
      "affine.yield"(%20, %arg12) : (f32, i64) -> ()
    }) : (index, f32, i64) -> (f32, i64)
    "func.return"(%19#0, %19#1) : (f32, i64) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<4xf32>) -> (tensor<4xf32>, tensor<2xi64>), sym_name = "tensors"}> ({
  ^bb0(%arg4: tensor<4xf32>):
    %10 = "arith.constant"() <{value = dense<[2.500000e-01, 5.000000e-01, 7.500000e-01, 1.250000e+00]> : tensor<4xf32>}> : () -> tensor<4xf32>
    %11 = "arith.constant"() <{value = dense<[3, 4]> : tensor<2xi64>}> : () -> tensor<2xi64>
    %12 = "linalg.generic"(%10, %arg4) <{indexing_maps = [#map2, #map2], iterator_types = [#linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg5: f32, %arg6: f32):
      %13 = "arith.subf"(%arg5, %arg6) <{fastmath = #arith.fastmath<fast>}> : (f32, f32) -> f32
      "linalg.yield"(%13) : (f32) -> ()
    }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    "func.return"(%12, %11) : (tensor<4xf32>, tensor<2xi64>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1, f32) -> f32, sym_name = "branches"}> ({
  ^bb0(%arg2: i1, %arg3: f32):
    "cf.cond_br"(%arg2)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb1:  // pred: ^bb0
    %6 = "math.sin"(%arg3) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "cf.br"(%6)[^bb3] : (f32) -> ()
  ^bb2:  // pred: ^bb0
    %7 = "math.cos"(%arg3) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "cf.br"(%7)[^bb3] : (f32) -> ()
  ^bb3(%8: f32):  // 2 preds: ^bb1, ^bb2
    %9 = "math.floor"(%8) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "func.return"(%9) : (f32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> f32, sym_name = "pointed_to"}> ({
  ^bb0(%arg1: f32):
    %4 = "math.ceil"(%arg1) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %5 = "math.erf"(%4) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "func.return"(%5) : (f32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> ((f32) -> f32), sym_name = "pointer"}> ({
    %3 = "func.constant"() <{value = @pointed_to}> : () -> ((f32) -> f32)
    "func.return"(%3) : ((f32) -> f32) -> ()
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<struct<(i32, i32)> (i32)>, linkage = #llvm.linkage<external>, sym_name = "low", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: i32):
    %0 = "llvm.mlir.undef"() : () -> !llvm.struct<(i32, i32)>
    %1 = "llvm.udiv"(%arg0, %arg0) : (i32, i32) -> i32
    %2 = "llvm.insertvalue"(%0, %1) <{position = array<i64: 0>}> : (!llvm.struct<(i32, i32)>, i32) -> !llvm.struct<(i32, i32)>
    "llvm.return"(%2) : (!llvm.struct<(i32, i32)>) -> ()
  }) : () -> ()
}) {test.note = "a } \22 %0 loc(x) @table"} : () -> ()

{-#
  dialect_resources: {
    builtin: {
      table: "0x040000000000803F000000400000404000008040"
    }
  }
#-}

