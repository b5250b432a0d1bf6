#loc4 = loc("mixed.mlir":7:27)
#loc5 = loc("mixed.mlir":7:49)
#loc10 = loc("mixed.mlir":12:29)
#loc11 = loc("mixed.mlir":12:38)
#loc16 = loc("mixed.mlir":17:18)
#loc17 = loc("mixed.mlir":17:27)
#loc21 = loc("mixed.mlir":22:20)
#loc22 = loc("mixed.mlir":22:31)
#loc23 = loc("mixed.mlir":22:44)
#loc29 = loc("mixed.mlir":27:20)
#loc30 = loc("mixed.mlir":27:54)
#loc31 = loc("mixed.mlir":27:69)
#loc43 = loc("mixed.mlir":43:23)
#loc44 = loc("mixed.mlir":43:46)
#loc45 = loc("mixed.mlir":43:60)
#loc50 = loc("mixed.mlir":50:22)
#loc54 = loc("mixed.mlir":55:10)
#loc55 = loc("mixed.mlir":55:20)
#loc60 = loc("mixed.mlir":62:23)
#loc61 = loc("mixed.mlir":62:34)
#loc67 = loc("mixed.mlir":70:9)
#loc71 = loc("mixed.mlir":76:25)
#loc79 = loc("mixed.mlir":86:18)
#map = affine_map<() -> (0)>
#map1 = affine_map<()[s0] -> (s0)>
#map2 = affine_map<(d0) -> (d0)>
"builtin.module"() ({
  "memref.global"() <{constant, initial_value = dense_resource<table> : tensor<4xf32>, sym_name = "table", sym_visibility = "private", type = memref<4xf32>}> : () -> () loc(#loc1)
  "func.func"() <{function_type = (i32) -> i32, sym_name = "external", sym_visibility = "private"}> ({
  }) : () -> () loc(#loc2)
  "func.func"() <{arg_attrs = [{test.first}, {test.second}], function_type = (i32, f64) -> i32, res_attrs = [{test.result}], sym_name = "leaf", sym_visibility = "private"}> ({
  ^bb0(%arg20: i32 loc("mixed.mlir":7:27), %arg21: f64 loc("mixed.mlir":7:49)):
    %28 = "arith.muli"(%arg20, %arg20) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32 loc(#loc6)
    %29 = "math.ctpop"(%28) : (i32) -> i32 loc(#loc7)
    "func.return"(%29) : (i32) -> () loc(#loc8)
  }) : () -> () loc(#loc3)
  "func.func"() <{function_type = (i32, f64) -> i32, sym_name = "middle", sym_visibility = "private"}> ({
  ^bb0(%arg18: i32 loc("mixed.mlir":12:29), %arg19: f64 loc("mixed.mlir":12:38)):
    %26 = "func.call"(%arg18, %arg19) <{callee = @leaf}> : (i32, f64) -> i32 loc(#loc12)
    %27 = "func.call"(%26) <{callee = @external}> : (i32) -> i32 loc(#loc13)
    "func.return"(%27) : (i32) -> () loc(#loc14)
  }) : () -> () loc(#loc9)
  "func.func"() <{function_type = (i32, f64) -> i32, sym_name = "top"}> ({
  ^bb0(%arg16: i32 loc("mixed.mlir":17:18), %arg17: f64 loc("mixed.mlir":17:27)):
    %25 = "func.call"(%arg16, %arg17) <{callee = @middle}> : (i32, f64) -> i32 loc(#loc18)
    "func.return"(%25) : (i32) -> () loc(#loc19)
  }) : () -> () loc(#loc15)
  "func.func"() <{function_type = (index, f32, i1) -> (f32, i64), sym_name = "loops"}> ({
  ^bb0(%arg7: index loc("mixed.mlir":22:20), %arg8: f32 loc("mixed.mlir":22:31), %arg9: i1 loc("mixed.mlir":22:44)):
    %14 = "arith.constant"() <{value = 0 : index}> : () -> index loc(#loc24)
    %15 = "arith.constant"() <{value = 1 : index}> : () -> index loc(#loc25)
    %16 = "arith.constant"() <{value = 0 : i64}> : () -> i64 loc(#loc26)
    %17 = "memref.get_global"() <{name = @table}> : () -> memref<4xf32> loc(#loc27)
    %18:2 = "scf.for"(%14, %arg7, %15, %arg8, %16) ({
    ^bb0(%arg13: index loc("mixed.mlir":27:20), %arg14: f32 loc("mixed.mlir":27:54), %arg15: i64 loc("mixed.mlir":27:69)):
      %21 = "memref.load"(%17, %arg13) : (memref<4xf32>, index) -> f32 loc(#loc32)
      %22 = "scf.if"(%arg9) ({
        %24 = "math.tanh"(%21) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc34)
        "scf.yield"(%24) : (f32) -> () loc(#loc35)
      }, {
        "scf.yield"(%arg14) : (f32) -> () loc(#loc36)
      }) : (i1) -> f32 loc(#loc33)
      "scf.if"(%arg9) ({
        "vector.print"(%arg15) <{punctuation = #vector.punctuation<newline>}> : (i64) -> () loc(#loc38)
        "scf.yield"() : () -> () loc(#loc37)
      }, {
        "vector.print"(%arg13) <{punctuation = #vector.punctuation<newline>}> : (index) -> () loc(#loc39)
        "scf.yield"() : () -> () loc(#loc37)
      }) : (i1) -> () loc(#loc37)
      %23 = "arith.addi"(%arg15, %arg15) <{overflowFlags = #arith.overflow<none>}> : (i64, i64) -> i64 loc(#loc40)
      "scf.yield"(%22, %23) : (f32, i64) -> () loc(#loc41)
    }) : (index, index, index, f32, i64) -> (f32, i64) loc(#loc28)
    %19:2 = "affine.for"(%arg7, %18#0, %18#1) <{lowerBoundMap = #map, operandSegmentSizes = array<i32: 0, 1, 2>, step = 1 : index, upperBoundMap = #map1}> ({
    ^bb0(%arg10: index loc("mixed.mlir":43:23), %arg11: f32 loc("mixed.mlir":43:46), %arg12: i64 loc("mixed.mlir":43:60)):
      %20 = "math.sqrt"(%arg11) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc46)
      "affine.yield"(%20, %arg12) : (f32, i64) -> () loc(#loc47)
    }) : (index, f32, i64) -> (f32, i64) loc(#loc42)
    "func.return"(%19#0, %19#1) : (f32, i64) -> () loc(#loc48)
  }) : () -> () loc(#loc20)
  "func.func"() <{function_type = (tensor<4xf32>) -> (tensor<4xf32>, tensor<2xi64>), sym_name = "tensors"}> ({
  ^bb0(%arg4: tensor<4xf32> loc("mixed.mlir":50:22)):
    %10 = "arith.constant"() <{value = dense<[2.500000e-01, 5.000000e-01, 7.500000e-01, 1.250000e+00]> : tensor<4xf32>}> : () -> tensor<4xf32> loc(#loc51)
    %11 = "arith.constant"() <{value = dense<[3, 4]> : tensor<2xi64>}> : () -> tensor<2xi64> loc(#loc52)
    %12 = "linalg.generic"(%10, %arg4) <{indexing_maps = [#map2, #map2], iterator_types = [#linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg5: f32 loc("mixed.mlir":55:10), %arg6: f32 loc("mixed.mlir":55:20)):
      %13 = "arith.subf"(%arg5, %arg6) <{fastmath = #arith.fastmath<fast>}> : (f32, f32) -> f32 loc(#loc56)
      "linalg.yield"(%13) : (f32) -> () loc(#loc57)
    }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc53)
    "func.return"(%12, %11) : (tensor<4xf32>, tensor<2xi64>) -> () loc(#loc58)
  }) : () -> () loc(#loc49)
  "func.func"() <{function_type = (i1, f32) -> f32, sym_name = "branches"}> ({
  ^bb0(%arg2: i1 loc("mixed.mlir":62:23), %arg3: f32 loc("mixed.mlir":62:34)):
    "cf.cond_br"(%arg2)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> () loc(#loc62)
  ^bb1:  // pred: ^bb0
    %6 = "math.sin"(%arg3) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc63)
    "cf.br"(%6)[^bb3] : (f32) -> () loc(#loc64)
  ^bb2:  // pred: ^bb0
    %7 = "math.cos"(%arg3) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc65)
    "cf.br"(%7)[^bb3] : (f32) -> () loc(#loc66)
  ^bb3(%8: f32 loc("mixed.mlir":70:9)):  // 2 preds: ^bb1, ^bb2
    %9 = "math.floor"(%8) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc68)
    "func.return"(%9) : (f32) -> () loc(#loc69)
  }) : () -> () loc(#loc59)
  "func.func"() <{function_type = (f32) -> f32, sym_name = "pointed_to"}> ({
  ^bb0(%arg1: f32 loc("mixed.mlir":76:25)):
    %4 = "math.ceil"(%arg1) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc72)
    %5 = "math.erf"(%4) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32 loc(#loc73)
    "func.return"(%5) : (f32) -> () loc(#loc74)
  }) : () -> () loc(#loc70)
  "func.func"() <{function_type = () -> ((f32) -> f32), sym_name = "pointer"}> ({
    %3 = "func.constant"() <{value = @pointed_to}> : () -> ((f32) -> f32) loc(#loc76)
    "func.return"(%3) : ((f32) -> f32) -> () loc(#loc77)
  }) : () -> () loc(#loc75)
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<struct<(i32, i32)> (i32)>, linkage = #llvm.linkage<external>, sym_name = "low", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: i32 loc("mixed.mlir":86:18)):
    %0 = "llvm.mlir.undef"() : () -> !llvm.struct<(i32, i32)> loc(#loc80)
    %1 = "llvm.udiv"(%arg0, %arg0) : (i32, i32) -> i32 loc(#loc81)
    %2 = "llvm.insertvalue"(%0, %1) <{position = array<i64: 0>}> : (!llvm.struct<(i32, i32)>, i32) -> !llvm.struct<(i32, i32)> loc(#loc82)
    "llvm.return"(%2) : (!llvm.struct<(i32, i32)>) -> () loc(#loc83)
  }) : () -> () loc(#loc78)
}) {test.note = "a } \22 %0 loc(x) @table"} : () -> () loc(#loc)
#loc = loc("mixed.mlir":3:1)
#loc1 = loc("mixed.mlir":4:3)
#loc2 = loc("mixed.mlir":5:3)
#loc3 = loc("mixed.mlir":7:3)
#loc6 = loc("mixed.mlir":8:15)
#loc7 = loc("mixed.mlir":9:13)
#loc8 = loc("mixed.mlir":10:5)
#loc9 = loc("mixed.mlir":12:3)
#loc12 = loc("mixed.mlir":13:10)
#loc13 = loc("mixed.mlir":14:10)
#loc14 = loc("mixed.mlir":15:5)
#loc15 = loc("mixed.mlir":17:3)
#loc18 = loc("mixed.mlir":18:10)
#loc19 = loc("mixed.mlir":19:5)
#loc20 = loc("mixed.mlir":22:3)
#loc24 = loc("mixed.mlir":23:11)
#loc25 = loc("mixed.mlir":24:11)
#loc26 = loc("mixed.mlir":25:13)
#loc27 = loc("mixed.mlir":26:14)
#loc28 = loc("mixed.mlir":27:12)
#loc32 = loc("mixed.mlir":28:15)
#loc33 = loc("mixed.mlir":29:12)
#loc34 = loc("mixed.mlir":30:14)
#loc35 = loc("mixed.mlir":31:9)
#loc36 = loc("mixed.mlir":33:9)
#loc37 = loc("mixed.mlir":35:7)
#loc38 = loc("mixed.mlir":36:9)
#loc39 = loc("mixed.mlir":38:9)
#loc40 = loc("mixed.mlir":40:15)
#loc41 = loc("mixed.mlir":41:7)
#loc42 = loc("mixed.mlir":43:12)
#loc46 = loc("mixed.mlir":44:12)
#loc47 = loc("mixed.mlir":45:7)
#loc48 = loc("mixed.mlir":47:5)
#loc49 = loc("mixed.mlir":50:3)
#loc51 = loc("mixed.mlir":51:16)
#loc52 = loc("mixed.mlir":52:14)
#loc53 = loc("mixed.mlir":53:10)
#loc56 = loc("mixed.mlir":56:12)
#loc57 = loc("mixed.mlir":57:7)
#loc58 = loc("mixed.mlir":59:5)
#loc59 = loc("mixed.mlir":62:3)
#loc62 = loc("mixed.mlir":63:5)
#loc63 = loc("mixed.mlir":65:10)
#loc64 = loc("mixed.mlir":66:5)
#loc65 = loc("mixed.mlir":68:10)
#loc66 = loc("mixed.mlir":69:5)
#loc68 = loc("mixed.mlir":71:10)
#loc69 = loc("mixed.mlir":72:5)
#loc70 = loc("mixed.mlir":76:3)
#loc72 = loc("mixed.mlir":77:10)
#loc73 = loc("mixed.mlir":78:10)
#loc74 = loc("mixed.mlir":79:5)
#loc75 = loc("mixed.mlir":81:3)
#loc76 = loc("mixed.mlir":82:10)
#loc77 = loc("mixed.mlir":83:5)
#loc78 = loc("mixed.mlir":86:3)
#loc80 = loc("mixed.mlir":87:10)
#loc81 = loc("mixed.mlir":88:10)
#loc82 = loc("mixed.mlir":89:10)
#loc83 = loc("mixed.mlir":90:5)

{-#
  dialect_resources: {
    builtin: {
      table: "0x040000000000803F000000400000404000008040"
    }
  }
#-}

