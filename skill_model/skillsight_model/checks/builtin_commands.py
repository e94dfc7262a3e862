"""Skills that have the name of one of an agent's own commands."""

from collections.abc import Iterator

from skillsight_model.checks.subject import Reader, Subject, agents_with_verb, host_ids
from skillsight_model.findings import Finding
from skillsight_model.rules import Severity, rule
from skillsight_model.wording import code


@rule("hides-builtin")
def hides_builtin(subject: Subject) -> Iterator[Finding]:
    """The skill takes the place of a command that is built into the agent.

    With a skill called `compact` or `context`, Claude Code sends the skill when you type that
    command, and its own is gone from the menu. Nothing says so. If that is what you want, turn the
    finding off for this skill.

    A skill that takes only a command's second name, such as `review` for `/code-review`, is not
    reported, since the command is still there. `why` mentions it.
    """
    if subject.is_published:  # A plugin puts its own name before the skill's.
        return
    hiding: dict[str, list[Reader]] = {}
    for reader in subject.readers:
        name = reader.verdict.reading.name
        if name in reader.setup.commands.replaced and reader.matters and reader.verdict.loaded:
            hiding.setdefault(name, []).append(reader)
    for name, readers in hiding.items():
        message = (
            f"{agents_with_verb(readers, 'give')} the name {code(f'/{name}')} to this skill, so "
            "the built-in command can no longer be called. Rename the skill."
        )
        yield Finding(
            subject.document.span_of("name"), Severity.WARNING, message, host_ids(readers)
        )
