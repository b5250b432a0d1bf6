func.func @g(%a: tensor<8xf32>) -> tensor<8xf32> {
  %1 = math.erfc %a : tensor<8xf32>
  return %1 : tensor<8xf32>
}
