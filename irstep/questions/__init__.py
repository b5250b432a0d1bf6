"""What can be asked of a log. Each question is one module here, and one row in `table.py`."""
