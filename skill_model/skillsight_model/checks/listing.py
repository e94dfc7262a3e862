"""The room that an agent gives to names and descriptions."""

from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Exposure
from skillsight_model.rules import Severity, rule
from skillsight_model.wording import counted
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import Verdict, verdicts


class Overrun(NamedTuple):
    skills: int
    characters: int
    longest: str
    """The real path of the project's skill that takes the most room."""


def _entry(found: Verdict) -> str:
    if found.exposure is Exposure.NAME_ONLY:
        return ""
    return found.reading.listed_as or found.reading.description or ""


def overrun(snapshot: Snapshot, view: HostView) -> Overrun | None:
    """By how much an agent's listing is too long, if it is and the project adds to it."""

    def measure() -> Overrun | None:
        setup, total, count, longest = view.setup, 0, 0, (0, "")
        for skill, found in verdicts(snapshot, view):
            if found.model_visible:
                size = len(_entry(found)[: setup.entry_characters])
                total, count = total + size + len(f"- {found.reading.name}: \n"), count + 1
                if skill.listed and snapshot.layout.in_project(skill.path):
                    longest = max(longest, (size, skill.file.real))
        over = setup.listing_characters and total > setup.listing_characters and longest[1]
        return Overrun(count, total, longest[1]) if over else None

    limited = view.setup.listing_characters is not None
    return snapshot.once((overrun, view.host.id, view.start), measure) if limited else None


@rule("listing-budget")
def listing_budget(subject: Subject) -> Iterator[Finding]:
    """The model will not be shown a whole description.

    Claude Code cuts each entry at 1,536 characters, `when_to_use` included. All entries together
    get 1% of the context window, which Skillsight takes as 200,000 tokens, or 8,000 characters.
    Past that, the least used skills keep their names only. Its own built-in skills take room too,
    so cuts can start earlier. The total is reported once, on the project's longest description.

    `SLASH_COMMAND_TOOL_CHAR_BUDGET`, `skillListingBudgetFraction` and `skillListingMaxDescChars`
    are honoured.
    """
    skill, span = subject.skill, subject.document.span_of("description")
    for reader in subject.readers:
        view, host = subject.snapshot.view(reader.host.id, skill), reader.host
        limit = view.setup.entry_characters
        if not (limit and reader.matters and reader.verdict.model_visible):
            continue
        if (length := len(_entry(reader.verdict))) > limit:
            message = (
                f"{host.cited} shows the model only {limit:,} of these {length:,} characters. "
                "Shorten them."
            )
            yield Finding(span, Severity.WARNING, message, (host.id,))
        if (
            skill.listed
            and (over := overrun(subject.snapshot, view))
            and over.longest == skill.file.real
        ):
            message = (
                f"The {counted(over.skills, 'skill')} that {host.cited} lists here take "
                f"{over.characters:,} "
                f"characters, and it has room for about {view.setup.listing_characters:,}, "
                "so the least used "
                "lose their descriptions. This is the project's longest. Shorten some, or "
                "turn some off."
            )
            yield Finding(span, Severity.WARNING, message, (host.id,))
