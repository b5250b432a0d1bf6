"""A diff that may hold work which no printed pass did says so."""

import pytest

from irstep.pipeline.steps import Caveat
from tests.helpers import constant, dump, module, read


def caveats(*dumps):
    log = read("".join(dumps))
    return log.caveats(log.steps[-1])


def machine(when, name, operand):
    return (
        f"# *** IR Dump {when} {name} ({name.lower()}) ***:\n# Machine code for function f: IsSSA\n\n"
        f"bb.0:\n  RET {operand}\n\n# End machine code for function f.\n\n"
    )


def test_a_change_in_llc_is_sure_only_between_the_pass_s_own_dumps():
    first = machine("After", "Slots", "killed $eax")
    assert caveats(first, machine("After", "Greedy", "$eax")) == [Caveat.UNPRINTED_PASSES]
    assert caveats(first, machine("After", "Greedy", "killed $eax")) == []
    assert caveats(machine("Before", "Greedy", "killed $eax"), machine("After", "Greedy", "$eax")) == []


def llvm_module(title, *functions):
    text = "".join(f"\ndefine void @{name}() {{\n  ret void\n}}\n" for name in functions)
    return f"; *** IR Dump After {title} ***\n; ModuleID = 'a'\n{text}"


@pytest.mark.parametrize(
    ("title", "expected"),
    [("SROAPass on f", [Caveat.DELETED_FUNCTIONS]), ("GlobalDCEPass on [module]", []), ("InlinerPass on (f)", [])],
)
def test_a_pass_on_one_function_does_not_delete_another(title, expected):
    assert caveats(llvm_module("A on [module]", "f", "g"), llvm_module(title, "f")) == expected


def test_the_count_of_rounds_is_the_work_of_the_parent():
    def in_round(number, value):
        return module(constant(value)).replace(
            "{", f"attributes {{iree.fixedpoint.iteration = {number} : index}} {{", 1
        )

    assert caveats(dump("A", in_round(0, 1)), dump("B", in_round(1, 1))) == [Caveat.PARENTS_MARK]
    assert caveats(dump("A", in_round(0, 1)), dump("B", in_round(0, 2))) == []
