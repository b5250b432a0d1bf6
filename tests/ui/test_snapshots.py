import asyncio

import pytest

from irstep.session.session import Session
from irstep.session.workspace import Request
from irstep.source.source import open_source
from irstep.ui.app import IrstepApp
from irstep.ui.settings import Settings
from tests.helpers import FAILED, FORWARD


async def come_to_rest(pilot):
    while not pilot.app.ir.document or pilot.app.tasks.names() != ["updates"]:
        await asyncio.sleep(0.05)
    await pilot.pause(0.1)


@pytest.mark.parametrize(
    ("log", "theme", "size", "keys"),
    [(FORWARD, "dark", (150, 32), []), (FAILED, "light", (80, 24), ["space", "w"])],
    ids=["diff", "why-narrow"],
)
def test_screen(snap_compare, log, theme, size, keys):
    async def prepare(pilot):
        await come_to_rest(pilot)
        await pilot.press(*keys)
        await come_to_rest(pilot)

    with Session(Request(open_source([str(log)]))) as session:
        assert snap_compare(IrstepApp(session, Settings(theme)), terminal_size=size, run_before=prepare)
