"""The app's drilldown, with a real compiler."""

import pytest

from tests.helpers import FORWARD

pytestmark = pytest.mark.compilers


async def test_enter_proves_the_groups_of_a_conversion_and_keeps_the_place(opened):
    async with opened(FORWARD, tool="torch-mlir-opt") as user:
        await user.types("J", "}", "}")
        place = user.ir.place()
        await user.types("enter")
        await user.sees("by ConvertElementwiseOp", "(proven by a rerun)")
        assert user.ir.place() == place
        await user.types("escape")
        await user.sees("by ConvertElementwiseOp")


async def test_a_greedy_pass_is_replayed_rewrite_by_rewrite(opened):
    async with opened(FORWARD, tool="torch-mlir-opt") as user:
        await user.types("enter")
        await user.sees("by DecomposeAtenSoftmaxIntOp")
        await user.types("r", "/SoftmaxIntOp")
        await user.sees("changed the IR, by replay", "before the rewrite", "torch.aten.max.dim")
