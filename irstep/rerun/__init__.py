"""Runs the user's compiler on text from a log, and builds the files that it runs on."""
