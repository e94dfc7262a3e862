"""Places to install from: git repositories, and a static server on loopback."""

import shutil
import subprocess
from pathlib import Path

GIT = shutil.which("git")


class Repository:
    def __init__(self, folder):
        self.folder, self.url = Path(folder), Path(folder).as_uri()
        self.folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")

    def git(self, *words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = subprocess.run(
            [GIT, *identity, *words], cwd=self.folder, env={}, capture_output=True, check=True
        )
        return done.stdout.decode().strip()

    def commit(self, files):
        """None removes a file."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode())
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "HEAD")
