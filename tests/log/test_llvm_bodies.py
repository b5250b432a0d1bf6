import lzma

from irstep.log.headers import LOST_DUMP
from irstep.syntax.language import MACHINE_IR
from tests.helpers import LOGS, read, statuses


def generated(name):
    path = next((LOGS / "formats").glob(f"{name}.log*"))
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


def test_patches_of_machine_ir_read_like_whole_dumps():
    patches, wholes = read(generated("llc-diff")), read(generated("llc-changed"))
    changed = [step for step in patches.steps if patches.status(step) == "changed"]
    assert len(changed) == len(patches.steps) - statuses(wholes).count("unchanged")
    for step in changed:
        assert step.after_dump.language is MACHINE_IR
        assert patches.texts.shown(step.after) == wholes.texts.shown(wholes.step(step.number).after)


def test_a_loop_pass_under_function_scope_shows_its_function():
    log = read(generated("loop-func-scope"))
    on_loops = [step for step in log.steps if step.header.unit.startswith("loop")]
    assert {step.after_dump.body.op for step in on_loops} == {"define"}
    assert {log.status(step) for step in log.steps} == {"changed", "unchanged"}


def test_the_legacy_manager_names_its_unit_under_module_scope():
    log = read(generated("llc-module-scope"))
    assert "unfinished" not in statuses(log)
    assert log.steps[1].after_dump.body.op == "module"
    assert f"@{log.steps[1].header.unit}(".encode() in log.texts.shown(log.steps[1].after)


def test_a_pass_that_deleted_its_loop_is_a_step_though_it_has_no_dump():
    log = read(generated("lost-dump"))
    assert [step.name for step in log.steps if step.header.verdict == LOST_DUMP] == ["LoopDeletionPass"]


def test_a_module_cut_in_its_last_line_is_unfinished():
    whole = "; *** IR Dump After A on [module] ***\n; ModuleID = 'm'\ndeclare void @f(i32, i32)"
    assert statuses(read(whole)) == ["unknown"]
    assert statuses(read(whole[:-3])) == ["unfinished"]
