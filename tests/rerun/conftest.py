import pytest


@pytest.fixture
def program(tmp_path):
    """Writes a shell script that stands in for a compiler or a test."""

    def write(body, name="toy-opt"):
        path = tmp_path / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return str(path)

    return write
