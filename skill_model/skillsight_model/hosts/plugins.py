"""What plugins have in common in all agents: a manifest that may be rejected, and their roots."""

import json
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import Table, error_offset, key_offset, line_from
from skillsight_model.hosts.parsers.shapes import Shape, first_misfit
from skillsight_model.machine import Files, Place, relative
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level, Root, RootKind
from skillsight_model.text import BOM
from skillsight_model.wording import code, sentence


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
    try:
        fields = json.loads(text.removeprefix(BOM))
    except (ValueError, RecursionError) as error:
        return Manifest(path, {}, f"the JSON is not valid ({error})", error_offset(text, error))
    if not isinstance(fields, dict):
        return Manifest(path, {}, "the JSON is not an object")
    if misfit := first_misfit(fields, shapes):
        return Manifest(path, fields, misfit.what, key_offset(text, misfit.keys))
    return Manifest(path, fields)


@rule("rejected-manifest")
def rejected_manifest(place: Place, manifest: Manifest, agent: str) -> Finding:
    """An agent rejects a plugin's manifest, and so loads none of the plugin's skills.

    The commonest cause is a path that does not start with `./`. In the project this is an error.
    For a plugin that lies elsewhere and is turned on, it is a warning.
    """
    document = Document(place.files.text(manifest.path) or "")
    span = line_from(document.text, manifest.offset)
    in_project = manifest.path.is_relative_to(place.project()[-1])
    message = f"{sentence(manifest.fault)} {agent} loads nothing from this plugin. Correct it."
    severity = Severity.ERROR if in_project else Severity.WARNING
    return Finding(span, severity, message, path=str(manifest.path), document=document)


def plugin_root(
    plugin_id: str, plugin_folder: PurePath, path: PurePath, kind: RootKind = RootKind.SKILLS
) -> Root:
    root_id = f"plugin@{plugin_id}/{relative(path, plugin_folder)}"
    root = Root(str(path), Level.CONFIG, root_id, kind, listed=False)
    return root._replace(plugin_folder=str(plugin_folder), plugin_id=plugin_id)
