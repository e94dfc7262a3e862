"""Whether the user has approved exactly what is about to be done."""

from collections.abc import Hashable

from attrs import evolve

from skillsight.operations.session import Session
from skillsight_protocol.changes import Choice, Consent, Preview
from skillsight_protocol.errors import ErrorCode, SkillsightError

_STALE = "What this would do has changed since it was shown to you, so nothing was done."


def preview_of(
    title: str, text: str, diff: str, token: str, verb: str, token_param: str = "token"
) -> Preview:
    """A preview with one choice, `verb`, which approves it."""
    approval = Choice(verb, {"confirmed": True, token_param: token})
    return Preview(title, text, diff, token, (approval,))


def stale_token(preview: Preview | None) -> SkillsightError:
    """The refusal of an old token, with the preview of what would now be done, if anything."""
    if preview:
        preview = evolve(preview, text=f"{_STALE} It would now do this.\n\n{preview.text}")
    return SkillsightError(ErrorCode.CONFLICT, _STALE, "Look at a new preview.", preview)


def is_approved(session: Session, request: Hashable, preview: Preview, consent: Consent) -> bool:
    """A token says which preview was approved, and a stale one is refused.

    A bare `confirmed` does not say. It counts only if nothing else is waiting for an answer under
    the same `request`. If something is, the user is asked again, and only that question is open.
    """
    with session.lock:
        shown = session.unanswered.setdefault(request, set())
        is_stale = consent.token not in (None, preview.token)
        if consent.confirmed and not (consent.dry_run or is_stale):
            if consent.token or shown <= {preview.token}:
                shown.discard(preview.token)
                return True
            shown.clear()
        shown.add(preview.token)
    if is_stale:
        raise stale_token(preview)
    return False


def goes_ahead(
    session: Session,
    request: Hashable,
    preview: Preview,
    consent: Consent,
    message: str = "",
    hint: str = "Pass `--yes`.",
) -> bool:
    """False for a dry run. Any other request that is not approved fails, with the preview.

    `message` is for a client that does not know previews. By default it is the preview's text.
    """
    if is_approved(session, request, preview, consent):
        return True
    if consent.dry_run:
        return False
    message = message or f"{preview.text}Nothing is changed until you agree."
    raise SkillsightError(ErrorCode.NEEDS_CONFIRMATION, message, hint, preview)
