pdl.pattern @swap : benefit(1) {
  %t = pdl.type
  %a = pdl.operand
  %b = pdl.operand
  %root = pdl.operation "toy.sub"(%a, %b : !pdl.value, !pdl.value) -> (%t : !pdl.type)
  pdl.rewrite %root {
    %new = pdl.operation "toy.rsub"(%b, %a : !pdl.value, !pdl.value) -> (%t : !pdl.type)
    pdl.replace %root with %new
  }
}
pdl_interp.func @matcher(%root: !pdl.operation, %ops: !pdl.range<operation>) {
  pdl_interp.foreach %op : !pdl.operation in %ops {
    pdl_interp.are_equal %op, %root : !pdl.operation -> ^next, ^next
  ^next:
    pdl_interp.continue
  } -> ^check
^check:
  pdl_interp.switch_operation_name of %root to ["toy.a"](^end) -> ^check
^end:
  pdl_interp.finalize
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:2 = transform.structured.tile_using_for %m tile_sizes [4, 8] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.foreach %loops#1 : !transform.any_op {
    ^bb0(%loop: !transform.any_op):
      transform.loop.unroll %loop {factor = 2} : !transform.any_op
    }
    transform.apply_patterns to %tiled {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield
  }
}
emitc.func @c(%n: !emitc.size_t, %k: !emitc.size_t, %b: i1, %x: i32) {
  emitc.verbatim "// users: %0 {"
  emitc.for %i = %n to %k step %n : !emitc.size_t {
    emitc.if %b {
      emitc.call_opaque "f"(%i, %k) : (!emitc.size_t, !emitc.size_t) -> ()
    }
  }
  emitc.switch %x : i32
  case 1 {
    emitc.call_opaque "g"(%n) : (!emitc.size_t) -> ()
    emitc.yield
  }
  default {
    emitc.call_opaque "g"(%k) : (!emitc.size_t) -> ()
  }
  emitc.return
}
spirv.module Logical GLSL450 {
  spirv.func @pick(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    %v = spirv.Variable : !spirv.ptr<i32, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      %d = spirv.ISub %a, %b : i32
      spirv.Store "Function" %v, %d : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    %r = spirv.Load "Function" %v : i32
    spirv.ReturnValue %r : i32
  }
}
