"""Why a program that was put together from dumps may differ from the one that the compiler had."""

from enum import Enum


class Doubt(Enum):
    """The value is the sentence that users read."""

    NO_MODULE = (
        "The log has no dump of the module around this op. Give irstep --input, or add --mlir-print-ir-module-scope."
    )
    LATER_DUMP = (
        "Part of the program is taken from a later dump, so later passes may have changed it. "
        "Give irstep --input, or add --mlir-print-ir-before-all."
    )
    NOT_IN_MODULE = (
        "The nearest dump of the module lacks this op, so the op was added at its end. "
        "Add --mlir-print-ir-module-scope."
    )
    STALE = (
        "A pass ran whose result the log does not show, so part of the program is out of date. "
        "Add --mlir-print-ir-after-all."
    )
