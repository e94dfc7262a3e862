"""Cursor, from its documentation alone. That covers well-formed skills, and nothing else."""

from skillsight_model.hosts import specification
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.host import Clash, Ecosystem, Evidence, Host, Reading, Scan, Setup
from skillsight_model.machine import Place
from skillsight_model.rules import Effect
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile


def setup(place: Place) -> Setup:
    folders = (*place.project(), place.machine.home)
    names = (".cursor", ".agents", ".claude", ".codex")
    return Setup(tuple(Scan(str(folder / name / "skills")) for folder in folders for name in names))


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    found = {key: field.node for key, field in file.document.front.fields.items()}
    hidden = ""
    if boolean(found.get("disable-model-invocation")):
        hidden = "`disable-model-invocation` is true"
    elif "paths" in found or "globs" in found:
        hidden = "it waits for a file that matches `paths`"
    return Reading(
        location.folder_name,
        specification.description(file),
        tuple(breach.causing(Effect.UNKNOWN) for breach in specification.breaches(file, location)),
        hidden,
        user_invocable=boolean(found.get("user-invocable")) is not False,
    )


HOST = Host(
    id="cursor",
    label="Cursor",
    version="2026-07-20",
    evidence=Evidence.DOCUMENTATION,
    setup=setup,
    read=read,
    below_start="It applies a `.cursor` or `.agents` root there to the files below it.",
    clash=Clash(ranked=False, rule="does not say which copy wins, so that is unknown"),
    fields=frozenset(
        {
            "name",
            "description",
            "paths",
            "globs",
            "disable-model-invocation",
            "user-invocable",
            "icon",
            "color",
        }
    ),
)

ECOSYSTEM = Ecosystem(HOST.id, HOST.label, ".cursor", HOST)
