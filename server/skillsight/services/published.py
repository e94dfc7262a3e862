"""The service skills that do not come from the workspace, and all of them together."""

import os
from functools import cache
from pathlib import Path

from skillsight.services.catalog import cached
from skillsight.workspace.disk import read_document
from skillsight_model import limits
from skillsight_model.machine import is_within
from skillsight_model.services.local import read_declaration
from skillsight_model.services.registry import Services, services
from skillsight_model.services.service import Origin, Service
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import SERVICE_FILE
from skillsight_model.text import BOM
from skillsight_model.wording import code, nearest, sentence
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError

_BUILTINS = Path(__file__).parents[1] / "builtin_services"


@cache
def builtin_services() -> tuple[Service, ...]:
    """Read the built-in set. Each is a YAML file, with any instructions in Markdown beside it."""
    builtins = []
    for path in sorted(_BUILTINS.glob("*.yaml")):
        declared = read_declaration(
            Document.decode(path.read_bytes()), path.stem, "", Origin.BUILTIN
        )
        assert declared.service and not declared.findings, declared.findings
        body = path.with_suffix(".md")
        builtins.append(
            declared.service._replace(body=body.read_text("utf-8") if body.exists() else "")
        )
    return tuple(builtins)


def all_services(snapshot: Snapshot) -> Services:
    held = cached(snapshot.layout.settings.catalog)
    return services(snapshot, (*(held.catalog.services if held else ()), *builtin_services()))


def service_of(snapshot: Snapshot, service_id: str) -> Service:
    known = all_services(snapshot)
    if (service := known.get(service_id)) is None:
        near = nearest(service_id, known, edits=3)
        hint = f"Did you mean {code(near)}?" if near else "See `skillsight catalog sync`."
        raise SkillsightError(
            ErrorCode.NOT_FOUND, f"No service skill has the id {code(service_id)}.", hint
        )
    require_enabled(snapshot, service)
    return service


def require_enabled(snapshot: Snapshot, service: Service) -> None:
    if service.enabled:
        return
    name = code(service.id)
    message, hint = f"Its publisher has turned {name} off.", "Ask them about it."
    if service.origin is Origin.LOCAL and service.fault:
        path = os.path.join(snapshot.skills[service.skill_real].file.folder, SERVICE_FILE)
        message = f"{name} cannot run, for a fault in {code(snapshot.layout.show(path), 400)}."
        hint = "Correct it. `skillsight check` shows the line."
        raise SkillsightError(ErrorCode.INVALID_FILE, f"{message} {service.fault}", hint)
    if service.fault:
        message, hint = f"The catalog's {name} is unusable: {service.fault}", "Tell its publisher."
    elif service.origin is Origin.LOCAL:
        message, hint = f"{name} is turned off.", "Take `enabled: false` out of its `service.yaml`."
    raise SkillsightError(ErrorCode.UNAVAILABLE, message, hint)


class SlotFiles:
    """The files that `file` slots name, on the server's side. Paths count from the workspace."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._layout = snapshot.layout
        self.texts: dict[str, str] = {}
        """The text of each file that `problem` has accepted, by its path as it was given."""

    def _path(self, written: str) -> str:
        return str(self._layout.machine.resolve(written.replace("\0", ""), self._layout.folders[0]))

    def problem(self, written: str, is_default: bool) -> str | None:
        path = self._path(written)
        if not os.path.exists(path):
            return f"{code(written, 200)} does not exist."
        real = os.path.realpath(path)
        # Neither a publisher's default nor a project's link may pick one of the user's other files.
        if (is_default or self._layout.in_project(path)) and not any(
            is_within(real, top) for top in self._layout.projects
        ):
            return (
                f"{code(written, 200)} leads out of the project. Give that file's own path if "
                "you mean it."
            )
        document = read_document(real)
        if not isinstance(document, Document):
            return sentence(document.what)
        if (
            not document.utf8
            or "\0" in document.text
            or len(document.text) > limits.SLOT_FILE_CHARACTERS
        ):
            return (
                f"{code(written, 200)} is not UTF-8 text of up to "
                f"{limits.SLOT_FILE_CHARACTERS:,} characters."
            )
        self.texts[written] = document.text.removeprefix(BOM)
        return None

    def starting_with(self, typed: str) -> list[str]:
        folder, slash, start = typed.rpartition("/")
        try:
            with os.scandir(self._path(folder + slash or ".")) as entries:
                shown = (
                    entry
                    for entry in entries
                    if entry.name.startswith(start) and (start or entry.name[0] != ".")
                )
                return sorted(
                    f"{folder}{slash}{entry.name}{'/' * os.path.isdir(entry.path)}"
                    for entry in shown
                )
        except OSError:
            return []
