"""Codex in a trigger test. It loads a skill by reading the file in a shell.

So commands do start, but in its read-only sandbox, and with nothing that could let one out of it.
"""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from skillsight_model.hosts.codex.config import MANIFESTS, home, read_config
from skillsight_model.hosts.parsers.settings_files import Table, strings, table, tables
from skillsight_model.hosts.trial import (
    Acted,
    Failed,
    Inquiry,
    Launch,
    Picked,
    Scene,
    Sign,
    Trial,
    model_option,
)
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE

_ACTING_FEATURES = (
    *("hooks", "apps", "browser_use", "computer_use", "image_generation"),
    *("shell_snapshot", "skill_mcp_dependency_install"),
)
_GUARD = (
    'approval_policy="never"',
    "notify=[]",
    "agents.enabled=false",
    *(f"features.{feature}=false" for feature in _ACTING_FEATURES),
)
_TOOLS = ("command_execution", "file_change", "mcp_tool_call", "web_search")
_ONLY_LOOKS = re.compile(r"""(?:^|-l?c ["']?|[;&|]\s*)(?:ls|find|test|stat|wc|\[) [^;&|]*""")


class CodexTrial(Trial):
    program = "codex"
    homes = ("CODEX_HOME",)
    inquiries = (
        Inquiry((program, "mcp", "list", "--json"), "list its MCP servers"),
        # Without a sandbox it can read no skill and reports no attempt, so all would be misses.
        Inquiry(
            (program, "sandbox", "-c", 'sandbox_mode="read-only"', "--", program, "--version"),
            "start its sandbox",
        ),
    )

    def model(self) -> str:
        return next(iter(strings(read_config(self.place).layers.value("model"))), "")

    def guest_root(self, plugin: str) -> PurePath:
        return home(self.place.machine) / "skills" / (plugin and f"{plugin}-plugin")

    def manifest(self, plugin: str) -> PurePath:
        return self.guest_root(plugin) / MANIFESTS[0]

    def launch(self, scene: Scene) -> Launch:
        settings = [*_GUARD, _turned_off(tables(json.loads(scene.answers[0])))]
        config = read_config(self.place)
        if scene.is_moved and any(file in config.layers.files for file in config.of_project):
            top = json.dumps(str(scene.double(config.folders[-1])), ensure_ascii=False)
            settings.append(f'projects={{{top}={{trust_level="trusted"}}}}')
        command = (
            *(self.program, "exec", "--json", "--skip-git-repo-check", *model_option(scene)),
            *("--ephemeral", "--sandbox=read-only", "--ignore-rules"),
            *(word for setting in settings for word in ("-c", setting)),
        )
        return Launch(command)

    def read(self, event: Table, listed: Mapping[str, str]) -> Iterator[Sign]:
        item = table(event, "item")
        match event.get("type"):
            case "item.started" | "item.completed" if name := _skill_read(item, listed):
                yield Picked(name)
            case "item.completed" if item.get("type") in _TOOLS:
                yield Acted()
            case "error":
                yield Failed(str(event.get("message")), will_retry=True)
            case "turn.failed":
                yield Failed(str(table(event, "error").get("message")))
            case "turn.completed":
                yield Picked(None)

    def injects(self, query: str, name: str) -> bool:
        return bool(re.search(rf"\${re.escape(name)}(?![\w:-])", query))


def _turned_off(servers: list[Table]) -> str:
    """A plugin's server is replaced by a namesake, which must then be whole and of its kind."""
    entries = (
        f"{json.dumps(server.get('name'), ensure_ascii=False)}={{{kind},enabled=false}}"
        for server in servers
        for kind in [
            'url="http://localhost"' if "url" in table(server, "transport") else 'command="-"'
        ]
    )
    return f"mcp_servers={{{','.join(entries)}}}"


def _skill_read(item: Table, listed: Mapping[str, str]) -> str | None:
    """The first skill whose file a command names. Of several in like folders, the best match."""
    command = _ONLY_LOOKS.sub(" ", re.sub(r"\\+", "/", str(item.get("command", ""))))
    for found in re.finditer(re.escape(SKILL_FILE), command):
        before = command[: found.end()]
        matches = {name: _shared_parts(before, path) for name, path in listed.items()}
        if matches and matches[best := max(matches, key=matches.__getitem__)] > 1:
            return best
        if own := re.search(r"/\.system/([\w-]+)/[^/]+$", before):
            return own[1]
    # After a change of folder, only the text tells whose file it was.
    text = str(item.get("aggregated_output", "")) if SKILL_FILE in command else ""
    named = Document(text).field_text("name")
    return next((name for name in listed if name.rpartition(":")[2] == named), None)


def _shared_parts(command: str, path: str) -> int:
    """How many of a path's last parts the command ends with."""
    parts = re.split(r"[\\/]", path)
    for count in range(len(parts), 0, -1):
        ending = "/".join(parts[-count:])
        if command.endswith(ending) and not re.search(r"[\w.-]\Z", command[: -len(ending)][-1:]):
            return count
    return 0


TRIAL = CodexTrial
