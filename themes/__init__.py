"""The built-in themes, installed as irstep.themes."""
