"""From a key press, or a typed command, to the method that carries it out."""
