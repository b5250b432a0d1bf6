"""The benchmark's section. A change that holds the true source among others is vague: neither exact nor wrong."""

from concurrent.futures import ProcessPoolExecutor
from statistics import mean

from benchmarks.measure import report
from benchmarks.origins.record import record
from tests.diff.changes.located import step_in

MOST_WRONG = 10
TUNED = {
    "attention": "x86 rdna upstream",
    "two_layers": "mi200",
    "residual": "zen upstream",
    "perceptron": "mi200 cuda upstream",
    "classifier": "vmvx arm mi300",
    "root_mean_square": "vulkan zen upstream",
    "depthwise": "zen cuda upstream",
    "running_sum": "mi300",
    "variance": "rdna upstream",
    "dynamic_matmul": "arm mi200",
    "dynamic_softmax": "x86 mi300 upstream",
    "quantised": "cuda x86",
    "halves": "mi300 vulkan",
    "padded": "rdna arm",
    "loop": "vulkan x86",
    "softmax": "sm80 gfx942 gfx1100",
    "norm": "sm80 sm90 gfx1100",
    "gram": "sm90 gfx942",
    "scan": "sm80 gfx942",
    "flash": "sm80 gfx942",
    "gelu": "sm90 gfx1100",
    "flip": "sm80 gfx942",
    "mixer": "x86 mi300 upstream",
    "upsample": "arm rdna upstream",
    "embedding": "zen cuda upstream",
    "sorted": "x86 mi200",
    "entropy": "sm80 gfx942",
    "rotate": "sm90 gfx1100",
    "recurrent": "zen mi300 upstream",
    "grouped": "x86 rdna upstream",
}
UNTUNED = {
    "cosine": "zen rdna cuda upstream",
    "strided": "x86 arm mi300 upstream",
    "distances": "arm cuda vmvx upstream",
    "nearest": "sm80 gfx942",
    "blur": "sm90 gfx1100",
}
"""Once a fault is fixed with the help of one of these, it moves to TUNED, and a new one takes its place."""


def origins(logs):
    for title, targets in (("tuned to", TUNED), ("not tuned to", UNTUNED)):
        folders = [logs.folder / "origins" / f"{model}:{each}" for model in targets for each in targets[model].split()]
        new = [folder for folder in folders if not folder.exists()]
        with ProcessPoolExecutor() as pool:
            list(pool.map(record, new, (folder.name for folder in new)))
            files = sorted(file for folder in folders for file in folder.iterdir())
            scores = dict(zip(files, pool.map(percentages, files), strict=True))
        exact, wrong = map(mean, zip(*scores.values(), strict=True))
        bad = [file for file in files if scores[file].wrong > MOST_WRONG]
        result = f"{exact:.0f}% exact, {wrong:.1f}% wrong; {len(bad)} passes over {MOST_WRONG}% wrong"
        report(f"Sources of new ops, {len(files)} passes that irstep was {title}", result)
        for file in bad:
            report(f"{file.stem} on {file.parent.name}", f"{scores[file].wrong:.0f}% wrong")


def percentages(file):
    return step_in(file.read_bytes()).percentages()
