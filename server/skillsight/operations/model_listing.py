"""The skills as a model is offered them over MCP: in pages, in brief, and as files."""

import os
from pathlib import Path

from skillsight.operations import assistant, workflows
from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session
from skillsight_model import limits
from skillsight_model.assistant import excerpts
from skillsight_model.assistant.listing import Listing, listing, listing_text
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.wording import code, counted
from skillsight_model.workflows.discovery import may_be_workflow
from skillsight_protocol.errors import ErrorCode, SkillsightError

_MOST_FILES, _MOST_BYTES = 512, 16 * limits.MIB
"""What MCP's skills extension allows one skill."""


def offered(session: Session) -> Listing:
    _, snapshot = assistant.announce(session)
    return listing(snapshot, snapshot.layout.settings.mode)


def listing_page(session: Session, query: str, number: int) -> str:
    """`number` counts from 1."""
    if not (entries := offered(session)):
        return "There are no skills in this mode."
    if not (found := excerpts.matching(entries, query)):
        return f"No skill has a word of {code(query)}. Try other words, or none for all."
    pages = excerpts.pages(found)
    if not 1 <= number <= len(pages):
        message, hint = f"There is no page {number}.", f"The last is {len(pages)}."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)
    text = excerpts.page_text(pages[number - 1])
    if len(pages) > 1:
        text += f"\nThis is page {number} of {len(pages)}, of {counted(len(found), 'skill')}."
        text += " Give a `query`, or the next `page`.\n" if number < len(pages) else "\n"
    return text


def listing_within(session: Session, room: int) -> str:
    entries = offered(session)
    return text if len(text := listing_text(entries)) <= room else excerpts.digest(entries, room)


def files_of(session: Session, key: str) -> dict[str, bytes]:
    """A skill's files, the shallowest first, as far as the limits go.

    A client copies these unasked, so hidden files such as `.env` are left out, and as elsewhere
    workflows and links that lead out of the folder.
    """
    skill = skill_of(session.workspace.snapshot, key)
    files, room = {SKILL_FILE: skill.document.text.encode()}, _MOST_BYTES - skill.file.size
    for name in sorted(skill.file.authored, key=lambda name: (name.count("/"), name)):
        path = os.path.join(skill.file.folder, name)
        is_hidden = "/." in f"/{name}" or "\\" in name or not name.isprintable()
        if is_hidden or not assistant.holds(skill, os.path.realpath(path)):
            continue
        if may_be_workflow(path) and workflows.is_workflow_file(session, key, path):
            continue
        if len(files) < _MOST_FILES and (content := _read_within(path, room)) is not None:
            files[name] = content
            room -= len(content)
    return files


def body_of(session: Session, key: str) -> str:
    document = skill_of(session.workspace.snapshot, key).document
    return document.text[document.front.end :]


def _read_within(path: str, room: int) -> bytes | None:
    try:
        fits = os.path.isfile(path) and os.path.getsize(path) <= room
        return Path(path).read_bytes() if fits else None
    except OSError:  # It went away, or may not be read.
        return None
