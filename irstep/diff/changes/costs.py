"""What each sign against an expansion costs. Signs for it are negative. Only the ratios matter.

A true expansion should cost about nothing, so that a reading of the gap cannot win by running ahead.
"""

# What it reads.
READS_A_FAR_OPERAND = -0.7
"""One that was not made just above. Any cut through a chain of ops reads the value just above."""
READS_ITS_CONSTANT = -0.3
STRAY_CONSTANT = 1.0
"""Weights or a fraction that another op read. Whole numbers say little, since patterns make their own."""
READS_A_SHARED_VALUE = 1.5
"""An argument, a size or a thread's id, though the removed op did not read it."""
LOOKS_THROUGH = 1.5
"""It reads what an operand was made from, although that operand is still computed."""
READS_FOR_A_LOST_OPERAND = 2.0
"""The search has lost track of an operand. That excuses one read, or it would never catch up."""
STRAY_READ = 4.5
UNREAD_OPERAND = 1.5
OPERAND_LIVES_ON = 2.0
"""The removed op was the last to read a value, yet ops after the expansion still do."""

# What it leaves for later ops.
EXTRA_RESULT = 3.5
SCATTERED_RESULT = 1.5
"""Several values of one kind, which do not add up to the removed op's result."""
NO_RESULT = 4.0
LOST_RESULT = 1.0
"""It ends in an op without results, as after bufferization."""
UNWANTED_RESULT = 2.0
UNUSED_VALUE = 0.8
"""It computes something for nobody, though all results of the removed op were used."""
GOES_ON_PAST_ITS_RESULT = 2.5
ENDS_IN_AN_EFFECT = 1.0
"""It goes on past its result, to an op that has none, such as a check of that result."""
SAME_TYPE = -0.3
OTHER_DIMENSIONS = 1.0
OTHER_ELEMENT = 1.5
SCALAR_FOR_A_TENSOR = 2.5

# Who reads what it leaves.
NOT_WHAT_USERS_READ = 1.6
FEEDS_A_STRANGER = 1.0
FEWER_USERS = 1.5
READS_AN_UNUSED_RESULT = 1.0
"""One of several results had no user, but now later ops read them all."""
LONG_LIVED = 1.5
"""For a value that is used far later than the removed op's was. It is charged for each of the first few."""

# What it is made of.
PART_OF_NAME = -0.6
WHOLE_NAME = -1.5
NAME_MISSING = 1.5
"""It is short and lacks the removed op's name, which other added ops have."""
NAME_OF_ANOTHER = 1.2
"""It is a single op, which has the name of another removed op."""
NAMESAKE_STANDS_LATE = 1.0
"""The op with the removed op's name reads what could be its operand, so the ops above are the previous op's."""
COPY_FROM_ANOTHER = 1.5
"""It holds a copy of an op from the body of another removed op."""
ONLY_A_CAST = 2.0
"""For an op that kept its operand's type."""
WORK_FROM_A_CONSTANT = 0.6
BRANCHES_DIFFER = 2.0
ANOTHER_BLOCK = 2.0
OVERSHOOT = 0.4
"""It goes on past an op that would do as its end."""
UNEVEN = 0.02
"""Divided by its length, so that ops with nothing else to tell them apart get equal shares."""

# Where one expansion ends and the next starts.
BLOCK_STARTS_DIFFER = 0.6
SPLITS_A_CONSTANT = 0.7
"""Between a constant and the op a few lines down that it was made for."""
LEAVES_ITS_CAST = 0.5
"""Patterns end with a cast or a reshape to the type that they owe."""

# What the pass did to other ops. Each is multiplied by a share, from -1 or 0 to 1.
USUAL_CUT = -1.0
USUALLY_VANISHES = 2.5

# Which removed op comes next.
FROM_A_CONSTANT = 2.0
"""From a number or from weights, which become a constant. A tensor of one number may well become ops."""
FOLDED = 1.5
"""For passing over an op that has one input."""
VANISHED = 3.0
"""For passing over any other op that is needed."""
BACK = 8.0
"""It starts again at an earlier op, as a copy of a loop's body does."""

# Added ops that the order gives to no removed op.
UNPLACED = 2.0
EACH_UNPLACED = 0.01
UNPLACED_READ = 2.0

DOUBTFUL = 2.5
"""An expansion that costs more than this is wrong about as often as right."""
TIE = 0.3
"""Two readings whose costs are closer than this are as likely as each other."""
