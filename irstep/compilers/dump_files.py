"""How compilers name the files that they dump their stages to."""

_TRITON_STAGES = (".source", ".ttir", ".ttgir", ".llir")


def stage_of(suffix: str) -> int:
    """Orders files that differ only in their suffix. Triton's `kernel.ttir` comes before its `kernel.llir`."""
    return _TRITON_STAGES.index(suffix) if suffix in _TRITON_STAGES else len(_TRITON_STAGES)
