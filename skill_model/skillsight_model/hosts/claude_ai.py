"""The upload of a skill to claude.ai, which was never tried.

The rules are those of Anthropic's documentation, and of the refusals that users quote.
"""

import re
from collections.abc import Iterator, Mapping

from skillsight_model import limits
from skillsight_model.faults import fields
from skillsight_model.faults.files import not_utf8, upload_refused
from skillsight_model.hosts import specification
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import START, Span
from skillsight_model.wording import code, first_few, listed

CITED = "claude.ai (by its documentation)"
EVIDENCE = (
    "This rests on the documentation of claude.ai, and on refusals that its users quote. "
    "No upload was tried."
)
ENDINGS = (".zip", ".skill")
MOST_FILES = 200
MOST_BYTES = 30 * limits.MIB

_FIELDS = ("name", "description", "license", "allowed-tools", "compatibility", "metadata")
_RESERVED_WORDS = "anthropic|claude"
_TAG = r"</?[^\W\d][^<>]*>"
_PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
_UNSAFE_PATH = r"^/|^[A-Za-z]:|[\x00-\x1f\\\ud800-\udfff]|(?:^|/)\.\.(?:/|$)"
_FINDER_LITTER = "__MACOSX/"


def skill_files(sizes: Mapping[str, int]) -> list[str]:
    """Its documentation spells the name in several cases."""
    return sorted(name for name in sizes if name.lower().split("/")[-1] == SKILL_FILE.lower())


def content_faults(sizes: Mapping[str, int]) -> Iterator[Fault]:
    """What it refuses in any package, given the size of each file by its path."""
    if len(sizes) > MOST_FILES:
        yield _refused(f"there are {len(sizes):,} files", f"cut them down to {MOST_FILES}")
    if (size := sum(sizes.values())) > MOST_BYTES:
        what = f"the files take {size / limits.MIB:,.1f} MB unpacked"
        yield _refused(what, f"cut them down to {MOST_BYTES // limits.MIB} MB")
    if len(found := skill_files(sizes)) > 1:
        what = f"there are {len(found):,} `SKILL.md` files, {_few(found)}, and an upload takes one"
        yield _refused(what, "pack each skill by itself, with no other skill inside it")
    elif manifests := [name for name in sizes if f"/{name}".endswith(f"/{_PLUGIN_MANIFEST}")]:
        yield _refused(f"{_few(manifests)} makes it a plugin", "leave that out of the skill")
    if unsafe := [name for name in sizes if re.search(_UNSAFE_PATH, name)]:
        what = f"a path has characters that a zip may not hold: {_few(unsafe)}"
        yield _refused(what, "use relative paths in UTF-8, with forward slashes")


def zip_faults(sizes: Mapping[str, int]) -> Iterator[Fault]:
    """What it refuses in the shape of a zip, which is one folder with `SKILL.md` right in it."""
    found, cure = skill_files(sizes), "make the zip with `skillsight pack`"
    tops = sorted({name.split("/")[0] for name in sizes if not name.startswith(_FINDER_LITTER)})
    if not found:
        yield _refused("the zip holds no `SKILL.md`", cure)
    elif len(found) > 1:
        return
    elif "/" not in found[0]:
        yield _refused("`SKILL.md` lies at the top of the zip, not in the skill's folder", cure)
    elif found[0].count("/") > 1:
        yield _refused(f"{_few(found)} lies more than one folder deep", cure)
    elif len(tops) > 1:
        yield _refused(f"the top of the zip has more than the skill's folder: {_few(tops)}", cure)


def text_faults(document: Document, folder: str | None) -> Iterator[Fault]:
    """What it refuses in a SKILL.md. Without a `folder`, one will be named for the skill."""
    if document.garbled:
        yield not_utf8(document)
        return
    name = document.field_text("name") or ""
    folder = folder or name or "my-skill"
    place = Location(Root("", Level.PROJECT, ""), "", "", folder, folder)
    yield from specification.breaches(SkillFile("", folder, document), place)
    if name == folder and fields.is_valid_name(name) and not name.isascii():
        yield fields.name_format(document, name)
    if word := re.search(_RESERVED_WORDS, name.lower()):
        what = f"the name has the reserved word {code(word[0])}"
        yield upload_refused(document.span_of("name"), what, "choose a name without it")
    yield from _angle_brackets(document)
    for key, field in document.front.fields.items():
        if key not in _FIELDS:
            what = f"{code(key)} is none of {listed(map(code, _FIELDS))}"
            cure = "remove it, or move it under `metadata`, where no agent acts on it"
            yield upload_refused(field.key_span, what, cure)


def _angle_brackets(document: Document) -> Iterator[Fault]:
    """Tags are refused for certain. Anthropic's own packer also refuses a lone `<` or `>`."""
    description, span = document.field_text("description") or "", document.span_of("description")
    if tag := re.search(_TAG, description):
        if (at := document.text.find(tag[0], *span)) >= 0:
            span = Span(at, at + len(tag[0]))
        what = f"the description has the tag {code(tag[0])}"
        yield upload_refused(span, what, "write it without angle brackets")
    elif bracket := re.search("[<>]", description):
        what = f"the description has {code(bracket[0])}"
        yield upload_refused(span, what, "say it in words").causing(Effect.UNKNOWN)


def _refused(what: str, cure: str) -> Fault:
    return upload_refused(START, what, cure)


def _few(names: list[str]) -> str:
    return first_few([code(name, 200) for name in names], 3)
