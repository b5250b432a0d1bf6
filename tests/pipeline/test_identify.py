"""Which op a dump shows, where several have its name."""

import pytest

from irstep.certainty import Certainty
from irstep.pipeline import same_name
from tests.helpers import constant, dump, function, module, read, statuses


def initializer(*lines):
    return "util.initializer {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def positions(log):
    return [log.path(step)[-1].position for step in log.steps[1:]]


def executable(name, *functions):
    inner = module(*functions).replace("module", "builtin.module", 1)
    variant = module(inner).replace("module", "hal.executable.variant @cpu", 1)
    return module(variant).replace("module", f"hal.executable @{name}", 1)


@pytest.mark.parametrize("count", [3, 40])
def test_the_op_that_shares_most_symbols_is_taken(count):
    def storing(n, verb="store"):
        return initializer("call @common()", f"{verb} @g{n}")

    order = [count - 1, 0, count // 2]
    log = read(dump("A", module(*map(storing, range(count)))) + "".join(dump("B", storing(n, "set")) for n in order))
    assert positions(log) == order
    assert all(log.certainty(step).is_proven for step in log.steps)


@pytest.mark.parametrize("count", [3, 40])
def test_without_symbols_the_op_that_shares_most_lines_is_taken_and_the_step_says_so(count):
    whole = module(*(initializer(f"toy.a {n}", f"toy.b {n}") for n in range(count)))
    log = read(dump("A", whole) + dump("B", initializer(f"toy.a {count - 1}", "toy.c")))
    assert positions(log) == [count - 1]
    assert log.certainty(log.steps[1]) is Certainty.INFERRED


def test_symbols_count_for_more_than_lines():
    whole = module(initializer("store @a"), initializer("store @a"), initializer("toy.x", "toy.y", "store @b"))
    assert positions(read(dump("A", whole) + dump("B", initializer("toy.x", "toy.y", "set @a")))) == [0]


@pytest.mark.parametrize("count", [3, 40])
def test_one_pass_on_equal_ops_takes_them_in_turn(count):
    log = read(dump("A", module(*[initializer("toy.a")] * count)) + dump("B", initializer("toy.b")) * count)
    assert positions(log) == list(range(count))
    assert set(statuses(log)[1:]) == {"changed"}


def test_a_tie_goes_to_the_next_op_only_when_the_pipeline_starts_over():
    whole = module(initializer("toy.a", "toy.x 0"), initializer("toy.a", "toy.x 1"))
    passes = "".join(dump(name, initializer("toy.b", f"toy.x {n}")) for n in (0, 1) for name in "BC")
    assert positions(read(dump("A", whole) + passes)) == [0, 0, 1, 1]


def test_a_pipeline_that_repeats_its_first_pass_stays_on_its_op():
    whole = module(initializer("toy.x 0"), initializer("toy.x 1"))
    assert positions(read(dump("A", whole) + "".join(dump(name, initializer("toy.x 0")) for name in "BCB"))) == [0] * 3


@pytest.mark.parametrize("line", ["store @g{}", "toy.use {}"])
def test_unnamed_ops_that_are_printed_before_their_module_are_not_compared_with_each_other(line):
    both = [initializer(line.format(n)) for n in (0, 1)]
    log = read("".join(dump(name, each) for each in both for name in "AB") + dump("C", module(*both)))
    assert statuses(log)[:4] == ["unknown", "unchanged"] * 2
    assert [log.path(step)[1].position for step in log.steps[:4]] == [0, 0, 1, 1]


def test_a_declaration_that_another_executable_has_does_not_move_a_module_there():
    kernel = "func.func private @kernel()\n"
    whole = module(executable("a", kernel, constant(1, "in_a")), executable("b", constant(2, "in_b")))
    log = read(dump("A", whole) + dump("B", module(kernel, function("call @helper()", name="in_b"))))
    assert log.path(log.steps[1])[1].symbol == "b"


def test_a_function_names_its_module_whatever_else_the_module_refers_to():
    calls = [f"call @{name}()" for name in "xyz"]
    whole = module(executable("a", function(*calls, name="in_a")), executable("b", constant(2, "in_b")))
    log = read(dump("A", whole) + dump("B", module(function(*calls, name="in_b"))))
    assert log.path(log.steps[1])[1].symbol == "b"


def test_a_new_executable_does_not_take_in_the_top_module():
    dumps = [
        module(constant(1), aliases="#a = 1\n"),
        executable("a", constant(1)),
        module(executable("a", constant(1))),
    ]
    log = read("".join(dump(name, ir, "Before") for name, ir in zip("ABC", dumps, strict=True)))
    assert [len(log.path(step)) for step in log.steps] == [1, 2, 1]


def test_each_dump_is_compared_with_a_few_ops_however_many_share_its_name(monkeypatch):
    comparisons = []
    likeness = same_name.likeness
    monkeypatch.setattr(same_name, "likeness", lambda *pair: comparisons.append(pair) or likeness(*pair))
    many = [initializer("call @common()", f"store @g{n}") for n in range(200)]
    read(dump("A", module(*many)) + "".join(dump("B", each) for each in many))
    assert 200 <= len(comparisons) < 4 * 200


def test_a_loose_op_without_symbols_is_followed_through_its_pipeline():
    assert statuses(read(dump("A", initializer("toy.a")) + dump("B", initializer("toy.b")))) == ["unknown", "changed"]


def test_loose_variants_of_one_name_are_different_ops_when_they_hold_different_functions():
    first, second = (module(constant(1, name)).replace("module", "hal.executable.variant @cpu", 1) for name in "fg")
    assert statuses(read(dump("A", first) + dump("B", second))) == ["unknown", "unknown"]


def test_an_executable_does_not_take_in_a_loose_variant_that_only_has_the_name_of_its_own():
    variant = module(constant(1, "in_b")).replace("module", "hal.executable.variant @cpu", 1)
    log = read(dump("A", variant) + dump("B", executable("a", constant(2, "in_a"))))
    assert statuses(log) == ["unknown", "unknown"]
    assert "a" not in [level.symbol for level in log.path(log.step(1))]
