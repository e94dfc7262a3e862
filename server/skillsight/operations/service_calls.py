"""Lines that call a service skill: finding them in a document, completing and reading them."""

from functools import partial

from skillsight.services.published import SlotFiles, all_services
from skillsight_model.editing.completion import Choices, complete
from skillsight_model.editing.services import complete_call, service_choices
from skillsight_model.services.invocation import Invocation, invocation_at, invocations
from skillsight_model.services.service import Service
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.snapshot import Snapshot


def calls_in(snapshot: Snapshot, document: Document) -> list[Invocation]:
    """Return the calls that are meant to be run, as opposed to mentions in a sentence."""
    return [call for call in invocations(all_services(snapshot), document) if call.deliberate]


def call_at(snapshot: Snapshot, document: Document, offset: int) -> Invocation | None:
    return invocation_at(all_services(snapshot), document, offset)


def service_with_id(snapshot: Snapshot, service_id: str) -> Service | None:
    return all_services(snapshot).get(service_id)


def complete_markdown(
    snapshot: Snapshot, document: Document, skill: Skill | None, offset: int
) -> Choices | None:
    """Complete a call's slots, or else whatever a skill's text takes, service skills included."""
    services = all_services(snapshot)
    call = invocation_at(services, document, offset)
    if call and offset > call.name_span.end:
        files = SlotFiles(snapshot).starting_with
        if choices := complete_call(document.text, call, offset, files):
            return choices
    return complete(snapshot, document, skill, offset, partial(service_choices, services))
