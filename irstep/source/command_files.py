"""Which files a compiler's command line reads."""

import os
from collections.abc import Sequence


def files_read_by(command: Sequence[str]) -> list[str]:
    words_before = ["", *command[:-1]]
    return [word for before, word in zip(words_before, command, strict=True) if before != "-o" and os.path.isfile(word)]
