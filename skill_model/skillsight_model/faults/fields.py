"""Faults of single fields."""

import re

from skillsight_model.rules import Fault, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.front_matter import WIDE_COLONS
from skillsight_model.text import Edit, Fix, Span, line_at, newline_of
from skillsight_model.wording import code, nearest
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence, quote

NAME_CHARACTERS = 64
_KEYWORDS = ("true", "false", "null", "yes", "no", "on", "off")
"""The last four are booleans in YAML 1.1, which Hermes follows."""


def is_valid_name(name: str) -> bool:
    """Lower-case letters and digits of any script, in words joined by single hyphens."""
    return name == name.lower() and all(word.isalnum() for word in name.split("-"))


def as_yaml(name: str) -> str:
    plain = is_valid_name(name) and name[0].isalpha() and name not in _KEYWORDS
    return name if plain else quote(name)


def as_glob_list(globs: str) -> str:
    """Claude Code takes one text with commas for `paths` as well, but Qwen Code only a list."""
    items = (glob.strip() for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", globs))
    return f"[{', '.join(map(quote, filter(None, items)))}]"


def _is_writable(folder: str) -> bool:
    """Whether a file can hold a folder's name. Bytes that are not UTF-8 arrive as surrogates."""
    return not any("\ud800" <= character <= "\udfff" for character in folder)


def missing(document: Document, key: str, folder: str) -> Fault:
    """The fault for one of the two required fields."""
    return missing_name(document, folder) if key == "name" else missing_description(document)


@rule("missing-name")
def missing_name(document: Document, folder: str) -> Fault:
    """The front matter has no `name`.

    Claude Code, Codex, Copilot, Pi, OpenClaw, Cline and Hermes fall back on the folder. OpenCode,
    Gemini, Qwen Code, Kilo, Droid and Kimi Code drop the skill. The fix writes the folder's name,
    which is what the others already call it. It is safe where every agent takes that for a name.
    """
    text, front = document.text, document.front
    if not _is_writable(folder):
        cure = "add one, and rename the folder, whose own name is not UTF-8 text"
        return Fault(document.span_of("name"), "`name` is missing", cure)
    value = as_yaml(folder)
    if field := front.fields.get("name"):
        edit = Edit(Span(field.key_span.end, field.span.end), f": {value}")
    else:
        first = next(iter(front.fields.values()), None)
        at = first.key_span.start if first else front.span.start
        indent = text[line_at(text, at).start : at]
        edit = Edit(Span(at, at), f"name: {value}{newline_of(text)}{indent}")
    # A misspelt `name` has its own fix, and the two would clash.
    safe = field is not None or nearest("name", front.fields, edits=1) is None
    safe = safe and folder.isascii() and is_valid_name(folder) and len(folder) <= NAME_CHARACTERS
    has_plain_keys = not front.span.of(text).lstrip().startswith(("{", "?"))
    fix = Fix(f"Name the skill {folder}", (edit,), safe) if has_plain_keys else None
    return Fault(
        document.span_of("name"), "`name` is missing", f"add {code(f'name: {value}')}", fix
    )


@rule("missing-description")
def missing_description(document: Document) -> Fault:
    """The front matter has no `description`, or an empty one.

    The description is all that a model knows of a skill until it picks it. Most agents drop a skill
    without one. OpenCode and Kilo drop it or keep it from the model. Claude Code and Copilot take
    the start of the body, and Cline and Hermes offer the bare name.
    """
    for key, field in document.front.fields.items():
        if key.startswith(tuple(f"description{colon}" for colon in WIDE_COLONS)):
            colon = field.key_span.start + len("description")
            what = f"`description` is followed by the full-width colon `{document.text[colon]}`"
            cure = "write a plain `:` and a space, and put the value in quotes"
            return Fault(Span(colon, colon + 1), what, cure)
    what = "is empty" if "description" in document.front.fields else "is missing"
    cure = "say there what the skill does and when to use it"
    return Fault(document.span_of("description"), f"`description` {what}", cure)


@rule("wrong-type")
def wrong_type(document: Document, key: str, node: Node, wanted: str = "text") -> Fault:
    """A field that an agent reads has a value of the wrong type.

    `name: 2048` is a number and `description: [beta]` is a list. OpenCode drops a skill unless both
    are text. Codex drops one whose `metadata` is not a map. Copilot drops one for
    `argument-hint: [file]`, or for a flag written `yes` or `"true"`, and Pi ignores such a flag.
    Droid drops one for any such flag, or for a `license` or `metadata` of the wrong type, and Qwen
    Code for `paths` that is not a list. One such flag empties the menu that Kimi Code gives an
    editor.

    The fix adds quotes, and is safe for a number, a date, a boolean or a hint. For a flag it writes
    `true` or `false`, and for `paths` a list.
    """
    kinds: dict[type, str] = {Mapping: "a map", Sequence: "a list"}
    span, scalar = document.span_of(key), type(node) not in kinds
    if key == "paths" and isinstance(node, Scalar):
        as_list = Fix("Make it a list", (Edit(span, as_glob_list(node.text)),), safe=True)
        return Fault(span, "`paths` is not a list", "put its globs in brackets", as_list)
    if wanted != "text":
        return Fault(span, f"{code(key)} is not {wanted}", f"make it {wanted}, or remove it")
    what = f"YAML reads {code(key)} as {kinds.get(type(node), 'a number, a date or a boolean')}"
    fix = None
    if key in document.front.fields:
        edit = Edit(span, quote(span.of(document.text)))
        # Brackets are how a hint marks an optional argument, so there they are surely text.
        is_hint = key == "argument-hint" and re.fullmatch(r"[\[{].*", span.of(document.text))
        safe = bool(scalar or is_hint) and edit.text[1] not in "!&*"
        fix = Fix("Put the value in quotes", (edit,), safe)
    return Fault(span, what, "put the value in quotes", fix)


def not_boolean(document: Document, key: str, meant: bool | None = None) -> Fault:
    """The fault of a flag such as `yes` or `"true"`, for an agent that takes real booleans only."""
    span = document.span_of(key)
    what = f"{code(key)} is not a plain `true` or `false`"
    if meant is None:
        fault = Fault(span, what, "write one of the two, or remove the line")
    else:
        word = str(meant).lower()
        fix = Fix(f"Write {word}", (Edit(span, word),), safe=True)
        fault = Fault(span, what, f"write `{word}`", fix)
    return fault._replace(code=wrong_type.code)


def empty(document: Document, key: str, folder: str = "") -> Fault:
    """The fault of a field that has no value, for an agent that wants text there."""
    if key == "description" or (key == "name" and folder):
        return missing(document, key, folder)
    what = f"{code(key)} has no value"
    return Fault(document.span_of(key), what, "give it one, or remove it", code=wrong_type.code)


@rule("too-long")
def too_long(document: Document, key: str, length: int, limit: int) -> Fault:
    """A field is longer than the specification allows.

    The limits are 64 characters for `name`, 1,024 for `description` and 500 for `compatibility`.
    Codex and Copilot drop a skill with a longer name, and Copilot one with a longer description.
    No agent that was tried enforces the last.
    """
    what = f"{code(key)} has {length:,} characters"
    return Fault(document.span_of(key), what, f"shorten it to {limit:,}")


@rule("name-format")
def name_format(document: Document, name: str) -> Fault:
    """The name is not lower-case words joined by single hyphens.

    Claude Code, Codex and OpenCode load it all the same, but Codex cannot be asked for a name with
    a space or a dot by `$name`. Copilot drops a skill whose name is not ASCII, or has signs other
    than `-_.:`, and Qwen Code one with such signs or a space. Droid keeps a skill from its model
    unless the name has only `a-z`, digits and hyphens. The fix is not safe: other files may use the
    old name.
    """
    span, fix = document.span_of("name"), None
    if is_valid_name(name):
        what = f"the name {code(name)} has letters other than `a-z`"
        return Fault(span, what, "use only those, digits and hyphens")
    if better := "-".join(re.findall(r"[^\W_]+", name.lower())):
        fix = Fix(f"Change the name to {better}", (Edit(span, better),), safe=False)
    what = f"the name {code(name)} is not lower-case words joined by hyphens"
    return Fault(span, what, f"use {code(better or 'my-skill')}", fix)


@rule("name-folder-mismatch")
def name_folder_mismatch(document: Document, name: str, folder: str) -> Fault:
    """The name differs from the folder that holds the skill.

    Claude Code and Cursor know a skill by its folder, most others by its `name`, so an
    instruction that names it works in some of them only. The fix is not safe: other files may use
    the old name.
    """
    span = document.span_of("name")
    fix = Fix(f"Change the name to {folder}", (Edit(span, as_yaml(folder)),), safe=False)
    what = f"the name {code(name)} differs from the folder {code(folder)}"
    return Fault(span, what, "rename one of them", fix if _is_writable(folder) else None)


@rule("unsupported-feature")
def unsupported_feature(span: Span, feature: str) -> Fault:
    """The skill uses a feature for which an agent rejects it whole.

    OpenBitFun reads `.claude/skills`, but refuses a skill there with a field that only Claude Code
    can honour, such as `context`, `agent`, `paths` or `disallowed-tools`. Kimi Code refuses a
    `type` that it does not know, Qwen Code a glob in `paths` that leaves the project, and Cline a
    plugin's skill with any field that the specification lacks.
    """
    cure = "remove it, or give that agent a copy without it"
    return Fault(span, f"the skill uses {code(feature)}", cure)
