func.func @scale(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<f32>) {
  %y = arith.mulf %x, %x : tensor<8xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<8xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  return %y, %sum : tensor<8xf32>, tensor<f32>
}
