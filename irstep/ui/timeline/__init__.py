"""The list of steps on the left."""
