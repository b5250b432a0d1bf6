"""Real passes that the search gets right only with every sign in `costs.py`, and with its later corrections.

Each comment names signs without which that pass falls short. A pass with wrong ops holds a known limit of inference.
Raise its row when that improves. Before lowering one, see what `make bench ONLY=origins` says of the change.
"""

import lzma

import pytest

from tests.diff.changes.located import step_in
from tests.helpers import LOGS

# The log, its new ops, the fewest that are exact, and the most that are wrong.
PASSES = [
    # A loop that loses its results is paired by the ops in it.
    ("classifier-arm-IREEComprehensiveBufferize", 15, 15, 0),
    # A buffer that became a global takes no ops in its old place.
    ("classifier-mi300-ConvertToROCDL", 860, 860, 0),
    # NAMESAKE_STANDS_LATE
    ("depthwise-upstream-tosa-tosa-to-linalg-named", 35, 35, 0),
    # READS_AN_UNUSED_RESULT
    ("dynamic_matmul-mi200-Conversion", 72, 71, 1),
    # `zext` agrees with `extui`.
    ("dynamic_matmul-mi200-ConvertToROCDL", 91, 91, 0),
    # GOES_ON_PAST_ITS_RESULT, ONLY_A_CAST, PART_OF_NAME, SPLITS_A_CONSTANT
    ("dynamic_softmax-mi300-ConvertTorchToLinalg", 93, 89, 4),
    # A loop may read the size of its buffer.
    ("dynamic_softmax-upstream-gpu-convert-linalg-to-parallel-loops", 32, 32, 0),
    # ANOTHER_BLOCK, and the end of a loop goes by its back edge.
    ("dynamic_softmax-upstream-gpu-convert-scf-to-cf", 215, 215, 0),
    # EACH_UNPLACED
    ("dynamic_softmax-upstream-vectors-lower-affine", 99, 99, 0),
    # Where the search ran ahead, the ops that it passed over join those that it could not place.
    # An op that was unrolled did not take in the op that extracts a part of it.
    ("dynamic_softmax-x86-ConvertToLLVM", 935, 409, 49),
    # A constant that an operand was made from is a stray one, if that operand is still computed.
    ("embedding-cuda-ConvertToNVVM", 352, 351, 1),
    # DOUBTFUL, and what fits badly joins its user.
    ("embedding-zen-LLVMCPUVectorTransposeLowering", 64, 64, 0),
    # BRANCHES_DIFFER, COPY_FROM_ANOTHER, LOOKS_THROUGH, READS_A_FAR_OPERAND, READS_FOR_A_LOST_OPERAND, TIE,
    # UNPLACED_READ, USUAL_CUT
    ("flip-gfx942-to_llvmir", 285, 282, 3),
    # A long expansion may hide the work of its neighbour.
    ("flip-sm80-to_llvmir", 410, 237, 16),
    # Many unplaced ops go with their users, if few ops were passed over.
    ("gram-gfx942-to_llvmir", 1114, 1113, 1),
    # If an op of a replaced body got no ops, all go to the op around it.
    ("loop-vulkan-ConvertToHAL", 34, 20, 1),
    # Users that were all rewritten alike took in the op that they read, and so did makers that now have its type.
    ("residual-zen-LLVMCPUVectorShapeCastLowering", 16, 16, 0),
    # FROM_A_CONSTANT
    ("root_mean_square-upstream-torch-to-stablehlo", 28, 28, 0),
    # ENDS_IN_AN_EFFECT
    ("root_mean_square-vulkan-ConvertToStream", 15, 15, 0),
    # LONG_LIVED, WORK_FROM_A_CONSTANT
    ("rotate-gfx1100-to_llvmir", 264, 258, 6),
    # Buffers become globals, and numbers that were loaded become arguments.
    ("running_sum-mi300-ConvertToROCDL", 368, 368, 0),
    # FEEDS_A_STRANGER, FEWER_USERS, NAME_MISSING, OPERAND_LIVES_ON, READS_ITS_CONSTANT
    ("running_sum-mi300-OptimizeIntArithmetic", 52, 42, 3),
    # LOST_RESULT, STRAY_CONSTANT, and only the first few blocks of an expansion cost anything.
    ("scan-gfx942-to_llvmir", 776, 773, 3),
    # An op whose result has another type follows its users.
    ("sorted-mi200-LowerIREEGPUOps", 50, 50, 0),
    # A loop is paired by what its body reads.
    ("upsample-upstream-vectors-affine-super-vectorize", 16, 16, 0),
    # A check hands on its operand.
    ("variance-rdna-ConvertToROCDL", 168, 168, 0),
    # OTHER_ELEMENT
    ("variance-upstream-torch-to-tosa", 50, 48, 2),
]


@pytest.mark.parametrize(("name", "new_ops", "fewest_exact", "most_wrong"), PASSES)
def test_new_ops_are_credited_as_their_hidden_locations_say(name, new_ops, fewest_exact, most_wrong):
    step = step_in(lzma.decompress((LOGS / f"origins/{name}.log.xz").read_bytes()))
    assert len(step.origins()) == new_ops
    exact, wrong = (round(percentage * new_ops / 100) for percentage in step.percentages())
    assert exact >= fewest_exact
    assert wrong <= most_wrong
