"""Measures irstep through its commands and its screen. usage: python -m benchmarks FOLDER [SECTION ...]"""

import sys
from pathlib import Path

from benchmarks.attaching import attaching, trying
from benchmarks.bug_reports import bisect, reduce, source
from benchmarks.commands import api, changes, diff, listing, others, questions, stat
from benchmarks.growth import growth
from benchmarks.logs import Logs, make_logs
from benchmarks.origins.score import origins
from benchmarks.reruns import reruns
from benchmarks.screen import first_frame, jump, keys, long_lines, memory, pipe, tree
from benchmarks.weights import weights

SECTIONS = (
    first_frame,
    listing,
    keys,
    jump,
    tree,
    pipe,
    memory,
    long_lines,
    questions,
    diff,
    changes,
    stat,
    api,
    growth,
    others,
    source,
    reduce,
    bisect,
    reruns,
    attaching,
    trying,
    weights,
    origins,
)

folder, *wanted = sys.argv[1:]
by_name = {section.__name__: section for section in SECTIONS}
logs = Logs(Path(folder).absolute())
make_logs(logs.folder)
print("| What | Result | Baseline |\n|---|---|---|")
for name in wanted or by_name:
    by_name[name](logs)
