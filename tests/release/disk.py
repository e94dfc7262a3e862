"""A world's files as text that holds no path or port, and the way back."""

import json
import os
import sqlite3
import sys
from contextlib import closing
from hashlib import sha256

INSTALLED = ("pdf", "tables", "notes")


def placeholders(world, server):
    """What differs between machines. Receipts and cached catalogs are named by hashes of it."""
    receipts = {
        f"<receipt of {name}>": sha256(bytes(world.path(f".agents/skills/{name}"))).hexdigest()
        for name in INSTALLED
    }
    return receipts | {
        "<receipt of memo>": sha256(bytes(world.path("~/.agents/skills/memo"))).hexdigest(),
        "<catalog>": sha256(json.dumps([server.url, "acme"]).encode()).hexdigest()[:24],
        "<python>": sys.executable,
        "<top>": str(world.top),
        "<top in hex>": bytes(world.top).hex().upper(),
        "<server>": server.url,
        "<host>": server.url.removeprefix("http://"),
    }


def generalise(data, values):
    text = json.dumps(data)
    for placeholder, value in values.items():
        text = text.replace(value, placeholder)
    return json.loads(text)


def specialise(data, values):
    text = json.dumps(data)
    for placeholder, value in values.items():
        text = text.replace(placeholder, value)
    return json.loads(text)


def pack(world):
    paths = sorted([*world.project.rglob("*"), *world.home.rglob("*")])
    return {
        path.relative_to(world.top).as_posix(): _packed(path)
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def _packed(path):
    if path.is_symlink():
        return {"link": os.readlink(path)}
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            return {"sql": [*db.iterdump(), f"PRAGMA user_version = {version};"]}
    status = path.stat()
    text = path.read_bytes().decode()
    return {"text": text, "mode": status.st_mode & 0o777, "modified": status.st_mtime_ns}


def unpack(world, files):
    """A file gets its time back too, since a receipt goes by it."""
    for name, packed in files.items():
        path = world.top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if "link" in packed:
            path.symlink_to(packed["link"])
        elif "sql" in packed:
            with closing(sqlite3.connect(path)) as db:
                db.executescript("\n".join(packed["sql"]))
        else:
            path.write_bytes(packed["text"].encode())
            path.chmod(packed["mode"])
            os.utime(path, ns=(packed["modified"], packed["modified"]))
