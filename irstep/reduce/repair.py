"""Makes a program valid again after an edit has taken away the definitions of values."""

from irstep.reduce.functions import adjustable_functions, arguments_of, can_take, change_arguments, is_function
from irstep.reduce.tree import Op, Value, change_ops, lost_values, used_values

_PLACEHOLDER = b"builtin.unrealized_conversion_cast"
"""With no operand, it makes a value of any type out of nothing."""

_NO_KEY = -1


def repaired(root: Op) -> Op:
    """A lost value becomes an argument of its function, or, where it cannot, the result of a placeholder."""
    # A round can hand a value from a callee to its callers, and no chain of calls is longer than this.
    for _ in adjustable_functions(root):
        changed = change_arguments(root, _needed_arguments)
        if changed is root:
            break
        root = changed
    return _with_placeholders(change_ops(root, lambda op: _with_placeholders(op) if is_function(op) else op))


def _needed_arguments(function: Op) -> list[Value]:
    """The input's own arguments stay even if unused, since the failure may be about one of them."""
    used = used_values(function)
    kept = [argument for argument in arguments_of(function) if argument.is_given or argument in used]
    return kept + [value for value in lost_values(function) if can_take(function, value)]


def _with_placeholders(op: Op) -> Op:
    placeholders = [Op(_NO_KEY, _PLACEHOLDER, results=(value,)) for value in lost_values(op)]
    if not placeholders:
        return op
    entry, *later_blocks = op.regions[0]
    body = (entry._replace(ops=(*placeholders, *entry.ops)), *later_blocks)
    return op._replace(regions=(body, *op.regions[1:]))
