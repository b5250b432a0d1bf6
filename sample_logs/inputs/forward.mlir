// A small classifier head: linear, layer norm, tanh, softmax.
module {
  func.func @forward(%features: !torch.vtensor<[3,12],f32>) -> !torch.vtensor<[3,5],f32> {
    %weight = torch.vtensor.literal(dense_resource<weight> : tensor<5x12xf32>) : !torch.vtensor<[5,12],f32>
    %bias = torch.vtensor.literal(dense_resource<bias> : tensor<5xf32>) : !torch.vtensor<[5],f32>
    %gain = torch.vtensor.literal(dense_resource<gain> : tensor<5xf32>) : !torch.vtensor<[5],f32>
    %logits = torch.aten.linear %features, %weight, %bias : !torch.vtensor<[3,12],f32>, !torch.vtensor<[5,12],f32>, !torch.vtensor<[5],f32> -> !torch.vtensor<[3,5],f32>
    %five = torch.constant.int 5
    %shape = torch.prim.ListConstruct %five : (!torch.int) -> !torch.list<int>
    %epsilon = torch.constant.float 1.000000e-05
    %no = torch.constant.bool false
    %normal = torch.aten.layer_norm %logits, %shape, %gain, %bias, %epsilon, %no : !torch.vtensor<[3,5],f32>, !torch.list<int>, !torch.vtensor<[5],f32>, !torch.vtensor<[5],f32>, !torch.float, !torch.bool -> !torch.vtensor<[3,5],f32>
    %squashed = torch.aten.tanh %normal : !torch.vtensor<[3,5],f32> -> !torch.vtensor<[3,5],f32>
    %last = torch.constant.int -1
    %none = torch.constant.none
    %scores = torch.aten.softmax.int %squashed, %last, %none : !torch.vtensor<[3,5],f32>, !torch.int, !torch.none -> !torch.vtensor<[3,5],f32>
    return %scores : !torch.vtensor<[3,5],f32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      weight: "0x04000000000000BF000040BE0000003E0000E03E0000A0BE000000000000A03E0000E0BE000000BE0000403E0000003F000080BE0000803D0000C03E0000C0BE000080BD0000803E000000BF000040BE0000003E0000E03E0000A0BE000000000000A03E0000E0BE000000BE0000403E0000003F000080BE0000803D0000C03E0000C0BE000080BD0000803E000000BF000040BE0000003E0000E03E0000A0BE000000000000A03E0000E0BE000000BE0000403E0000003F000080BE0000803D0000C03E0000C0BE000080BD0000803E000000BF000040BE0000003E0000E03E0000A0BE000000000000A03E0000E0BE000000BE",
      bias: "0x04000000000000BF0000A0BE000000BE0000803D0000803E",
      gain: "0x04000000000000BF000080BD0000C03E000080BE0000403E"
    }
  }
#-}
