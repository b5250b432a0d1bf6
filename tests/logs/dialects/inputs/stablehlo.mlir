func.func @f(%a: tensor<4xf32>, %go: tensor<i1>, %zero: tensor<f32>) -> tensor<f32> {
  %w:2 = stablehlo.while(%c = %go, %v = %a) : tensor<i1>, tensor<4xf32>
  cond {
    stablehlo.return %c : tensor<i1>
  } do {
    %s = stablehlo.subtract %v, %a : tensor<4xf32>
    stablehlo.return %c, %s : tensor<i1>, tensor<4xf32>
  }
  %x:2 = stablehlo.while(%c = %w#0, %v = %w#1) : tensor<i1>, tensor<4xf32>
  cond {
    stablehlo.return %c : tensor<i1>
  } do {
    %s = stablehlo.sine %v : tensor<4xf32>
    stablehlo.return %go, %s : tensor<i1>, tensor<4xf32>
  }
  %r = stablehlo.reduce(%x#1 init: %zero) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
   reducer(%p: tensor<f32>, %q: tensor<f32>) {
    %m = stablehlo.multiply %p, %p : tensor<f32>
    %n = stablehlo.add %m, %q : tensor<f32>
    stablehlo.return %n : tensor<f32>
  }
  %i = "stablehlo.if"(%go) ({
    stablehlo.return %r : tensor<f32>
  }, {
    stablehlo.return %zero : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return %i : tensor<f32>
}
