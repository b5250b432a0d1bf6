"""One self-contained HTML page of a log. All that comes from the log is escaped, and the page may load nothing."""
