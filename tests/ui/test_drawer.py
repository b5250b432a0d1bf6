from irstep.source.source import open_source
from tests.helpers import FAILED, FAILED_CONVERSION, FORWARD, LOGS, TRACES, greedy_block, raw


async def test_from_a_step_down_to_one_rewrites_diff_and_back(opened):
    async with opened(TRACES) as user:
        await user.types("/ConvertTritonToTritonGPU", "enter", "J")
        await user.sees("applied", "+ inserted", "before the rewrite")
        first = user.ir.document.texts[1].title
        await user.types("J", "enter")
        assert user.ir.is_active and user.ir.document.texts[1].title != first
        await user.types("escape", "escape")
        await user.sees("after ConvertTritonToTritonGPU", gone="+ inserted")


async def test_a_rewrite_is_shown_with_the_aliases_of_its_step(opened):
    async with opened(TRACES) as user:
        await user.types("/ConvertTritonToTritonGPU", "enter", "J", "J", "enter")
        await user.sees("before the rewrite")
        after = user.ir.document.texts[1].lines.text
        assert after.count(b"#ttg.blocked<") == 1 and b"#blocked>" in after


async def test_declined_attempts_come_with_one_key_and_nodes_close(opened):
    async with opened(FAILED_CONVERSION) as user:
        await user.types("enter")
        await user.sees("SlowLoad on toy.load  rolled back", "applied, then rolled back", gone="FastLoad")
        await user.types("space", "d")
        await user.sees("FastLoad on toy.load  declined: the address is not aligned")
        await user.types("g", "g", "h")
        await user.sees("toy.load  illegal", gone="FastLoad")


async def test_an_inserted_op_leads_to_its_fate(opened):
    async with opened(
        greedy_block("toy.a", 1, "Make", "Insert  : 'toy.b'(0x20)") + greedy_block("toy.b", 32, "Later")
    ) as user:
        await user.types("enter", "j", "enter")
        await user.waits(lambda: user.drawer.current and "Later" in user.drawer.current.text)


async def test_with_no_trace_the_pane_says_how_to_get_one(opened):
    async with opened(FORWARD) as user:
        await user.types("r")
        await user.sees("--debug-only=greedy-rewriter", "irstep run")


async def test_an_action_log_fills_the_drilldown_with_unknown_outcomes(opened):
    async with opened(LOGS / "torch-actions.log", actions=str(LOGS / "torch-actions.actions")) as user:
        await user.types("g", "g", "r")
        await user.sees("DecomposeAtenSoftmaxIntOp", "  unknown", "--tool")


async def test_the_pattern_table_sorts(opened):
    async with opened(TRACES) as user:
        await user.types("space", "P")
        by_applied = user.drawer.line(3).text
        await user.types("space", "s")
        await user.sees("by tried")
        assert user.drawer.line(3).text != by_applied


async def test_each_line_of_why_is_a_jump_target(opened):
    async with opened(FAILED) as user:
        await user.types("space", "w", "/introduced by", "enter")
        assert user.step == 5 and "torch.aten.max.dim" in user.line
        await user.types("ctrl+o", "space", "w", "enter")
        await user.sees("Log of step 12")
        assert "! failed.mlir" in user.drawer.current.text


async def test_diagnostics_are_reached_with_a_key(opened):
    async with opened(
        raw("failed").replace(
            b"// -----// IR Dump After Decomp", b"a.mlir:1:1: warning: hm\n// -----// IR Dump After Decomp"
        )
    ) as user:
        await user.types("[", "e")
        await user.sees("warning: hm")
        await user.types("space", "l", "]", "e")
        assert "warning: hm" in user.drawer.current.text
        await user.types("]", "e")
        assert user.step == 12


async def test_history_find_and_the_gutter(opened):
    async with opened(FORWARD) as user:
        await user.types(":13", "tab", "/math.exp", "space", "g")
        await user.sees("12 ConvertTorchToLin")
        await user.types("space", "h")
        await user.sees("created", "torch.aten.softmax.int")
        await user.types(":find softmax", "j", "enter")
        assert user.step == 5


async def test_a_search_that_never_ends_is_cancelled(opened):
    async with opened(FORWARD) as user:
        await user.types("tab")
        await user.pilot.press(*r"/(.*.*)*QQ", "enter")
        await user.sees("searching")
        await user.types("escape", "J")
        assert user.step == 12


async def test_the_slowest_pass(opened):
    log = raw("22-timing").replace(b"%)  SymbolDCE", b"%)  Other\n    9.5000 ( 99.0%)  SymbolDCE")
    async with opened(log) as user:
        await user.types("space", "T")
        await user.sees("SymbolDCE took 9.50s")


async def test_statistics_are_on_the_timeline(opened):
    async with opened(raw("iree-statistics")) as user:
        await user.sees("num-cse'd=1")


async def test_comparing_steps_through_both_logs(opened, tmp_path):
    (other := tmp_path / "other.log").write_bytes(raw("forward").replace(b"math.exp", b"math.exp2"))
    async with opened(FORWARD, other=open_source([str(other)])) as user:
        await user.sees(
            "The first dumps that both logs have are the same", "First to diverge: ConvertTorchToLinalg", "math.exp2"
        )
        await user.types("J")
        await user.sees("B: other.log after 13")


async def test_a_risky_option_is_shown_and_runs_only_once_it_is_allowed(opened, tmp_path):
    calls = tmp_path / "calls"
    tool = tmp_path / "toy-opt"
    tool.write_text(f'#!/bin/sh\n[ "$1" = --help-hidden ] && exec echo "  --log-actions-to"\necho "$@" >> {calls}\n')
    tool.chmod(0o755)
    calls.touch()
    header = "// -----// IR Dump Before LocationSnapshot: snapshot-op-locations{filename=notes.txt} //----- //"
    async with opened(f"{header}\nmodule {{\n}}\n\n", tool=str(tool)) as user:
        await user.types(":allow")
        await user.sees("no rerun is waiting")
        await user.types("enter", "enter", "y")
        await user.sees("compiler was not run", "filename=notes.txt", ":allow")
        assert "notes.txt" not in calls.read_text()
        await user.types(":allow")
        await user.sees(gone="compiler was not run")
        assert "filename=notes.txt" in calls.read_text()
