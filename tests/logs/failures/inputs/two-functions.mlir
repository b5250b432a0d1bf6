func.func @bad(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "toy.mix"(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = torch.constant.int 1
  "toy.keep"(%1) : (!torch.int) -> ()
  return %0 : tensor<4xf32>
}
func.func @good(%a: i32) -> i32 {
  return %a : i32
}
