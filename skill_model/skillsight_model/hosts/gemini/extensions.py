"""Gemini's extensions. Each may bring a `skills` folder, whose names get no prefix."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.gates import is_enabled_in
from skillsight_model.hosts.host import Gate, Scan, Searched
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.hosts.parsers.shapes import matching
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.machine import Place
from skillsight_model.wording import code

MANIFEST = "gemini-extension.json"
NAME = matching("[a-zA-Z0-9-]+", "ASCII letters, digits and hyphens")


def extensions(place: Place, installed: PurePath, scan: Scan) -> Iterator[Searched]:
    """Strongest first, which is the last in the order of their folders."""
    reader = SettingsFiles(place.files)
    switch_file = installed / "extension-enablement.json"
    for folder_name in reversed(place.files.folders(installed)):
        folder = installed / folder_name
        record = reader.table(folder / ".gemini-extension-install.json")
        if record.get("type") == "link" and (source := strings(record.get("source"))):
            folder = place.machine.resolve(source[0], place.start)
        manifest = reader.table(folder / MANIFEST)
        name = next(iter(strings(manifest.get("name"))), folder_name)
        gate = None
        if fault := _manifest_fault(manifest):
            reason = f"Gemini skips the extension {code(name)}, as its manifest {fault}."
            gate = Gate(reason, f"Correct {place.quote(folder / MANIFEST)}.")
        elif not is_enabled_in(place.start, table(reader.table(switch_file), name)):
            reason = f"{place.quote(switch_file)} turns the extension {code(name)} off here."
            gate = Gate(reason, f"Run {code(f'gemini extensions enable {name}', 200)}.", "disabled")
        yield searched_in(folder_name, folder, scan._replace(gate=gate, bundle=name))


def searched_in(extension_id: str, folder: PurePath, scan: Scan) -> Searched:
    root = plugin_root(f"gemini:{extension_id}", folder, folder / "skills")
    return root, scan._replace(root=root.path)


def _manifest_fault(manifest: Table) -> str:
    if not manifest:
        return "is missing, empty or not valid JSON"
    if missing := [key for key in ("name", "version") if not manifest.get(key)]:
        return f"has no `{missing[0]}`"
    if not NAME.fits(str(manifest["name"])):
        return "gives a name with more than letters, digits and hyphens"
    return ""
