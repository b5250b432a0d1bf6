func.func @f(%arg0: !torch.vtensor<[?,?,32],f32>, %arg1: !torch.vtensor<[32,16],f32>) -> !torch.vtensor<[?,?,16],f32> {
  %none = torch.constant.none
  %int-1 = torch.constant.int -1
  %0 = torch.aten.matmul %arg0, %arg1 : !torch.vtensor<[?,?,32],f32>, !torch.vtensor<[32,16],f32> -> !torch.vtensor<[?,?,16],f32>
  %1 = torch.aten.softmax.int %0, %int-1, %none : !torch.vtensor<[?,?,16],f32>, !torch.int, !torch.none -> !torch.vtensor<[?,?,16],f32>
  %2 = torch.aten.silu %1 : !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
  return %2 : !torch.vtensor<[?,?,16],f32>
}
