"builtin.module"() ({
  "func.func"() ({
  ^bb0(%arg0: f32):
    %0 = "math.absf"(%arg0) {fastmath = #arith.fastmath<none>} : (f32) -> f32
    "func.return"(%0) : (f32) -> ()
  }) {function_type = (f32) -> f32, sym_name = "f"} : () -> ()
  "func.func"() ({
  ^bb0(%arg0: f64):
    %0 = "math.absf"(%arg0) {fastmath = #arith.fastmath<none>} : (f64) -> f64
    "func.return"(%0) : (f64) -> ()
  }) {function_type = (f64) -> f64, sym_name = "g"} : () -> ()
}) : () -> ()

