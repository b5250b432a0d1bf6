"""Print the IR after a step, or before it.

example: irstep show forward.log 7 --before > input.mlir
"""

import argparse

from irstep.cli.arguments import add_log, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int)
    parser.add_argument("--before", action="store_true", help="print the step's input")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.sides import cut_off_text
    from irstep.cli.output import print_json, print_text, say
    from irstep.ir.display import inert

    log = read_log(options)
    step = log.step(options.step)
    version = step.before if options.before else step.after
    own_dump_is_that_side = options.before != bool(step.after_dump)
    ir = log.texts.shown(version) if version else cut_off_text(log, step) if own_dump_is_that_side else None
    notes = [caveat.value for caveat in log.caveats(step)]
    text = None if ir is None else ir.decode(errors="replace").rstrip("\n")
    if options.json:
        print_json({"step": step.number, "text": text, "notes": notes})
        return
    if text is None or not version:
        say(f"step {step.number}: {' '.join(notes)}")
    if text is not None:
        print_text("\n".join(map(inert, text.split("\n"))))
