"""Gates that several agents have: trust, an extension turned off, a SKILL.md atop a root."""

from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import Table, strings
from skillsight_model.hosts.parsers.wildcards import fits
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE, Location


def untrusted(agent: str, cure: str, because: str = "") -> Gate:
    """The gate before a project's roots. `because` is a sentence on who withheld the trust."""
    reason = f"{agent} loads no project skill until this folder is trusted. {because}"
    return Gate(reason.strip(), cure, "disabled", until_trusted=True)


class BehindTopSkill(NamedTuple):
    """Stops all but the SKILL.md that lies directly in a root."""

    gate: Gate

    def gate_for(self, location: Location) -> Gate | None:
        return self.gate if location.parts else None


def behind_top_skill(place: Place, root: PurePath) -> BehindTopSkill | None:
    """For an agent that looks no further in a folder once it has found a SKILL.md there."""
    if not place.files.is_file(root / SKILL_FILE):
        return None
    top = place.quote(root / SKILL_FILE)
    reason = f"{top} makes the whole root one skill, so it looks no further there."
    return BehindTopSkill(Gate(reason, "Move that file into a folder of its own."))


def is_enabled_in(start: PurePath, enablement: Table) -> bool:
    """Whether an extension is on in a folder, by its entry in an `extension-enablement.json`.

    Each rule is a folder, with `!` before it to turn off. The last that matches counts.
    """
    folder, enabled = f"/{start.as_posix().strip('/')}/", True
    for rule in strings(enablement.get("overrides")):
        if fits(rule.removeprefix("!"), {"/*": "(/.*)?", "*": ".*"}, folder):
            enabled = not rule.startswith("!")
    return enabled
