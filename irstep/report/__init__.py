"""Answers laid out as styled lines, JSON and HTML, for the commands and the app alike."""
