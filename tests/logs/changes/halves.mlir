!whole = !torch.vtensor<[1,2,4,8],f32>
!half = !torch.vtensor<[1,2,4,4],f32>
func.func @rotate(%x: !whole) -> !whole {
  %int0 = torch.constant.int 0
  %int1 = torch.constant.int 1
  %int3 = torch.constant.int 3
  %int4 = torch.constant.int 4
  %end = torch.constant.int 9223372036854775807
  %y = torch.aten.tanh %x : !whole -> !whole
  %scaled = torch.aten.mul.Tensor %y, %x : !whole, !whole -> !whole
  %low = torch.aten.slice.Tensor %y, %int3, %int0, %int4, %int1 : !whole, !torch.int, !torch.int, !torch.int, !torch.int -> !half
  %high = torch.aten.slice.Tensor %y, %int3, %int4, %end, %int1 : !whole, !torch.int, !torch.int, !torch.int, !torch.int -> !half
  %negated = torch.aten.neg %high : !half -> !half
  %halves = torch.prim.ListConstruct %negated, %low : (!half, !half) -> !torch.list<vtensor>
  %0 = torch.aten.cat %halves, %int3 : !torch.list<vtensor>, !torch.int -> !whole
  %1 = torch.aten.add.Tensor %scaled, %0, %int1 : !whole, !whole, !torch.int -> !whole
  return %1 : !whole
}
