from pathlib import PurePosixPath, PureWindowsPath

import pytest

from skillsight_model.hosts import HOSTS
from skillsight_model.machine import Machine
from skillsight_model.workspace.layout import lay_out

LINUX = Machine("linux", PurePosixPath("/home/u"), {})
MACOS = Machine("macos", PurePosixPath("/Users/u"), {})
WINDOWS = Machine(
    "windows", PureWindowsPath(r"C:\Users\u"), {"APPDATA": r"C:\Users\u\AppData\Roaming"}
)


class Files(dict):
    def text(self, path):
        return self.get(str(path))

    def exists(self, path):
        return str(path) in self

    def is_file(self, path):
        return bool(self.text(path))

    def real(self, path):
        return path

    def folders(self, parent, holding=""):
        return []


def roots(machine, start, files=None):
    layout = lay_out(
        machine,
        Files(files or {}),
        [machine.path(start)],
        machine.home / "config.toml",
        asked_hosts=HOSTS,
    )
    return {f"{root.level}:{root.id}": root.path for root in layout.roots}


@pytest.mark.parametrize(
    ("machine", "start", "expected"),
    [
        (LINUX, "/src", {
            "home:claude": "/home/u/.claude/skills",
            "config:opencode": "/home/u/.config/opencode/skills",
            "home:bitfun-data": "/home/u/.local/share/BitFun/skills",
            "config:claude-managed": "/etc/claude-code/.claude/skills",
            "config:codex-admin": "/etc/codex/skills",
        }),
        (MACOS, "/src", {
            "config:opencode": "/Users/u/.config/opencode/skills",
            "home:bitfun-data": "/Users/u/Library/Application Support/BitFun/skills",
            "config:claude-managed": "/Library/Application Support/ClaudeCode/.claude/skills",
        }),
        (WINDOWS, r"D:\src", {
            "project:agents": r"D:\src\.agents\skills",
            "config:opencode": r"C:\Users\u\.config\opencode\skills",
            "home:bitfun-data": r"C:\Users\u\AppData\Roaming\BitFun\skills",
            "config:claude-managed": r"C:\Program Files\ClaudeCode\.claude\skills",
            "config:codex-admin": r"C:\ProgramData\OpenAI\Codex\skills",
        }),
    ],
    ids=["linux", "macos", "windows"],
)  # fmt: skip
def test_roots(machine, start, expected):
    assert roots(machine, start).items() >= expected.items()


def test_windows_overrides_parents_and_configured_paths():
    machine = Machine(
        "windows", WINDOWS.home, {"CODEX_HOME": r"E:\codex", "XDG_CONFIG_HOME": "E:/xdg"}
    )
    files = {r"D:\src\.git": "", r"C:\Users\u\config.toml": r"roots = ['~\mine', 'E:\a\..\shared']"}
    assert (
        roots(machine, r"D:\src\app", files).items()
        >= {
            "project:claude@..": r"D:\src\.claude\skills",
            "home:codex-home": r"E:\codex\skills",
            "config:opencode": r"E:\xdg\opencode\skills",
            "config:path@~/mine": r"C:\Users\u\mine",
            "config:path@E:/shared": r"E:\shared",
        }.items()
    )
