import pytest

from irstep.pipeline.focus import steps_on
from irstep.pipeline.log import Log
from irstep.pipeline.paths import path_text
from tests.helpers import constant, dump, keep_only, module, raw, read, source_of


def paths(log):
    return [path_text(log.path(step)) for step in log.steps]


def holding(first_line, *ops):
    return module(*ops).replace("module", first_line, 1)


def initializer(name):
    return f"util.initializer {{\n  util.store @{name}\n}}\n"


def scoped(name, op, ir):
    return f"// -----// IR Dump After {name} ({name.lower()}) ('{op}' operation) //----- //\n{ir}\n"


def test_an_unnamed_inner_module_is_not_the_top_one():
    found = {path.split("/", 1)[-1] for path in paths(read(raw("iree-both"))) if path.endswith("module")}
    assert "module" in found
    assert any(path.startswith("hal.executable @") and path.endswith("/module") for path in found)


@pytest.mark.parametrize("when", [b"After", b"Before"])
def test_half_of_the_dumps_give_the_paths_of_all_of_them(when):
    assert sorted(paths(read(keep_only(raw("iree-both"), when)))) == sorted(paths(read(raw("iree-both"))))


def test_module_scope_gives_the_paths_that_plain_dumps_give():
    assert paths(read(raw("22-scope"))) == paths(read(raw("22-after")))


def test_unnamed_siblings_are_numbered():
    log = read(dump("A", module(initializer("a"), initializer("b"))) + dump("B", initializer("b")))
    assert paths(log) == ["module", "module/util.initializer#2"]


def test_under_module_scope_a_pipeline_visits_unnamed_siblings_in_order():
    whole = module(initializer("a"), initializer("b"))
    log = read("".join(scoped(name, "util.initializer", whole) for name in "ABAABA"))
    assert paths(log) == ["module/util.initializer"] * 3 + ["module/util.initializer#2"] * 3


def test_under_module_scope_the_sibling_that_changed_is_the_one():
    before, after = (module(initializer("a"), initializer(name)) for name in "bc")
    log = read(scoped("A", "builtin.module", before) + scoped("B", "util.initializer", after))
    assert paths(log)[1] == "module/util.initializer#2"


def test_a_path_is_filled_in_when_the_module_is_printed():
    log = Log(source := source_of(""))

    def grow(text):
        source.append(text.encode())
        log.feed(text.encode())
        log.settle()
        return log.refresh()

    grow("".join(dump(name, constant(1)) for name in "ABCD"))
    assert paths(log)[0] == ".../func.func @f"
    assert 0 in grow(dump("E", module(holding("gpu.module @kernels", constant(1)))))
    assert paths(log)[0] == "module/gpu.module @kernels/func.func @f"


def test_the_steps_on_a_symbol_are_those_inside_it_and_follow_its_functions_through_linking():
    first, tenth, helper = constant(1, "d_1_matmul"), constant(2, "d_10_matmul"), constant(3, "helper")
    apart = module(holding("hal.executable @d_1", first, helper), holding("hal.executable @d_10", tenth))
    linked = module(holding("hal.executable @linked", first, tenth))
    dumps = [apart, first, tenth, holding("hal.executable @d_1", first), linked, tenth, first]
    log = read("".join(dump(f"P{index}", ir) for index, ir in enumerate(dumps)))
    assert [step.number for step in steps_on(log, "@d_1")] == [2, 4, 7]


def test_under_module_scope_a_step_says_when_only_the_order_chose_its_op():
    before, after = (module(initializer("a"), initializer(name)) for name in "bc")
    dumps = [("builtin.module", before), ("util.initializer", before), ("util.initializer", after)]
    log = read("".join(scoped("A", op, ir) for op, ir in dumps))
    assert [log.certainty(step).is_proven for step in log.steps] == [True, False, True]


def test_under_module_scope_a_pass_on_the_module_parts_two_pipelines():
    whole = module(initializer("a"), initializer("b"))
    ops = ["util.initializer"] * 2 + ["builtin.module"] + ["util.initializer"] * 2
    found = paths(read("".join(scoped("A", op, whole) for op in ops)))
    assert found[:2] == found[3:] == ["module/util.initializer", "module/util.initializer#2"]


def test_a_function_of_the_same_name_in_an_executable_that_was_there_before_is_not_followed():
    first, other = holding("hal.executable @a", constant(1, "helper")), holding("hal.executable @b", constant(2, "own"))
    moved = module(holding("hal.executable @b", constant(2, "own"), constant(1, "helper")))
    dumps = [module(first, other), constant(2, "own"), constant(1, "helper"), moved, constant(1, "helper")]
    log = read("".join(dump(f"P{index}", ir) for index, ir in enumerate(dumps)))
    assert [step.number for step in steps_on(log, "a")] == [3]


def test_a_function_that_a_pass_made_is_placed_by_the_next_dump_of_the_module():
    dumps = [module(constant(1)), constant(2, "new"), module(constant(1), holding("gpu.module @k", constant(2, "new")))]
    log = read("".join(dump(name, ir, "Before") for name, ir in zip("ABC", dumps, strict=True)))
    assert paths(log)[1] == "module/gpu.module @k/func.func @new"


def test_a_named_op_is_placed_by_its_name_though_its_contents_changed():
    before, after = (holding("gpu.module @k", constant(1, name)) for name in "fg")
    log = read(dump("A", before) + dump("B", module(holding("module @inner", after))))
    assert paths(log)[0] == "module/module @inner/gpu.module @k"
