"""The search, against a script that acts as a compiler. Real ones are tried in the end-to-end tests."""

import pytest

from irstep.analysis.bisect import Bisection
from irstep.analysis.replay import Replay
from irstep.errors import IrstepError
from irstep.rerun.tool import Tool, UserTest
from tests.helpers import constant, dump, module, read

# It makes 5 attempts on @callee and then 9 on @f. The 3rd and the 8th of those each add 1 to its constant.
COMPILER = r"""
begins='[thread t] begins (no breakpoint) Action'
attempts() {
  echo "$begins \`pass-execution\` running \`A\` on Operation \`func.func\` (func.func @$1() {...})\`"
  for n in $(seq "$2"); do echo "$begins \`apply-pattern pattern: $1$n (toy.op %x)\`"; done
  echo '[thread t] completed `pass-execution`'
}
case "$*" in
  --help-hidden) echo --log-actions-to --mlir-debug-counter; exit;;
  *--log-actions-to*) attempts callee 5; attempts f 9; attempts last 2; exit;;
esac
count=$(echo "$*" | sed 's/.*count=\([0-9]*\).*/\1/')
cat >&2 <<END
// -----// IR Dump After A (a) //----- //
func.func @f(%x: i32, %y: i32) {
  %0 = arith.constant $(((count >= 8) + (count >= 13))) : i32
  return
}

END
"""


@pytest.fixture
def tool(program):
    return Tool(program(COMPILER))


def log_with_result(value):
    return read(dump("Top", module(constant(0), constant(7, "g"))) + dump("A", constant(value)))


def test_the_attempts_that_changed_the_op_are_found_in_order(tool):
    log = log_with_result(2)
    replay = Replay(log, log.step(2), tool)
    progress = []
    effects = list(replay.effects(progress.append))
    assert [replay.execution.attempts[each.attempt - 1].pattern for each in effects] == ["f3", "f8"]
    assert effects[1].sides[:2] == (constant(1).encode(), constant(2).encode())
    assert (progress[0], replay.replayed) == ("0 of 9 attempts replayed", 9)


def test_a_replay_that_gives_another_result_is_refused(tool):
    log = log_with_result(3)
    with pytest.raises(IrstepError, match="logged result"):
        list(Replay(log, log.step(2), tool).effects())


def test_the_time_limit_holds_for_the_whole_search(tool, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    log = log_with_result(2)
    effects = Replay(log, log.step(2), tool).effects()
    assert next(effects).attempt == 3
    monkeypatch.setattr("irstep.analysis.replay.time.monotonic", lambda: float("inf"))
    with pytest.raises(IrstepError, match="of 9 attempts replayed"):
        list(effects)


def test_bisect_tests_the_whole_program_after_a_rewrite(tool):
    test = UserTest(["sh", "-c", 'grep -q "^  func.func @g" "$0" || exit 200; ! grep -q "constant 2" "$0"'])
    bisection = Bisection(log_with_result(2), test)
    list(bisection.find_step())
    trials = list(bisection.find_rewrite(tool))
    assert bisection.rewrite.attempt.pattern == "f8"
    assert len(trials) == 1  # Attempts that change nothing are not tested.
