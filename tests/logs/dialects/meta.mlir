module {
  pdl.pattern @swap : benefit(1) {
    %0 = type
    %1 = operand
    %2 = operand
    %3 = operation "toy.sub"(%1, %2 : !pdl.value, !pdl.value)  -> (%0 : !pdl.type)
    rewrite %3 {
      %4 = operation "toy.rsub"(%2, %1 : !pdl.value, !pdl.value)  -> (%0 : !pdl.type)
      replace %3 with %4
    }
  }
  pdl_interp.func @matcher(%arg0: !pdl.operation, %arg1: !pdl.range<operation>) {
    pdl_interp.foreach %arg2 : !pdl.operation in %arg1 {
      pdl_interp.are_equal %arg2, %arg0 : !pdl.operation -> ^bb1, ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb0
      pdl_interp.continue
    } -> ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb1
    pdl_interp.switch_operation_name of %arg0 to ["toy.a"](^bb2) -> ^bb1
  ^bb2:  // pred: ^bb1
    pdl_interp.finalize
  }
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @tile(%arg0: !transform.any_op {transform.readonly}) {
      %0 = transform.structured.match ops{["linalg.matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
      %tiled_linalg_op, %loops:2 = transform.structured.tile_using_for %0 tile_sizes [4, 8] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
      transform.foreach %loops#1 : !transform.any_op {
      ^bb0(%arg1: !transform.any_op):
        transform.loop.unroll %arg1 {factor = 2 : i64} : !transform.any_op
      }
      transform.apply_patterns to %tiled_linalg_op {
        transform.apply_patterns.canonicalization
      } : !transform.any_op
      transform.yield 
    }
  }
  emitc.func @c(%arg0: !emitc.size_t, %arg1: !emitc.size_t, %arg2: i1, %arg3: i32) {
    verbatim "// users: %0 {"
    for %arg4 = %arg0 to %arg1 step %arg0  : !emitc.size_t {
      if %arg2 {
        call_opaque "f"(%arg4, %arg1) : (!emitc.size_t, !emitc.size_t) -> ()
      }
    }
    switch %arg3 : i32 
    case 1 {
      call_opaque "g"(%arg0) : (!emitc.size_t) -> ()
      yield
    }
    default {
      call_opaque "g"(%arg1) : (!emitc.size_t) -> ()
    }
    return
  }
  spirv.module Logical GLSL450 {
    spirv.func @pick(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 "None" {
      %0 = spirv.Variable : !spirv.ptr<i32, Function>
      spirv.mlir.selection {
        spirv.BranchConditional %arg0, ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        %2 = spirv.ISub %arg1, %arg2 : i32
        spirv.Store "Function" %0, %2 : i32
        spirv.Branch ^bb2
      ^bb2:  // 2 preds: ^bb0, ^bb1
        spirv.mlir.merge
      }
      %1 = spirv.Load "Function" %0 : i32
      spirv.ReturnValue %1 : i32
    }
  }
}

