"""How often irstep finds the op that a new op came from, against what the compilers' own locations say."""
