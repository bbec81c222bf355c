"""An HTTP load generator that is cheap enough to share two cores with the mesh.

It is open-loop: calls go out on a timetable whatever became of the earlier ones, and each is timed
from when it was due. So a stall counts against every call that it held up.
"""

import asyncio
import json
import re
import time
import urllib.parse
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

MAX_CONNECTIONS = 900  # Within the usual allowance of file descriptors.
IDLE_S = 2  # The gateway closes an idle connection after 5 s, and a call must not race with that.
PATIENCE_S = 60
NO_ANSWER = 0
UNSENT = -1  # Every connection was taken.
CONTENT_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")


@dataclass(frozen=True)
class Request:
    path: str
    wire: bytes


@dataclass(frozen=True, slots=True)
class Outcome:
    path: str
    due: float  # By time.monotonic().
    seconds: float
    status: int
    error: bytes = b""  # The whole reply, unless the status is 200.

    @property
    def is_refusal(self) -> bool:
        return self.status == 503 and b'"OVERLOADED"' in self.error and b"Retry-After" in self.error


def get(path: str, **query: object) -> Request:
    target = f"{path}?{urllib.parse.urlencode(query)}"
    return Request(path, f"GET {target} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())


def post(path: str, **fields: object) -> Request:
    body = json.dumps(fields)
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n"
    return Request(path, (head + body).encode())


def percentile_ms(outcomes: list[Outcome], share: float) -> float:
    times = sorted(outcome.seconds for outcome in outcomes)
    return 1000 * times[min(int(share * len(times)), len(times) - 1)] if times else float("nan")


class Connection(asyncio.Protocol):
    """Carries one call at a time."""

    def __init__(self) -> None:
        self.received = bytearray()
        self.reply: asyncio.Future[tuple[int, bytes]] | None = None
        self.is_reusable = True
        self.use_time = time.monotonic()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self.is_reusable = False
        self.answer(NO_ANSWER, b"The connection was closed.")

    def data_received(self, data: bytes) -> None:
        received = self.received
        received += data
        if (head_end := received.find(b"\r\n\r\n")) < 0:
            return
        if length := CONTENT_LENGTH.search(received, 0, head_end):
            is_whole = len(received) >= head_end + 4 + int(length[1])
        else:
            is_whole = received.endswith(b"\r\n0\r\n\r\n")
        if is_whole:
            self.is_reusable = received.find(b"Connection: close", 0, head_end) < 0
            status = int(received[9:12])
            self.answer(status, b"" if status == 200 else bytes(received))

    def answer(self, status: int, error: bytes) -> None:
        if self.reply and not self.reply.done():
            self.reply.set_result((status, error))

    def send(self, request: Request) -> asyncio.Future[tuple[int, bytes]]:
        self.received = bytearray()
        self.reply = asyncio.get_running_loop().create_future()
        self.transport.write(request.wire)
        return self.reply


class Client:
    """Calls a gateway on loopback, over as many connections as there are open calls."""

    def __init__(self, url: str) -> None:
        self.port = urllib.parse.urlsplit(url).port or 80
        self.idle: list[Connection] = []
        self.open_count = 0

    async def call(self, request: Request, due: float | None = None) -> Outcome:
        due = due or time.monotonic()
        if self.open_count >= MAX_CONNECTIONS:
            return Outcome(request.path, due, 0, UNSENT)
        self.open_count += 1
        try:
            async with asyncio.timeout(PATIENCE_S):
                connection = await self.connect()
                status, error = await connection.send(request)
            connection.use_time = time.monotonic()
            self.idle.append(connection)
        except OSError as trouble:
            status, error = NO_ANSWER, repr(trouble).encode()
        self.open_count -= 1
        return Outcome(request.path, due, time.monotonic() - due, status, error)

    async def connect(self) -> Connection:
        while self.idle:
            connection = self.idle.pop()
            if connection.is_reusable and time.monotonic() < connection.use_time + IDLE_S:
                return connection
            connection.transport.close()
        loop = asyncio.get_running_loop()
        return (await loop.create_connection(Connection, "127.0.0.1", self.port))[1]

    async def offer(
        self, make: Callable[[], Request], rate: float, seconds: float
    ) -> list[Outcome]:
        """Makes `rate` calls a second, and waits for the last of them."""
        outcomes: list[Outcome] = []

        async def record(due: float) -> None:
            outcomes.append(await self.call(make(), due))

        start = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            for number in range(round(rate * seconds)):
                due = start + number / rate
                if (wait := due - time.monotonic()) > 0 or number % 32 == 0:
                    await asyncio.sleep(wait)
                calls.create_task(record(due))
        return outcomes

    async def saturate(self, make: Callable[[], Request], callers: int, seconds: float) -> float:
        """The calls a second that succeed, when each caller makes one after another."""
        start = time.monotonic()

        async def count_successes() -> int:
            count = 0
            while time.monotonic() < start + seconds:
                count += (await self.call(make())).status == 200
            return count

        counts = await asyncio.gather(*(count_successes() for _ in range(callers)))
        return sum(counts) / (time.monotonic() - start)
