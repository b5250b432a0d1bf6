"""Measures irstep through its commands and its screen. usage: python -m benchmarks FOLDER [SECTION ...]"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.logs import make_logs
from benchmarks.measure import command, cpu_seconds, key_to_frame, key_to_text, megabytes, p95
from tests.pseudo_terminal import Terminal

FOLDER = Path(sys.argv[1]).absolute()
LLAMA, BERT, MATMUL, RESNET = LOGS = [
    FOLDER / f"{n}.log" for n in ("torch-llama", "iree-bert", "triton-matmul", "iree-resnet")
]
SMALL = Path(__file__).parent.parent / "sample_logs/forward.log"
EMPTY_APP = "from textual.app import App; from textual.widgets import Static; App.compose = lambda _: [Static('ready')]; App().run()"  # noqa: E501
IR_ON_SCREEN = r"after \w[\s\S]*(?:%\w|lines the same)"


def report(what, result, beside=""):
    print(f"| {what} | {result} | {beside} |", flush=True)


def ask(*words):
    return json.loads(subprocess.run(["irstep", *map(str, words), "--json"], capture_output=True, check=True).stdout)


def grep(log):
    return command("grep", "-c", "IR Dump", log)[0]


def busiest_line(log, step):
    lines = ask("show", log, step)["text"].split("\n")
    ops = [number for number, line in enumerate(lines, 1) if line.lstrip().startswith("%") and "constant" not in line]
    return ops[len(ops) // 2]


def middle_step(log):
    changed = [
        step["step"] for step in ask("list", log)["steps"] if step["status"] == "changed" and "func" in step["target"]
    ]
    return changed[len(changed) // 2] if changed else 2


def until(shell_command, pattern, runs=7):
    seconds = []
    for _ in range(runs):
        with Terminal(f"exec {shell_command}") as terminal:
            seconds.append(terminal.prints(pattern) - terminal.started)
    return median(seconds)


def first_frame():
    empty = until(f'python -c "{EMPTY_APP}"', "ready")
    for log in (SMALL, *LOGS):
        seconds = until(f"irstep {log}", IR_ON_SCREEN)
        report(
            f"First frame with IR, {log.stem}", f"{seconds:.2f} s, {seconds / empty:.2f}x", f"empty app {empty:.2f} s"
        )


def listing():
    for log in (*LOGS, FOLDER / "iree-bert-x10.log"):
        (seconds, memory), baseline = command("irstep", "list", log, "--json", runs=3), grep(log)
        what = f"`list --json`, {log.stem} ({log.stat().st_size / 1e6:,.0f} MB)"
        report(what, f"{seconds:.2f} s, {seconds / baseline:.1f}x, {memory:.0f} MB", f"grep {baseline:.2f} s")
    seconds, baseline = command("irstep", "patterns", MATMUL)[0], grep(MATMUL)
    report("`patterns`, triton-matmul", f"{seconds:.2f} s, {seconds / baseline:.1f}x", f"grep {baseline:.2f} s")
    python = f"bare Python {command('python', '-c', '')[0]:.3f} s"
    report("`list`, forward.log", f"{command('irstep', 'list', SMALL)[0]:.3f} s", python)
    report("`--help`", f"{command('irstep', '--help')[0]:.3f} s", python)


def questions():
    for log in LOGS:
        step = middle_step(log)
        asked = {"why": (), "find": ("f64",), "history": (step, busiest_line(log, step)), "overview": ()}
        times = [f"`{name}` {command('irstep', name, log, *more, runs=3)[0]:.2f} s" for name, more in asked.items()]
        report(log.stem, ", ".join(times), f"`list` {command('irstep', 'list', log, runs=3)[0]:.2f} s")


def others():
    with tempfile.TemporaryDirectory() as scratch:
        for log in (SMALL, LLAMA, RESNET):
            compare = command("irstep", "compare", log, log, runs=3)[0]
            export = command("irstep", "export", log, "-o", f"{scratch}/page.html", "--force", runs=1)[0]
            split = command("irstep", "split", log, "-o", f"{scratch}/{log.stem}", "--changed", runs=1)[0]
            stat = command("irstep", "list", log, "--stat", runs=1)[0]
            times = (
                f"`compare` {compare:.2f} s, `export` {export:.2f} s, `split` {split:.2f} s, `list --stat` {stat:.2f} s"
            )
            report(log.stem, times)
    for name, baseline in (
        ("torch-llama.log.gz", "zgrep"),
        ("torch-llama-stamped.log", "grep"),
        ("resnet-tree", "grep -r"),
    ):
        seconds = command("irstep", "list", FOLDER / name, runs=3)[0]
        plain = command(*baseline.split(), "-c", "IR Dump", FOLDER / name, runs=3)[0]
        report(f"`list`, {name}", f"{seconds:.2f} s", f"{baseline} {plain:.2f} s")


def keys():
    def paced(terminal, sequence, pause):
        samples = []
        for key in sequence:
            samples.append(key_to_frame(terminal, key))
            terminal.rest(pause) if pause > 0.1 else time.sleep(pause)
        return f"{p95(samples) * 1000:.0f} ms"

    for log in (BERT, LLAMA):
        with Terminal(f"irstep {log}") as terminal:
            terminal.prints(IR_ON_SCREEN)
            key_to_frame(terminal, ":13\r" if log == LLAMA else ":23\r")
            terminal.rest(2)
            key_to_frame(terminal, "\t")
            scroll, page = paced(terminal, "j" * 100, 0.03), paced(terminal, "\x04" * 40, 0.03)
            step = paced(terminal, "JJJKKK" * 7, 0.3)
            report(f"Key to frame, p95, {log.stem}", f"line {scroll}, half page {page}, next step {step}")
            terminal.send("\t")
            (search,) = key_to_text(terminal, "\t/addf\r", r"/addf  \d+ of")
            (narrowed,) = key_to_text(terminal, ":filter cse\r", "Passes with cse")
            report(f"In the app, {log.stem}", f"search {search * 1000:.0f} ms, filter {narrowed * 1000:.0f} ms")
    with Terminal(f"irstep {FOLDER / 'iree-bert-x10.log'}") as terminal:
        terminal.prints(IR_ON_SCREEN)
        key_to_frame(terminal, ":23\r\t")
        time.sleep(0.5)
        report("Key to frame, p95, while scanning", f"line {paced(terminal, 'j' * 100, 0.03)}")


def jump():
    steps = [step["step"] for step in ask("list", LLAMA)["steps"] if step["pass"].startswith("CSE")]
    samples = []
    for _ in range(5):
        with Terminal(f"irstep {LLAMA}") as terminal:
            terminal.prints(IR_ON_SCREEN)
            terminal.send(":filter decompose\r")  # Out of sight, the step is not worked on ahead.
            terminal.rest(1)
            samples.append(key_to_text(terminal, f":{steps[-1]}\r", r"after CSE\w* [\s\S]*%\w", r"lines the same"))
    with tempfile.TemporaryDirectory() as scratch:
        for side in ("before", "after"):
            text = ask("show", LLAMA, steps[-1], *["--before"] * (side == "before"))["text"]
            Path(scratch, side).write_text(text)
        vim = f"vim -u NONE -N -n --cmd 'set shortmess+=F' -d {scratch}/before {scratch}/after"
        beside = f"vimdiff {until(vim, 'func.func'):.2f} s" if shutil.which("vim") else "vimdiff is not installed"
    text_at, diff_at = map(median, zip(*samples, strict=True))
    report(
        f"Jump to an unseen step of {text.count(chr(10)):,} lines", f"IR {text_at:.2f} s, diff {diff_at:.2f} s", beside
    )


def pipe():
    with tempfile.TemporaryDirectory() as scratch:
        os.mkfifo(fifo := f"{scratch}/pipe")
        with Terminal(f"irstep - < {fifo}") as terminal, open(fifo, "wb", buffering=0) as writer:
            terminal.prints("Waiting for more")
            terminal.send("G")
            started = time.perf_counter()
            with subprocess.Popen(["cat", BERT], stdout=writer) as producer:
                while producer.poll() is None:
                    terminal.read(0.005)
            rate = BERT.stat().st_size / 1e6 / (time.perf_counter() - started)
            terminal.rest(2)
            delays = []
            for number in range(20):
                since, started = len(terminal.output), time.perf_counter()
                body = f"func.func @late() {{\n  %0 = arith.constant {number} : i32\n}}\n\n"
                writer.write(f"// -----// IR Dump After Late{number}x (late) //----- //\n{body}".encode())
                delays.append(terminal.prints(f"after Late{number}x", since) - started)
                terminal.rest(0.3)
            terminal.rest(2)
            used = cpu_seconds(terminal.pid)
            time.sleep(5)
            idle = (cpu_seconds(terminal.pid) - used) / 5
    report("Following a pipe", f"{rate:,.0f} MB/s, new step in {median(delays) * 1000:.0f} ms, idle {idle:.1%} CPU")


def memory():
    with Terminal(f"irstep {BERT}") as terminal:
        terminal.prints(IR_ON_SCREEN)
        terminal.rest(2)
        sizes = []
        for number in range(1, 1001):
            key_to_text(terminal, "J", r"after \w")
            del terminal.output[:]
            sizes += [megabytes(terminal.pid)] * (number % 10 == 0)
    quarters = ", ".join(f"{max(sizes[start : start + 25]):.0f}" for start in range(0, 100, 25))
    report("Stepping through 1,000 steps, all processes", f"peak by quarter: {quarters} MB")


SECTIONS = {each.__name__: each for each in (first_frame, listing, keys, jump, pipe, memory, questions, others)}

if __name__ == "__main__":
    make_logs(FOLDER)
    print("| What | Result | Baseline |\n|---|---|---|")
    for name in sys.argv[2:] or SECTIONS:
        SECTIONS[name]()
