"""Inline commands that an agent refuses to run."""

from collections.abc import Iterator

from skillsight_model.checks.calls.paths import lies_in_its_project
from skillsight_model.checks.calls.snippets import inline_commands
from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding
from skillsight_model.hosts.host import CommandRules
from skillsight_model.rules import Severity
from skillsight_model.wording import sentence


def refused_commands(subject: Subject) -> Iterator[Finding]:
    is_outside = not lies_in_its_project(subject)
    for command in inline_commands(subject):
        for reader in command.runners:
            host = reader.host
            # Those who install a skill do not have its author's settings.
            rules = CommandRules() if subject.is_published else reader.setup.command_rules
            if fault := host.refusal(subject.document, command.span, rules, is_outside):
                message = (
                    f"{sentence(fault.what)} {host.cited} then aborts the call, and the model "
                    f"never gets the skill. {sentence(fault.cure)}"
                )
                yield Finding(fault.span, Severity.WARNING, message, (host.id,), fault.fix)
