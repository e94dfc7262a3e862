"""Whether Gemini trusts the start folder. If not, it reads neither its skills nor its settings."""

from pathlib import PurePath

from skillsight_model.hosts.gates import untrusted
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, is_usable, table
from skillsight_model.machine import Place

_DISTRUSTING = {"GEMINI_RESTRICTED_MODE": "true", "GEMINI_CLI_TRUST_WORKSPACE": "false"}


def trust_gate(
    place: Place, reader: SettingsFiles, home: PurePath, settings: list[Table]
) -> Gate | None:
    """`settings` are those from outside the project, weakest first."""
    env = place.machine.env
    for variable, value in _DISTRUSTING.items():
        if env.get(variable) == value:
            return untrusted("Gemini", "Unset that variable.", f"`{variable}` is `{value}`.")
    asks = True
    for values in settings:
        asks = table(values, "security", "folderTrust").get("enabled", asks)
    if env.get("GEMINI_CLI_TRUST_WORKSPACE") == "true" or not asks:
        return None

    file = place.machine.variable_path("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    file = file or home / ".gemini/trustedFolders.json"
    level = _trust_level(place, reader.table(file, "JSON with comments"))
    if level in ("TRUST_FOLDER", "TRUST_PARENT"):
        return None
    if level == "DO_NOT_TRUST":
        cure = "Run `/permissions trust` in Gemini here."
        return untrusted("Gemini", cure, f"{place.quote(file)} marks it as not to be trusted.")
    return untrusted("Gemini", "Start `gemini` here, and trust the folder when it asks.")


def _trust_level(place: Place, rules: Table) -> object:
    """Of the rules that cover the start folder, the one with the longest path counts."""
    start = place.files.real(place.machine.in_original(place.start))

    def covers_start(written: str) -> bool:
        folder = place.machine.in_original(place.machine.resolve(written, place.start))
        folder = folder.parent if rules[written] == "TRUST_PARENT" else folder
        return start.is_relative_to(place.files.real(folder))

    covering = [written for written in rules if is_usable(written) and covers_start(written)]
    return rules[max(covering, key=len)] if covering else None
