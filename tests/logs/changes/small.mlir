func.func private @square(%x: f32) -> f32 {
  %0 = arith.mulf %x, %x : f32
  %1 = math.absf %0 : f32
  return %1 : f32
}
func.func @twice(%x: f32, %y: f32) -> f32 {
  %0 = call @square(%x) : (f32) -> f32
  %1 = arith.addf %0, %y : f32
  %2 = call @square(%1) : (f32) -> f32
  return %2 : f32
}
func.func @products(%a: tensor<16x16xf32>, %b: tensor<16x16xf32>, %c: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<16x16xf32>, tensor<16x16xf32>) outs(%c : tensor<16x16xf32>) -> tensor<16x16xf32>
  %1 = linalg.matmul ins(%0, %b : tensor<16x16xf32>, tensor<16x16xf32>) outs(%c : tensor<16x16xf32>) -> tensor<16x16xf32>
  return %1 : tensor<16x16xf32>
}
func.func @lookup(%table: memref<8x4xf32>, %ids: memref<4xi64>, %out: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %c4 step %c1 {
      %id = memref.load %ids[%i] : memref<4xi64>
      %row = arith.index_cast %id : i64 to index
      %fits = arith.cmpi slt, %row, %c8 : index
      cf.assert %fits, "the row is in the table"
      %value = memref.load %table[%row, %j] : memref<8x4xf32>
      memref.store %value, %out[%i, %j] : memref<4x4xf32>
    }
  }
  %flat = memref.reinterpret_cast %out to offset: [0], sizes: [16], strides: [1] : memref<4x4xf32> to memref<16xf32>
  %copy = memref.alloc() : memref<16xf32>
  memref.copy %flat, %copy : memref<16xf32> to memref<16xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %matmuls = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:2 = transform.structured.tile_using_for %matmuls tile_sizes [4, 8]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
