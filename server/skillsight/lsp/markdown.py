"""A skill as a hover. Its own text is escaped, so it can bring no link or command with it."""

import re

from lsprotocol import types as lsp

from skillsight.operations.skills import describe
from skillsight_model.skills.skill import Skill
from skillsight_model.text import on_one_line
from skillsight_model.wording import code
from skillsight_model.workspace.explain import paths_of
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import shadowed_by
from skillsight_protocol.skills import Verdict

_DESCRIPTION_CHARACTERS = 1024


def markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]()<>#+!|~&:$]|^-", r"\\\g<0>", on_one_line(text))


def skill_card(snapshot: Snapshot, skill: Skill) -> str:
    copy, layout = describe(snapshot, skill), snapshot.layout
    parts = [f"**{escaped(copy.name)}** · {copy.state} · {code(copy.key, 200)}"]
    if copy.description:
        parts.append(escaped(copy.description[:_DESCRIPTION_CHARACTERS]))
    losers = shadowed_by(snapshot, skill) if copy.state == "active" else []
    shadows = f"Shadows {paths_of(layout, losers)}." if losers else copy.cure
    parts.append(f"From {code(layout.show(skill.path), 200)}. {copy.reason} {shadows}".rstrip())
    return "\n\n".join([*parts, "\n".join(map(_verdict, copy.verdicts))])


def _verdict(verdict: Verdict) -> str:
    host = verdict.host
    ground = "" if host.evidence == "observed" else f" (by its {host.evidence})"
    return f"- **{host.label}**{ground}: {verdict.state}. {verdict.reason}"
