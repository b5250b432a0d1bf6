from irstep.pipeline.steps import Caveat
from tests.helpers import read


def function(name, group=2, comment="nounwind"):
    body = f"define void @f() #0 {{\n  call void @g() #{group}\n  ret void\n}}\n"
    return f"; *** IR Dump After {name} on f ***\n; Function Attrs: {comment}\n{body}"


def last_step(text):
    log = read(text)
    return log.status(log.steps[-1]), log.caveats(log.steps[-1])


def test_another_number_that_the_dump_does_not_define_gets_a_note():
    assert last_step(function("A") + function("B", group=3)) == ("unchanged", [Caveat.UNDEFINED_NUMBERS])
    assert last_step(function("A") + function("B")) == ("unchanged", [])


def test_the_attributes_of_a_function_count_though_they_stand_in_a_comment():
    assert last_step(function("A") + function("B", comment="nofree nounwind"))[0] == "changed"
