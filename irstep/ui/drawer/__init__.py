"""The pane at the bottom: rewrites, log lines and answers."""
