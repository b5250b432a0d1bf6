func.func @main(%x: tensor<16x32xf32>, %w: tensor<32x64xf32>) -> tensor<16x64xf32> {
  %scratch = tensor.empty() : tensor<16x32xf32>
  %soft = linalg.softmax dimension(1) ins(%x : tensor<16x32xf32>) outs(%scratch : tensor<16x32xf32>) -> tensor<16x32xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<16x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<16x64xf32>) -> tensor<16x64xf32>
  %y = linalg.matmul ins(%soft, %w : tensor<16x32xf32>, tensor<32x64xf32>) outs(%zeros : tensor<16x64xf32>) -> tensor<16x64xf32>
  return %y : tensor<16x64xf32>
}
