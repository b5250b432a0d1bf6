"""Bytes from a file, pipe, archive, folder or child process, as one file that may grow."""
