// One of each shape that the reducer edits.
#identity = affine_map<(d0) -> (d0)>
module attributes {test.note = "a } \" %0 loc(x) @table"} {
  memref.global "private" constant @table : memref<4xf32> = dense_resource<table>
  func.func private @external(i32) -> i32

  func.func private @leaf(%x: i32 {test.first}, %unused: f64 {test.second}) -> (i32 {test.result}) {
    %square = arith.muli %x, %x : i32
    %bits = math.ctpop %square : i32
    return %bits : i32
  }
  func.func private @middle(%x: i32, %y: f64) -> i32 {
    %0 = call @leaf(%x, %y) : (i32, f64) -> i32
    %1 = call @external(%0) : (i32) -> i32
    return %1 : i32
  }
  func.func @top(%x: i32, %y: f64) -> i32 {
    %0 = call @middle(%x, %y) : (i32, f64) -> i32
    return %0 : i32
  }

  func.func @loops(%n: index, %start: f32, %flag: i1) -> (f32, i64) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i64
    %table = memref.get_global @table : memref<4xf32>
    %0:2 = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %start, %count = %zero) -> (f32, i64) {
      %item = memref.load %table[%i] : memref<4xf32>
      %1 = scf.if %flag -> f32 {
        %2 = math.tanh %item : f32
        scf.yield %2 : f32
      } else {
        scf.yield %sum : f32
      }
      scf.if %flag {
        vector.print %count : i64
      } else {
        vector.print %i : index
      }
      %next = arith.addi %count, %count : i64
      scf.yield %1, %next : f32, i64
    }
    %3:2 = affine.for %j = 0 to %n iter_args(%left = %0#0, %right = %0#1) -> (f32, i64) {
      %4 = math.sqrt %left : f32
      affine.yield %4, %right : f32, i64
    }
    return %3#0, %3#1 : f32, i64
  }

  func.func @tensors(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<2xi64>) {
    %weights = arith.constant dense<[0.25, 0.5, 0.75, 1.25]> : tensor<4xf32>
    %shape = arith.constant dense<[3, 4]> : tensor<2xi64>
    %0 = linalg.generic {indexing_maps = [#identity, #identity], iterator_types = ["parallel"]}
        ins(%weights : tensor<4xf32>) outs(%x : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %1 = arith.subf %in, %out fastmath<fast> : f32
      linalg.yield %1 : f32
    } -> tensor<4xf32>
    return %0, %shape : tensor<4xf32>, tensor<2xi64>
  }

  func.func @branches(%flag: i1, %x: f32) -> f32 {
    cf.cond_br %flag, ^then, ^else
  ^then:
    %0 = math.sin %x : f32
    cf.br ^join(%0 : f32)
  ^else:
    %1 = math.cos %x : f32
    cf.br ^join(%1 : f32)
  ^join(%2: f32):
    %3 = math.floor %2 : f32
    return %3 : f32
  }

  // Its address is taken, so its type must stay.
  func.func @pointed_to(%x: f32) -> f32 {
    %0 = math.ceil %x : f32
    %1 = math.erf %0 : f32
    return %1 : f32
  }
  func.func @pointer() -> ((f32) -> f32) {
    %0 = constant @pointed_to : (f32) -> f32
    return %0 : (f32) -> f32
  }

  llvm.func @low(%x: i32) -> !llvm.struct<(i32, i32)> {
    %0 = llvm.mlir.undef : !llvm.struct<(i32, i32)>
    %1 = llvm.udiv %x, %x : i32
    %2 = llvm.insertvalue %1, %0[0] : !llvm.struct<(i32, i32)>
    llvm.return %2 : !llvm.struct<(i32, i32)>
  }
}

{-#
  dialect_resources: {
    builtin: {
      table: "0x040000000000803F000000400000404000008040"
    }
  }
#-}
