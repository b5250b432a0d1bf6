"""No order of keys, sizes and log growth may crash the app."""

import asyncio
import os
import random

import pytest

from irstep.ui.key_table import ACTIONS
from tests.helpers import FAILED_CONVERSION, raw

ROUNDS = int(os.environ.get("IRSTEP_RANDOM_KEYS", "250"))
COMMANDS = [
    "3",
    "9999",
    "filter cse",
    "filter",
    "filter zzz",
    "find arith",
    "why",
    "theme light",
    "stdout",
    "noh",
    "patterns",
]


@pytest.mark.parametrize("name", ["failed", "traces", "22-located", "opt-diff", "layers"])
async def test_random_keys(opened, tmp_path, name):
    choose, log = random.Random(f"{name}{ROUNDS}"), raw(name) + FAILED_CONVERSION.encode()
    names = [action.name for action in ACTIONS if action.name not in ("quit", "palette", "editor")]
    async with opened(log) as user:
        app = user.app
        for _ in range(ROUNDS):
            dice = choose.random()
            if dice < 0.01:
                (tmp_path / "test.log").write_bytes(log[: choose.randrange(len(log) * 2)])
            elif dice < 0.02:
                await user.pilot.resize_terminal(choose.choice([8, 40, 80, 200]), choose.choice([3, 10, 24, 60]))
            elif dice < 0.08:
                with app.acting():
                    for key in ["escape", *choose.choice([f":{choose.choice(COMMANDS)}", "/%", "?con"]), "enter"]:
                        app.parts.keyboard.press(key, key if len(key) == 1 else None)
            elif dice < 0.12:
                await user.pilot.click(offset=(choose.randrange(app.size.width), choose.randrange(app.size.height)))
            else:
                app.perform(choose.choice(names), choose.choice([None, None, None, 3, 500]))
            await asyncio.sleep(choose.choice([0, 0, 0.01]))
            assert "internal error" not in user.screen
        assert app.is_running
