"""OpenBitFun, from its source alone. It reads other agents' roots, each in a dialect of its own.

It was called BitFun, and those releases have the roots and settings of that name.
"""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts import opencode
from skillsight_model.hosts.arguments import from_zero
from skillsight_model.hosts.claude_code import folders as claude_code
from skillsight_model.hosts.codex import config as codex
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.host import (
    Clash,
    Ecosystem,
    Evidence,
    Exposure,
    Host,
    Reading,
    Scan,
    Setup,
    Switch,
    Switches,
)
from skillsight_model.hosts.listing import Entry, Listing
from skillsight_model.hosts.parsers import sidecar
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, strings, table
from skillsight_model.machine import Machine, Place
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM
from skillsight_model.yaml_tree import Mapping, Node, Scalar, YamlError, scalar_text

_NOT_TEXT = r"true|True|TRUE|false|False|FALSE|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_REFUSED_KEYS = ("context", "agent", "paths", "shell", "runtime", "background", "disallowed-tools")
_FLAGS = ("disable-model-invocation", "user-invocable")
DEFAULT_PROFILES = {"bitfun": "coding_shared", "openbitfun": "Standard"}
_DESCRIPTION_CHARACTERS = 1536


def _data_folders(machine: Machine) -> tuple[PurePath, PurePath]:
    """Today's, and the one from before it was renamed."""
    return machine.native_data() / "openbitfun", machine.native_data() / "BitFun"


def setup(place: Place) -> Setup:
    data, old_data = _data_folders(place.machine)
    roots = slots(place)
    return Setup(
        scans=tuple(
            # A fixed root has a slot such as `user::home.codex`. A configured one has none.
            Scan(str(path), range(1, 33) if "::" in slot else range(17), dialect=_dialect(slot))
            for slot, path in roots.items()
        ),
        roots=(
            Root(str(old_data / "skills"), Level.HOME, "bitfun-data"),
            Root(str(old_data / "skills/.system"), Level.BUILTIN, "bitfun-system", listed=False),
            Root(str(data / "skills"), Level.HOME, "openbitfun-data", row=".openbitfun"),
            Root(str(data / "skills/.system"), Level.BUILTIN, "openbitfun-system", listed=False),
        ),
        switches=Switches(_switches(place, roots)),
        listing=Listing(line=_listing_line),
    )


def _listing_line(entry: Entry, description: str) -> str:
    return f'<skill name="{entry.name}">{description}</skill>'


def slots(place: Place) -> dict[str, PurePath]:
    """Its roots, strongest first, by the name that its settings have for each."""
    machine, (data, old_data) = place.machine, _data_folders(place.machine)
    config = machine.home / ".config" if machine.platform == "windows" else machine.native_config()
    configured = opencode.configured_paths(place)

    def project(*names: str) -> dict[str, PurePath]:
        return {f"project::{name}": place.start / f".{name}/skills" for name in names}

    def user(*names: str) -> dict[str, PurePath]:
        return {f"user::home.{name}": machine.home / f".{name}/skills" for name in names}

    def configured_within(top: PurePath) -> dict[str, PurePath]:
        return {str(path): path for path in reversed(configured) if path.is_relative_to(top)}

    return (
        project("openbitfun", "bitfun", "claude", "codex", "cursor")
        | configured_within(place.start)
        | project("opencode", "agents")
        | {"user::openbitfun": data / "skills"}
        | {"user::home.claude": claude_code.home(machine) / "skills"}
        | {"user::home.codex": codex.home(machine) / "skills"}
        | user("cursor")
        | configured_within(machine.home)
        | user("agents")
        | {"user::bitfun": old_data / "skills", "user::bitfun-system": old_data / "skills/.system"}
        | {"user::openbitfun-system": data / "skills/.system"}
        | {"user::config.opencode": config / "opencode/skills"}
        | user("opencode")
    )


def _dialect(slot: str) -> str:
    return re.split(r"[:.]", slot)[-1] if "::" in slot else ""


def switch_lists(place: Place, product: str) -> Iterator[tuple[PurePath, tuple[str, ...]]]:
    """The files and keys of its lists of skills that are off."""
    user, profile = place.machine.native_config() / product, DEFAULT_PROFILES[product]
    yield user / "config/app.json", ("ai", "skill_settings", "globally_disabled_user_skills")
    yield user / "config/app.json", ("ai", "agent_profiles", profile, "disabled_user_skills")
    project = place.start / f".{product}/config/agent_profiles.json"
    yield project, (profile, "skills", "disabled_project_skills")


def _switches(place: Place, roots: dict[str, PurePath]) -> Iterator[Switch]:
    """Its settings name a skill as `level::slot::folder`."""
    reader = SettingsFiles(place.files)
    for product in DEFAULT_PROFILES:
        for file, (*keys, name) in switch_lists(place, product):
            for key in strings(table(reader.table(file), *keys).get(name)):
                slot, _, folder = key.strip().rpartition("::")
                if slot in roots:
                    path = roots[slot] / folder / SKILL_FILE
                    yield Switch(str(file), Exposure.OFF, path=str(path))


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document, folder = file.document, location.folder_name
    values = _front_matter(document)
    if isinstance(values, Fault):
        return Reading(folder, faults=(values,))
    name, description = (scalar_text(values.get(key)) for key in ("name", "description"))
    faults = list(_wrong_types(document, values))
    if scan.dialect == "claude":
        name, description = folder, _claude_description(document, values)
        if key := next((key for key in document.front.fields if key in _REFUSED_KEYS), None):
            faults.append(fields.unsupported_feature(document.front.fields[key].key_span, key))
    elif name is None and scan.dialect != "codex":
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
    """It takes strict YAML, and tries no repair."""
    text = document.text
    if text.startswith(BOM):
        return fences.byte_order_mark()
    opened = re.match(r"---\r?\n", text)
    end = text.find("\n---", opened.end()) + 1 if opened else 0
    if not opened or not end or not document.utf8:
        return fences.not_found(document)
    parsed = document.yaml(text[opened.end() : end], opened.end())
    if isinstance(parsed, YamlError):
        return syntax.invalid_yaml(document, parsed)
    if parsed.repeated_keys:
        return syntax.duplicate_key(document, parsed.repeated_keys[0])
    return parsed.root.values if isinstance(parsed.root, Mapping) else {}


def _wrong_types(document: Document, values: dict[str, Node]) -> Iterator[Fault]:
    for key, node in values.items():
        if key in ("name", "description", "argument-hint") and not _is_text(node):
            yield fields.wrong_type(document, key, node)
        elif key in _FLAGS and boolean(node) is None:
            yield fields.wrong_type(document, key, node, "`true` or `false`")


def _is_text(node: Node) -> bool:
    return isinstance(node, Scalar) and not (node.implicit and re.fullmatch(_NOT_TEXT, node.text))


def _claude_description(document: Document, values: dict[str, Node]) -> str | None:
    paragraph = re.split(r"\n\s*\n", document.text[document.front.end :].strip(), maxsplit=1)[0]
    description = (scalar_text(values.get("description")) or "").strip() or paragraph
    if description and (when := scalar_text(values.get("when_to_use"))):
        description += f"\n\nWhen to use: {when}"
    return description[:_DESCRIPTION_CHARACTERS] or None


HOST = Host(
    id="bitfun",
    label="OpenBitFun",
    version="fd9b961",
    evidence=Evidence.SOURCE,
    setup=setup,
    switchboard=f"{__name__}_switching",
    read=read,
    clash=Clash(ranked=True, rule="puts project before home, then follows its order of roots"),
    fields=frozenset({"name", "description", "when_to_use", "argument-hint", "arguments", *_FLAGS}),
    max_bytes=1024 * 1024,
    fill=from_zero,
)

ECOSYSTEM = Ecosystem(
    HOST.id, HOST.label, ".bitfun", HOST, _data_folders, marks=(".bitfun", ".openbitfun")
)
# A row of its own, after the first six, so that no skill's key or standing changes.
RENAMED_ECOSYSTEM = Ecosystem("openbitfun", HOST.label, ".openbitfun", HOST, home_roots=())
