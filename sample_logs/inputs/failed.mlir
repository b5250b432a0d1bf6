// The softmax axis is known only at run time, which the lowering to linalg cannot handle.
func.func @attend(%scores: !torch.vtensor<[4,?],f32>, %axis: !torch.int) -> !torch.vtensor<[4,?],f32> {
  %squashed = torch.aten.tanh %scores : !torch.vtensor<[4,?],f32> -> !torch.vtensor<[4,?],f32>
  %none = torch.constant.none
  %weights = torch.aten.softmax.int %squashed, %axis, %none : !torch.vtensor<[4,?],f32>, !torch.int, !torch.none -> !torch.vtensor<[4,?],f32>
  return %weights : !torch.vtensor<[4,?],f32>
}
