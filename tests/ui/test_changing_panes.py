"""What the user has begun in a pane holds while its lines change without a key being pressed."""

import asyncio

from irstep.report.listing import line
from irstep.session.batches import Heading, batch_of
from irstep.session.jobs import search
from irstep.session.session import Session
from irstep.ui.topic import BetterLines
from irstep.ui.tries.suggestions import SuggestedPasses
from tests.helpers import FORWARD, constant, dump


def finds(*texts):
    return BetterLines([batch_of([line((text, "text")) for text in texts])])


async def suggestions_from_a_queue(user, monkeypatch, *first_contents):
    queue = asyncio.Queue()

    async def contents(*_):
        while True:
            yield await queue.get()

    monkeypatch.setattr(SuggestedPasses, "contents", contents)
    for content in first_contents:
        queue.put_nowait(content)
    await user.pilot.press("space", "n")
    await user.waits(queue.empty)
    return queue


def hold_searches(monkeypatch):
    """Two events: a search has been given its texts, and it may answer."""
    has_started, may_answer = asyncio.Event(), asyncio.Event()
    ask = Session.ask

    async def held(session, job, *arguments):
        has_started.set()
        await may_answer.wait()
        async for found in ask(session, job, *arguments):
            yield found

    def ask_or_hold(session, job, *arguments, **keywords):
        return (held if job is search.matches else ask)(session, job, *arguments, **keywords)

    monkeypatch.setattr(Session, "ask", ask_or_hold)
    return has_started, may_answer


async def test_better_lines_keep_the_heading_and_the_columns_in_view(opened, monkeypatch):
    long_line = "cse " + "." * 300 + " the end"
    async with opened(FORWARD) as user:
        queue = await suggestions_from_a_queue(user, monkeypatch, Heading("tried 1 of 9"), finds(long_line))
        await user.pilot.press("$")
        await user.sees("the end", "tried 1 of 9")
        queue.put_nowait(finds(long_line, "sccp"))
        await user.waits(lambda: user.drawer.row_count == 2)
        assert "tried 1 of 9" in user.screen and "the end" in user.screen


async def test_a_search_is_answered_though_the_lines_were_replaced_meanwhile(opened, monkeypatch):
    has_started, may_answer = hold_searches(monkeypatch)
    async with opened(FORWARD) as user:
        queue = await suggestions_from_a_queue(user, monkeypatch, finds("cse", "sccp"))
        await user.pilot.press(*"/sccp", "enter")
        await user.waits(has_started.is_set)
        queue.put_nowait(finds("inline", "cse", "sccp"))
        await user.sees("inline")
        may_answer.set()
        await user.sees("/sccp  1 of 1", ">sccp")


async def test_a_search_is_answered_though_a_step_came_in_meanwhile(opened, monkeypatch, tmp_path):
    has_started, may_answer = hold_searches(monkeypatch)
    start = dump("Alpha", constant(101)) + dump("Beta", constant(202))
    async with opened(start) as user:
        await user.pilot.press(*"/Alpha", "enter")
        await user.waits(has_started.is_set)
        with (tmp_path / "test.log").open("a") as log:
            log.write(dump("Gamma", constant(303)))
        await user.sees("Gamma")
        may_answer.set()
        await user.sees("/Alpha  1 of 1")
        assert user.step == 1
