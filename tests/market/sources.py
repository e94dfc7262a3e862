"""Places to install from: git repositories, and a static server on loopback."""

import gzip
import hashlib
import io
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.world import IS_WINDOWS

GIT = shutil.which("git")
SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"


def put_git_on_path(world):
    if not IS_WINDOWS:
        (world.top / "bin/git").symlink_to(GIT)
    elif GIT:  # It finds its own libraries by its place.
        world.env["PATH"] += f";{Path(GIT).parent}"
    else:
        pytest.skip("Git for Windows is not installed.")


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


def tar(*members):
    """Each is a name with its content, or with a TarInfo's other attributes."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members:
            info, data = tarfile.TarInfo(name), b""
            if isinstance(content, dict):
                for key, value in content.items():
                    setattr(info, key, value)
            else:
                data = content.encode()
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return gzip.compress(packed.getvalue(), 1, mtime=0)


def zipped(*members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            info = zipfile.ZipInfo(name)
            if isinstance(content, dict):
                info.external_attr, content = 0o120777 << 16, content["linkname"]
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def link(target):
    return {"type": tarfile.SYMTYPE, "linkname": target}


def serve_artifacts(site, artifacts, base="", **changed):
    """An index of version 0.2.0. Bytes are an archive, and text is a SKILL.md."""
    folder, entries = f"{base}/.well-known/agent-skills", []
    for name, content in artifacts.items():
        is_archive = isinstance(content, bytes)
        data = content if is_archive else content.encode()
        site.routes[f"{folder}/{name}.file"] = 200, data
        entry = {
            "name": name,
            "description": f"About {name}.",
            "type": "archive" if is_archive else "skill-md",
            "url": f"{name}.file",
            "digest": f"sha256:{hashlib.sha256(data).hexdigest()}",
        }
        entries.append(entry | changed)
    site.routes[f"{folder}/index.json"] = 200, {"$schema": SCHEMA, "skills": entries}


def serve_folders(site, skills, base=""):
    """An index of version 0.1.0."""
    folder = f"{base}/.well-known/skills"
    entries = [
        {"name": name, "description": "Old.", "files": list(skills[name])} for name in skills
    ]
    site.routes[f"{folder}/index.json"] = 200, {"skills": entries}
    for name, files in skills.items():
        for path, text in files.items():
            site.routes[f"{folder}/{name}/{quote(path)}"] = 200, text.encode()


def contents(folder):
    """Every file and link below a folder."""
    return {
        path.relative_to(folder).as_posix(): (
            f"-> {path.readlink()}" if path.is_symlink() else path.read_bytes().decode()
        )
        for path in sorted(Path(folder).rglob("*"))
        if path.is_symlink() or path.is_file()
    }
