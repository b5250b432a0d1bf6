#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#alias_scope = #llvm.alias_scope<id = distinct[1]<>, domain = #alias_scope_domain>
#alias_scope1 = #llvm.alias_scope<id = distinct[2]<>, domain = #alias_scope_domain>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%arg0: f32, %arg1: f32, %arg2: memref<8xf32>) workgroup(%arg3 : memref<8xf32, 3>) kernel {
      %thread_id_x = gpu.thread_id  x
      gpu.printf "%f %arg0\0A", %arg0 : f32
      memref.store %arg1, %arg3[%thread_id_x] : memref<8xf32, 3>
      gpu.return
    }
  }
  func.func @launch(%arg0: index, %arg1: index, %arg2: f32, %arg3: f32, %arg4: memref<8xf32>) {
    gpu.launch_func  @kernels::@fill blocks in (%arg0, %arg1, %arg1) threads in (%arg1, %arg0, %arg0)  args(%arg2 : f32, %arg3 : f32, %arg4 : memref<8xf32>)
    gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg0, %arg12 = %arg1, %arg13 = %arg1) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg1, %arg15 = %arg0, %arg16 = %arg0) {
      %0 = arith.subi %arg5, %arg9 : index
      memref.store %arg2, %arg4[%0] : memref<8xf32>
      gpu.terminator
    }
    %token, %bodyResults = async.execute -> !async.value<f32> {
      async.yield %arg2 : f32
    }
    %token_0 = async.execute [%token] (%bodyResults as %arg5: !async.value<f32>) {
      memref.store %arg5, %arg4[%arg0] : memref<8xf32>
      async.yield
    }
    async.await %token_0 : !async.token
    return
  }
  omp.declare_reduction @add : f32 init {
  ^bb0(%arg0: f32):
    omp.yield(%arg0 : f32)
  } combiner {
  ^bb0(%arg0: f32, %arg1: f32):
    %0 = llvm.fsub %arg0, %arg1 : f32
    omp.yield(%0 : f32)
  }
  llvm.func @threads(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32, %arg3: i32) {
    omp.parallel {
      omp.atomic.read %arg0 = %arg1 : !llvm.ptr, !llvm.ptr, i32
      omp.wsloop reduction(@add %arg0 -> %arg4 : !llvm.ptr) {
        omp.loop_nest (%arg5) : i32 = (%arg2) to (%arg3) step (%arg2) {
          %2 = llvm.inline_asm "mov $0, %eax // pred: ^bb0", "=r,r" %arg5 : (i32) -> i32
          llvm.store %2, %arg4 : i32, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.switch %arg2 : i32, ^bb2 [
      0: ^bb1(%arg0 : !llvm.ptr),
      1: ^bb1(%arg1 : !llvm.ptr)
    ]
  ^bb1(%0: !llvm.ptr):  // 2 preds: ^bb0, ^bb0
    %1 = llvm.load %0 {alias_scopes = [#alias_scope]} : !llvm.ptr -> i32
    llvm.store %1, %arg1 {alias_scopes = [#alias_scope1]} : i32, !llvm.ptr
    llvm.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    llvm.return
  }
}

