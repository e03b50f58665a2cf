import asyncio
import socket

import httpx
import pytest

from tests.harness import cell
from webapp.web.server import listener
from webapp.web.server.gateway import Gateway


def test_a_chunked_body_is_read(instructor):
    pieces = [b'edits=[{"id":"a","kind":"rate",', b'"user":0,"movie":0,"text":"2"}]']
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = instructor.http.post(instructor.path, content=iter(pieces), headers=headers)
    assert reply.request.headers["Transfer-Encoding"] == "chunked" and cell(reply.text, 0, 0).startswith("2,")


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HTTP/1.1\r\nHo", b"POST /tables HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nname"]
)
def test_a_silent_or_half_sent_connection_is_closed(link, monkeypatch, sent):
    monkeypatch.setattr(listener, "SILENCE_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", httpx.URL(link).port), timeout=30) as connection:
        connection.sendall(sent)
        assert connection.recv(100) == b""


def test_a_quiet_stream_is_not_taken_for_a_silent_connection(instructor, link, visitor, monkeypatch):
    with instructor.http.stream("GET", f"/events?table_id={instructor.table}") as stream:
        other = visitor(link)
        monkeypatch.setattr(listener, "SILENCE_SECONDS", 0.5)
        with other.http.stream("GET", f"/events?table_id={instructor.table}") as later:
            with socket.create_connection(("127.0.0.1", httpx.URL(link).port), timeout=30) as silent:
                assert silent.recv(100) == b""
            instructor.rate(0, 0, "2")
            for each in (stream, later):
                assert f"data: {instructor.table}=1" in each.iter_lines()


def test_a_listener_recovers_when_its_socket_is_closed_under_it(app):
    """As asyncio on Windows closes it, when a phone drops while it is being accepted."""
    running = listener.Listener(Gateway(app, "instructor"), listener.bind("127.0.0.1", 0))
    url = f"http://127.0.0.1:{running.port}/"
    with httpx.Client(
        transport=httpx.HTTPTransport(retries=7), trust_env=False, headers={"Connection": "close"}
    ) as http:
        try:
            assert http.get(url).status_code == 403
            (serving,) = running._server.servers
            asyncio.run_coroutine_threadsafe(closed(serving), serving.get_loop()).result()
            assert http.get(url).status_code == 403
        finally:
            running.close()


async def closed(serving):
    serving.close()


def test_an_edit_is_acknowledged_only_after_it_is_synced(app, instructor, monkeypatch):
    synced, tables = [], app.extensions["lab"].tables
    monkeypatch.setattr("os.fsync", lambda _: synced.append(tables.get(instructor.table).revision))
    instructor.rate(0, 0, "2")
    assert synced == [1]
