"""Edits of the regions that have several blocks, with branches between them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from irstep.reduce.removal import tidied
from irstep.reduce.tree import Block, Op, Region, Value, change_ops, replace_uses, types_of, used_values, walk


class BlockOf(NamedTuple):
    """One block of an op."""

    key: int
    region: int
    label: bytes


def later_blocks(root: Op) -> list[BlockOf]:
    """All but the entry blocks."""
    blocks = []
    for op in walk(root):
        for number, region in enumerate(op.regions):
            blocks += [BlockOf(op.key, number, block.label) for block in region[1:]]
    return blocks


def remove_blocks(root: Op, blocks: Collection[BlockOf]) -> Op:
    """A branch to a removed block goes on to the next block that stays."""

    def change(op: Op) -> Op:
        regions = (_without_blocks(region, labels) for region, labels in _chosen_labels(op, blocks))
        return op._replace(regions=tuple(regions))

    return tidied(change_ops(root, change), used_values(root))


def merge_blocks(root: Op, blocks: Collection[BlockOf]) -> Op:
    """Appends each block to the one before it, if a plain branch from that one is the only way in."""
    replacements: dict[Value, Value] = {}

    def change(op: Op) -> Op:
        regions = (_merged(region, labels, replacements) for region, labels in _chosen_labels(op, blocks))
        return op._replace(regions=tuple(regions))

    merged = change_ops(root, change)
    return tidied(replace_uses(merged, replacements), used_values(root))


def _chosen_labels(op: Op, blocks: Collection[BlockOf]) -> Iterator[tuple[Region, set[bytes]]]:
    for number, region in enumerate(op.regions):
        candidates = blocks if len(region) > 1 else ()
        yield region, {block.label for block in candidates if block.key == op.key and block.region == number}


def _without_blocks(region: Region, doomed: set[bytes]) -> Region:
    if not doomed:
        return region
    by_label = {block.label: block for block in region}
    kept = {}
    for block in region:
        if block.label not in doomed:
            *ops, last = block.ops
            kept[block.label] = block._replace(ops=(*ops, _redirected(last, by_label, doomed)))
    reachable = {block.label for block in _reached([region[0].label], kept)}
    return tuple(block for block in kept.values() if block.label in reachable)


def _redirected(branch: Op, by_label: dict[bytes, Block], doomed: set[bytes]) -> Op:
    if doomed.isdisjoint(branch.successors):
        return branch
    targets = [_next_that_stays([label], by_label, doomed) for label in branch.successors]
    labels = tuple(target.label for target in targets if target)
    takes_the_same_values = all(
        target and types_of(target.arguments) == types_of(by_label[label].arguments)
        for target, label in zip(targets, branch.successors, strict=True)
    )
    if takes_the_same_values and len(set(labels)) > 1:
        return branch._replace(successors=labels)
    if target := _next_that_stays(branch.successors, by_label, doomed):
        operands = tuple(Value(argument.type) for argument in target.arguments)
        dialect = branch.name.partition(b".")[0]
        return Op(branch.key, dialect + b".br", operands=operands, successors=(target.label,))
    exits = (block.ops[-1] for block in _reached(branch.successors, by_label) if not block.ops[-1].successors)
    return next(exits, branch)


def _next_that_stays(labels: Iterable[bytes], by_label: dict[bytes, Block], doomed: set[bytes]) -> Block | None:
    return next((block for block in _reached(labels, by_label) if block.label not in doomed), None)


def _reached(labels: Iterable[bytes], by_label: dict[bytes, Block]) -> Iterator[Block]:
    """Those blocks and all that they lead to, the nearest first."""
    pending = list(labels)
    seen = set()
    for label in pending:
        if label in by_label and label not in seen:
            seen.add(label)
            yield by_label[label]
            pending += by_label[label].ops[-1].successors


def _merged(region: Region, chosen: set[bytes], replacements: dict[Value, Value]) -> Region:
    if not chosen:
        return region
    ways_in = Counter(label for block in region for label in block.ops[-1].successors)
    mergeable = {label for label in chosen if ways_in[label] == 1}
    blocks = {block.label: block for block in region}
    for label in list(blocks):
        while label in blocks:
            *ops, branch = blocks[label].ops
            if len(branch.successors) != 1 or branch.successors[0] not in mergeable - {label}:
                break
            follower = blocks.pop(branch.successors[0])
            replacements.update(zip(follower.arguments, branch.operands, strict=False))
            blocks[label] = blocks[label]._replace(ops=(*ops, *follower.ops))
    return tuple(blocks.values())
