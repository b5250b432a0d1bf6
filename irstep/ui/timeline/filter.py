"""Which steps the timeline shows."""

from functools import lru_cache
from typing import NamedTuple

from irstep.pipeline.focus import StepsByPath
from irstep.report.timeline import Row


class Filter(NamedTuple):
    """A step must be on or inside each `@symbol`, and have each other word in its pass or its op."""

    words: tuple[str, ...] = ()

    @property
    def symbols(self) -> list[str]:
        return [word for word in self.words if _is_symbol(word)]

    def numbers_on_symbols(self, by_path: StepsByPath) -> set[int] | None:
        """None if it names no symbol."""
        found = [by_path.numbers_on(symbol) for symbol in self.symbols]
        return set.intersection(*found) if found else None

    def has_words_of(self, row: Row) -> bool:
        return not self.words or _has_words(self.words, row.name, row.argument, row.target)


def _is_symbol(word: str) -> bool:
    return word.startswith("@") and word != "@"


@lru_cache(1 << 14)  # A long log repeats few passes on few ops.
def _has_words(words: tuple[str, ...], *texts: str) -> bool:
    everything = " ".join(texts).lower()
    return all(word.lower() in everything for word in words if not _is_symbol(word))
