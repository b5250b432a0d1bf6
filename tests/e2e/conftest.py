from tests.ui.conftest import opened

__all__ = ["opened"]
