module {
  func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<i1>, %arg2: tensor<f32>) -> tensor<f32> {
    %0:2 = stablehlo.while(%iterArg = %arg1, %iterArg_0 = %arg0) : tensor<i1>, tensor<4xf32>
    cond {
      stablehlo.return %iterArg : tensor<i1>
    } do {
      %4 = stablehlo.subtract %iterArg_0, %arg0 : tensor<4xf32>
      stablehlo.return %iterArg, %4 : tensor<i1>, tensor<4xf32>
    }
    %1:2 = stablehlo.while(%iterArg = %0#0, %iterArg_0 = %0#1) : tensor<i1>, tensor<4xf32>
    cond {
      stablehlo.return %iterArg : tensor<i1>
    } do {
      %4 = stablehlo.sine %iterArg_0 : tensor<4xf32>
      stablehlo.return %arg1, %4 : tensor<i1>, tensor<4xf32>
    }
    %2 = stablehlo.reduce(%1#1 init: %arg2) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
     reducer(%arg3: tensor<f32>, %arg4: tensor<f32>)  {
      %4 = stablehlo.multiply %arg3, %arg3 : tensor<f32>
      %5 = stablehlo.add %4, %arg4 : tensor<f32>
      stablehlo.return %5 : tensor<f32>
    }
    %3 = "stablehlo.if"(%arg1) ({
      stablehlo.return %2 : tensor<f32>
    }, {
      stablehlo.return %arg2 : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    return %3 : tensor<f32>
  }
}

