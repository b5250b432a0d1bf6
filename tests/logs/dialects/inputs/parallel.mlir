module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%f: f32, %g: f32, %m: memref<8xf32>) workgroup(%shared : memref<8xf32, 3>) kernel {
      %i = gpu.thread_id x
      gpu.printf "%f %arg0\n", %f : f32
      memref.store %g, %shared[%i] : memref<8xf32, 3>
      gpu.return
    }
  }
  func.func @launch(%n: index, %k: index, %f: f32, %g: f32, %m: memref<8xf32>) {
    gpu.launch_func @kernels::@fill blocks in (%n, %k, %k) threads in (%k, %n, %n) args(%f : f32, %g : f32, %m : memref<8xf32>)
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %k, %gz = %k) threads(%tx, %ty, %tz) in (%sx = %k, %sy = %n, %sz = %n) {
      %at = arith.subi %bx, %ty : index
      memref.store %f, %m[%at] : memref<8xf32>
      gpu.terminator
    }
    %t, %v = async.execute -> !async.value<f32> {
      async.yield %f : f32
    }
    %u = async.execute [%t] (%v as %got: !async.value<f32>) {
      memref.store %got, %m[%n] : memref<8xf32>
      async.yield
    }
    async.await %u : !async.token
    return
  }
  omp.declare_reduction @add : f32 init {
  ^bb0(%a: f32):
    omp.yield(%a : f32)
  } combiner {
  ^bb0(%a: f32, %b: f32):
    %s = llvm.fsub %a, %b : f32
    omp.yield(%s : f32)
  }
  llvm.func @threads(%p: !llvm.ptr, %q: !llvm.ptr, %lo: i32, %hi: i32) {
    omp.parallel {
      omp.atomic.read %p = %q : !llvm.ptr, !llvm.ptr, i32
      omp.wsloop reduction(@add %p -> %own : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%lo) to (%hi) step (%lo) {
          %r = llvm.inline_asm "mov $0, %eax // pred: ^bb0", "=r,r" %i : (i32) -> i32
          llvm.store %r, %own : i32, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.switch %lo : i32, ^done [
      0: ^scoped(%p : !llvm.ptr),
      1: ^scoped(%q : !llvm.ptr)
    ]
  ^scoped(%at: !llvm.ptr):
    %x = llvm.load %at {alias_scopes = [#llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>]} : !llvm.ptr -> i32
    llvm.store %x, %q {alias_scopes = [#llvm.alias_scope<id = distinct[2]<>, domain = <id = distinct[1]<>>>]} : i32, !llvm.ptr
    llvm.br ^done
  ^done:
    llvm.return
  }
}
