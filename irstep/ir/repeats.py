"""Finds the layers of a model: a stretch of text that repeats."""

from typing import AnyStr

FEWEST_LAYERS = 16
"""With fewer, finding them costs what it saves."""


def repeats(text: AnyStr) -> range:
    """Where each copy starts, of the shortest stretch that repeats all through the middle of the text. May be empty."""
    start = len(text) // 3
    length = text.find(text[start : 2 * start], start + 1) - start
    if length <= 0 or length * FEWEST_LAYERS > len(text):
        return range(0)
    return copies_around(text, start, length)


def copies_around(text: AnyStr, start: int, length: int) -> range:
    layer = text[start : start + length]
    end = start
    while text.endswith(layer, 0, start):
        start -= length
    while text.startswith(layer, end):
        end += length
    return range(start, end, length)
