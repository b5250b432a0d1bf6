"""Show what a step did. With a range, show what changed from after its first step to after its last.

examples: irstep diff forward.log 7
          irstep diff forward.log 3..9
"""

import argparse

from irstep.cli.arguments import add_log, read_log, step_range


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("steps", metavar="STEP[..STEP]", type=step_range)
    parser.add_argument("--exact", action="store_true", help="compare the text, value names and all")
    parser.add_argument("--constants", action="store_true", help="print huge constants whole")
    parser.add_argument("--locations", action="store_true", help="print loc(...)")


def run(options: argparse.Namespace) -> None:
    from irstep.cli.output import print_json, print_lines
    from irstep.report.document import Options
    from irstep.report.step_view import complete, step_document, unified_lines

    log = read_log(options)
    base, step = map(log.step, options.steps)
    document, sides = step_document(log, step, Options("unified", options.exact, options.constants), base)
    complete(document, sides)
    if not options.json:
        print_lines(unified_lines(document, options.locations))
        return
    answer = {"step": step.number, "rows": [], "notes": [caveat.value for caveat in log.caveats(step) if base is step]}
    if diff := document.diff:
        answer.update(rows=list(diff.rows()), ops=diff.ops, dialects=diff.dialects, **diff.counts._asdict())
    print_json({**answer, "compared": bool(diff), "attributes_compared": bool(diff and diff.attributes_compared)})
