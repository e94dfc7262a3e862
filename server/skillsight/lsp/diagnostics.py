"""Publishing findings for open and closed files, and clearing those that no longer hold."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, part_of, to_range
from skillsight.lsp.editor import Editor
from skillsight.lsp.workflow_files import checked_paths
from skillsight.operations.findings import Checker
from skillsight.uris import to_uri
from skillsight_model.checks.affected import affected
from skillsight_model.checks.check import failure, is_checked
from skillsight_model.checks.listing import with_listing_findings
from skillsight_model.findings import Finding
from skillsight_model.machine import is_within
from skillsight_model.rules import Severity
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import as_plain_text
from skillsight_model.workflows.discovery import may_be_workflow
from skillsight_model.workspace.listings import has_listings_at_hand
from skillsight_model.workspace.snapshot import Snapshot

_SEVERITIES = {
    Severity.ERROR: lsp.DiagnosticSeverity.Error,
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
    Severity.HINT: lsp.DiagnosticSeverity.Hint,
}
_SETTINGS = ""
"""Stands for the findings that belong to no skill: those in settings and in manifests."""
_SLICE_SECONDS = 0.005

logger = logging.getLogger(__name__)


def to_diagnostic(editor: Editor, finding: Finding, buffer: Buffer | None) -> lsp.Diagnostic:
    document, message, others = finding.document, finding.message, finding.related
    if not editor.can.related_information:
        show = editor.snapshot.layout.show
        message += "".join(f"\n{other.message}: {show(other.path)}" for other in others)
        others = ()
    return lsp.Diagnostic(
        range=buffer.range(finding.span, document)
        if buffer
        else to_range(document, finding.span, editor.encoding),
        message=as_plain_text(message),
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        source="skillsight",
        related_information=[
            lsp.DiagnosticRelatedInformation(
                editor.location(related.path, related.document, related.span), related.message
            )
            for related in others
        ]
        or None,
    )


class Publisher:
    """Findings are worked out by subject: a skill's real path, which may stand for several URIs."""

    def __init__(self, editor: Editor, watch: Callable[[set[str]], None]) -> None:
        self._editor, self._watch = editor, watch
        self._loop = asyncio.get_running_loop()
        self._seen: Snapshot | None = None
        self._due: dict[str, None] = {}
        self._working: asyncio.Task[None] | None = None
        self._published: dict[str, dict[str, list[lsp.Diagnostic]]] = {}
        self._link_targets: dict[str, set[str]] = {}
        self._workflow_paths: dict[str, str] = {}
        self._subagents: set[str] = set()
        self._checker: Checker | None = None
        self._catalog: object = None
        self._has_checked_all = False
        self._edited_manifests: set[str] = set()

    def settled(self, snapshot: Snapshot, paths: set[str]) -> None:
        """Called on the workspace's thread, which has the time to compare snapshots."""
        old, self._seen = self._seen or Snapshot(snapshot.layout), snapshot
        reals = old.skills.keys() | snapshot.skills.keys()
        changed = [real for real in reals if old.skills.get(real) is not snapshot.skills.get(real)]
        due = affected(old, snapshot, changed) if old is not snapshot else set()
        for real, targets in list(self._link_targets.items()):
            if any(is_within(target, path) for target in targets for path in paths):
                due.add(real)
        # A subagent may ask for any skill, so any change makes all due.
        before, self._subagents = self._subagents, set(Checker(snapshot).subagents)
        due |= before | self._subagents
        self._watch(self._subagents)
        self._loop.call_soon_threadsafe(self._queue, sorted(due), old is not snapshot)
        self._loop.call_soon_threadsafe(self._queue_workflows, checked_paths(snapshot))

    def edited(self, buffer: Buffer) -> None:
        """An edit is always answered, even if the findings are the same."""
        if not self._editor.scanned.is_set():
            return
        if buffer.is_manifest:  # A large marketplace takes long, so edits may share one answer.
            self._edited_manifests.add(buffer.uri)
            self._queue((), False)
        else:
            self._publish(_subject(buffer), always=buffer.uri)

    def closed(self, buffer: Buffer) -> None:
        if self._editor.scanned.is_set():
            self._publish(_subject(buffer))

    def catalog_changed(self) -> None:
        self._queue(
            [real for real, skill in self._editor.snapshot.skills.items() if skill.file.service],
            True,
        )

    def open_subjects(self) -> None:
        for buffer in list(self._editor.buffers.values()):
            self.edited(buffer)

    def findings(self, buffer: Buffer) -> list[Finding]:
        placed = self._findings(_subject(buffer))
        return [finding for finding, shown_in in placed if buffer in shown_in]

    def _queue(self, reals: Iterable[str], snapshot_changed: bool) -> None:
        opened = map(_subject, self._editor.buffers.values()) if snapshot_changed else ()
        self._due = dict.fromkeys([*reals, *self._due, _SETTINGS])
        for subject in opened:  # Last in, first out.
            self._due.pop(subject, None)
            self._due[subject] = None
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work())

    def _queue_workflows(self, paths: dict[str, str]) -> None:
        """They rest on other skills' files and on the catalog, so any change makes all due."""
        buffers = self._editor.buffers.values()
        opened = [buffer.real for buffer in buffers if may_be_workflow(buffer.path)]
        due = [*self._workflow_paths, *paths, *opened]
        self._workflow_paths, self._checker = paths, None
        if due:
            self._queue(due, False)

    async def _work(self) -> None:
        """In slices, so that requests are answered while thousands of files are checked."""
        while self._due:
            deadline = time.monotonic() + _SLICE_SECONDS
            while self._due and time.monotonic() < deadline:
                self._publish(self._due.popitem()[0])
            await asyncio.sleep(_SLICE_SECONDS / 5)
            while self._due and (seconds := self._editor.transport.pace.pause()):
                await asyncio.sleep(seconds)
            if not (self._due or self._has_checked_all):
                self._has_checked_all, self._checker = True, None
                self._queue(sorted(with_listing_findings(self._editor.snapshot)), False)

    def _publish(self, subject: str, always: str | None = None) -> None:
        edited = {always} if always else set()
        if subject == _SETTINGS:
            edited, self._edited_manifests = self._edited_manifests, set()
        try:
            findings = self._findings(subject)
        except Exception as error:  # Rules have fences of their own. Old findings must not stay.
            logger.exception("Checking %s failed", subject)
            failed = failure("a check", error)._replace(path=subject)
            findings = [(failed, self._buffers_of(subject)[:1])] if subject else []
        now: dict[str, list[lsp.Diagnostic]] = {}
        for finding, buffers in findings:
            shown_in: Sequence[Buffer | None] = buffers or [None]
            for buffer in shown_in:
                uri = buffer.uri if buffer else to_uri(finding.path)
                now.setdefault(uri, []).append(to_diagnostic(self._editor, finding, buffer))
        before = self._published.pop(subject, {})
        if now:
            self._published[subject] = now
        # Two spellings of a URI may be one file to the client, so clearing has to come first.
        cleared = [uri for uri in before if uri not in now]
        updated = [uri for uri in now if cleared or uri in edited or now[uri] != before.get(uri)]
        silent = [uri for uri in edited - {*cleared, *now} if not self._is_shown(uri)]
        for uri in (*cleared, *silent, *updated):
            version = buffer.version if (buffer := self._editor.buffers.get(uri)) else None
            params = lsp.PublishDiagnosticsParams(uri, now.get(uri, []), version)
            self._editor.transport.text_document_publish_diagnostics(params)

    def _is_shown(self, uri: str) -> bool:
        return uri in self._published.get(_SETTINGS, ())

    def _buffers_of(self, subject: str) -> list[Buffer]:
        return [buffer for buffer in self._editor.buffers.values() if _subject(buffer) == subject]

    def _findings(self, subject: str) -> list[tuple[Finding, list[Buffer]]]:
        """A subject's findings, each with the open documents that it belongs to."""
        snapshot = self._editor.snapshot
        if not self._checker or self._checker.snapshot is not snapshot:
            with_listings = self._has_checked_all or has_listings_at_hand(snapshot)
            self._checker = Checker(snapshot, with_listings=with_listings)
        checker = self._checker
        if subject == _SETTINGS:
            return [
                *((finding, []) for finding in checker.workspace()),
                *self._in_manifests(checker),
            ]
        buffers = self._buffers_of(subject)
        self._link_targets.pop(subject, None)
        skill = _skill_to_check(snapshot, subject, buffers)
        findings = self._of_skill(checker, skill, bool(buffers)) if skill else []
        if skill and not buffers:
            skill.document.release()
        data = next((buffer for buffer in buffers if buffer.is_yaml and not buffer.part), None)
        if data:
            findings += checker.open_yaml(data.path, data.document)
        if may_be_workflow(path := data.path if data else self._workflow_paths.get(subject, "")):
            findings += checker.workflow(path, data.document if data else None)
            self._refresh_lenses(checker)
        if cases := next((buffer for buffer in buffers if buffer.path.endswith(".json")), None):
            findings += checker.open_cases(cases.path, cases.document)
        if prose := next((buffer for buffer in buffers if buffer.is_markdown), None):
            findings += checker.open_markdown(prose.path, prose.document, is_skill=bool(skill))
        if subject in self._subagents and (subagent := checker.subagents.get(subject)):
            findings += checker.subagent(subagent, prose.document if prose else None)
        return [
            (finding, [buffer for buffer in buffers if buffer.part == part_of(finding.path)])
            for finding in findings
        ]

    def _in_manifests(self, checker: Checker) -> list[tuple[Finding, list[Buffer]]]:
        """One manifest leads to others, so all are checked together, with their unsaved texts."""
        if buffers := self._buffers_of(_SETTINGS):
            texts = {buffer.real: buffer.text for buffer in buffers}
            checker = Checker(self._editor.session.workspace.with_unsaved_manifests(texts))
        return [
            (
                finding,
                [buffer for buffer in buffers if buffer.real == os.path.realpath(finding.path)],
            )
            for finding in checker.manifests()
        ]

    def _of_skill(self, checker: Checker, skill: Skill, is_open: bool) -> list[Finding]:
        """Also watches the files that the skill links to, as its findings rest on them."""
        real, targets = skill.file.real, set[str]()

        def exists(path: str) -> bool:
            targets.add(os.path.realpath(path))
            return checker.exists(path)

        # An open file says all that concerns it, also what another file says already.
        is_shown = None if is_open else partial(is_checked, checker.snapshot)
        findings = checker.skill(skill, exists, is_shown)
        if targets:
            self._link_targets[real] = targets
            if skill.document.same_text(checker.snapshot.skills.get(real, skill).document):
                self._watch(targets)  # Not each half-typed path.
        return findings

    def _refresh_lenses(self, checker: Checker) -> None:
        """A workflow's lenses say what is mounted, so they are due when the catalog changes."""
        before, self._catalog = self._catalog, checker.survey.catalog
        if before not in (None, self._catalog):
            self._editor.refresh_lenses()


def _skill_to_check(snapshot: Snapshot, subject: str, buffers: list[Buffer]) -> Skill | None:
    """The subject's skill with the text of its open documents, if it is one that gets checked."""
    skill = buffers[0].skill(snapshot) if buffers else snapshot.skills.get(subject)
    if not skill or skill.location.root.kind is RootKind.COMMANDS:
        return None
    for buffer in buffers[1:]:
        skill = buffer.applied_to(skill) if buffer.part != buffers[0].part else skill
    return skill if buffers or is_checked(snapshot, skill) else None


def _subject(buffer: Buffer) -> str:
    return _SETTINGS if buffer.is_manifest else buffer.skill_real or buffer.uri
