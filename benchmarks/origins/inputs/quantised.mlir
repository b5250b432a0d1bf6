func.func @f(%arg0: tensor<64x128xi8>, %arg1: tensor<128x96xi8>, %arg2: tensor<16xi32>) -> tensor<16x96xf16> {
  %0 = stablehlo.dot %arg0, %arg1 : (tensor<64x128xi8>, tensor<128x96xi8>) -> tensor<64x96xi32>
  %1 = stablehlo.convert %0 : (tensor<64x96xi32>) -> tensor<64x96xf16>
  %2 = "stablehlo.torch_index_select"(%1, %arg2) <{batch_dims = 0 : i64, dim = 0 : i64}> : (tensor<64x96xf16>, tensor<16xi32>) -> tensor<16x96xf16>
  %3 = stablehlo.logistic %2 : tensor<16x96xf16>
  return %3 : tensor<16x96xf16>
}
