"""Moves that cross panes: searches, jumps, and what Enter and Escape do."""
