"""What Gemini installs: one extension, whose skills are those in its `skills` folder."""

from pathlib import PurePath

from skillsight_model.hosts.gemini import HOST
from skillsight_model.hosts.gemini.extensions import MANIFEST, NAME, searched_in
from skillsight_model.hosts.gemini.setup import SCAN
from skillsight_model.hosts.manifest_review import Review
from skillsight_model.hosts.parsers.settings_files import strings
from skillsight_model.hosts.parsers.shapes import Shape
from skillsight_model.hosts.plugins import Manifest, read_manifest
from skillsight_model.hosts.publishing import Channel, Parcel, Publisher
from skillsight_model.machine import Place

_SHAPES = {"name": NAME, "version": Shape("a version, and not empty", bool)}
_REFUSES = "cannot install this extension"


def from_plugin(place: Place, folder: PurePath) -> Channel:
    review, path = Review(place, HOST), folder / MANIFEST
    manifest = read_manifest(place.files, path, {}) or Manifest(path, {})
    gate = (
        review.rejects(manifest, _REFUSES)
        or review.rejects_mark(path, _REFUSES)
        or review.misfit(path, (), manifest.fields, _SHAPES, ("name", "version"), _REFUSES)
    )
    name = "".join(strings(manifest.fields.get("name"))) or folder.name
    searched = searched_in(name, folder, SCAN._replace(bundle=name))
    return review.channel(folder, path, [Parcel(name, folder, path, (searched,), gate=gate)])


PUBLISHER = Publisher(HOST, (), (MANIFEST,), None, from_plugin)
