"""A language client that times each reply, and reads the server's use of the machine on Linux."""

from __future__ import annotations

import json
import os
import queue
import re
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path

CAPABILITIES = {
    "workspace": {
        "workspaceFolders": True,
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]},
    },
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True}},
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"versionSupport": True},
    },
}


def now() -> float:
    return time.perf_counter() * 1000


class Client:
    """A minimal LSP client that keeps the newest diagnostics of each document."""

    def __init__(
        self,
        command: list[str],
        root: Path,
        timeout: float = 120,
        env: dict[str, str] | None = None,
    ) -> None:
        self.root, self.timeout = root, timeout
        self.diagnostics: dict[str, list] = {}
        self._inbox: queue.Queue = queue.Queue()
        self._last_id = self.listing_changes = 0
        self.started = now()
        self.process = subprocess.Popen(
            command, cwd=root, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def _read(self) -> None:
        length = 0
        for line in self.process.stdout:
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                body = self.process.stdout.read(length)
                self._inbox.put((body, now()))
        self._inbox.put((None, now()))

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[dict], bool]) -> tuple[dict, float]:
        """Return the first matching message and the time it arrived."""
        while True:
            try:
                body, arrived = self._inbox.get(timeout=self.timeout)
            except queue.Empty:
                raise TimeoutError("the server went silent") from None
            if body is None:
                raise EOFError("the server closed its output")
            message = json.loads(body)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            elif "method" in message and "id" in message:
                asked = (message.get("params") or {}).get("items")
                self._send(id=message["id"], result=asked and [None] * len(asked))
            self.listing_changes += message.get("method") == "skillsight/listingChanged"
            if wanted(message):
                return message, arrived

    def notify(self, method: str, params: dict) -> None:
        self._send(method=method, params=params)

    def request(self, method: str, params: dict) -> tuple[dict, float]:
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        return self.wait_for(lambda reply: "method" not in reply and reply["id"] == self._last_id)

    def initialize(self) -> tuple[dict, float]:
        uri = self.root.as_uri()
        reply, arrived = self.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": uri,
                "capabilities": CAPABILITIES,
                "workspaceFolders": [{"uri": uri, "name": self.root.name}],
            },
        )
        self.notify("initialized", {})
        return reply["result"]["capabilities"], arrived

    def open(self, uri: str, text: str) -> None:
        document = {"uri": uri, "languageId": "markdown", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, uri: str, text: str, version: int) -> None:
        document = {"uri": uri, "version": version}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
        )

    def watches(self) -> int:
        descriptors = Path(f"/proc/{self.process.pid}/fdinfo").iterdir()
        return sum(descriptor.read_text().count("inotify wd:") for descriptor in descriptors)

    def cpu_ms(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")

    def wakeups(self) -> int:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/status")
        return sum(int(re.search(r"\nvoluntary\D+(\d+)", task.read_text())[1]) for task in tasks)

    def settle(self) -> None:
        """Wait until the server has had nothing to do for half a second."""
        before = None
        while before != (before := self.cpu_ms()):
            time.sleep(0.5)

    def memory_mb(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024


def at(uri: str, line: int, character: int) -> dict:
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
