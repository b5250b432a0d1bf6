func.func @f(%ids: !torch.vtensor<[?,12],si64>, %table: !torch.vtensor<[100,32],f32>, %w: !torch.vtensor<[20,32],f32>) -> !torch.vtensor<[?,20],f32> {
  %none = torch.constant.none
  %false = torch.constant.bool false
  %last = torch.constant.int -1
  %one = torch.constant.int 1
  %rows = torch.aten.embedding %table, %ids, %last, %false, %false : !torch.vtensor<[100,32],f32>, !torch.vtensor<[?,12],si64>, !torch.int, !torch.bool, !torch.bool -> !torch.vtensor<[?,12,32],f32>
  %dims = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %mean = torch.aten.mean.dim %rows, %dims, %false, %none : !torch.vtensor<[?,12,32],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[?,32],f32>
  %scores = torch.aten.linear %mean, %w, %none : !torch.vtensor<[?,32],f32>, !torch.vtensor<[20,32],f32>, !torch.none -> !torch.vtensor<[?,20],f32>
  %result = torch.aten.log_softmax.int %scores, %last, %none : !torch.vtensor<[?,20],f32>, !torch.int, !torch.none -> !torch.vtensor<[?,20],f32>
  return %result : !torch.vtensor<[?,20],f32>
}
