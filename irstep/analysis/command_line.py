"""The passes that a compiler's command line names. The line is only ever read, never run."""

import re

_DRIVER_OPTION = re.compile(
    r"(?:o|debug|debug-only|split-input-file|verify-.*|allow-unregistered-dialect|color|emit.*|dump-.*|log-.*"
    r"|(?:mlir-)?(?:print|disable|elide|timing|pass-|pretty|output|debug|enable).*|load-.*|no-implicit-module)$"
)
_OPTIONS = re.compile(r"\{[^{}]*\}")
_PASS_IN_PIPELINE = re.compile(r"([\w-]+)(?=[,)]|$)")


def passes_named(command: str) -> list[str]:
    """In order; empty if the line names a whole pipeline, or is not of an `opt` tool, whose options are passes."""
    while _OPTIONS.search(command):
        command = _OPTIONS.sub("", command)
    tool, *words = command.split() or [""]
    if "opt" not in tool.rpartition("/")[2]:
        return []
    passes = []
    for word in words:
        name, _, value = word.lstrip("-").partition("=")
        if name in ("pass-pipeline", "passes"):
            passes += _PASS_IN_PIPELINE.findall(value.strip("'\""))
        elif word.startswith("-") and name and not _DRIVER_OPTION.match(name):
            passes.append(name)
    return [] if any("pipeline" in name for name in passes) else passes
