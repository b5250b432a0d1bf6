func.func @first(%t: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "toy.map"(%t) ({
    "toy.done"() : () -> ()
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
