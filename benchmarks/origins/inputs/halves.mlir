func.func @f(%arg0: tensor<128x256xf16>, %arg1: tensor<256x64xf16>) -> (tensor<64x128xf32>, tensor<128xf32>) {
  %0 = stablehlo.dot %arg0, %arg1 : (tensor<128x256xf16>, tensor<256x64xf16>) -> tensor<128x64xf32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %1 = stablehlo.reduce(%0 init: %cst) applies stablehlo.maximum across dimensions = [1] : (tensor<128x64xf32>, tensor<f32>) -> tensor<128xf32>
  %2 = stablehlo.transpose %0, dims = [1, 0] : (tensor<128x64xf32>) -> tensor<64x128xf32>
  %3 = stablehlo.log %2 : tensor<64x128xf32>
  return %3, %1 : tensor<64x128xf32>, tensor<128xf32>
}
