import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from irstep.session.session import Session
from irstep.session.workspace import Request
from irstep.source.source import open_source
from irstep.ui.app import IrstepApp
from irstep.ui.settings import load_settings


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def step(self):
        return self.app.timeline.current.number

    @property
    def line(self):
        return self.app.ir.text_of(self.app.ir.row).strip()

    async def types(self, *keys):
        """A word is a key by its name; a string that starts with : or / is typed and entered."""
        for key in keys:
            await self.pilot.press(*([*key, "enter"] if key[0] in ":/" and len(key) > 1 else [key]))
            await self.waits(lambda: not set(self.app.tasks.names()) & {"document", "drawer", "search", "jump", "save"})

    async def sees(self, *texts, gone=None):
        await self.waits(lambda: all(text in self.screen for text in texts) and not (gone and gone in self.screen))

    async def waits(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.01)


@pytest.fixture
def opened(tmp_path):
    @asynccontextmanager
    async def open_app(log, size=(170, 44), **request):
        if isinstance(log, str | bytes):
            (tmp_path / "test.log").write_bytes(log.encode() if isinstance(log, str) else log)
            log = tmp_path / "test.log"
        with Session(log if isinstance(log, Request) else Request(open_source([str(log)]), **request)) as session:
            async with IrstepApp(session, load_settings()).run_test(size=size) as pilot:
                user, steps = User(pilot), pilot.app.steps
                await user.waits(
                    lambda: (
                        steps.state.generation and not steps.state.is_open and steps.state.scanned == steps.state.size
                    )
                )
                await user.waits(
                    lambda: (pilot.app.ir.document and not pilot.app.tasks.is_running("document")) or not steps.rows
                )
                yield user

    return open_app
