module {
  hw.module.extern private @Ram(in %clk : i1, in %address : i8, out data : i8)
  hw.module private @Sub(in %a : i8, in %b : i8, out o : i8) {
    %0 = comb.sub %a, %b : i8
    hw.output %0 : i8
  }
  hw.module @Top(in %clk : i1, in %x : i8, in %y : i8, out o : i8) {
    sv.always posedge %1 {
      sv.if %2 {
        sv.fwrite %fd, "%d // %x\0A"(%count) : i8
      }
    }
    %count = seq.compreg %s.o, %clk : i8
    %s.o = hw.instance "s" @Sub(a: %count: i8, b: %ram.data: i8) -> (o: i8)
    %ram.data = hw.instance "ram" @Ram(clk: %clk: i1, address: %y: i8) -> (data: i8)
    %fd = hw.constant 2 : i32
    %1 = comb.xor %clk, %2 : i1
    %2 = comb.icmp ult %x, %y : i8
    hw.output %s.o : i8
  }
}
