"""A phone, for the load generator."""

import asyncio
import json
import re
import zlib

FORM = '--cut\r\nContent-Disposition: form-data; name="edits"\r\n\r\n{}\r\n--cut--\r\n'
LENGTH = re.compile(r"content-length: (\d+)")


class Phone:
    """The least HTTP that does what the page does, so that the generator leaves the cores to the server."""

    def __init__(self, port, cookie="", window="main"):
        self.port, self.cookie, self.window, self.path = port, cookie, window, ""
        self.connection, self.turn = None, asyncio.Lock()

    def head(self, method, path, more):
        lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", f"Cookie: {self.cookie}", "HX-Request: true", *more]
        return ("\r\n".join(lines) + "\r\n\r\n").encode()

    async def request(self, path, edits=None, post=False, refresh=False):
        body = FORM.format(json.dumps(edits)).encode() if edits else b""
        more = [
            "Content-Type: multipart/form-data; boundary=cut",
            f"Content-Length: {len(body)}",
            f"X-Window: {self.window}",
        ]
        more += ["X-Refresh: yes"] * refresh
        async with self.turn:
            if self.connection and self.connection[0].at_eof():
                self.connection = None
            self.connection = reader, writer = self.connection or await asyncio.open_connection("127.0.0.1", self.port)
            writer.write(self.head("POST" if edits or post else "GET", path, more) + body)
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            text = await reader.readexactly(int(length[1]) if (length := LENGTH.search(head)) else 0)
        if cookie := re.search(r"set-cookie: ([^;]*)", head):
            self.cookie = cookie[1]
        if went := re.search(r'"url": "([^"]+)', head):
            self.path = went[1]
        assert not edits or (" 200 " in head[:15] and "x-problems: {}" in head), head
        return text

    async def listen(self, path, hear):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(self.head("GET", path, ["Accept-Encoding: gzip"]))
            await reader.readuntil(b"\r\n\r\n")
            unzip = zlib.decompressobj(31)
            while size := int(await reader.readline(), 16):
                await hear(unzip.decompress((await reader.readexactly(size + 2))[:-2]))
        finally:
            writer.close()
