"""The app's end of a session: it pulls updates, and starts and stops jobs."""

import os
import pickle
import socket
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from irstep.errors import IrstepError
from irstep.session.processes import LENGTH_BYTES, Problem, fork, framed
from irstep.session.workspace import Request, Update, Workspace

if TYPE_CHECKING:
    from asyncio import StreamReader

P = ParamSpec("P")
T = TypeVar("T")
_BACKGROUND_NICENESS = 15
_BUFFER = 1 << 24


class Session:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.on_progress: Callable[[int, float | None], None] = lambda job, share: None
        """Hears how far a foreground job is, and None when it has ended."""
        self._updates, their_updates = socket.socketpair()
        self._orders, their_orders = socket.socketpair(type=socket.SOCK_DGRAM)
        self._numbers = count()

        def serve() -> None:
            from irstep.session.indexer import Indexer

            self._updates.close()
            self._orders.close()
            Indexer(request, their_updates, their_orders).serve()

        self._indexer = fork(serve)
        their_updates.close()
        their_orders.close()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self._order(b"quit")
        self._updates.close()
        self._orders.close()
        if not self.request.other:  # It may still be reading that, and then it ends by itself.
            os.waitpid(self._indexer, 0)

    async def updates(self) -> AsyncIterator[Update]:
        """One for each time that the caller is ready for it, so a fast compiler cannot flood the app."""
        import asyncio

        reader, writer = await asyncio.open_unix_connection(sock=self._updates.dup(), limit=_BUFFER)
        try:
            while True:
                writer.write(b"?")
                yield await _receive(reader, "the process that reads the log")
        finally:
            writer.close()

    def ask(
        self, job: Callable[Concatenate[Workspace, P], Iterator[T]], *arguments: P.args, **_: P.kwargs
    ) -> AsyncGenerator[T, None]:
        """The job's results as they come. Closing the generator, or cancelling its task, kills the job."""
        return self._results(job, arguments, 0)

    def ask_idly(
        self, job: Callable[Concatenate[Workspace, P], Iterator[T]], *arguments: P.args, **_: P.kwargs
    ) -> AsyncGenerator[T, None]:
        return self._results(job, arguments, _BACKGROUND_NICENESS)

    def rerun(self) -> None:
        self._order(b"rerun")

    async def _results(self, job: object, arguments: tuple[object, ...], niceness: int) -> AsyncGenerator[Any, None]:
        import asyncio

        number = next(self._numbers)
        mine, theirs = socket.socketpair()
        with theirs:
            self._order(b"start %d" % number, theirs.fileno())
        writer = None
        try:
            reader, writer = await asyncio.open_unix_connection(sock=mine, limit=_BUFFER)
            writer.write(framed((job, arguments, niceness)))
            while (result := await _receive(reader, "the job")) is not None:
                if not isinstance(result, float):
                    yield result
                elif not niceness:
                    self.on_progress(number, result)
        finally:
            self._order(b"stop %d" % number)
            self.on_progress(number, None)
            (writer or mine).close()

    def _order(self, order: bytes, *descriptors: int) -> None:
        with suppress(OSError):  # If the indexer has gone, whoever waits for an answer says so.
            socket.send_fds(self._orders, [order], descriptors) if descriptors else self._orders.send(order)


async def _receive(reader: "StreamReader", sender: str) -> Any:
    try:
        message = pickle.loads(await reader.readexactly(int.from_bytes(await reader.readexactly(LENGTH_BYTES))))
    except (EOFError, ConnectionError):
        raise IrstepError(f"{sender} was stopped, perhaps for lack of memory") from None
    if isinstance(message, Problem):
        raise IrstepError(message.message)
    return message
