"""BitFun, from its source alone. It reads every ecosystem's root, each in a dialect of its own."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts import opencode
from skillsight_model.hosts.arguments import from_zero
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.host import (
    ONE_FOLDER,
    Clash,
    Ecosystem,
    Evidence,
    Exposure,
    Host,
    Reading,
    Scan,
    Setup,
    Switch,
)
from skillsight_model.hosts.parsers import sidecar
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, strings, table
from skillsight_model.machine import Machine, Place
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM, Span
from skillsight_model.yaml_tree import Mapping, Node, Scalar, YamlError, scalar_text

_OPENING = re.compile(r"---\r?\n")
_NOT_TEXT = re.compile(
    r"true|True|TRUE|false|False|FALSE|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
)
_CLAUDE_KEYS = (
    "context",
    "agent",
    "model",
    "effort",
    "hooks",
    "paths",
    "shell",
    "runtime",
    "background",
    "disallowed-tools",
)
_CLAUDE_SYNTAX = re.compile(r"\$\{CLAUDE_(?:SESSION_ID|EFFORT|SKILL_DIR)\}|!`")
_PROFILE = "coding_shared"  # The one that its agentic, plan and debug modes share.
_DESCRIPTION_CHARACTERS = 1536


def data_folder(machine: Machine) -> PurePath:
    return machine.native_data() / "BitFun"


def setup(place: Place) -> Setup:
    machine, data = place.machine, data_folder(place.machine)
    config = machine.home / ".config" if machine.platform == "windows" else machine.native_config()

    def project(*names: str) -> dict[str, PurePath]:
        return {f"project::{name}": place.start / f".{name}/skills" for name in names}

    def user(*names: str) -> dict[str, PurePath]:
        return {f"user::home.{name}": machine.home / f".{name}/skills" for name in names}

    def band(within: PurePath) -> dict[str, PurePath]:
        return {str(path): path for path in reversed(configured) if path.is_relative_to(within)}

    configured = opencode.configured_paths(place)
    slots = (
        project("bitfun", "claude", "codex", "cursor")
        | band(place.start)
        | project("opencode", "agents")
        | user("claude", "codex", "cursor")
        | band(machine.home)
        | user("agents")
        | {"user::bitfun": data / "skills", "user::bitfun-system": data / "skills/.system"}
        | {"user::config.opencode": config / "opencode/skills"}
        | user("opencode")
    )
    return Setup(
        scans=tuple(
            Scan(str(path), ONE_FOLDER if "::" in slot else range(17))
            for slot, path in slots.items()
        ),
        roots=(
            Root(str(data / "skills"), Level.HOME, "bitfun-data"),
            Root(str(data / "skills/.system"), Level.BUILTIN, "bitfun-system", listed=False),
        ),
        switches=tuple(_switches(place, slots)),
    )


def _switches(place: Place, slots: dict[str, PurePath]) -> Iterator[Switch]:
    """Its settings name a skill as `level::slot::folder`."""
    reader = SettingsFiles(place.files)
    user = place.machine.native_config() / "bitfun/config/app.json"
    project = place.start / ".bitfun/config/agent_profiles.json"
    for file, keys, name in (
        (user, ("ai", "skill_settings"), "globally_disabled_user_skills"),
        (user, ("ai", "agent_profiles", _PROFILE), "disabled_user_skills"),
        (project, (_PROFILE, "skills"), "disabled_project_skills"),
    ):
        for key in strings(table(reader.table(file), *keys).get(name)):
            slot, _, folder = key.strip().rpartition("::")
            if slot in slots:
                yield Switch(str(file), Exposure.OFF, path=str(slots[slot] / folder / SKILL_FILE))


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document, folder = file.document, location.folder_name
    values = _front_matter(document)
    if isinstance(values, Fault):
        return Reading(folder, faults=(values,))
    dialect = re.split(r"[/\\]", scan.root)[-2:][0]
    name, description = (scalar_text(values.get(key)) for key in ("name", "description"))
    faults = [
        fields.wrong_type(document, key, node)
        for key in ("name", "description", "argument-hint")
        if (node := values.get(key)) and not _is_text(node)
    ]
    if dialect == ".claude":
        name, description = folder, _claude_description(document, values)
        faults += _claude_features(document)
    elif name is None and dialect != ".codex":
        faults.append(fields.missing_name(document, folder))
    if description is None:
        faults.append(fields.missing_description(document))
    hidden = ""
    if boolean(values.get("disable-model-invocation")):
        hidden = "`disable-model-invocation` is true"
    elif not sidecar.sidecar_of(file).implicit:
        hidden = sidecar.HIDDEN_REASON
    invocable = boolean(values.get("user-invocable")) is not False
    return Reading(name or folder, description, tuple(faults), hidden, user_invocable=invocable)


def _front_matter(document: Document) -> dict[str, Node] | Fault:
    """Strict YAML, with no repair."""
    text = document.text
    if text.startswith(BOM):
        return fences.byte_order_mark()
    opened = _OPENING.match(text)
    end = text.find("\n---", opened.end()) + 1 if opened else 0
    if not opened or not end or not document.utf8:
        return fences.not_found(document)
    parsed = document.yaml(text[opened.end() : end], opened.end())
    if isinstance(parsed, YamlError):
        return syntax.invalid_yaml(document, parsed)
    if parsed.repeated_keys:
        return syntax.duplicate_key(document, parsed.repeated_keys[0])
    return parsed.root.values if isinstance(parsed.root, Mapping) else {}


def _is_text(node: Node) -> bool:
    return isinstance(node, Scalar) and not (node.implicit and _NOT_TEXT.fullmatch(node.text))


def _claude_description(document: Document, values: dict[str, Node]) -> str | None:
    paragraph = re.split(r"\n\s*\n", document.text[document.front.end :].strip(), maxsplit=1)[0]
    description = scalar_text(values.get("description")) or paragraph
    if when := scalar_text(values.get("when_to_use")):
        description += f"\n\nWhen to use: {when}"
    return description[:_DESCRIPTION_CHARACTERS] or None


def _claude_features(document: Document) -> list[Fault]:
    found = document.front.fields
    if key := next((key for key in found if key in _CLAUDE_KEYS), None):
        return [fields.unsupported_feature(found[key].key_span, key)]
    used = _CLAUDE_SYNTAX.search(document.text, document.front.end)
    return [fields.unsupported_feature(Span(*used.span()), used[0])] if used else []


HOST = Host(
    id="bitfun",
    label="BitFun",
    version="41f4af3",
    evidence=Evidence.SOURCE,
    setup=setup,
    read=read,
    clash=Clash(ranked=True, rule="puts project before home, then follows its order of roots"),
    fields=frozenset(
        {
            "name",
            "description",
            "when_to_use",
            "argument-hint",
            "arguments",
            "disable-model-invocation",
            "user-invocable",
        }
    ),
    fill=from_zero,
)

ECOSYSTEM = Ecosystem(HOST.id, HOST.label, ".bitfun", HOST, lambda machine: (data_folder(machine),))
