"""The skills that compete for a request in one agent, and what the stage needs for that."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.assistant import listing as own_listing
from skillsight_model.hosts.host import Scan
from skillsight_model.hosts.trial import Trial
from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root
from skillsight_model.skills.skill import Skill, assemble
from skillsight_model.text import Edit, Span, apply_edits
from skillsight_model.triggers.guests import Guest
from skillsight_model.wording import code
from skillsight_model.workspace.explain import explain_standing
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.listing_words import explain_offer
from skillsight_model.workspace.listings import Sees, host_listing, model_sees
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, verdict, verdicts
from skillsight_model.workspace.view import standing, traits
from skillsight_model.yaml_tree import quote


class Offer(NamedTuple):
    """How a skill stands before the model."""

    name: str
    sees: Sees | None = None
    blocked: str = ""
    """Why the model is not offered it, with the cure."""
    caveat: str = ""
    """What else weighs on its result."""
    is_guest: bool = False


class AgentLineup:
    def __init__(
        self,
        snapshot: Snapshot,
        view: HostView,
        trial: Trial,
        model: str,
        guests: Sequence[Guest] = (),
        reworded: Skill | None = None,
    ) -> None:
        """`reworded` takes the place of the skill that has its file."""
        self._snapshot, self._view, self.trial, self._model = snapshot, view, trial, model
        self._guests = {guest.skill.file.real: guest for guest in guests}
        self.files: dict[PurePath, str] = {}
        """What is written on the stage…"""
        self.left_out: list[PurePath] = []
        """…and what it does not have."""
        self.plugins: list[str] = []
        self.can_be_staged = True
        """False if the agent finds the reworded skill by a path that is written down somewhere."""
        if guests:
            self._install([guest for guest in guests if not guest.stop])
        if reworded:
            self._reword(reworded)

    def offer(self, skill: Skill) -> Offer:
        layout, label, real = self._snapshot.layout, self._view.host.label, skill.file.real
        guest = self._guests.get(real)
        if guest and guest.stop:
            return Offer(skill.name, Sees.NOTHING, guest.stop, is_guest=True)
        placed = self._snapshot.skills.get(real)
        if not (judged := placed and verdict(self._snapshot, self._view, placed)):
            why = code(f"skillsight why {skill.name} --all", 200)
            return Offer(
                skill.name, Sees.NOTHING, f"{label} does not look where it lies. See {why}."
            )
        whole = host_listing(self._snapshot, self._view, self._model or None)
        sees = model_sees(whole, judged)
        words = " ".join(explain_offer(layout, self._view, whole, judged)).strip()
        offer = Offer(judged.reading.name, sees, is_guest=bool(guest))
        if sees is Sees.NOTHING or judged.stand_in:
            return offer._replace(blocked=words)
        has_caveat = sees is not Sees.FULL or judged.state is State.CONTESTED
        return offer._replace(caveat=words) if has_caveat else offer

    @cached_property
    def digest(self) -> str:
        """Stands for the user's skills in the listing, with what is left of each description."""
        whole = host_listing(self._snapshot, self._view, self._model or None)
        entries = [
            (line.entry.name, line.description)
            for line in (whole.lines if whole else ())
            if line.entry.location and line.entry.location.root.level is not Level.BUILTIN
        ]
        return sha256(ascii(entries).encode()).hexdigest()

    @cached_property
    def paths(self) -> Mapping[str, str]:
        """Where each skill that the agent loads lies, by its name."""
        return {
            judged.reading.name: judged.location.path
            for _, judged in verdicts(self._snapshot, self._view)
            if judged.loaded
        }

    def name_for(self, picked: str) -> str:
        """A model may call a skill by its second name."""
        if picked in self.paths:
            return picked
        found = (
            verdict(self._snapshot, self._view, skill) for skill in self._snapshot.called(picked)
        )
        readings = (judged.reading for judged in found if judged and judged.loaded)
        return next((it.name for it in readings if it.second_name == picked), picked)

    def _install(self, guests: Sequence[Guest]) -> None:
        scans, placed = dict(self._view.scans), dict[str, Skill | None]()
        for guest in guests:
            manifest = self.trial.manifest(guest.plugin) if guest.plugin else None
            plugin = guest.plugin if manifest else ""
            if manifest:
                self.files[manifest] = json.dumps({"name": plugin})
            if plugin not in self.plugins:
                self.plugins.append(plugin)
            root = self.trial.guest_root(plugin)
            scans.setdefault(str(root), (len(scans), Scan(str(root), namespace=plugin)))
            placed[guest.skill.file.real] = self._place(guest.skill, root, guest.folder)
        self._view = self._view._replace(key=f"{self._view.key} with guests", scans=scans)
        self._change(placed)
        # An installation would replace an earlier one, which must not be tested in its place.
        names = {self.offer(guest.skill).name for guest in guests}
        earlier = [
            (skill, judged)
            for skill, judged in verdicts(self._snapshot, self._view)
            if judged.reading.name in names and skill.file.real not in placed
        ]
        for skill, judged in earlier:
            if not (judged.plugin and self.trial.replaces_plugins):
                self.left_out += self._reached_at(skill)
        self._change({skill.file.real: None for skill, _ in earlier})

    def _place(self, skill: Skill, root: PurePath, name: str) -> Skill:
        self.files[root / name / SKILL_FILE] = skill.document.text
        for companion in skill.file.companions:
            self.files[root / name / companion.name] = companion.document.text
        in_root = Root(str(root), Level.HOME, "installed", start=self._view.start)
        location = Location(in_root, str(root / name / SKILL_FILE), skill.file.real, name, name)
        return assemble(skill.file._replace(plugin=None), [location])

    def _reword(self, reworded: Skill) -> None:
        present = self._snapshot.skills[reworded.file.real]
        if judged := verdict(self._snapshot, self._view, present):
            is_guest = reworded.file.real in self._guests
            self.can_be_staged = is_guest or self.trial.can_double(judged.location)
            self.left_out += self._reached_at(present)
            self.files[self._path(judged.location)] = reworded.document.text
        self._change({reworded.file.real: present.with_text("", reworded.document.text)})

    def _reached_at(self, skill: Skill) -> list[PurePath]:
        return [self._path(at) for at in skill.locations if at.root.path in self._view.scans]

    def _path(self, location: Location) -> PurePath:
        return self._snapshot.layout.machine.path(location.path)

    def _change(self, skills: Mapping[str, Skill | None]) -> None:
        self._snapshot = self._snapshot.changed(skills, self._snapshot.cut_short)


class EndpointLineup:
    """Skillsight's own listing, as a model behind an endpoint gets it."""

    can_be_staged = True

    def __init__(
        self, snapshot: Snapshot, guests: Sequence[Guest] = (), reworded: Skill | None = None
    ) -> None:
        self._snapshot, self._mode = snapshot, snapshot.layout.settings.mode
        self._guests = [guest.skill for guest in guests if not guest.stop]
        listing = dict(own_listing.listing(snapshot, self._mode))
        for skill in (*self._guests, *filter(None, [reworded])):
            if description := traits(skill).description:
                listing[skill.name] = own_listing.Entry(
                    skill.name, description, skill.key, skill.path
                )
        self._listing = dict(sorted(listing.items()))
        self.text = own_listing.listing_text(self._listing)
        self.digest = sha256(ascii(self.text).encode()).hexdigest()
        self.paths = {entry.name: entry.path for entry in self._listing.values()}

    def offer(self, skill: Skill) -> Offer:
        entry, is_guest = self._listing.get(skill.name), skill in self._guests
        if entry and entry.key == skill.key:
            return Offer(skill.name, Sees.FULL, is_guest=is_guest)
        own = standing(self._snapshot, skill, self._mode)
        why = explain_standing(self._snapshot.layout, skill, own, self._mode)
        return Offer(skill.name, Sees.NOTHING, " ".join(why).strip(), is_guest=is_guest)

    def name_for(self, picked: str) -> str:
        return picked


Lineup = AgentLineup | EndpointLineup


def reworded(skill: Skill, description: str) -> Skill | None:
    """The skill with another description. None if it has none that could be replaced."""
    if not (field := skill.document.front.fields.get("description")):
        return None
    text = skill.document.text
    written = Span(field.key_span.start, field.span.end).of(text).rstrip()
    span = Span(field.key_span.start, field.key_span.start + len(written))
    return skill.with_text(
        "", apply_edits(text, [Edit(span, f"description: {quote(description)}")])
    )
