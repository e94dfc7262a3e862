"""Failures when a skill is called.

These rules run for every skill, and few skills give them anything to do. Each takes a quick look at
the text, and only then imports the code in `checks.calls` that does the work.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillsight_model.checks.subject import Subject
from skillsight_model.findings import Finding
from skillsight_model.hosts.host import VARIABLE
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import USUAL_FOLDERS
from skillsight_model.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from skillsight_model.checks.calls.subagents import Subagent

_ENDS_OF_VARIABLES = ("}", "_DIR", "_ROOT")
_REST_OF_FILE_NAME = lazy_pattern(r"/((?:[\w.@+-]++/){0,9}+[\w@+-]++(?:\.[\w-]++)++)")
_SCRIPT_NAME = lazy_pattern(r"[^.]*+|.*\.(?:\w*sh|py|[cm]?[jt]s|rb|pl|php|lua|[rR]|swift|exs)")


def _may_have_path_in_code(subject: Subject) -> bool:
    text = subject.document.text
    if "hooks" in subject.document.front.fields or ("~" in text and "~~~" in text):
        return True
    return text.find("/", text.find("`"), text.rfind("`")) >= 0


def _signs_of_scripts(subject: Subject) -> list[str]:
    """Pieces of the text, of which each call of a script has one."""
    text, skill = subject.document.text, subject.skill
    names = (path.rpartition("/")[2] for path in skill.file.bundled)
    signs = [f"/{name}" for name in names if _SCRIPT_NAME.fullmatch(name)]
    signs += ("_ROOT", "PROJECT_DIR")
    if not subject.is_published or skill.location.folder == ".":  # Its files are the project's.
        signs += ("./", ".sh")
    return [sign for sign in signs if sign in text]


def _unbundled_paths(subject: Subject) -> set[str]:
    """What looks like a bundled file's path and is none, in code or not."""
    text, bundled = subject.document.text, subject.skill.file.bundled
    folders = USUAL_FOLDERS.union(path.partition("/")[0] for path in bundled if "/" in path)
    paths = set()
    for start in (*folders, *_ENDS_OF_VARIABLES):
        at = text.find(f"{start}/")
        while at >= 0:
            if rest := _REST_OF_FILE_NAME.match(text, at + len(start)):
                paths.add(start + rest[0] if start in folders else rest[1])
            at = text.find(f"{start}/", rest.end() if rest else at + 1)
    return paths - bundled


@rule("script-cannot-run")
def script_cannot_run(subject: Subject) -> Iterator[Finding]:
    """The skill calls a script that the system will not start.

    A script that is called by its path, as in `./scripts/tidy.sh`, needs the run bit, on the disk
    and in git's index, and a first line that starts with `#!`. CRLF line ends break that line, and
    any shell script. An inline command or a hook starts in the project's folder, and finds no
    bundled script by a relative path.

    The fixes that set the run bit, remove a byte order mark and change the line ends are safe.
    Skillsight does not write git's index. A shell script without `#!` is a hint, since a shell then
    reads it itself.
    """
    if _may_have_path_in_code(subject) and (signs := _signs_of_scripts(subject)):
        from skillsight_model.checks.calls.scripts import unrunnable_scripts

        yield from unrunnable_scripts(subject, signs)


@rule("missing-file")
def missing_file(subject: Subject) -> Iterator[Finding]:
    """A bundled file that is named in backticks is not there.

    A path counts as a bundled file's if it starts with a folder that the skill has, or with a
    variable for the skill's or plugin's folder. One in `references`, `scripts` or `assets`, where
    the skill has no such folder, counts only if the model is told to read or run it. In the last
    two it may be a file of the user's project, so that is a hint.

    A file is not reported if it lies in the plugin or project around the skill, or if the English
    words beside it make it an output, an example or optional. The fix is offered for a file of that
    name or nearly that path, and is safe if only the letters' case differs.
    """
    if _may_have_path_in_code(subject) and (suspects := _unbundled_paths(subject)):
        from skillsight_model.checks.calls.files import missing_files

        yield from missing_files(subject, suspects)


@rule("variable-not-replaced")
def variable_not_replaced(subject: Subject) -> Iterator[Finding]:
    """An agent leaves a variable as it is, at the place where the skill has it.

    Only Claude Code replaces `${CLAUDE_SKILL_DIR}`, only with its braces, and not in a hook. In the
    body it replaces `${CLAUDE_PLUGIN_ROOT}` only in a plugin. [Calling](calling.md#variables) lists
    each agent's variables. A variable that the text merely names, sets itself or gives a default is
    not reported, nor one with a line for this agent beside it, as in "Codex: use …".

    The fix writes the variable that holds the skill's folder at that place. It is safe if the file
    is there, and no agent loses by it.
    """
    text = subject.document.text
    if ("$" in text or ("{" in text and "{baseDir}" in text)) and VARIABLE.search(text):
        from skillsight_model.checks.calls.variables import unreplaced_variables

        yield from unreplaced_variables(subject)


@rule("command-not-allowed")
def command_not_allowed(subject: Subject) -> Iterator[Finding]:
    """An inline command lacks permission, which aborts the call.

    Claude Code runs `` !`command` `` before the model sees the skill, and does not ask. Unless the
    command only reads, as `git status` does, each of its parts has to match a `Bash(…)` rule in
    `allowed-tools` or in the settings. Otherwise the skill's text is never sent. Settings do not
    count for a skill that you publish.

    The fix adds a rule. It grants a permission, so it is not safe.
    """
    text = subject.document.text
    if "!" in text and ("!`" in text or "```!" in text):
        from skillsight_model.checks.calls.commands import refused_commands

        yield from refused_commands(subject)


@rule("skill-not-preloaded")
def skill_not_preloaded(
    snapshot: Snapshot, subagent: "Subagent", document: Document
) -> Iterator[Finding]:
    """A subagent's `skills` names a skill that it will not get.

    Claude Code puts these skills into the subagent's first prompt. It passes in silence over a name
    that no skill has, and over a skill that its model may not call: one with
    `disable-model-invocation` or `paths`, or one that a setting hides. This is reported in the
    project's `.claude/agents`, and in the `agents` folder of each plugin that it publishes. A name
    with the prefix of a plugin that is not here is not reported.

    The fix is offered for a near miss or a path. It is safe if only a `/` or the case is wrong.
    """
    from skillsight_model.checks.calls.subagents import skills_not_preloaded

    yield from skills_not_preloaded(snapshot, subagent, document)
