"""Starting an agent's program, and talking to it in lines of JSON."""

import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.conformance.oracle.driver import OracleError, Scene
from tests.conformance.oracle.mock_model import texts

TIMEOUT_SECONDS = 600


class Conversation:
    """A running agent."""

    def __init__(self, process):
        self.process = process

    def send(self, message):
        self.process.stdin.write(json.dumps(message) + "\n")
        self.process.stdin.flush()

    def receive(self, **wanted):
        """The next line of JSON that has the wanted fields."""
        for line in self.process.stdout:
            with suppress(json.JSONDecodeError):
                message = json.loads(line)
                if isinstance(message, dict) and wanted.items() <= message.items():
                    return message
        raise OracleError(f"the agent ended before it sent {wanted}")

    def request(self, method, params, **envelope):
        """Send a JSON-RPC request, with the method as its id."""
        self.send({"jsonrpc": "2.0", "id": method, "method": method, "params": params} | envelope)

    def call(self, method, params, **envelope):
        self.request(method, params, **envelope)
        reply = self.receive(id=method)
        if "result" not in reply:
            raise OracleError(f"{method} failed: {reply.get('error')}")
        return reply["result"]

    def model_input(self, model):
        """Wait for the main turn, which is the first request with tools, and return its texts."""
        threading.Thread(target=self._drain, daemon=True).start()
        while True:
            ended = self.process.poll() is not None
            for request in model.requests:
                if request.get("tools"):
                    tools = [tool.get("function", tool) for tool in request["tools"]]
                    notes = [tool.get("description", "") for tool in tools]
                    return [*texts(request), *(note for note in notes if "skill" in note.lower())]
            if ended:
                raise OracleError("the agent sent no request to the model")
            time.sleep(0.05)

    def _drain(self):
        with suppress(ValueError):  # The pipe is closed under us when the answer is in.
            self.process.stdout.read()

    def stop(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


@dataclass(frozen=True)
class Program:
    executable: Path
    scene: Scene
    env: dict

    def folder(self, variable, default):
        """The folder that a variable names, or else its default in the home."""
        return Path(self.env.get(variable) or self.scene.home / default)

    @contextmanager
    def start(self, *arguments, **env):
        with subprocess.Popen(
            [self.executable, *arguments],
            cwd=self.scene.start,
            env=self.env | env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
        ) as process:
            conversation = Conversation(process)
            watchdog = threading.Timer(TIMEOUT_SECONDS, conversation.stop)
            watchdog.start()
            try:
                yield conversation
            finally:
                watchdog.cancel()
                conversation.stop()

    def one_turn(self, model, *arguments, **env):
        """Start a run of one prompt, and end it as soon as the model's input is known."""
        with self.start(*arguments, **env) as conversation:
            conversation.process.stdin.close()
            return conversation.model_input(model)

    def run(self, *arguments, check=True, **env):
        """Run to the end, and return the output and the log."""
        # Node programs cut their output short when they exit with a pipe still full.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
            status = subprocess.call(
                [self.executable, *arguments],
                cwd=self.scene.start,
                env=self.env | env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                timeout=TIMEOUT_SECONDS,
            )
            printed, logged = _text_of(output), _text_of(log)
        if check and status:
            raise OracleError(f"`{' '.join(arguments)}` ended with {status}: {logged[-500:]}")
        return printed, logged


def _text_of(file):
    file.seek(0)
    return file.read().decode(errors="replace")


def add_settings(path, extra):
    """Merge settings into a JSON file, keeping what the case put there."""

    def merge(old, new):
        nested = [key for key in new if isinstance(old.get(key), dict)]
        return old | new | {key: merge(old[key], new[key]) for key in nested}

    try:
        settings = json.loads(path.read_text("utf-8")) if path.exists() else {}
    except ValueError:
        raise OracleError(f"the oracle can only add to plain JSON: {path.name}") from None
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(merge(settings, extra)), "utf-8")
