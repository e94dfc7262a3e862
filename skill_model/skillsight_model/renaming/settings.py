"""Where Skillsight's own settings, and those of the agents, name a skill."""

import re
from collections.abc import Iterator

from skillsight_model.modes import CHOICES
from skillsight_model.renaming.target import CERTAIN, Judgement, Target, doubtful
from skillsight_model.skills.document import Document
from skillsight_model.text import Span
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.verdicts import verdict

_MODE_OVERRIDE = re.compile(
    r"""((?<=["'])[^\s"']++(?=["'])|(?<![\w-])[\w-]++)["']?[ \t]*=[ \t]*"""
    rf"""["'](?:{"|".join(CHOICES)})["']"""
)
_SKILL_KEY = re.compile(r"""\b(?:s|requiresS)killKey["']?[ \t]*:\s*["']?([^\s"',}]+)""")


def override_files(target: Target) -> set[str]:
    """The files of Skillsight's own settings that override some skill in some mode."""
    modes = target.layout.settings.modes.values()
    return {override.file for mode in modes for override in mode.overrides.values()}


def judge_settings(
    target: Target, path: str, document: Document, is_markdown: bool
) -> Iterator[tuple[Span, Judgement]]:
    """Judge each value in a file that is, by the file's format, the name or key of a skill."""
    text, skill = document.text, target.skill
    patterns = [_MODE_OVERRIDE] if path in override_files(target) else []
    patterns += [_SKILL_KEY] if path.endswith((".yaml", ".yml", ".json")) else []
    for value in (value for pattern in patterns for value in pattern.finditer(text)):
        if value[1] == skill.name:
            yield Span(*value.span(1)), target.judge_name_in(path)
    file = target.layout.machine.path(path)
    for view in target.snapshot.all_views(skill):
        for setting in view.host.naming.settings:
            if not setting.files or any(map(file.match, setting.files)):
                is_certain = is_markdown or any(map(file.match, setting.certain_in or ("*",)))
                for span in setting.names(document):
                    if judgement := _judge_for_agent(target, view, path, span.of(text)):
                        yield span, judgement if is_certain else doubtful("it may be code")


def _judge_for_agent(target: Target, view: HostView, path: str, word: str) -> Judgement | None:
    skill = target.skill
    if target.plugin and word in {f"{target.plugin}:{name}" for name in target.words}:
        return CERTAIN
    if word not in target.words:
        return None
    if skill.loose or verdict(target.snapshot, view, skill):
        return target.judge_name_in(path)
    return doubtful(f"it is for {view.host.label}, which does not load this copy")
