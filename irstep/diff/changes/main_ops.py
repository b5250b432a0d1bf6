"""Tells the ops that do a change's work from its checks, casts and arithmetic on sizes."""

from irstep.compilers.ops import ends_a_region, is_cast, reads_only_the_shape
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.gather import Members


def main_added(change: Members, after: DiffSide) -> list[int]:
    """The added ops that carry data from the inputs to the result: not the checks, nor the arithmetic on sizes."""
    ops = after.working(change.added)
    on_the_way = _fed_by_inputs(ops, set(change.added), after) & _feeding_results(ops, after)
    main = [op for op in ops if op in on_the_way and not ends_a_region(after.names[op])]
    without_casts = [op for op in main if not is_cast(after.names[op])]
    if ops and not main and all(is_cast(after.names[op]) for op in ops):
        return [value for value in after.reads(ops[0]) if value in change.added] or ops
    return without_casts or main or ops or change.added[-1:]


def _fed_by_inputs(ops: list[int], own: set[int], after: DiffSide) -> set[int]:
    def is_input(value: int) -> bool:
        return value not in own and not after.is_number(value)

    fed: set[int] = set()
    for op in ops:
        # What inner regions read is looked at once, with their outermost op.
        is_inner = after.outer_op(op) is not None
        values = map(after.behind, after.program.operands[op]) if is_inner else after.reads(op)
        is_fed = any(value in fed or is_input(value) for value in values)
        if is_fed and not reads_only_the_shape(after.names[op]):
            fed.add(op)
    return fed


def _feeding_results(ops: list[int], after: DiffSide) -> set[int]:
    """If nothing is left for later ops, all of them count: they are there for their effects."""
    end = max(map(after.program.last_line, ops), default=0)
    feeding = {op for op in ops if after.last_uses.get(op, 0) > end}
    if not feeding:
        return set(ops)
    yields = {op for op in ops if ends_a_region(after.names[op])}
    for op in reversed(ops):
        if op in feeding or op in yields:
            feeding.update(map(after.behind, after.program.operands[op]))
    return feeding


def checks_on_constants(change: Members, after: DiffSide) -> set[int]:
    """The added ops that neither read an input nor help to compute a result. How many there are depends on the rank."""
    ops = after.working(change.added)
    return set(ops) - _fed_by_inputs(ops, set(change.added), after) - _feeding_results(ops, after)
