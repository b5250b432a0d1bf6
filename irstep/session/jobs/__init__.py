"""What the app can ask. Each job is a generator that runs in a fork of the indexer and may be killed at any time."""

from irstep.session.jobs import answers, documents, rewrites

__all__ = ["answers", "documents", "rewrites"]
