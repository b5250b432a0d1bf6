from irstep.log.actions import read_actions


def running(name, op, *lines):
    begins = (
        f"[thread t] begins (no breakpoint) Action `pass-execution` running `{name}` on Operation `{op}` ({op} @f)`"
    )
    return [begins, *lines, "[thread t] completed `pass-execution`"]


def attempt(pattern):
    return f"[thread t] begins (no breakpoint) Action `apply-pattern pattern: {pattern} (%0 = toy.add %a : i32)`"


def test_attempts_are_counted_across_passes_as_the_debug_counter_counts_them():
    child = running("Child", "func.func", attempt("(anonymous namespace)::B"))
    inner, outer = read_actions(running("Parent", "module", attempt("A"), *child, attempt("C")))
    assert [each[:3] for each in inner.attempts] == [("(anonymous namespace)::B", "toy.add", "%0 = toy.add %a : i32")]
    assert (inner.attempts_before, len(outer.attempts)) == (1, 2)
    assert [each.pattern[-1] for each in outer.all_attempts] == ["A", "B", "C"]
