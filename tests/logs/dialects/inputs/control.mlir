#set = affine_set<(d0)[s0] : (d0 - s0 >= 0)>
#map = affine_map<(d0) -> (d0 * 2)>
func.func private @loc(i32, i32) -> i32
func.func @branches(%a: i32, %b: i32, %m: memref<i1>, %c: i1) -> i32 {
  cf.br ^start
^late:
  scf.if %first {
    scf.if %first {
      memref.store %second, %m[] : memref<i1>
    }
  }
  %r = func.call @loc(%a, %b) : (i32, i32) -> i32
  cf.switch %r : i32, [
    default: ^one(%a : i32),
    1: ^two(%b, %a : i32, i32),
    2: ^one(%r : i32)
  ]
^start:
  %first = memref.load %m[] : memref<i1>
  %second = arith.xori %first, %c : i1
  cf.assert %c, "%0 is #map at loc(here) // not ^bb1 {"
  cf.cond_br %second, ^late, ^one(%b : i32)
^one(%x: i32):
  return %x : i32
^two(%y: i32, %z: i32):
  %d = arith.subi %y, %z : i32
  return %d : i32
}
func.func @loops(%n: index, %k: index, %m: memref<?xf32>, %f: f32) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = affine.for %i = 0 to %n iter_args(%acc = %f) -> f32 {
    %j = affine.apply #map(%i)
    %v = affine.if #set(%i)[%k] -> f32 {
      %l = affine.load %m[%j] : memref<?xf32>
      affine.yield %l : f32
    } else {
      affine.yield %acc : f32
    }
    affine.yield %v : f32
  }
  affine.parallel (%p, %q) = (0, 0) to (%n, %k) {
    affine.store %sum, %m[%p + %q] : memref<?xf32>
  }
  %w:2 = scf.while (%u = %n, %t = %k) : (index, index) -> (index, index) {
    %go = arith.cmpi ult, %u, %t : index
    scf.condition(%go) %u, %t : index, index
  } do {
  ^bb0(%u: index, %t: index):
    scf.forall (%g, %h) in (%u, %t) {
      %at = arith.subi %g, %h : index
      memref.store %f, %m[%at] : memref<?xf32>
    }
    scf.yield %t, %u : index, index
  }
  %s = scf.index_switch %w#1 -> index
  case 2 {
    scf.yield %w#0 : index
  }
  case 5 {
    %e = arith.subi %n, %k : index
    scf.yield %e : index
  }
  default {
    scf.yield %k : index
  }
  %total = scf.parallel (%i) = (%c0) to (%s) step (%c1) init (%sum) -> f32 {
    %l = memref.load %m[%i] : memref<?xf32>
    scf.reduce(%l : f32) {
    ^bb0(%x: f32, %y: f32):
      %z = arith.subf %x, %y : f32
      scf.reduce.return %z : f32
    }
  }
  return %total, %s : f32, index
}
func.func @tensors(%a: tensor<4x8xf32>, %b: tensor<4x8xf32>, %o: tensor<4xf32>) -> tensor<4xf32> {
  %m = linalg.map ins(%a, %b : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>)
    (%x: f32, %y: f32, %unused: f32) {
      %d = arith.subf %y, %x : f32
      %e = math.exp %d : f32
      linalg.yield %e : f32
    }
  %r = linalg.reduce ins(%m : tensor<4x8xf32>) outs(%o : tensor<4xf32>) dimensions = [1]
    (%x: f32, %y: f32) {
      %d = arith.mulf %x, %x : f32
      %e = arith.addf %d, %y : f32
      linalg.yield %e : f32
    }
  return %r : tensor<4xf32>
}
