"""Starting a skill's first file of trigger tests."""

from pathlib import Path

from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Write
from skillsight.operations.changing import carry_out
from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session, implements
from skillsight.uris import to_uri
from skillsight_model.triggers.case_paths import STARTER_PATH, starter_text
from skillsight_model.wording import code
from skillsight_protocol import authoring as wire


@implements(wire.START_CASES)
def start_cases(session: Session, params: wire.OpenParams) -> wire.Opened:
    snapshot = session.workspace.snapshot
    skill = skill_of(snapshot, params.name)
    path = Path(skill.path).parent / STARTER_PATH
    if not path.exists():
        write = Write(path, starter_text(skill.document.text).encode())
        title = f"Start trigger tests for {code(skill.name)}"
        carry_out(session, plan_change(snapshot.layout, title, [write]))
    session.client.show(uri := to_uri(str(path)))
    return wire.Opened(uri)
