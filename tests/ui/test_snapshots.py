import pytest

from irstep.session.session import Session
from irstep.session.workspace import Request
from irstep.source.source import open_source
from irstep.ui.app import IrstepApp
from irstep.ui.settings import Settings
from tests.helpers import FAILED, FORWARD
from tests.ui.user import User


@pytest.mark.parametrize(
    ("log", "theme", "size", "keys"),
    [(FORWARD, "dark", (150, 32), []), (FAILED, "light", (80, 24), ["space", "w"])],
    ids=["diff", "why-narrow"],
)
def test_screen(snap_compare, log, theme, size, keys):
    async def prepare(pilot):
        await User(pilot).waits_for_everything()
        await pilot.press(*keys)
        await User(pilot).waits_for_everything()

    with Session(Request(open_source([str(log)]))) as session:
        assert snap_compare(IrstepApp(session, Settings(theme)), terminal_size=size, run_before=prepare)
