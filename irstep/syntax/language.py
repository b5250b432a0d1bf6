"""The languages that a dump can be written in. Each dump carries one, and two languages are never compared."""


class Language:
    """What differs between languages. There is one object for each, so they compare with `is`."""

    def __init__(self, constant: str, name: str, suffix: str) -> None:
        self._constant = constant
        self.name = name
        self.suffix = suffix
        """Of a file that holds it."""

    def __repr__(self) -> str:
        return self._constant

    def __reduce__(self) -> str:
        """Pickled by name, so that it is the same object in the process that receives it."""
        return self._constant


MLIR = Language("MLIR", "MLIR", ".mlir")
LLVM_IR = Language("LLVM_IR", "LLVM IR", ".ll")
MACHINE_IR = Language("MACHINE_IR", "machine IR", ".mir")
