from irstep.pipeline.steps import Caveat
from tests.helpers import constant, dump, module, read

KERNELS = module(constant(1)).replace("module", "gpu.module @kernels", 1)
WHOLE = module(KERNELS, constant(2, "g"))


def both(name, ir):
    return dump(name, ir, "Before") + dump(name, ir)


def test_a_pass_on_another_thread_is_no_child():
    inside = both("Child", constant(1)) + both("Other", constant(2, "g"))
    log = read(both("A", WHOLE) + dump("Parent", KERNELS, "Before") + inside + dump("Parent", KERNELS))
    assert [(step.name, step.parent.name) for step in log.steps if step.parent] == [("Child", "Parent")]


def test_an_inliners_child_is_in_doubt_unless_it_has_both_dumps():
    inside = dump("CSE", constant(1)) + both("CSE", constant(2, "g"))
    log = read(dump("Inliner", WHOLE, "Before") + inside + dump("Inliner", WHOLE))
    assert [step.caveats for step in log.steps[1:]] == [(Caveat.INLINER_CHILD,), ()]
