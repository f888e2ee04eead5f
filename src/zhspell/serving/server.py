"""The socket, and uvicorn on it."""

import errno
import socket

import uvicorn
from fastapi import FastAPI

from zhspell.errors import UserError


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"port {port} is in use: choose another with --port") from None
        raise UserError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    # asyncio does this only for sockets of its own; without it, each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Answer requests until a signal comes, then finish those under way."""
    config = uvicorn.Config(app, access_log=False, log_level="warning", proxy_headers=False)
    uvicorn.Server(config).run([listener])
