"""A skill as it is handed to a model."""

import re
from collections.abc import Sequence

from skillsight_model.assistant.listing import attribute
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.arguments import Call, from_zero
from skillsight_model.skills.skill import Skill

# A body keeps its own markup, which is often code. Only what would pass for ours is defused.
_OUR_TAG = re.compile(
    r"<(?=\s*+/?\s*+(?:skill(?:_content|_files|_workflows)?|[a-z]{1,9}_skills)(?![\w-]))", re.I
)


def call_of(skill: Skill, arguments: str, name: str | None = None) -> Call:
    plugin_folders = (location.root.plugin_folder for location in skill.locations)
    return Call(
        name or skill.name,
        skill.document,
        skill.file.folder,
        skill.path,
        arguments.strip(),
        next(filter(None, plugin_folders), ""),
    )


def filled_body(skill: Skill, arguments: str) -> str:
    """By the rules of the root's agent. Where those are not defined, by the most common ones."""
    owner = skill.location.root.owner
    fill = HOSTS[owner].fill if owner else None
    return (fill or from_zero)(call_of(skill, arguments))


def payload_text(
    skill: Skill, body: str, files: Sequence[str], mode: str, availability: str
) -> str:
    facts = {
        "name": skill.name,
        "key": skill.key,
        "source": skill.location.root.source,
        "base": skill.file.folder,
        "mode": mode,
        "state": availability,
    }
    lines = [
        "<skill {}>".format(" ".join(f'{key}="{attribute(value)}"' for key, value in facts.items()))
    ]
    if files:
        lines += [
            "Relative paths count from `base`.",
            "<skill_files>",
            *(_OUR_TAG.sub("&lt;", path) for path in files),
            "</skill_files>",
        ]
    lines += [
        "<skill_content>",
        _OUR_TAG.sub("&lt;", body.rstrip()),
        "</skill_content>",
        "</skill>",
    ]
    return "\n".join(lines) + "\n"
