"""One listening socket, served from its own thread."""

import errno
import socket
import threading

import uvicorn

from webapp.model.errors import InputError
from webapp.web.server.gateway import Gateway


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


class Listener:
    def __init__(self, gateway: Gateway, bound: socket.socket) -> None:
        self.host: str = bound.getsockname()[0]
        self.port: int = bound.getsockname()[1]
        self._gateway = gateway
        config = uvicorn.Config(
            gateway,
            http="httptools",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([bound],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._gateway.close()
