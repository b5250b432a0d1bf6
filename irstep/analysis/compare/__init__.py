"""Compares two compiles: lines their steps up, and tells a new difference from one that is only carried along."""
