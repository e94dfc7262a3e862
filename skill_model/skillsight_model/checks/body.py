"""Text in the body that an agent acts on by surprise, or that leads nowhere."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from skillsight_model.checks.subject import Reader, Subject, agents_with_verb, host_ids
from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Host
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.body import link_targets, local_target
from skillsight_model.skills.document import Document
from skillsight_model.text import Edit, Fix, Span, line_at
from skillsight_model.wording import code

_NUMBERED = lazy_pattern(r"\$\d")
_PRICE = lazy_pattern(r"\$\d(?:[.,]\d|[\dkKMB])")
_ROUND_PRICE = lazy_pattern(r"(?<!\w)\$(?:[3-9]|\d[/+-])")
_OWN_DOLLARS = lazy_pattern(r"\bawk\b|\bsed\b|\bperl\b")


def _first_surprise(
    readers: Iterable[Reader],
    acts_on: Callable[[Host], Iterable[re.Match[str]]],
    surprises: Callable[[int], bool],
) -> tuple[re.Match[str], list[Reader], int] | None:
    """The first match that is not meant, the agents that act on it, and how many more there are."""
    by_offset: dict[int, tuple[re.Match[str], list[Reader]]] = {}
    for reader in readers:
        for match in acts_on(reader.host):
            if surprises(match.start()):
                by_offset.setdefault(match.start(), (match, []))[1].append(reader)
    return (*by_offset[min(by_offset)], len(by_offset) - 1) if by_offset else None


def _more(count: int) -> str:
    return f" (and {count:,} more like it)" if count else ""


@rule("accidental-argument")
def accidental_argument(subject: Subject) -> Iterator[Finding]:
    """`$1` in code or in a price will be replaced by an argument.

    Agents fill in numbered arguments anywhere in the body, code blocks included. Claude Code does
    so when the call has that many arguments. OpenCode and Copilot do so at every call as a command,
    and turn `$5.00` into `.00`. In a shell snippet write `${1}`, and in awk `$(1)`; they all leave
    those alone. A backslash does not work in OpenCode.

    In a skill that takes arguments, only lines with awk, sed or perl are reported. A price is
    reported only in prose, in a skill that declares arguments, and for an agent that honours
    `\\$5.00`. Markdown shows that as `$5.00`, so the fix, which writes it, is safe unless another
    agent reads the skill.
    """
    document = subject.document
    text = document.text
    if "$" not in text or not _NUMBERED.search(text, document.front.end):
        return
    body, takes_arguments = document.body, _takes_arguments(document)

    def in_code(at: int) -> bool:
        if not body.in_code(at) or _PRICE.match(text, at) or text[at - 1].isalpha():
            return False
        before = text[max(0, at - 200) : at].rpartition("\n")[2]
        return not takes_arguments or bool(_OWN_DOLLARS.search(before))

    def is_price(at: int) -> bool:
        return bool(_PRICE.match(text, at)) and not body.in_code(at)

    def placeholders(host: Host) -> Iterable[re.Match[str]]:
        return host.placeholder.finditer(text, body.start) if host.placeholder else ()

    loading = [reader for reader in subject.loading() if reader.matters or subject.skill.loose]
    if found := _first_surprise(loading, placeholders, in_code):
        cure = "Move the code to a bundled file, or write `${1}` in a shell and `$(1)` in awk."
        yield _replaced(*found, _severity(found[1]), cure)
    curable = [reader for reader in loading if _honours_backslash(reader.host)]
    if _declares_arguments(document) and (
        found := _first_surprise(curable, placeholders, is_price)
    ):
        starts = {match.start() for reader in curable for match in placeholders(reader.host)}
        edits = tuple(Edit(Span(at, at), "\\") for at in sorted(filter(is_price, starts)))
        is_safe = all(reader in curable for reader in subject.loading())
        cure = "Put a backslash before the `$`. Markdown does not show it."
        yield _replaced(*found, Severity.HINT, cure)._replace(
            fix=Fix("Put a backslash before each price", edits, is_safe)
        )


def _replaced(
    match: re.Match[str], readers: list[Reader], more: int, severity: Severity, cure: str
) -> Finding:
    message = (
        f"When the skill is called with arguments, {agents_with_verb(readers, 'replace')} "
        f"{code(match[0])}{_more(more)} with one of them. {cure}"
    )
    return Finding(Span(*match.span()), severity, message, host_ids(readers))


def _honours_backslash(host: Host) -> bool:
    return host.placeholder is not None and not host.placeholder.search(r"\$1")


def _declares_arguments(document: Document) -> bool:
    declaring = {"argument-hint", "arguments"}
    return "$ARGUMENTS" in document.text or not declaring.isdisjoint(document.front.fields)


def _takes_arguments(document: Document) -> bool:
    text, body = document.text, document.body
    if _declares_arguments(document):
        return True
    numbered = (found.start() for found in _NUMBERED.finditer(text, body.start))
    return any(
        not (
            body.in_code(at)
            or _PRICE.match(text, at)
            or _ROUND_PRICE.match(text, at)
            or text[at - 1].isalpha()
        )
        for at in numbered
    )


def _severity(readers: list[Reader]) -> Severity:
    """What just one presumed agent would do is no more than a hint."""
    return Severity.WARNING if len(readers) > 1 or readers[0].matters else Severity.HINT


@rule("accidental-command")
def accidental_command(subject: Subject) -> Iterator[Finding]:
    """`!` before a backtick will be run as a shell command.

    Claude Code and OpenCode run `` !`command` `` when a skill is called, even inside a code block.
    Claude Code leaves inline code alone. OpenCode does not, and takes `!` after any character, so
    the end of `` `panic!` `` starts a command that reaches to the next backtick. An inline command
    that stands by itself in prose is taken to be meant.
    """
    document = subject.document
    text = document.text
    if "!" not in text or "!`" not in text:  # The first is searched far faster.
        return

    def commands(host: Host) -> Iterable[re.Match[str]]:
        return host.inline_commands(text, document.front.end)

    if found := _first_surprise(
        subject.loading(), commands, partial(is_accidental_command, document)
    ):
        match, readers, more = found
        message = (
            f"When the skill is called by name, {agents_with_verb(readers, 'run')} "
            f"{code(Span(*match.span(1)).of(text), 40)}{_more(more)} as a "
            "shell command. Put a space between `!` and the backtick."
        )
        span = Span(match.start(), match.start() + 2)
        fix = Fix("Put a space after !", (Edit(span, "! `"),), safe=False)
        yield Finding(span, Severity.WARNING, message, host_ids(readers), fix)


def is_accidental_command(document: Document, at: int) -> bool:
    """Whether the inline command at an offset is one that its author did not mean."""
    text = document.text
    # A block that holds nothing but commands shows their output, and is meant to.
    alone = document.body.in_block(at) and not text[line_at(text, at).start : at].strip()
    return not alone and (document.body.in_code(at) or text[at - 1].isalnum())


@rule("dead-link")
def dead_link(subject: Subject) -> Iterator[Finding]:
    """A relative link leads to no file.

    The model is told to read a file that is not there. A link counts from the skill's folder; one
    that resolves from the project's top is accepted too. Links in code, and links with a
    placeholder such as `{baseDir}`, are skipped. The fix is offered when exactly one bundled file
    has that name, and is safe if only the letters' case differs. Case counts on every system, since
    it does on Linux.
    """
    document, file = subject.document, subject.skill.file
    everything = link_targets(document.text, Span(document.front.end, len(document.text)))
    if all(span.of(document.text) in file.bundled for span in everything):
        return  # The usual case needs no look at where code is.
    for span in document.body.links:
        written = span.of(document.text)
        target = local_target(written)
        if target is None or _is_there(subject, posixpath.normpath(target)):
            continue
        name = posixpath.basename(target).lower()
        alike = [path for path in file.bundled if posixpath.basename(path).lower() == name]
        fix, cure = None, "Add the file, or correct the link."
        what = "does not exist, so any agent's model"
        if len(alike) == 1:
            edit = Edit(
                Span(span.start, span.start + len(written.partition("#")[0])),
                alike[0].replace(" ", "%20"),
            )
            safe = alike[0].lower() == posixpath.normpath(target).lower()
            fix, cure = Fix(f"Link to {alike[0]}", (edit,), safe), f"Link to {code(alike[0])}."
            if safe and subject.snapshot.layout.machine.platform != "linux":  # It may work here.
                what = "is in the wrong case, so a model on Linux"
        message = f"{code(target)} {what} will fail to read it. {cure}"
        yield Finding(span, Severity.WARNING, message, fix=fix)


def _is_there(subject: Subject, target: str) -> bool:
    skill, machine = subject.skill, subject.snapshot.layout.machine
    if target in skill.file.bundled:
        return True
    folders = [machine.path(path).parent for path in (skill.file.real, skill.path)]
    bases = (*folders, machine.path(skill.location.root.start))
    return any(subject.exists(str(machine.resolve(f"./{target}", base))) for base in bases)


@rule("large-link")
def large_link(subject: Subject) -> Iterator[Finding]:
    """A link in the skill's folder leads into a large tree.

    An agent that looks for skills inside a skill's folder follows the link, and searches all that
    lies behind it at every start. This is reported from 2,000 files and folders on. It is a hint
    if none of your agents looks there.
    """
    for name, entries in subject.skill.file.large_links:
        searching = [reader for reader in subject.readers if _searches_inside(subject, reader)]
        who = agents_with_verb(searching, "walk") if searching else "Skillsight walks"
        message = (
            f"The link {code(name)} leads to {entries:,} files and folders. {who} through them "
            "at every start. Remove the link, and name that folder's path in the skill's text."
        )
        severity = Severity.WARNING if searching else Severity.HINT
        yield Finding(subject.skill.name_span, severity, message, host_ids(searching))


def _searches_inside(subject: Subject, reader: Reader) -> bool:
    location = reader.verdict.location
    scans = subject.snapshot.view(reader.host.id, subject.skill).scans
    if location.root.path not in scans:
        return False
    _, scan = scans[location.root.path]
    return scan.inside_skills and location.depth + 1 in scan.depths
