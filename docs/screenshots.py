"""Redraws the manual's screenshots from the sample logs."""

import asyncio
from pathlib import Path

from irstep.session.session import Session
from irstep.session.workspace import Request
from irstep.source.source import open_source
from irstep.ui.app import IrstepApp
from irstep.ui.settings import Settings
from tests.ui.user import User

DOCS = Path(__file__).parent
SCREENS = {
    "diff": ("forward.log", "dark", []),
    "why": ("failed.log", "light", ["space", "w"]),
    "rewrites": ("traces.log.xz", "dark", [*"/TritonToTritonGPU", "enter", "enter", "J", "J"]),
    "overview": ("forward.log", "colorblind", ["space", "o"]),
}


async def draw(name, session, theme, keys):
    app = IrstepApp(session, Settings(theme))
    async with app.run_test(size=(160, 36)) as pilot:
        user = User(pilot)
        await user.waits_for_everything()
        await user.types(*keys)
        await user.waits_for_everything()
        picture = app.export_screenshot(title="irstep", simplify=True)
    # The fonts would be fetched from a third party whenever the picture is shown.
    lines = (line for line in picture.splitlines() if 'url("https' not in line)
    (DOCS / "images" / f"{name}.svg").write_text("\n".join(lines).replace('"),\n', '");\n') + "\n")


for name, (log, theme, keys) in SCREENS.items():
    with Session(Request(open_source([str(DOCS.parent / "sample_logs" / log)]))) as session:
        asyncio.run(draw(name, session, theme, keys))
