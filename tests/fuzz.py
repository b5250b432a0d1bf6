"""Coverage-guided fuzzing. usage: python -m tests.fuzz scanner|trace|reader [libFuzzer options]"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["irstep"]):
    from tests.fuzz_targets import SEEDS, TARGETS

with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(SEEDS[sys.argv[1]]()):
        Path(corpus, str(number)).write_bytes(seed)
    options = ["-max_len=4096", "-timeout=10", "-artifact_prefix=build/", *sys.argv[2:]]
    Path("build").mkdir(exist_ok=True)
    atheris.Setup([sys.argv[0], corpus, *options], TARGETS[sys.argv[1]])
    atheris.Fuzz()
