"""Test fixtures, templates and drafts. They look like skills, and are not meant for use."""

from collections.abc import Sequence
from itertools import pairwise

from skillsight_model.machine import is_within
from skillsight_model.patterns import lazy_pattern
from skillsight_model.skills.roots import Location, RootKind
from skillsight_model.skills.skill import Skill

_FIXTURES = frozenset({"fixture", "fixtures", "testdata", "test-data", "test-fixtures"})
_TESTS = frozenset({"test", "tests"})
_TEMPLATES = frozenset({"template", "templates", "skill-template", "template-skill"})
_SHELVES = frozenset({"skills", "plugins"})
"""In these, `test` and `templates` are the names of skills, of their categories or of plugins."""
_HELD_BACK = frozenset(
    {
        *("archive", "archived", "deprecated", "disabled", "doc", "docs", "draft", "drafts"),
        *("eval", "evals", "example", "examples", "experimental", "in-progress", "internal"),
        *("old", "private", "sample", "samples", "wip", "build", "dist", "node_modules", "vendor"),
    }
)
_TEMPLATE_NAME = lazy_pattern(r"(?i)template|example|sample|\.(?:tm?pl|j2|hbs)\b")


def is_sample(skill: Skill, top: str) -> bool:
    """Whether a skill is a fixture or a template to someone who checks the folder `top`."""
    path = skill.path.lower()
    if not ("test" in path or "fixture" in path or "template" in path or skill.location.misnamed):
        return False  # This is asked of every skill.
    return all(_is_sample_at(location, top) for location in skill.locations)


def _is_sample_at(location: Location, top: str) -> bool:
    if location.path == top or not is_within(location.path, top):
        return False
    if location.misnamed and is_template_name(location.file_name):
        return True
    if location.root.kind is not RootKind.LOOSE:
        # `tests/.claude/skills` is for those who work on the tests. One further down is a test's.
        above = _folders(location.root.start, top)
        return is_sample_path(above) and _plain(above[-1]) not in _TESTS
    folders = _folders(location.path, top)[:-1]
    names = set(map(_plain, folders))
    is_template = names.isdisjoint(_SHELVES) and not names.isdisjoint(_TEMPLATES)
    return is_template or is_sample_path(folders[:-1])


def is_sample_path(folders: Sequence[str]) -> bool:
    """Whether these folders, each inside the one before, lead into a repository's tests."""
    return any(
        name in _FIXTURES or (name in _TESTS and above not in _SHELVES)
        for above, name in pairwise(["", *map(_plain, folders)])
    )


def is_held_back_in(folders: Sequence[str]) -> bool:
    """Whether one of these folders says by its name that what it holds is not to be published."""
    return any(name.lower().strip("._") in _HELD_BACK for name in folders)


def is_template_name(file_name: str) -> bool:
    """Whether a file is named as a pattern for skills, like `skill-template.md`."""
    return _TEMPLATE_NAME.search(file_name) is not None


def _folders(path: str, top: str) -> list[str]:
    return path[len(top) :].replace("\\", "/").split("/")[1:]


def _plain(folder: str) -> str:
    return folder.lower().strip("_").replace("_", "-")
