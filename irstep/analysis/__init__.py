"""Questions that span steps: why, history, find, compare, reproduce, replay."""
