"""A real Helix in a terminal of its own, set up as the manual says."""

import os
import re
import subprocess
import termios
import threading
from contextlib import contextmanager, suppress

from tests.e2e.editor_scene import install_server, wait_until
from tests.support.world import REPOSITORY

HELIX = REPOSITORY / ".tools/helix/bin/hx"


class Helix:
    def __init__(self, process, terminal, log):
        self._process, self._terminal, self._log = process, terminal, log
        self._drawn = bytearray()
        threading.Thread(target=self._read_terminal, daemon=True).start()

    def _read_terminal(self):
        with suppress(OSError):
            while output := os.read(self._terminal, 65536):
                self._drawn += output

    def draws(self, word, times=1):
        wait_until(lambda: self._drawn.count(word.encode()) >= times)

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def logs(self, text):
        """Wait until its log, which has every LSP message, holds a text."""
        wait_until(lambda: text in self._log.read_text())

    def quit(self, command):
        """Helix stays open if the command fails, such as when it cannot save."""
        self.type(f":{command}\r")
        assert self._process.wait(timeout=60) == 0


@contextmanager
def helix(world, file):
    manual = (REPOSITORY / "docs/editors.md").read_text()
    (languages,) = re.findall(r"(?s)```toml\n(\[language-server\..*?)```", manual)
    world.write("~/.config/helix/languages.toml", languages)
    install_server(world.top / "bin")
    log, (ours, theirs) = world.top / "helix.log", os.openpty()
    termios.tcsetwinsize(theirs, (40, 160))
    with subprocess.Popen(
        [HELIX, "-v", "--log", log, file],
        cwd=world.project,
        env=world.env | {"TERM": "xterm-256color"},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    ) as process:
        os.close(theirs)
        try:
            editor = Helix(process, ours, log)
            editor.logs("textDocument/didOpen")
            yield editor
        finally:
            process.kill()
            os.close(ours)
