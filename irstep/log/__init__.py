"""Reads what a compiler prints: headers, dumps, traces, diagnostics and the wrappers around them."""
