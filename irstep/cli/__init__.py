"""The command line: one module per command, each importing the core only when it runs."""
