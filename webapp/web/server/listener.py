"""One listening socket, served from its own thread."""

import asyncio
import errno
import socket
import threading
from contextlib import suppress

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from webapp.model.errors import InputError
from webapp.web.server.gateway import Gateway

SILENCE_SECONDS = 60


class PortBusyError(InputError):
    pass


def bind(host: str, port: int) -> socket.socket:
    try:
        plain = socket.create_server((host, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortBusyError(
                f"Port {port} is busy. If Ratings Lab is already running, use the link that it printed."
                " Otherwise choose another port with --port."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # asyncio only turns off Nagle's 40 ms delay on sockets that name TCP as their protocol.
    return socket.socket(plain.family, plain.type, socket.IPPROTO_TCP, plain.detach())


class _Connection(HttpToolsProtocol):
    """Closes when a request is overdue. uvicorn itself only times the silence that follows a reply."""

    _overdue: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect()

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        self._expect()

    def _expect(self) -> None:
        if self._overdue:
            self._overdue.cancel()
        answering = self.cycle and not self.cycle.more_body and not self.cycle.response_complete
        self._overdue = None if answering else self.loop.call_later(SILENCE_SECONDS, self.transport.close)


class _Server(uvicorn.Server):
    """Listens again if its socket is closed, as asyncio on Windows does after any failed accept (gh-93821)."""

    def __init__(self, config: uvicorn.Config, bound: socket.socket) -> None:
        super().__init__(config)
        self._bound, self._address = bound, bound.getsockname()

    async def on_tick(self, counter: int) -> bool:
        if self._bound.fileno() < 0:
            with suppress(InputError):  # the next tick tries again
                self._bound = bind(*self._address)
                await self.startup([self._bound])
        return await super().on_tick(counter)


class Listener:
    def __init__(self, gateway: Gateway, bound: socket.socket) -> None:
        self.host: str = bound.getsockname()[0]
        self.port: int = bound.getsockname()[1]
        self._gateway = gateway
        config = uvicorn.Config(
            gateway,
            http=_Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=SILENCE_SECONDS,
            timeout_graceful_shutdown=1,
        )
        self._server = _Server(config, bound)
        self._thread = threading.Thread(target=self._server.run, args=([bound],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._gateway.close()
