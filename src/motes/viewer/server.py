"""A viewer on a local web server: one page, one WebSocket, and nothing from disk."""

import asyncio
import os
import secrets
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from motes import checks, limits
from motes.errors import MotesError
from motes.viewer import assets
from motes.viewer.link import FigureLink
from motes.viewer.page_session import PageSession

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_RELOAD = 2.0  # seconds with no tab open, after which it is no reload

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Server:
    """A web server for one figure, on a thread that runs until it is closed or Python ends."""

    def __init__(self, link: FigureLink, port: int = 0) -> None:
        port = checks.whole("port", port, 0, 65_535)
        self._link, self._token = link, secrets.token_urlsafe(24)
        self._sockets: set[web.WebSocketResponse] = set()
        self._last_left: float | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._run(self._start(port))
        except OSError as error:
            self.close()
            reason = os.strerror(error.errno) if error.errno else error
            raise MotesError(f"Cannot serve on port {port}: {reason}.") from None
        ((host, port),) = self._runner.addresses
        self.url = f"http://{host}:{port}/?token={self._token}"

    @property
    def deserted(self) -> bool:
        """Whether a tab has been open, and all are now closed."""
        left = self._last_left
        return not self._sockets and left is not None and time.monotonic() - left > _RELOAD

    def close(self) -> None:
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self, port: int) -> None:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._admit(request)
            return await handler(request)

        app = web.Application(middlewares=[guard])
        app.add_routes([web.get("/", self._page), web.get("/socket", self._socket)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, _LOOPBACK, port).start()

    async def _stop(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self._sockets))
        await self._runner.cleanup()

    def _admit(self, request: web.Request) -> None:
        """Refuse other hosts, other origins and wrong tokens. A tunnel may change the port."""
        host = request.headers.get("Host", "")
        name, _, port = host.partition(":")
        if name not in (_LOOPBACK, "localhost") or (port and not port.isdecimal()):
            raise web.HTTPForbidden(text="This viewer answers only to 127.0.0.1 and localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="This viewer does not answer other pages.")
        token = request.query.get("token", "").encode(errors="replace")
        if not secrets.compare_digest(token, self._token.encode()):
            raise web.HTTPForbidden(text="Open the whole address that motes printed.")

    async def _page(self, request: web.Request) -> web.Response:
        title = self._link.read().page.title
        text = assets.page("host-server.js", title, connect=f"ws://{request.host}")
        return web.Response(text=text, content_type="text/html", headers=_HEADERS)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=1, compress=False, max_msg_size=limits.MAX_VIEWER_MESSAGE_BYTES
        )
        await socket.prepare(request)
        outbox: asyncio.Queue[bytes] = asyncio.Queue()

        def transmit(data: bytes) -> None:
            with suppress(RuntimeError):  # a pass can end just after the loop has closed
                self._loop.call_soon_threadsafe(outbox.put_nowait, data)

        async def deliver() -> None:
            with suppress(ConnectionError):
                while True:
                    await socket.send_bytes(await outbox.get())

        session, delivery = PageSession(self._link, transmit), asyncio.create_task(deliver())
        self._sockets.add(socket)
        try:
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    session.receive(_parsed(message.json))
        finally:
            session.close()
            delivery.cancel()
            self._last_left = time.monotonic()
            self._sockets.discard(socket)
        return socket


def _parsed(parse: Callable[[], Any]) -> Any:
    """A message's JSON, or None if it is not JSON, which the session then refuses."""
    try:
        return parse()
    except (ValueError, RecursionError):
        return None
