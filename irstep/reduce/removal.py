"""Removes ops, and keeps the rest both valid and alive: a pass would erase an op whose results nobody uses."""

from collections import defaultdict
from collections.abc import Collection
from enum import Enum, auto

from irstep.reduce.functions import Results, change_results, is_function, is_return, returns_of
from irstep.reduce.repair import repaired
from irstep.reduce.tree import Op, Value, lost_values, replace_ops, replace_uses, terminator, used_values, walk

_SHAPED_TYPES = (b"tensor<", b"memref<", b"vector<")


class Users(Enum):
    """What the users of a removed op read in its place."""

    READ_ITS_INPUT = auto()
    """The nearest value of that type that fed the op. Two ops stay connected while the chain between them goes."""
    READ_AN_ARGUMENT = auto()


def removable_ops(parent: Op) -> list[Op]:
    """The ops directly inside, less the terminators."""
    ops: list[Op] = []
    for block in parent.blocks:
        ops += block.ops[:-1] if terminator(parent, block) else block.ops
    return ops


def constants_in(root: Op) -> list[Op]:
    """The ops that need no input, and the ops made from scalar ones alone, such as a list of strides.

    Many patterns match only a constant operand. So these go when their last user does, and not before.
    """
    constants = []
    scalars: set[Value] = set()
    for op in walk(root):
        if op.results and not op.regions and scalars.issuperset(op.operands):
            constants.append(op)
            if not op.operands:
                scalars.update(result for result in op.results if not is_shaped(result))
    return constants


def is_shaped(value: Value) -> bool:
    """Also true of a dialect's own kind, such as `!torch.vtensor<[2],f32>`."""
    return any(kind in value.type for kind in _SHAPED_TYPES)


def used_constants(root: Op) -> list[Op]:
    """To be returned does not count as a use."""
    used = {value for op in walk(root) if not is_return(op) for value in op.operands}
    return [op for op in constants_in(root) if not used.isdisjoint(op.results)]


def merge_constants(root: Op, keys: Collection[int]) -> Op:
    """The users of each of these read the function's first constant of that type, if that is another one."""
    replacements = {}
    for function in filter(is_function, walk(root)):
        at_top = {op.key for op in function.blocks[0].ops}
        first: dict[bytes, Value] = {}
        for op in used_constants(function):
            result = op.results[0]
            if op.key in keys and result.type in first:
                replacements[result] = first[result.type]
            elif op.key in at_top:
                first.setdefault(result.type, result)
    return tidied(replace_uses(root, replacements), used_values(root))


def remove_ops(root: Op, keys: Collection[int], users: Users) -> Op:
    doomed = _without_needed_symbols(root, set(keys))
    if not doomed:
        return root
    used_before = used_values(root)
    smaller = _without(root, doomed)
    if users is Users.READ_ITS_INPUT:
        smaller = replace_uses(smaller, _inputs_in_place(root, doomed))
    return tidied(smaller, used_before)


def users_of_computed_constants(root: Op) -> list[int]:
    computed = {result for op in constants_in(root) if op.operands for result in op.results}
    ops = (op for parent in walk(root) for op in removable_ops(parent))
    return [op.key for op in ops if not computed.isdisjoint(op.operands)]


def remove_ops_but_not_constants(root: Op, keys: Collection[int]) -> Op:
    """For when the fault is in folding a constant, as in a division by zero."""
    return _with_orphans_returned(_without(root, set(keys)), used_values(root))


def tidied(root: Op, used_before: set[Value]) -> Op:
    """Finishes an edit: the constants that lost their users go, and the other ops that did are returned."""
    return _with_orphans_returned(_without_orphaned_constants(root, used_before), used_before)


def _with_orphans_returned(root: Op, used_before: set[Value]) -> Op:
    orphans = used_before - used_values(root)
    return repaired(change_results(root, lambda function: _results(function, orphans)))


def _without(root: Op, keys: set[int]) -> Op:
    return replace_ops(root, lambda op: [] if op.key in keys else [op])


def _without_needed_symbols(root: Op, doomed: set[int]) -> set[int]:
    """A symbol stays while an op that stays refers to it."""
    by_symbol = defaultdict(list)
    for op in walk(root):
        if op.key in doomed and op.symbol is not None:
            by_symbol[op.symbol].append(op)
    pending = [root] if by_symbol else []
    while pending:
        op = pending.pop()
        pending += [child for child in op.children if child.key not in doomed]
        for _, symbol in op.symbols_used():
            needed = by_symbol.pop(symbol, [])
            doomed -= {each.key for each in needed}
            pending += needed
    return doomed


def _inputs_in_place(root: Op, doomed: set[int]) -> dict[Value, Value]:
    """Constants and function arguments are never put in place: they connect nothing, and constants would fold."""
    unfit = {result for op in constants_in(root) for result in op.results}
    for function in filter(is_function, walk(root)):
        unfit.update(function.blocks[0].arguments)
    nearest_by_type: dict[Value, dict[bytes, Value]] = {}
    for op in walk(root):
        if op.key not in doomed:
            continue
        nearest: dict[bytes, Value] = {}
        for operand in reversed(op.operands):
            if operand in nearest_by_type:
                nearest |= nearest_by_type[operand]
            elif operand not in unfit:
                nearest[operand.type] = operand
        nearest_by_type |= dict.fromkeys(op.results, nearest)
    return {value: nearest[value.type] for value, nearest in nearest_by_type.items() if value.type in nearest}


def _without_orphaned_constants(root: Op, used_before: set[Value]) -> Op:
    while True:
        used = used_values(root)
        unused = (op for op in constants_in(root) if used.isdisjoint(op.results))
        orphans = {op.key for op in unused if not used_before.isdisjoint(op.results)}
        if not orphans:
            return root
        root = _without(root, orphans)


def _results(function: Op, orphans: set[Value]) -> Results:
    returns = returns_of(function)
    lost = set(lost_values(function))
    indexes = range(len(returns[0].operands))
    kept = [index for index in indexes if not all(each.operands[index] in lost for each in returns)]
    if not indexes:  # It may be a kernel, which must not return anything.
        return Results(kept)
    # The entry block comes before every return, so each of them sees its values.
    visible = (result for op in function.blocks[0].ops for result in op.results)
    return Results(kept, [value for value in visible if value in orphans])
