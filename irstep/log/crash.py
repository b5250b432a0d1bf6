"""Reads the report of a crash: the assertion, the command line and the stack."""

import re
from typing import NamedTuple

from irstep.log.marks import CRASH

_MESSAGE = re.compile(
    r"(Assertion [`'].*' failed|Assertion failed: .*|LLVM ERROR: .*|UNREACHABLE executed.*|Segmentation fault.*"
    r"|Fatal Python error.*|terminate called .*|A signal was caught.*)"
)
_ARGUMENTS = re.compile(r"(?:Program arguments|^Args): (.*)", re.M)
_FRAME = re.compile(r" *#?\d+ +(?:(\S+) +)?(0x[0-9a-fA-F]{8,}) ?(.*)")
_RUNNING_PASS = re.compile(r"""\d+\.\s+Running pass ['"](.*?)['"] on""")
_PASS_FRAME = re.compile(r"(\w+)(?:<.*>)?::runOn(?:Operation|Function|Module)\(\)")
_SIGNAL_HANDLING = re.compile(
    r"PrintStackTrace|SignalHandler|RunSignalHandlers|CleanupOnSignal|libc\.so|libpthread|libsystem_|_sigtramp"
    r"|pthread_kill|\b(?:raise|abort|gsignal)\b|__assert|llvm_unreachable_internal|report_fatal_error|__restore_rt"
)
_MOST_LINES_BETWEEN = 6


class Frame(NamedTuple):
    text: str
    line: int
    is_named: bool


class Crash(NamedTuple):
    message: str
    line: int
    last_line: int
    command: str
    frames: tuple[Frame, ...]
    """Those below the signal handling."""
    running_pass: str | None
    """As LLVM's own pass managers name it."""

    @property
    def pass_in_frames(self) -> str | None:
        names = (found[1] for frame in self.frames if (found := _PASS_FRAME.search(frame.text)))
        return next((name for name in names if "Adaptor" not in name), None)


def command_in(text: str) -> str:
    found = _ARGUMENTS.search(text)
    return found[1].strip() if found else ""


def read_crash(text: bytes, line: int) -> Crash:
    """`text` starts at the first line of the report."""
    message, command, running, last = "", "", None, line
    frames: list[Frame] = []
    previous = ""
    for number, raw in enumerate(text.split(b"\n"), line):
        current = raw.decode(errors="replace")
        if number - last > _MOST_LINES_BETWEEN or "IR Dump" in current:
            break
        if frame := _FRAME.match(current):
            library, address, function = frame.groups()
            text_of_frame = f"{function or address} ({library})" if library else function or address
            frames.append(Frame(text_of_frame, number, is_named=bool(function) and not function.startswith("(/")))
        elif found := _RUNNING_PASS.match(current.strip()):
            running = found[1]
        elif found := _MESSAGE.search(current):
            if frames and not found[1].startswith("Segmentation"):
                break
            message = message or found[1]
        elif previous.startswith("terminate called") and "what():" in current:
            message += ": " + current.partition("what():")[2].strip()
        elif not (CRASH.search(raw) or command_in(current) or "Stack dump" in current):
            continue
        command, last, previous = command or command_in(current), number, current
    handling = [index for index, frame in enumerate(frames[:16]) if _SIGNAL_HANDLING.search(frame.text)]
    # The frames that start the program are in libc too, so only an unbroken run from the top counts.
    skipped = 0
    for index in handling:
        skipped = index + 1 if index - skipped <= 4 and index < len(frames) - 3 else skipped
    return Crash(message or "crashed with no message", line, last, command, tuple(frames[skipped:]), running)
