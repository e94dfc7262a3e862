"""Going through a repository's manifests as one agent does, and noting what it objects to."""

import json
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Gate, Host
from skillsight_model.hosts.parsers.json_places import Keys, span_at
from skillsight_model.hosts.parsers.settings_files import Table, is_usable, line_from
from skillsight_model.hosts.parsers.shapes import Shape, first_misfit
from skillsight_model.hosts.plugins import Manifest, dead_entry, rejected_manifest
from skillsight_model.hosts.publishing import Channel, Parcel
from skillsight_model.machine import Place
from skillsight_model.rules import AnyRule, Severity
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.text import BOM, Edit, Fix, Span
from skillsight_model.wording import code, nearest, sentence


class Review:
    """Gathers what one agent objects to in a repository's manifests."""

    def __init__(self, place: Place, host: Host) -> None:
        self.place, self.host = place, host
        self.findings: list[Finding] = []
        self._documents: dict[PurePath, Document] = {}

    def document(self, path: PurePath) -> Document:
        if path not in self._documents:
            self._documents[path] = Document(self.place.files.text(path) or "")
        return self._documents[path]

    def report(
        self,
        rule: AnyRule,
        path: PurePath,
        at: Keys | Span,
        what: str,
        effect: str,
        cure: str = "Correct it.",
        severity: Severity = Severity.ERROR,
        rewrite: str = "",
    ) -> Gate:
        """`what` is a clause, and `effect` follows the agent's name. `rewrite` is a better value.

        Returns the same as the reason for which a skill does not arrive.
        """
        document = self.document(path)
        span = at if isinstance(at, Span) else span_at(document, at)
        reason = f"{sentence(what)} {self.host.label} {effect}."
        edit = Edit(span, json.dumps(rewrite, ensure_ascii=False))
        fix = Fix(f"Write {rewrite}", (edit,), safe=False) if rewrite else None
        hosts, message = (self.host.id,), f"{reason} {cure}"
        self.findings.append(
            Finding(span, severity, message, hosts, fix, (), rule.code, str(path), document)
        )
        return Gate(f"In {self.place.quote(path)}, {what}. {self.host.label} {effect}.", cure)

    def rejects(self, manifest: Manifest, effect: str) -> Gate | None:
        """Report the fault that reading a manifest has found, if any."""
        if not manifest.fault:
            return None
        span = line_from(self.document(manifest.path).text, manifest.offset)
        return self.report(rejected_manifest, manifest.path, span, manifest.fault, effect)

    def rejects_mark(self, path: PurePath, effect: str) -> Gate | None:
        if not self.document(path).text.startswith(BOM):
            return None
        what, cure = "a byte-order mark stands before the JSON", "Save the file without it."
        return self.report(rejected_manifest, path, Span(0, 1), what, effect, cure)

    def misfit(
        self,
        path: PurePath,
        at: Keys,
        fields: object,
        shapes: Mapping[str, Shape],
        required: tuple[str, ...],
        effect: str,
    ) -> Gate | None:
        """Report the first thing that is wrong with the object at these keys, if any."""
        if not isinstance(fields, dict):
            return self.report(rejected_manifest, path, at, "the entry is not an object", effect)
        if missing := next((key for key in required if key not in fields), None):
            return self.report(
                rejected_manifest, path, at, f"`{missing}` is missing", effect, "Add it."
            )
        if misfit := first_misfit(fields, shapes):
            return self.report(rejected_manifest, path, (*at, *misfit.keys), misfit.what, effect)
        return None

    def source(self, path: PurePath, at: Keys, written: str, folder: PurePath) -> Gate | None:
        """Report an entry whose folder a user's clone does not have."""
        if self.is_folder(folder):
            return None
        return self._dead(path, at, written, folder, "cannot install this plugin")

    def skill_paths(
        self, path: PurePath, at: Keys, named: object, base: PurePath, strict: bool = False
    ) -> None:
        """Report each path under `skills` that gives no skill.

        `strict` is for an agent whose validator wants the folder even if no skill is meant.
        """
        effect = "loads no skill from there"
        for keys, written in paths_at(at, named):
            target = self.place.machine.resolve(f"./{written}", base)
            if not target.is_relative_to(base):
                what = (
                    f"{code(written, 200)} leaves the plugin's folder, which is all that is copied"
                )
                self.report(dead_entry, path, keys, what, effect, "Move the skill into the plugin.")
            elif target == base / "skills" and self._needs_no_skills(base):
                if strict:
                    self._dead(path, keys, written, target, effect, Severity.WARNING)
            elif not self.is_folder(target):
                self._dead(path, keys, written, target, effect)
            elif not (
                self.place.files.exists(target / SKILL_FILE) or self.place.files.folders(target)
            ):
                what = f"{code(written, 200)} has no `SKILL.md` and no subfolder"
                self.report(
                    dead_entry, path, keys, what, effect, "Add the skill, or remove the path."
                )

    def other_paths(self, path: PurePath, at: Keys, named: object, base: PurePath) -> None:
        """Report each path to a command, a subagent or the like that leads nowhere."""
        for keys, written in paths_at(at, named):
            target = self.place.machine.resolve(written, base)
            is_there = target.is_relative_to(base) and self.place.files.exists(target)
            if written.startswith("./") and not is_there:
                effect = "loads the plugin without it"
                self._dead(path, keys, written, target, effect, Severity.WARNING)

    def _needs_no_skills(self, plugin: PurePath) -> bool:
        """Templates name `./skills` in every manifest, also for a plugin of commands or hooks."""
        files = self.place.files
        is_missing = not files.exists(plugin / "skills")
        return is_missing and any(not name.startswith(".") for name in files.folders(plugin))

    def is_folder(self, path: PurePath) -> bool:
        return self.place.files.exists(path) and not self.place.files.is_file(path)

    def _dead(
        self,
        path: PurePath,
        at: Keys,
        written: str,
        target: PurePath,
        effect: str,
        severity: Severity = Severity.ERROR,
    ) -> Gate:
        files, stem = self.place.files, written.rstrip("/").rpartition("/")[0]
        what, cure, better = "is not in the repository", "Correct the path, or commit it.", ""
        if files.is_file(target):
            what, cure = "is a file, and not a folder", "Name a folder."
            better = stem if target.name == SKILL_FILE else ""
        elif near := nearest(target.name, files.folders(target.parent), edits=2):
            better = f"{stem}/{near}" if stem else near
        better = "" if better == written else better
        cure = f"Did you mean {code(better, 200)}?" if better else cure
        what = f"{code(written, 200)} {what}"
        is_as_written = (
            span_at(document := self.document(path), at).of(document.text) == f'"{written}"'
        )
        return self.report(
            dead_entry, path, at, what, effect, cure, severity, better * is_as_written
        )

    def channel(self, top: PurePath, manifest: PurePath, parcels: list[Parcel]) -> Channel:
        findings, document = tuple(dict.fromkeys(self.findings)), self.document(manifest)
        return Channel(self.host, top, manifest, tuple(parcels), findings, document=document)

    def marketplace(
        self, top: PurePath, path: PurePath, offers: list[Parcel | str], gate: Gate | None
    ) -> Channel:
        """`offers` has a name for each plugin that lies elsewhere. `gate` stops all of them."""
        parcels = [
            offer._replace(gate=gate or offer.gate) for offer in offers if isinstance(offer, Parcel)
        ]
        return self.channel(top, path, parcels)._replace(
            is_marketplace=True,
            refusal=gate,
            elsewhere=frozenset(offer for offer in offers if isinstance(offer, str)),
        )


def paths_at(at: Keys, named: object) -> Iterator[tuple[Keys, str]]:
    """The texts of a value that is one path or a list of them."""
    listed = enumerate(named) if isinstance(named, list) else ()
    for keys, written in [(at, named), *(((*at, index), item) for index, item in listed)]:
        if isinstance(written, str) and is_usable(written):
            yield keys, written


def entries_of(catalog: Table) -> Iterator[tuple[Keys, object]]:
    listed = catalog.get("plugins")
    for index, entry in enumerate(listed if isinstance(listed, list) else ()):
        yield ("plugins", index), entry
