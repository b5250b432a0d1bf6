"""Pairs the ops of two IR texts, lays out the rows and marks the changed tokens."""
