"""How IR is spelled, in each language that a log can hold. No other package has its own idea of that."""
