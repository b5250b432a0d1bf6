"""A step by itself: its input as a valid file, and the pipeline that runs just its pass."""

import os
import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from irstep.errors import IrstepError
from irstep.ir.outline import OpSpan, op_bounds
from irstep.ir.units import Unit, cut, find_path, paths
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Caveat, Step
from irstep.pipeline.versions import Version
from irstep.rerun.reproducer import Reproducer
from irstep.syntax.language import MLIR

_SYMBOL = re.compile(rb'@("[^"\n]*"|[\w$.-]+)')
_RESOURCE = re.compile(rb'dense_resource<("[^"\n]*"|[^>\n]+)>')
_BLOB = re.compile(rb'^ +("[^"\n]*"|[^\s:]+): ("0x\w*")', re.M)
_EMPTY_OPTION = re.compile(r"(?<!\S)[\w-]+=(?!\S)")
_MOST_MODULES_TRIED = 8


def reproduce(log: Log, step: Step) -> Reproducer:
    header = step.header
    if not header or header.llvm or header.when == "Inside":
        raise IrstepError(f"step {step.number} is not an execution of an MLIR pass")
    if not step.before or Caveat.ONLY_PARTS in step.caveats:
        raise IrstepError(f"the log does not show the input of step {step.number}; add --mlir-print-ir-before-all")
    if not header.argument:
        raise IrstepError(f"the header of step {step.number} does not give the command-line name of {header.name}")
    warnings = [caveat.value for caveat in step.caveats if caveat is not Caveat.PARENT]
    text, nesting = standalone(log, step, step.before, warnings)
    if Caveat.PARENT in step.caveats:
        warnings.append("This pass runs other passes, and the log shows its input only after they ran.")
    options = " ".join(_EMPTY_OPTION.sub("", header.options or "").split())
    pipeline = header.argument + (f"{{{options}}}" if options else "")
    for op in reversed(nesting):
        pipeline = f"{op if '.' in op else 'builtin.' + op}({pipeline})"
    if header.options is None:
        warnings.append("This header form does not show the pass's options, so it runs with its defaults.")
    return Reproducer(text, pipeline, tuple(warnings))


def standalone(log: Log, step: Step, version: Version, warnings: list[str]) -> tuple[bytes, list[str]]:
    """A side of a step as a valid file, and the names of the ops from the top down to the one that the pass ran on."""
    if step.language is not MLIR:
        return log.texts.shown(version), []
    if step.on_top:
        text = log.texts.shown(version, blobs=False)
        path = find_path(text, Unit(step.op[0].removeprefix("builtin."), step.op[1], b"", 0), MLIR)
        if path and len(path) > 1:
            text = _pruned(text, path, text[path[-1].start : path[-1].end], log, step)
        nesting = [entry.op for entry in path] if path else ["module"]
    else:
        text, nesting = _in_context(log, step, version, warnings)
    return text + _blobs(log, step, text, warnings), nesting


def write_reproducer(reproducer: Reproducer, tool: str, folder: Path) -> list[str]:
    """Writes input.mlir and run.sh, and gives the command."""
    if os.path.basename(tool) == "iree-compile":
        tool = os.path.join(os.path.dirname(tool), "iree-opt")
    tool = os.path.abspath(tool) if os.sep in tool else tool
    pipeline = f"--pass-pipeline={reproducer.pipeline}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "input.mlir").write_bytes(reproducer.text)
    script = folder / "run.sh"
    words = [shlex.quote(tool), '"$(dirname "$0")/input.mlir"', shlex.quote(pipeline), '"$@"']
    script.write_text(f"#!/bin/sh\nexec {' '.join(words)}\n", encoding="utf-8")
    script.chmod(0o755)
    return [tool, str(folder / "input.mlir"), pipeline]


def _modules_near(log: Log, step: Step) -> Iterator[Version]:
    """The dumps of the whole program: first those before the step, latest first, then those after."""
    for index in chain(range(step.number - 1, -1, -1), range(step.number, len(log.steps))):
        each = log.steps[index]
        finished = each.after_dump and step.dump and each.after_dump.span.start < step.dump.span.start
        for version in (each.after, each.before) if finished else (each.before, each.after):
            if version and each.on_top and each.run == step.run:
                yield version
    if log.given_input:
        yield Version.of(log.given_input)


def _in_context(log: Log, step: Step, version: Version, warnings: list[str]) -> tuple[bytes, list[str]]:
    op = log.texts.expanded(version)
    like = Unit(*step.op, op, 0)
    for module in islice(_modules_near(log, step), _MOST_MODULES_TRIED):
        text = log.texts.shown(module, blobs=False)
        path = find_path(text, like, MLIR)
        if path and len(path) > 1 and path[-1].op == like.op:
            inner = b"builtin." + op if like.op == "module" else op
            return _pruned(text, path, _indented(inner, len(path) - 1), log, step), [entry.op for entry in path]
    missing = {name.decode(errors="replace") for name in _SYMBOL.findall(op)} - {p[-1].symbol for p in paths(op, MLIR)}
    if missing:
        warnings.append(f"The log has no dump of the module that defines @{', @'.join(sorted(missing))}.")
    return b"module {\n" + _indented(op, 1) + b"}\n", ["module", like.op]


def _pruned(module: bytes, path: tuple[OpSpan, ...], op: bytes, log: Log, step: Step) -> bytes:
    """The module with `op` in its place, less the functions that it does not need, which the pass would run on too."""
    target, holder = path[-1], path[1]
    kept = {holder: module[holder.start : target.start] + op + module[target.end : holder.end]}
    entries = [each for each in paths(module, MLIR) if len(each) == 2]
    skeleton, position = [], 0
    for _, entry in entries:
        skeleton.append(module[position : entry.start])
        position = entry.end
    skeleton.append(module[position:])
    by_symbol = {each[1].symbol.encode(): each for each in entries}
    pending = [kept[holder], *skeleton]
    while pending:
        for name in _SYMBOL.findall(pending.pop()):
            if (needed := by_symbol.get(name.strip(b'"'))) and needed[1] not in kept:
                kept[needed[1]] = _latest(log, step, cut(module, needed, MLIR))
                pending.append(kept[needed[1]])
    return b"".join(part + kept.get(each[1], b"") for part, each in zip(skeleton, entries, strict=False)) + skeleton[-1]


def _latest(log: Log, step: Step, unit: Unit) -> bytes:
    for earlier in reversed(log.steps[: step.number - 1]):
        if earlier.on_top:
            break
        if earlier.op == (unit.op, unit.symbol) and earlier.after:
            return _indented(log.texts.expanded(earlier.after), 1)
    return _indented(unit.text, 1)


def _indented(op: bytes, depth: int) -> bytes:
    return b"".join(b"  " * depth + line for line in op.splitlines(keepends=True))


@lru_cache(maxsize=2)
def _blobs_in(resources: bytes) -> dict[bytes, bytes]:
    return dict(_BLOB.findall(resources))


def _blobs(log: Log, step: Step, text: bytes, warnings: list[str]) -> bytes:
    """A function dump parses without its weights and says nothing, so they are fetched from a dump that has them."""
    wanted = set(_RESOURCE.findall(text[: op_bounds(text)[1]]))
    if b"__elided__" in wanted or b"elided_large_const" in text:
        warnings.append("The log lacks the constants that were elided. Leave out --mlir-elide-elementsattrs-if-larger.")
    wanted.discard(b"__elided__")
    found: dict[bytes, bytes] = {}
    for module in islice(_modules_near(log, step), _MOST_MODULES_TRIED):
        if wanted <= found.keys():
            break
        found = _blobs_in(log.texts.resources(module.dump)) | found
    if lacking := wanted - found.keys():
        warnings.append(
            f"The log lacks {len(lacking)} resource blobs; give --input, or add --mlir-print-ir-module-scope."
        )
    entries = b",\n".join(b"      %s: %s" % (name, blob) for name, blob in found.items() if name in wanted)
    return b"\n{-#\n  dialect_resources: {\n    builtin: {\n%s\n    }\n  }\n#-}\n" % entries if entries else b""
