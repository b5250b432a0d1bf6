"""What each sign that a run is not the true one costs. Only their sizes relative to each other matter."""

# What a true run hardly ever does.
STRAY_READ = 3.0
"""It reads a value that the removed op had no access to."""
EXTRA_RESULT = 3.0
NOT_WHAT_USERS_READ = 3.0
OTHER_DATA = 3.0
"""A constant would have become one with another value."""

# What a true run does now and then.
UNREAD_OPERAND = 2.0
OPERAND_LIVES_ON = 2.0
"""The removed op was the last to read a value, yet ops after the run still do."""
OTHER_DIMENSIONS = 2.0
OTHER_USERS = 1.5
ANOTHER_BLOCK = 1.5
OTHER_ELEMENT = 1.0
SHARED_CONSTANT = 1.0
ONE_MISTAKE = -3.0
"""A stray read and an unread operand may both come from one wrong run further up, which must not derail the rest."""

# What decides between runs that fit equally well.
OVERSHOOT = 0.4
"""It goes on past an op that would do as its end."""
NAME_AGREES = -1.0
TIDY_END = -0.1
UNEVEN = 0.05
"""Divided by the length of the run, so that ops with nothing else to tell them apart get equal shares."""

# Giving a removed op no run.
DEAD = 0.5
FOLDED = 2.0
FUSED = 3.5

# Giving added ops to no removed op.
SKIPPED = 1.5
LEFT_OVER = 2.0
EACH_LEFT_OVER = 0.2

# Limits of the search.
POOR_FIT = 1.2
WORST_RUN = 6.0
MARGIN = 4.0
"""What costs this much more than the cheapest is dropped."""
