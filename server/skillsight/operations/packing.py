"""`pack`: a skill as a zip that passes the rules of the upload."""

import hashlib
import os
import stat
import zipfile
from pathlib import Path

from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Write
from skillsight.operations.changing import carry_out
from skillsight.operations.checking import finding_to_wire, select_skills
from skillsight.operations.lookup import unknown_skill
from skillsight.operations.session import Session, implements
from skillsight.uploads.contents import Contents, personal_ignore_rules
from skillsight.uploads.zips import zipped
from skillsight.uris import to_path, to_uri
from skillsight_model.checks.check import in_file
from skillsight_model.checks.upload import folder_findings
from skillsight_model.findings import Finding
from skillsight_model.hosts import UPLOAD, claude_ai
from skillsight_model.rules import Severity
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, counted, first_few
from skillsight_model.workspace.layout import Layout
from skillsight_model.workspace.plugin_skills import plugin_skills
from skillsight_model.workspace.published import shipments
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import resolve
from skillsight_protocol import releasing as wire
from skillsight_protocol.checking import CheckParams
from skillsight_protocol.errors import ErrorCode, SkillsightError

_QUOTED_ERRORS = 3


@implements(wire.PACK)
def pack(session: Session, params: wire.PackParams) -> wire.PackResult:
    snapshot, skill = (
        _at_path(session, params.uri) if params.uri else _called(session, params.skill)
    )
    layout, name = snapshot.layout, skill.name
    output = Path(to_path(params.output_uri) if params.output_uri else layout.folders[0])
    if output.is_dir() or (params.output_uri or "").endswith("/"):
        output /= f"{name}.zip"
    contents = Contents(layout, skill, personal_ignore_rules(layout), os.path.realpath(output))
    found = list(folder_findings(skill, contents.sizes, contents.faults))
    _require_no_error(layout, skill, found)
    _require_replaceable(layout, output)
    files = {f"{name}/{inner}": Path(real) for inner, real in contents.files.items()}
    executable = {inner for inner, path in files.items() if path.stat().st_mode & stat.S_IXUSR}
    data = zipped({inner: path.read_bytes() for inner, path in files.items()}, executable)
    plan = plan_change(layout, f"Pack {code(name)}", [Write(output, data)])
    if plan.steps:
        carry_out(session, plan)
    return wire.PackResult(
        name=name,
        uri=to_uri(str(output)),
        size=len(data),
        sha256=hashlib.sha256(data).hexdigest(),
        files=tuple(sorted(files)),
        left_out=tuple(contents.left_out),
        findings=tuple(map(finding_to_wire, in_file(snapshot, skill.path, skill.document, found))),
        notes=(claude_ai.EVIDENCE,),
    )


def _at_path(session: Session, uri: str) -> tuple[Snapshot, Skill]:
    snapshot, skills = select_skills(session, CheckParams((uri,)))
    real = os.path.realpath(path := to_path(uri))
    own = [skill for skill in skills if real == os.path.realpath(skill.file.folder)]
    if not skills:
        message = f"{code(snapshot.layout.show(path), 200)} holds no skill."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Name a folder that has a SKILL.md.")
    return snapshot, _only_one(snapshot, own or skills, snapshot.layout.show(path))


def _called(session: Session, name: str | None) -> tuple[Snapshot, Skill]:
    """What a repository publishes comes before the copy that its author may have installed."""
    if not name:
        message = "No skill is named."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Give a name, a key or a path.")
    snapshot, in_project = select_skills(session, CheckParams())
    if keyed := snapshot.by_key(name):
        return snapshot, keyed
    shipped = {it.skill.file.real for it in shipments(snapshot) if it.name == name}
    own = [
        skill
        for skill in in_project
        if name in (skill.name, skill.location.folder_name) or skill.file.real in shipped
    ]
    if not (winner := resolve(snapshot, name)) and not own:
        own = [skill for skill, judged in plugin_skills(snapshot, name, None) if judged.loaded]
        own = list(dict.fromkeys(own))
    if winner and (winner in own or not own):
        return snapshot, winner
    if not own:
        raise unknown_skill(snapshot, name)
    return snapshot, _only_one(snapshot, own, name)


def _only_one(snapshot: Snapshot, skills: list[Skill], asked: str) -> Skill:
    if len(skills) == 1:
        return skills[0]
    folders = [code(snapshot.layout.show(skill.file.folder), 200) for skill in skills]
    message = f"{code(asked, 200)} stands for {counted(len(skills), 'skill')}, and a zip takes one."
    hint = f"Name one by its path. They are {first_few(folders, 5)}."
    raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)


def _require_no_error(layout: Layout, skill: Skill, found: list[Finding]) -> None:
    """A rule that the user has turned off still stops the upload, so it counts here."""
    if errors := [finding.message for finding in found if finding.severity is Severity.ERROR]:
        message = " ".join([f"{code(skill.name)} was not packed.", *errors[:_QUOTED_ERRORS]])
        command = code(f"skillsight check {layout.show(skill.path)} --host {UPLOAD}", 400)
        hint = f"{command} shows {counted(len(errors), 'error')} in place."
        raise SkillsightError(ErrorCode.INVALID_FILE, message, hint)


def _require_replaceable(layout: Layout, output: Path) -> None:
    """An empty file is what `mktemp` leaves."""
    if output.is_file() and output.stat().st_size and not zipfile.is_zipfile(output):
        message = f"{code(layout.show(str(output)), 200)} is no zip, and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Choose another `--output`.")
