import json

import pytest

from irstep.analysis.bisect import Bisection
from irstep.cli.main import main
from irstep.errors import IrstepError
from irstep.report.bisect import bisect_as_json, bisect_lines
from irstep.rerun.tool import UserTest
from tests.helpers import LOGS, constant, dump, module, raw, read

SUMS = LOGS / "reruns/sums.log"
FUSED = "memref<1xi32>"


def bisect(text, script):
    log = read(text)
    bisection = Bisection(log, UserTest(["sh", "-c", script, "test"]))
    list(bisection.find_step())
    words = "\n".join(line.text for line in bisect_lines(log, bisection))
    return bisect_as_json(bisection), words


def test_the_test_gets_the_whole_program_and_no_unchanged_step():
    script = f'[ "$(grep -c func.func "$1")" = 3 ] || exit 200; ! grep -q "{FUSED}" "$1"'
    answer, words = bisect(SUMS.read_bytes(), script)
    log = read(SUMS.read_bytes())
    assert "first fails after step 8, AffineLoopFusion on func.func @add_then_copy.  (proven by a rerun)" in words
    assert f"+   %alloc = memref.alloc() : {FUSED}" in words
    assert "unchanged" not in {log.status(log.step(each["step"])) for each in answer["tested"]}


def test_a_skipped_neighbour_leaves_the_answer_open():
    script = f'case "$1" in */step8.mlir) exit 125;; esac; ! grep -q "{FUSED}" "$1"'
    answer, words = bisect(SUMS.read_bytes(), script)
    assert (answer["first_bad"], answer["undecided"], answer["certainty"]) == (9, [8], "inferred")
    assert "first fails" not in words


def test_a_test_that_always_passes_or_fails_blames_no_step():
    both = dump("A", module(constant(1)), "Before") + dump("A", module(constant(2)))
    assert bisect(both, "true")[0]["first_bad"] is None
    answer, words = bisect(both, "echo no such runner; exit 127")
    assert answer["first_bad"] is None
    assert "check the test itself. It failed before step 1 with: no such runner" in words


def test_the_first_step_is_proven_bad_by_testing_its_input():
    both = dump("A", module(constant(1)), "Before") + dump("A", module(constant(2)))
    answer, _ = bisect(both, 'grep -q "constant 1" "$1"')
    assert (answer["first_bad"], answer["last_good"], answer["certainty"]) == (1, 0, "proven by a rerun")


def test_a_pass_is_tested_after_the_passes_that_it_runs():
    child = dump("Child", constant(1), "Before") + dump("Child", constant(2))
    text = dump("Inliner", module(constant(1)), "Before") + child + dump("Inliner", module(constant(3)))
    assert bisect(text, 'grep -q "constant 1" "$1"')[0]["first_bad"] == 2
    assert bisect(text, '! grep -q "constant 3" "$1"')[0]["first_bad"] == 1


def test_a_program_that_the_log_shows_only_in_part_proves_nothing():
    answer, words = bisect(dump("A", constant(1)) + dump("B", constant(2)), 'grep -q "constant 1" "$1"')
    assert (answer["first_bad"], answer["certainty"]) == (2, "inferred")
    assert "--input" in words


def test_only_the_longest_compile_is_searched():
    text = (LOGS / "reruns/crash-repro.log").read_bytes() + SUMS.read_bytes()
    answer, words = bisect(text, f'grep -q @main "$1" || exit 200; ! grep -q "{FUSED}" "$1"')
    assert answer["first_bad"] == 10
    assert "2 compiles" in words


def test_a_log_with_no_result_is_refused():
    with pytest.raises(IrstepError, match="--mlir-print-ir-after-all"):
        bisect(dump("A", constant(1), "Before"), "true")


def test_a_test_that_aborts_still_gives_what_was_found(capfd, program, tmp_path):
    test = program(f"[ -e {tmp_path}/ran ] && exit 200; touch {tmp_path}/ran")
    assert main(["bisect", str(SUMS), "--json", "--steps", "2..13", "--", test, "{}"]) == 1
    printed = capfd.readouterr()
    assert [each["verdict"] for each in json.loads(printed.out)["tested"]] == ["good"]
    assert json.loads(printed.out)["notes"][0].startswith("The search was stopped")
    assert "status 200" in printed.err


def test_a_step_whose_diff_may_hold_other_work_is_not_proven_bad():
    text = dump("Top", module(constant(1))) + dump("Canonicalizer", constant(2)) + dump("Inliner", module(constant(2)))
    answer, words = bisect(text, 'grep -q "constant 1" "$1"')
    assert (answer["first_bad"], answer["certainty"]) == (2, "inferred")
    assert "The inliner edits" in words


def test_steps_that_cannot_be_tested_stay_suspects():
    log = read(raw("opt-after"))
    last_on_module = [step for step in log.steps if step.on_top and log.status(step) == "changed"][-1]
    answer, words = bisect(raw("opt-after"), f'case "$1" in */step{last_on_module.number}.ll) exit 1;; esac')
    assert answer["undecided"]
    assert "-print-module-scope" in words
