"""Shrinks the input of a step while it still fails in the same way.

The user's compiler prints the input in generic form, where every op of every dialect has the same syntax. The edits
work on that form and know no dialect. They only propose candidates: the compiler judges each one.
"""
