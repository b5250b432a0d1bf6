"""Drives the app as a person would, and waits for it by its state and never by the clock."""

import asyncio
import time

PATIENCE_SECONDS = 60
UNASKED_WORK = {"updates", "prefetch", "loop check", "makers"}


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.state = pilot.app.state
        self.timeline = pilot.app.parts.timeline
        self.ir = pilot.app.parts.ir
        self.drawer = pilot.app.parts.listing

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def step(self):
        return self.state.step.number

    @property
    def line(self):
        return self.ir.text_of(self.ir.row).strip()

    def is_busy(self, ignoring=UNASKED_WORK):
        running = {worker.group for worker in self.app.workers if not worker.is_finished and worker.node is self.app}
        return self.app.is_behind or bool(running - ignoring)

    async def types(self, *keys):
        """A word is a key by its name; a string that starts with : or / is typed and entered."""
        for key in keys:
            if key[0] in ":/" and len(key) > 1:
                await self.pilot.press(*key, "enter")
            else:
                await self.pilot.press(key)
            await self.waits(lambda: not self.is_busy())

    async def sees(self, *texts, gone=None):
        await self.waits(lambda: all(text in self.screen for text in texts) and not (gone and gone in self.screen))

    async def waits(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert self.app.is_running and time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.01)

    async def waits_for_the_log(self):
        steps = self.state.steps
        await self.waits(lambda: steps.latest.generation and not steps.latest.is_open and not steps.latest.is_scanning)
        await self.waits(lambda: not self.is_busy())

    async def waits_for_everything(self):
        """Also for the counts and the neighbours, so that the screen will not change any more."""
        await self.waits_for_the_log()
        await self.waits(lambda: self.ir.document and not self.is_busy(ignoring={"updates"}))
        await self.pilot.pause()
