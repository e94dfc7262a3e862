"""What each agent that reads a skill fills in there, which depends on how the skill reaches it."""

from collections.abc import Iterable, Mapping

from skillsight_model.checks.calls.paths import folders_above, own_folder
from skillsight_model.checks.subject import Reader, Subject
from skillsight_model.hosts.host import Holds, Site
from skillsight_model.machine import relative


def is_meant_for(subject: Subject, reader: Reader) -> bool:
    """Whether the skill has to work in this agent. A publisher's own agents say nothing of that."""
    return bool(subject.only) or (reader.matters and not subject.is_published)


def plugin_folder(subject: Subject, reader: Reader) -> str:
    """The folder of the plugin through which the agent gets the skill. Empty if there is none."""
    if not subject.is_published:
        return reader.verdict.location.root.plugin_folder
    around = (own_folder(subject), *folders_above(subject))
    return next((str(f) for f in around if subject.exists(str(f / ".claude-plugin"))), "")


def variables_of(subject: Subject, reader: Reader, in_hook: bool) -> Mapping[str, Holds] | None:
    """None where it is not known what the agent replaces."""
    site: Site = "hook" if in_hook else "body"
    if plugin_folder(subject, reader):
        site = "plugin's hook" if in_hook else "plugin's body"
    return reader.host.variables.get(site) if reader.host.observed else None


def own_folder_variable(subject: Subject, readers: Iterable[Reader], in_hook: bool) -> str | None:
    """How to write the skill's folder so that all these agents fill it in."""
    spellings = {_own_folder(subject, reader, in_hook) for reader in readers}
    return spellings.pop() if len(spellings) == 1 else None


def _own_folder(subject: Subject, reader: Reader, in_hook: bool) -> str | None:
    holding = {held: name for name, held in (variables_of(subject, reader, in_hook) or {}).items()}
    if "skill" in holding:
        return f"${{{holding['skill']}}}"
    if "plugin" not in holding:
        return None
    plugin = subject.snapshot.layout.machine.path(plugin_folder(subject, reader))
    return f"${{{holding['plugin']}}}/{relative(own_folder(subject), plugin)}".removesuffix("/.")
