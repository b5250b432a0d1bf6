import pytest

from tests.helpers import constant, dump, raw, read, statuses
from tests.log.test_wrappers import FORMS

ROOTS = {
    "region on a later line": "%0 = toy.while(%i = %x) : i1\ncond {\n  toy.yield %i\n} do {\n  toy.yield %i\n}\n",
    "indented region": "%0 = toy.reduce(%x) : i1\n  reducer(%a: i1) {\n  toy.yield %a\n}\n",
    "list of ports": "hw.module @m(\n  in %a: i1,\n  in %b: i1\n) {\n  hw.output\n}\n",
    "list of values": "util.global @g = #util.composite<2xi8, [\n  dense<1> : tensor<1xi8>,\n]>\n",
    "list after the region": '"toy.box"() ({\n  "toy.end"() : () -> ()\n}) {parts = [\n  1,\n]} : () -> ()\n',
    "brackets in a string": 'memref.global @g : memref<1xi8> {note = "{ ( < // ["}\n',
    "comparison": "toy.set @g {set = affine_set<(d0) : (d0 <= 3, d0 >= 0)>}\n",
}


@pytest.mark.parametrize("form", [None, "timestamps", "crlf", "double spaced"])
@pytest.mark.parametrize("root", ROOTS)
def test_an_op_of_several_lines_is_read_whole(root, form):
    data = (dump("A", ROOTS[root]) + "and then other text\n").encode()
    log = read(FORMS[form](data) if form else data)
    assert log.steps[0].after_dump.body.closed
    assert log.texts.shown(log.steps[0].after).split() == ROOTS[root].encode().split()


def test_a_region_that_opens_at_the_margin_inside_a_function():
    function = "func.func @f() {\n  toy.switch %x\ncase 1 {\n    toy.yield\n  }\n  return\n}\n"
    log = read(dump("A", function))
    assert log.texts.shown(log.steps[0].after).split() == function.encode().split()


def test_text_right_after_the_closing_brace_is_not_part_of_the_op():
    log = read(dump("A", constant(1) + "  indented chatter\n") + dump("B", constant(1) + "next {\n"))
    assert statuses(log) == ["unknown", "unchanged"]


def test_a_generic_op_cut_anywhere_in_its_last_line_is_unfinished():
    whole = raw("22-generic")
    whole = whole[: whole.index(b"\n}) : () -> ()") + len(b"\n}) : () -> ()")]
    assert statuses(read(whole)) == ["unknown"]
    for missing in range(1, len(b"}) : () -> ()")):
        assert statuses(read(whole[:-missing])) == ["unfinished"], missing


@pytest.mark.parametrize("ending", ["} loc(#lo", "} {a = tensor<4x", '} loc(#loc)\n#loc = loc("a.ml', "} ->"])
def test_a_custom_op_cut_in_its_last_line_is_unfinished(ending):
    cut = dump("B", "module {\n" + ending).rstrip()
    assert statuses(read(dump("A", "module {\n}\n") + cut)) == ["unknown", "unfinished"]


@pytest.mark.parametrize("width", [80, 120, 157])
def test_lines_that_a_terminal_broke_are_joined_again(width):
    def on_screen(line):
        if b"IR Dump" in line:
            return line
        return b"\n".join(line[start : start + width] for start in range(0, len(line), width))

    clean = read(raw("forward"))
    copied = read(b"\n".join(map(on_screen, raw("forward").split(b"\n"))))
    assert statuses(copied) == statuses(clean)
    for step, clean_step in zip(copied.steps, clean.steps, strict=True):
        assert copied.texts.shown(step.after).split() == clean.texts.shown(clean_step.after).split()


def test_ops_pasted_without_their_function_are_all_compared():
    ops = "%0 = toy.a : i32\n%1 = toy.b %0 {{n = {}}} : i32\n"
    assert statuses(read(dump("A", ops.format(1)) + dump("B", ops.format(2)))) == ["unknown", "changed"]


@pytest.mark.parametrize("form", [None, "timestamps", "double spaced"])
def test_debug_info_aliases_stand_among_the_locations_after_the_op(form):
    aliases = '#di_file = #llvm.di_file<"a.c" in "">\n#loc = loc("a.c":1:1)\n#sp = #toy.sp<#di_file>\n'
    ir = "module {\n} loc(#loc1)\n" + aliases + "#loc1 = loc(fused<#sp>[#loc])\n"
    data = dump("A", ir + "#map = affine_map<() -> ()>\nmodule {\n}\n").encode()
    log = read(FORMS[form](data) if form else data)
    assert log.texts.ir(log.steps[0].after_dump).decode() == ir
