"""Turns dumps into steps: runs, nesting, and each step's IR before and after."""
