"""The app behind textual-serve on loopback, with this test as the visitor's browser."""

import asyncio
import json
import shlex
from pathlib import Path

import pyte
from aiohttp import WSMsgType
from aiohttp.test_utils import TestClient, TestServer
from textual_serve.server import Server

from tests.app.helpers import rows
from tests.app.test_app_work import FAULTY
from tests.pty_terminal import APP, RIGHT, ROOT, TINY

CHATTER = """
import threading, time
def chatter():
    while True: print("from a thread", flush=True); time.sleep(0.001)
threading.Thread(target=chatter, daemon=True).start()
"""


class Visitor:
    def __init__(self, socket):
        self.socket, self.downloads, self.screen = socket, [], pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)

    def sees(self, text):
        return any(text in line for line in self.screen.display)

    async def type(self, keys, until):
        await self.socket.send_json(["stdin", keys])
        while not until():
            message = await self.socket.receive(timeout=30)
            if message.type == WSMsgType.BINARY:
                self._stream.feed(message.data)
            else:
                kind, key = json.loads(message.data)
                assert kind == "deliver_file_start"
                self.downloads.append(key)


def test_a_visitor_gets_a_download_and_the_server_no_file(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("HOME", str(Path.cwd()))  # Textual's own choice would be ~/Downloads.
    Path("mine.py").write_text(FAULTY + CHATTER)
    command = f"exec {shlex.join(APP)} --policy mine.py:Prints --at 50 {TINY}"
    apps, spawn = [], asyncio.create_subprocess_shell

    async def spawn_and_note(*given, **options):
        apps.append(await spawn(*given, **options))
        return apps[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_shell", spawn_and_note)

    async def visit():
        site = TestServer(await Server(command)._make_app(), host="127.0.0.1")
        async with TestClient(site) as client, client.ws_connect("/ws") as socket:
            visitor = Visitor(socket)
            await visitor.type("\x01", until=lambda: visitor.sees("t = 50 "))
            await visitor.type("\x03" + RIGHT, until=lambda: visitor.sees("t = 51 "))
            await visitor.type("xcsv\r", until=lambda: visitor.downloads)
            response = await client.get(f"/download/{visitor.downloads[0]}")
            text = await response.text()
            await visitor.type("", until=lambda: visitor.sees("as a download"))
            await socket.send_json(["stdin", "qq"])
            while not socket.closed:
                await socket.receive(timeout=30)
            assert await apps[0].wait() == 0  # The server does not wait for the app to end.
            return response.headers["Content-Disposition"], text

    disposition, text = asyncio.run(asyncio.wait_for(visit(), 60))
    assert "bandits-trace.csv" in disposition
    assert sum(int(row["pulls"]) for row in rows(text)) == 51
    assert not list(Path().rglob("*.csv"))
