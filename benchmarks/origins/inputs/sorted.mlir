func.func @f(%a: tensor<16x64xf32>, %b: tensor<64x32xf32>) -> tensor<16x40xf32> {
  %product = stablehlo.dot %a, %b : (tensor<16x64xf32>, tensor<64x32xf32>) -> tensor<16x32xf32>
  %sorted = "stablehlo.sort"(%product) <{dimension = 1 : i64}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %is_greater = stablehlo.compare GT, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %is_greater : tensor<i1>
  }) : (tensor<16x32xf32>) -> tensor<16x32xf32>
  %top = stablehlo.slice %sorted [0:16, 0:8] : (tensor<16x32xf32>) -> tensor<16x8xf32>
  %roots = stablehlo.sqrt %top : tensor<16x8xf32>
  %joined = stablehlo.concatenate %product, %roots, dim = 1 : (tensor<16x32xf32>, tensor<16x8xf32>) -> tensor<16x40xf32>
  return %joined : tensor<16x40xf32>
}
