"""What became what: the lines of a diff, gathered into changes, and the changes into groups of one form."""
