"""Finding a program, never relative to the project, which could have one of that name."""

import os
import sys


def find_program(written: str) -> str | None:
    """Not `shutil.which`, which on Windows looks into the current folder first."""
    name = os.path.expanduser(written)
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    folders = [""] if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, file) for folder in folders for file in _file_names(name))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def _file_names(name: str) -> list[str]:
    if sys.platform != "win32":
        return [name]
    endings = tuple(filter(None, os.environ.get("PATHEXT", ".EXE;.BAT;.CMD").lower().split(";")))
    return [name] if name.lower().endswith(endings) else [name + ending for ending in endings]
