"""The pane that shows IR and its diff."""
