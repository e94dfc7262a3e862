"""How Claude Code reads a file. It drops next to nothing: bad front matter is forgotten whole."""

import re
import unicodedata
from collections.abc import Iterator

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers.js_yaml import bun_string, parse_as_bun
from skillsight_model.hosts.specification import folder_mismatch
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location, RootKind
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM, Edit, Span, apply_edits
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence, Tree, YamlError, quote

_OPENING = lazy_pattern(r"\ufeff?---\s*\n")
_REPAIRABLE = lazy_pattern(r"(?m)^([a-zA-Z_-]+):[ \t]+([^\r\n]+)(?=\r?$)")
_SPECIAL = lazy_pattern(r"[{}\[\]*&#!|>%@`]|: ")
_QUOTED_WITH_COMMENT = lazy_pattern(r"""("[^"]*"|'[^']*')\s+#.*""")
_DOUBTFUL = lazy_pattern(r"""^(?:[|>&!#]|".*"|'.*'|\[.*[^]]$|\{.*\}$|\{[^}]*$)|\s#""")
_TERMINAL_CODE = lazy_pattern(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[0-~])")
_JS_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff"
_GUESSED_CHARACTERS = 100


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document = file.document
    values, body_start, fault = _front_matter(document)
    is_command = location.root.kind is RootKind.COMMANDS
    name = _name(location, scan, values)
    given = location.root.command and location.root.command.description
    written = _one_line(given or bun_string(values.get("description")) or "")
    description = written or _guess(document.text, body_start, is_command)
    when = _one_line(bun_string(values.get("when_to_use")) or "")

    faults = (
        [] if is_command else [fault or (None if written else _no_description(document, values))]
    )
    if not is_command and location.parts and (mismatch := folder_mismatch(file, location)):
        faults.append(mismatch.causing(Effect.RENAMES))
    hidden = off = ""
    if _is_true(values.get("disable-model-invocation")):
        hidden = "`disable-model-invocation` is true"
    elif scan.namespace and not (written or when):
        hidden = "a plugin's skill needs a description for that"
    if not (is_command or scan.namespace) and _has_paths(values.get("paths")):
        off = "it waits until a file that matches `paths` is touched"
    invocable = "user-invocable" not in values or _is_true(values["user-invocable"])
    return Reading(
        name,
        description,
        tuple(filter(None, faults)),
        hidden,
        off,
        user_invocable=invocable and " " not in name,
        listed_as=f"{description} - {when}" if when else None,
        second_name="" if is_command and not scan.namespace else _second_name(scan, values, name),
    )


def _second_name(scan: Scan, values: dict[str, Node], first: str) -> str:
    written = bun_string(values.get("name")) or ""
    prefix = f"{scan.namespace}:" if scan.namespace else ""
    name = prefix + written.removeprefix(prefix)
    return name if name != first and written.split() == [written] else ""


def _name(location: Location, scan: Scan, values: dict[str, Node]) -> str:
    if location.root.kind is RootKind.COMMANDS:
        name = ":".join(location.parts) or location.folder_name
    elif scan.namespace:
        # A folder that a plugin names as a skill may be the cache's, which is named for a version.
        written = "" if location.parts else bun_string(values.get("name")) or ""
        name = written.strip().removeprefix(f"{scan.namespace}:") or location.folder_name
        name = re.sub(r"[^a-zA-Z0-9_-]", lambda char: "--" if char[0] > "\uffff" else "-", name)
    else:
        name = location.folder_name
    return f"{scan.namespace}:{name}" if scan.namespace else name


def _front_matter(document: Document) -> tuple[dict[str, Node], int, Fault | None]:
    """The fields, where the body starts, and what went wrong."""
    text = document.text
    opened = _OPENING.match(text)
    end = text.find("---", opened.end()) if opened else -1
    if not opened or end < 0:
        effect = Effect.LOSES_FIELDS if document.front.fields else Effect.GUESSES_DESCRIPTION
        return {}, int(text.startswith(BOM)), fences.not_found(document).causing(effect)

    source, start = text[opened.end() : end], opened.end()
    parsed = first = parse_as_bun(document, source, start)
    for repaired in _repairs(document, source) if isinstance(first, YamlError) else ():
        if isinstance(parsed := parse_as_bun(document, repaired, start), Tree):
            break
    cut = fences.early_end(document, end)
    if isinstance(parsed, Tree) and isinstance(parsed.root, Mapping | None):
        values = parsed.root.values if parsed.root else {}
        return values, end + 3, cut and cut.causing(Effect.CUTS_FIELDS)
    error = first if isinstance(first, YamlError) else YamlError(start, "no `key: value` lines")
    fault = cut or syntax.invalid_yaml(document, error)
    return {}, end + 3, fault.causing(Effect.LOSES_FIELDS)


def _repairs(document: Document, source: str) -> Iterator[str]:
    """Tabs become spaces, and each top-level value with a special character gets quotes.

    The quotes ruin a `>` or `|` block. With CRLF it is more wary: it tries without quotes first,
    and gives up where quotes could change what a value means.
    """
    source = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), source)
    lines = [
        line for line in _REPAIRABLE.finditer(source) if _gets_quotes(document, line[2].rstrip())
    ]
    if "\r" in source:
        yield source
        lines = [line for line in lines if not _QUOTED_WITH_COMMENT.fullmatch(line[2])]
        if any(_DOUBTFUL.search(line[2].rstrip()) for line in lines):
            return
    yield apply_edits(source, (Edit(Span(*line.span(2)), quote(line[2])) for line in lines))


def _gets_quotes(document: Document, value: str) -> bool:
    if not _SPECIAL.search(value) or (value[0] in "\"'" and value[-1] == value[0]):
        return False
    alone = parse_as_bun(document, value, 0) if value[0] + value[-1] == "[]" else None
    return not (isinstance(alone, Tree) and isinstance(alone.root, Sequence))


def _no_description(document: Document, values: dict[str, Node]) -> Fault:
    node = values.get("description")
    if node is None or isinstance(node, Scalar):
        return fields.missing_description(document).causing(Effect.GUESSES_DESCRIPTION)
    return fields.wrong_type(document, "description", node).causing(Effect.LOSES_DESCRIPTION)


def _guess(text: str, body_start: int, is_command: bool) -> str:
    first = re.compile(r"\S[^\n]*").search(text, body_start)
    if not first:
        return "Custom command" if is_command else "Skill"
    line = re.sub(r"^#+\s+(?=.)", "", first[0].strip())
    if len(line) > _GUESSED_CHARACTERS:
        line = f"{line[: _GUESSED_CHARACTERS - 3]}..."
    return _one_line(line)


def _one_line(text: str) -> str:
    """Text as it is listed: no control or format characters, and nothing that looks like a tag."""
    text = text.strip(_JS_SPACE)
    if not text.isprintable():
        marked = (
            "\0" if unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp") else character
            for character in _TERMINAL_CODE.sub("", text)
        )
        text = re.sub("\0+", " ", "".join(marked))
    return text.replace("<", "&lt;").replace(">", "&gt;")


def _is_true(node: Node | None) -> bool:
    return (bun_string(node) or "").strip().lower() in ("true", "yes", "on", "1")


def _has_paths(node: Node | None) -> bool:
    """Whether `paths` narrows anything. Patterns that match every file do not."""
    items = node.items if isinstance(node, Sequence) else [node]
    written = [item.text for item in items if isinstance(item, Scalar) and not item.null]
    globs = [glob.strip() for text in written if not text.isdigit() for glob in text.split(",")]
    return any(glob.removesuffix("/**") not in ("", "**") for glob in globs)
