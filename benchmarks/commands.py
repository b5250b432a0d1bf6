"""The commands and the Python API, on the large logs."""

import tempfile

from benchmarks.logs import SMALL
from benchmarks.measure import ask, command, report

ALL_STATUSES = "import irstep, sys; [step.status for step in irstep.open(sys.argv[1]).steps]"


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


def listing(logs):
    for log in (*logs.large, logs.folder / "iree-bert-x10.log"):
        (seconds, memory), baseline = command("irstep", "list", log, "--json", runs=3), grep(log)
        what = f"`list --json`, {log.stem} ({log.stat().st_size / 1e6:,.0f} MB)"
        report(what, f"{seconds:.2f} s, {seconds / baseline:.1f}x, {memory:.0f} MB", f"grep {baseline:.2f} s")
    seconds, baseline = command("irstep", "patterns", logs.matmul)[0], grep(logs.matmul)
    report("`patterns`, triton-matmul", f"{seconds:.2f} s, {seconds / baseline:.1f}x", f"grep {baseline:.2f} s")
    python = f"bare Python {command('python', '-c', '')[0]:.3f} s"
    report("`list`, forward.log", f"{command('irstep', 'list', SMALL)[0]:.3f} s", python)
    report("`--help`", f"{command('irstep', '--help')[0]:.3f} s", python)


def questions(logs):
    for log in logs.large:
        step = middle_step(log)
        asked = {"why": (), "find": ("f64",), "history": (step, busiest_line(log, step)), "overview": ()}
        times = [f"`{name}` {command('irstep', name, log, *more, runs=3)[0]:.2f} s" for name, more in asked.items()]
        report(log.stem, ", ".join(times), f"`list` {command('irstep', 'list', log, runs=3)[0]:.2f} s")


def others(logs):
    with tempfile.TemporaryDirectory() as scratch:
        for log in (SMALL, logs.llama, logs.resnet):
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
        seconds = command("irstep", "list", logs.folder / name, runs=3)[0]
        plain = command(*baseline.split(), "-c", "IR Dump", logs.folder / name, runs=3)[0]
        report(f"`list`, {name}", f"{seconds:.2f} s", f"{baseline} {plain:.2f} s")


def stat(logs):
    seconds, baseline = command("irstep", "list", logs.bert, "--stat", runs=1)[0], grep(logs.bert)
    report("`list --stat`, iree-bert", f"{seconds:.1f} s, {seconds / baseline:.0f}x", f"grep {baseline:.2f} s")


def changes(logs):
    for log in (SMALL, logs.llama):
        step = next(each["step"] for each in ask("list", log)["steps"] if each["pass"] == "ConvertTorchToLinalg")
        seconds, diff = (command("irstep", name, log, step, "--json", runs=3)[0] for name in ("changes", "diff"))
        report(f"`changes`, to linalg, {log.stem}", f"{seconds:.2f} s, {seconds / diff:.2f}x", f"`diff` {diff:.2f} s")


def api(logs):
    for log in (SMALL, logs.resnet):
        seconds = command("python", "-c", ALL_STATUSES, log, runs=3)[0]
        listed = command("irstep", "list", log, "--json", runs=3)[0]
        report(f"Python API, every status, {log.stem}", f"{seconds:.2f} s", f"`list --json` {listed:.2f} s")
