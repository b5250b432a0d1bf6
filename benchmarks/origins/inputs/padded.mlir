func.func @f(%arg0: tensor<4x64x64xbf16>, %arg1: tensor<4x64x128xbf16>) -> tensor<4x72x128xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<4x64x64xbf16>, tensor<4x64x128xbf16>) -> tensor<4x64x128xf32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %1 = stablehlo.pad %0, %cst, low = [0, 4, 0], high = [0, 4, 0], interior = [0, 0, 0] : (tensor<4x64x128xf32>, tensor<f32>) -> tensor<4x72x128xf32>
  %2 = stablehlo.cosine %1 : tensor<4x72x128xf32>
  return %2 : tensor<4x72x128xf32>
}
