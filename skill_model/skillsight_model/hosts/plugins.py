"""What plugins have in common in all agents: a manifest that may be rejected, and their roots."""

import json
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import Table, error_offset, key_offset, line_from
from skillsight_model.hosts.parsers.shapes import (
    OBJECT,
    TEXT,
    TEXTS,
    Shape,
    first_misfit,
    matching,
    one_of,
)
from skillsight_model.machine import Files, Place, relative
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level, Root, RootKind
from skillsight_model.text import BOM, Span
from skillsight_model.wording import code, sentence

LOADED_FOLDERS = ("agents", "commands")
"""The folders of a plugin that an agent loads beside its skills."""
PORTABLE_MANIFEST = "plugin.json"
"""The manifest of the Agent Plugins specification, which lies at the plugin's top."""
_PORTABLE_SCHEMAS = "https://agent-plugins.org/schemas/"
PORTABLE_SHAPES = {
    "$schema": one_of(f"{_PORTABLE_SCHEMAS}1.0.0/plugin.schema.json"),
    "name": matching(
        r"(?!.*(--|\.\.))[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?",
        "lower-case letters, digits, dots and hyphens",
    ),
    **dict.fromkeys(("version", "description", "homepage", "repository", "license"), TEXT),
    "author": OBJECT,
    "author.*": TEXT,
    "keywords": TEXTS,
}


class Manifest(NamedTuple):
    path: PurePath
    fields: Table
    fault: str = ""
    """Why the agent rejects it, as a clause."""
    offset: int = 0
    """Where the fault is."""

    def gate(self, place: Place, plugin_id: str) -> Gate:
        reason = f"The plugin {code(plugin_id)} loads nothing, as in its manifest {self.fault}."
        cure = f"Correct {place.quote(self.path)}."
        if "cache" in self.path.parts:
            cure += " An update replaces that file, so tell the plugin's author too."
        return Gate(reason, cure)


def read_manifest(files: Files, path: PurePath, shapes: Mapping[str, Shape]) -> Manifest | None:
    if (text := files.text(path)) is None:
        return None
    if "\0" in text:
        return Manifest(path, {}, "the file is not in UTF-8")
    try:
        fields = json.loads(text.removeprefix(BOM))
    except (ValueError, RecursionError) as error:
        return Manifest(path, {}, f"the JSON is not valid ({error})", error_offset(text, error))
    if not isinstance(fields, dict):
        return Manifest(path, {}, "the JSON is not an object")
    if misfit := first_misfit(fields, shapes):
        return Manifest(path, fields, misfit.what, key_offset(text, misfit.keys))
    return Manifest(path, fields)


def is_portable(manifest: Manifest, folder: PurePath) -> bool:
    """Whether the manifest of the plugin in a folder is that of Agent Plugins."""
    has_schema = str(manifest.fields.get("$schema")).startswith(_PORTABLE_SCHEMAS)
    return has_schema and manifest.path == folder / PORTABLE_MANIFEST


@rule("rejected-manifest")
def rejected_manifest(place: Place, manifest: Manifest, agent: str) -> Finding:
    """An agent rejects a plugin's manifest or a marketplace, and so loads none of its skills.

    The commonest causes are broken JSON and a path that does not start with `./`. In the project
    this is an error. It is a warning for a plugin that lies elsewhere and is turned on, for an
    agent that reads another agent's manifest, and for a value that only the agent's validator
    refuses.
    """
    document = Document(place.files.text(manifest.path) or "")
    span = line_from(document.text, manifest.offset)
    in_project = manifest.path.is_relative_to(place.project()[-1])
    message = f"{sentence(manifest.fault)} {agent} loads nothing from this plugin. Correct it."
    severity = Severity.ERROR if in_project else Severity.WARNING
    return Finding(span, severity, message, path=str(manifest.path), document=document)


@rule("dead-entry")
def dead_entry(span: Span, severity: Severity, message: str) -> Finding:
    """An entry of a marketplace or a manifest leads to nothing that a user receives.

    Users install from a clone, so a folder that git ignores counts as missing. So does a path that
    leaves the plugin, and a dependency that the marketplace lacks. For a plugin or its skills this
    is an error, and for its commands, subagents, hooks and servers a warning.
    """
    return Finding(span, severity, message)


@rule("install-clash")
def install_clash(span: Span, severity: Severity, message: str) -> Finding:
    """Two published skills or plugins have one name once they are installed.

    Only one of them arrives or can be called. Claude Code and Codex put the plugin's name before a
    skill's, but `npx skills` does not, and it reduces a name to lower-case ASCII. Copies with the
    same text are not reported. A clash in `npx skills` alone is a hint if the skill is also in a
    plugin and the README does not mention that command.
    """
    return Finding(span, severity, message)


@rule("unpublished-skill")
def unpublished_skill(span: Span, severity: Severity, message: str) -> Finding:
    """A skill lies in a repository that publishes skills, but no plugin brings it to users.

    The marketplace lacks its plugin, the manifest names other skills, or it lies where the agent
    does not look. It is a hint if another agent's plugin has it.

    What seems to be left out on purpose is not reported: a skill with `metadata.internal`, one
    below a folder such as `drafts` or `examples`, a plugin that is named as a template or an
    example, and a whole folder of skills that a manifest passes over and `npx skills` still offers.
    """
    return Finding(span, severity, message)


@rule("dropped-on-install")
def dropped_on_install(span: Span, severity: Severity, message: str) -> Finding:
    """A way of installing that the repository offers refuses this skill.

    `npx skills` needs valid YAML with a `name` and a `description`. Copilot and Gemini judge the
    skills of a plugin that is made for them, even if you do not use them. Codex copies no skill
    that a plugin reaches through a symbolic link.

    Where the fault has a warning of its own, such as `invalid-yaml`, that finding says this too.
    """
    return Finding(span, severity, message)


@rule("lost-path")
def lost_path(span: Span, severity: Severity, message: str) -> Finding:
    """A path or a symbolic link works in the repository, and not once the skill is installed.

    An agent copies only the plugin's folder, and `npx skills` only the skill's. Neither gets what
    git ignores, and Codex copies no symbolic links. A path that only `npx skills` loses is a hint
    if the skill is also in a plugin and the README does not mention that command. A skill gets
    one such hint, and none if it names files through an agent's variable, as in a plugin.
    """
    return Finding(span, severity, message)


@rule("unshipped-call")
def unshipped_call(span: Span, severity: Severity, message: str) -> Finding:
    """A published skill calls one that its users do not get.

    `/name`, `$name` or "the `name` skill" is a skill of this repository that is not published in
    the same way, or `/plugin:name` names this skill's own plugin, which has no such skill or
    command. Any other word may be a skill from elsewhere, and is not reported.
    """
    return Finding(span, severity, message)


def plugin_root(
    plugin_id: str, plugin_folder: PurePath, path: PurePath, kind: RootKind = RootKind.SKILLS
) -> Root:
    root_id = f"plugin@{plugin_id}/{relative(path, plugin_folder)}"
    root = Root(str(path), Level.CONFIG, root_id, kind, listed=False)
    return root._replace(plugin_folder=str(plugin_folder), plugin_id=plugin_id)
