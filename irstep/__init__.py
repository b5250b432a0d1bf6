"""Step through MLIR pass pipelines in the terminal."""

__version__ = "0.1.0"
