"""The last results of trigger tests, at next to no cost for someone who has run none."""

from collections.abc import Iterable

from skillsight.changes.data_paths import data_path
from skillsight.operations.session import Session
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.last_eval import LastEval


def tested_host(session: Session) -> str | None:
    """The agent that was tested in this workspace last."""
    if not data_path("store.sqlite").exists():
        return None
    from skillsight.store.trigger_answers import last_tested_host

    try:
        return last_tested_host(str(session.workspace.snapshot.layout.folders[0]))
    except SkillsightError:  # A store that cannot be read must not cost the rest of an answer.
        return None


def last_evals(session: Session, keys: Iterable[str]) -> dict[str, LastEval]:
    """By key, for those of the skills that have a result."""
    if not tested_host(session):
        return {}
    from skillsight.operations.trigger_results import last_scores

    snapshot = session.workspace.with_published()
    skills = {key: skill for key in keys if (skill := snapshot.by_key(key))}
    scores = last_scores(session, skills.values())
    return {
        key: LastEval(
            score.host,
            score.passed,
            score.passed + score.failed + score.errors + score.untried,
            score.tested_at,
            score.current,
            score.label,
            score.text,
        )
        for key, skill in skills.items()
        if (score := scores.get(skill.file.real))
    }
