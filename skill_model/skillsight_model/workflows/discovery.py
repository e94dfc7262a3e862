"""Which of a skill's files are workflows. Structure decides, never the skill's name."""

import re
from collections.abc import Iterable

from skillsight_model.patterns import lazy_pattern
from skillsight_model.skills.skill import Skill
from skillsight_model.text import BOM
from skillsight_model.workflows.vocabulary import ALIASES, OTHER_TYPES, STEP_TYPES
from skillsight_model.workspace.snapshot import Snapshot

_FOLDERS = ("workflows/", "assets/")
_TOP_KEY = lazy_pattern(r"""^["']?(\w+)["']?[ \t]*:""", re.MULTILINE)
_STEP_ID = lazy_pattern(r"""\bid["']?[ \t]*:""")

_STEP_TYPE = lazy_pattern(r"""\btype["']?[ \t]*+:[ \t]*+["']?(\w+)""")


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def may_be_workflow(path: str) -> bool:
    """Judge a file by its path alone, wherever its skill may begin."""
    plain = path.lower().replace("\\", "/")
    return is_yaml(path) and any(f"/{folder}" in plain for folder in _FOLDERS)


def candidates(bundled: Iterable[str]) -> list[str]:
    """The YAML under `workflows/` or, if there is none, under `assets/`."""
    if not (names := sorted(filter(is_yaml, bundled))):
        return []
    by_folder = ([name for name in names if name.lower().startswith(top)] for top in _FOLDERS)
    return next(filter(None, by_folder), [])


def shippers(snapshot: Snapshot) -> list[Skill]:
    """The skills that may ship workflows."""
    skills = snapshot.skills.values()
    return snapshot.once(
        "shippers", lambda: [skill for skill in skills if candidates(skill.file.bundled)]
    )


def is_workflow(name: str, text: str) -> bool:
    """Judge a file by its lines alone, so that a broken workflow is reported, not overlooked."""
    keys = {key.lower() for key in _TOP_KEY.findall(text.removeprefix(BOM).replace("\r", "\n"))}
    if name.lower().startswith("assets/"):
        return {"name", "steps"} <= keys and bool(_STEP_ID.search(text))
    # A file for GitHub Actions has `jobs`.
    return "steps" in keys or not keys or ("name" in keys and "jobs" not in keys)


def has_our_steps(text: str) -> bool:
    """Other tools have files with a `name` and `steps` too, but not with these words in them."""
    types = {*STEP_TYPES, *ALIASES, *OTHER_TYPES}
    is_typed = any(written.lower() in types for written in _STEP_TYPE.findall(text))
    return bool(_STEP_ID.search(text)) and (is_typed or "target_role" in text)
