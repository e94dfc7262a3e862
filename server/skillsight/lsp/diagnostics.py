"""Publishing findings for open and closed files, and clearing those that no longer hold."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, part_of, to_range
from skillsight.lsp.editor import Editor
from skillsight.lsp.workflow_files import WorkflowFindings, checked_paths
from skillsight.services.published import SlotFiles, all_services
from skillsight.uris import to_uri
from skillsight_model.checks.affected import affected
from skillsight_model.checks.check import (
    check_calls,
    check_markdown,
    check_service,
    check_skill,
    check_workspace,
    check_yaml,
    is_checked,
)
from skillsight_model.findings import Finding
from skillsight_model.machine import is_within
from skillsight_model.rules import Severity
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.snapshot import Snapshot

_SEVERITIES = {
    Severity.ERROR: lsp.DiagnosticSeverity.Error,
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
    Severity.HINT: lsp.DiagnosticSeverity.Hint,
}
_SETTINGS = ""
"""Stands for the findings that belong to no skill."""
_SLICE_SECONDS = 0.005

logger = logging.getLogger(__name__)


def to_diagnostic(editor: Editor, finding: Finding, buffer: Buffer | None) -> lsp.Diagnostic:
    document = finding.document
    return lsp.Diagnostic(
        range=buffer.range(finding.span, document)
        if buffer
        else to_range(document, finding.span, editor.encoding),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        source="skillsight",
        related_information=[
            lsp.DiagnosticRelatedInformation(
                editor.location(each.path, each.document, each.span), each.message
            )
            for each in finding.related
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
        self._workflows = WorkflowFindings(editor)

    def settled(self, snapshot: Snapshot, paths: set[str]) -> None:
        """Called on the workspace's thread, which has the time to compare snapshots."""
        old, self._seen = self._seen or Snapshot(snapshot.layout), snapshot
        reals = old.skills.keys() | snapshot.skills.keys()
        changed = [real for real in reals if old.skills.get(real) is not snapshot.skills.get(real)]
        due = affected(old, snapshot, changed) if old is not snapshot else set()
        for real, targets in list(self._link_targets.items()):
            if any(is_within(target, path) for target in targets for path in paths):
                due.add(real)
        self._loop.call_soon_threadsafe(self._queue, sorted(due), old is not snapshot)
        self._loop.call_soon_threadsafe(self._queue_workflows, checked_paths(snapshot))

    def edited(self, buffer: Buffer) -> None:
        """An edit is always answered, even if the findings are the same."""
        if self._editor.scanned.is_set():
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
        return [each for each, shown_in in self._findings(_subject(buffer)) if buffer in shown_in]

    def _queue(self, reals: Iterable[str], snapshot_changed: bool) -> None:
        opened = map(_subject, self._editor.buffers.values()) if snapshot_changed else ()
        self._due = dict.fromkeys([*reals, *self._due, _SETTINGS])
        for subject in opened:  # Last in, first out.
            self._due.pop(subject, None)
            self._due[subject] = None
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work())

    def _queue_workflows(self, paths: dict[str, str]) -> None:
        if due := self._workflows.renew(paths):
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

    def _publish(self, subject: str, always: str | None = None) -> None:
        try:
            findings = self._findings(subject)
        except Exception:  # A bug in a rule costs one file's findings.
            logger.exception("Checking %s failed", subject)
            return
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
        updated = [uri for uri in now if cleared or uri == always or now[uri] != before.get(uri)]
        silent = (
            [always]
            if always and always not in (*cleared, *now) and not self._is_shown(always)
            else []
        )
        for uri in (*cleared, *silent, *updated):
            version = buffer.version if (buffer := self._editor.buffers.get(uri)) else None
            params = lsp.PublishDiagnosticsParams(uri, now.get(uri, []), version)
            self._editor.transport.text_document_publish_diagnostics(params)

    def _is_shown(self, uri: str) -> bool:
        return uri in self._published.get(_SETTINGS, ())

    def _findings(self, subject: str) -> list[tuple[Finding, list[Buffer]]]:
        """Each with the open documents that it belongs to."""
        snapshot = self._editor.snapshot
        if subject == _SETTINGS:
            return [(each, []) for each in check_workspace(snapshot)]
        buffers = [each for each in self._editor.buffers.values() if _subject(each) == subject]
        skill = buffers[0].skill(snapshot) if buffers else snapshot.skills.get(subject)
        self._link_targets.pop(subject, None)
        prose = next((each for each in buffers if each.is_markdown), None)
        findings = []
        if not skill or skill.location.root.kind is RootKind.COMMANDS:
            findings = check_markdown(snapshot, prose.path, prose.document) if prose else []
        elif buffers or is_checked(snapshot, skill):
            for buffer in buffers[1:]:
                skill = buffer.applied_to(skill) if buffer.part != buffers[0].part else skill
            findings = self._of_skill(snapshot, skill)
            if not buffers:
                skill.document.release()
        if data := next((each for each in buffers if each.is_yaml and not each.part), None):
            findings += check_yaml(snapshot, data.path, data.document)
        findings += self._workflows.of(subject, data)
        if prose:
            findings += check_calls(
                snapshot,
                all_services(snapshot),
                prose.path,
                prose.document,
                SlotFiles(snapshot).problem,
            )
        return [
            (each, [one for one in buffers if one.part == part_of(each.path)]) for each in findings
        ]

    def _of_skill(self, snapshot: Snapshot, skill: Skill) -> list[Finding]:
        real, targets = skill.file.real, set[str]()

        def exists(path: str) -> bool:
            targets.add(os.path.realpath(path))
            return os.path.exists(path)

        findings = check_skill(snapshot, skill, exists)
        if targets:
            self._link_targets[real] = targets
            if skill.document.same_text(snapshot.skills.get(real, skill).document):
                self._watch(targets)  # Not each half-typed path.
        return findings + (
            check_service(snapshot, all_services(snapshot), skill) if skill.file.service else []
        )


def _subject(buffer: Buffer) -> str:
    return buffer.skill_real or buffer.uri
