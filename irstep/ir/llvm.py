"""Respells LLVM IR and machine IR, line for line, so that the one reader sees their numbered things as values."""

import re

_LABEL = re.compile(rb"^([\w$.-]+):(?: +;.*)?$", re.M)
_METADATA = re.compile(rb"!(?=\d)")
_GROUP_DEFINITION = re.compile(rb"^attributes #(\d+) =", re.M)
_GROUP = re.compile(rb" #(?=\d)")
_SLOT_INDEX = re.compile(rb"^\d+B\t", re.M)
_MACHINE_LABEL = re.compile(rb"^(bb\.\d+)", re.M)
_MACHINE_BLOCK_NAME = re.compile(rb"(%bb\.\d+)\.[\w.$-]+")
METADATA_PREFIX = b"md$"


def is_machine_ir(text: bytes) -> bool:
    return text.startswith(b"# Machine code")


def respell(text: bytes) -> bytes:
    if is_machine_ir(text):
        return _MACHINE_BLOCK_NAME.sub(rb"\1", _MACHINE_LABEL.sub(rb"%\1 = BLOCK ", _SLOT_INDEX.sub(b"", text)))
    text = _METADATA.sub(b"%" + METADATA_PREFIX, _LABEL.sub(rb"%\1 = label", text))
    return _GROUP.sub(b" %group$", _GROUP_DEFINITION.sub(rb"%group$\1 = attributes", text))
