"""A skill as a hover."""

from lsprotocol import types as lsp

from skillsight.operations.why import describe_copy
from skillsight.operations.why_page import description_paragraph, verdict_item
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, escaped
from skillsight_model.workspace.explain import paths_of
from skillsight_model.workspace.listings import has_listings_at_hand
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import shadowed_by

_LISTINGS_PENDING = "How much of the description each model sees is still being worked out."


def markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


def skill_card(snapshot: Snapshot, skill: Skill) -> str:
    with_listings = has_listings_at_hand(snapshot)
    copy, layout = describe_copy(snapshot, skill, with_listings=with_listings), snapshot.layout
    losers = shadowed_by(snapshot, skill) if copy.state == "active" else []
    shadows = f"Shadows {paths_of(layout, losers)}." if losers else copy.cure
    parts = [
        "\n".join(map(verdict_item, copy.rows)),
        "" if with_listings else _LISTINGS_PENDING,
        *description_paragraph(copy),
        f"In Skillsight's own listing and runs: **{escaped(copy.name)}** · {copy.state} · "
        + code(copy.key, 200),
        f"From {code(layout.show(skill.path), 200)}. {copy.reason} {shadows}".rstrip(),
    ]
    return "\n\n".join(filter(None, parts))
