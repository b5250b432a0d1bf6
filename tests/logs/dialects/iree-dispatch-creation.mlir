module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"local", [#hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {cpu = "generic", cpu_features = "", data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>, max_stack_allocation_size = 32768 : i64, native_vector_size = 16 : i64, target_triple = "x86_64-unknown-unknown-eabi-elf"}>]> : !hal.device
  util.func public @scale(%arg0: !hal.buffer_view) -> (!hal.buffer_view, !hal.buffer_view) attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @scale(%input0: tensor<8xf32>) -> (%output0: tensor<8xf32>, %output1: tensor<f32>)"}} {
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<8xf32>
    %1 = flow.dispatch.workgroups(%0) : (tensor<8xf32>) -> tensor<8xf32> =
        (%arg1: !iree_tensor_ext.dispatch.tensor<readonly:tensor<8xf32>>, %arg2: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xf32>>) {
      %5 = iree_tensor_ext.dispatch.tensor.load %arg1, offsets = [0], sizes = [8], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<8xf32>> -> tensor<8xf32>
      %6 = tensor.empty() : tensor<8xf32>
      %7 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%5 : tensor<8xf32>) outs(%6 : tensor<8xf32>) {
      ^bb0(%in: f32, %out: f32):
        %8 = arith.mulf %in, %in : f32
        linalg.yield %8 : f32
      } -> tensor<8xf32>
      iree_tensor_ext.dispatch.tensor.store %7, %arg2, offsets = [0], sizes = [8], strides = [1] : tensor<8xf32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xf32>>
      flow.return
    } count() -> (index, index, index) {
      %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice()
      flow.return %x, %y, %z : index, index, index
    }
    %2 = flow.dispatch.workgroups(%0) : (tensor<8xf32>) -> tensor<f32> =
        (%arg1: !iree_tensor_ext.dispatch.tensor<readonly:tensor<8xf32>>, %arg2: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>) {
      %cst = arith.constant 0.000000e+00 : f32
      %5 = iree_tensor_ext.dispatch.tensor.load %arg1, offsets = [0], sizes = [8], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<8xf32>> -> tensor<8xf32>
      %6 = tensor.empty() : tensor<f32>
      %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<f32>) -> tensor<f32>
      %8 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%5 : tensor<8xf32>) outs(%7 : tensor<f32>) {
      ^bb0(%in: f32, %out: f32):
        %9 = arith.addf %out, %in : f32
        linalg.yield %9 : f32
      } -> tensor<f32>
      iree_tensor_ext.dispatch.tensor.store %8, %arg2, offsets = [], sizes = [], strides = [] : tensor<f32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>
      flow.return
    } count() -> (index, index, index) {
      %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice()
      flow.return %x, %y, %z : index, index, index
    }
    %3 = hal.tensor.export %1 "output0" : tensor<8xf32> -> !hal.buffer_view
    %4 = hal.tensor.export %2 "output1" : tensor<f32> -> !hal.buffer_view
    util.return %3, %4 : !hal.buffer_view, !hal.buffer_view
  }
}