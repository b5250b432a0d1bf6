"""The sample logs; those that `irstep demo` opens are installed as irstep.samples."""
