"""OpenCode. It drops a skill for the most reasons, and nearly always without a word."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.faults import fences, fields, syntax
from skillsight_model.hosts.arguments import Call
from skillsight_model.hosts.host import (
    Clash,
    Ecosystem,
    Evidence,
    Exposure,
    Host,
    Reading,
    Scan,
    Setup,
    Switch,
)
from skillsight_model.hosts.naming import NameSetting, Naming, json_keys_under
from skillsight_model.hosts.parsers.js_yaml import is_text, parse_as_js_yaml, restored
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.machine import Machine, Place
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level, Location, Root
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import Mapping, Scalar, Tree, YamlError, member

_OPENING = re.compile(r"\ufeff?---[^\S\n]*+(?i:ya?ml|json)?[^\S\n]*+\n")
_REPAIRABLE_OPENING = re.compile(r"---\r?\n")
_REPAIRABLE = re.compile(
    r"""(?m)^([a-zA-Z_]\w*+)[ \t]*+:[ \t]*+(?!["'])(?=[^\n]*:)([^\n]*)""", re.ASCII
)
_POSITION = re.compile(r"\$(\d{1,300})")
_FILES = ("opencode.json", "opencode.jsonc")
_CONFIG_VARIABLES = ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR")


def home(machine: Machine) -> PurePath:
    """Under `.config` on macOS and Windows too."""
    return machine.xdg_config() / "opencode"


def setup(place: Place) -> Setup:
    machine = place.machine
    reader = SettingsFiles(place.files, "OpenCode does not start with it. Correct it.")
    configs = _configs(place, reader)
    scans, unread = [], []
    for name, variables in (
        (".claude", ("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS")),
        (".agents", ("EXTERNAL_SKILLS",)),
    ):
        paths = [str(folder / name / "skills") for folder in (*place.climb(), machine.home)]
        off = list(filter(machine.flag, (f"OPENCODE_DISABLE_{end}" for end in variables)))
        unread += [(path, off[0]) for path in paths if off]
        scans += [Scan(path) for path in paths if not off]
    if not _projects(place):
        unread.append((str(place.start / ".opencode/skills"), "OPENCODE_DISABLE_PROJECT_CONFIG"))

    roots = [
        Root(str(folder / leaf), level, root_id + suffix)
        for folder, level, root_id in _own_folders(place)
        for leaf, suffix in (("skills", ""), ("skill", "-skill"))
    ]
    roots += [Root(str(path), Level.CONFIG, "path") for path in _paths(place, configs)]
    return Setup(
        scans=(*scans, *(Scan(root.path, hidden_folders=False) for root in roots)),
        roots=tuple(roots),
        switches=tuple(_switches(configs)),
        unread=tuple(unread),
        findings=tuple(reader.findings),
    )


def configured_paths(place: Place) -> list[PurePath]:
    """The roots that `skills.paths` names."""
    return _paths(place, _configs(place, SettingsFiles(place.files)))


def _projects(place: Place) -> tuple[PurePath, ...]:
    return () if place.machine.flag("OPENCODE_DISABLE_PROJECT_CONFIG") else place.climb()


def _own_folders(place: Place) -> Iterator[tuple[PurePath, Level, str]]:
    machine = place.machine
    yield home(machine), Level.CONFIG, "opencode"
    for folder in _projects(place):
        if folder != machine.home:
            yield folder / ".opencode", Level.PROJECT, "opencode"
    yield machine.home / ".opencode", Level.HOME, "opencode"
    if extra := machine.variable_path("OPENCODE_CONFIG_DIR"):
        yield extra, Level.CONFIG, "opencode-config-dir"


def _configs(place: Place, reader: SettingsFiles) -> list[tuple[PurePath, Table]]:
    """Weakest first."""
    first, *others = (folder for folder, _, _ in _own_folders(place))
    paths = [
        *(first / name for name in ("config.json", *_FILES)),
        *filter(None, [place.machine.variable_path("OPENCODE_CONFIG")]),
        *(folder / name for folder in (*reversed(_projects(place)), *others) for name in _FILES),
    ]
    return [(path, reader.table(path, "JSONC")) for path in dict.fromkeys(paths)]


def _paths(place: Place, configs: list[tuple[PurePath, Table]]) -> list[PurePath]:
    """The strongest list replaces the others. It counts from the start folder, not its file."""
    written: list[str] = []
    for _, config in configs:
        paths = table(config, "skills").get("paths", config.get("skills"))
        written = strings(paths) if isinstance(paths, list) else written
    env = place.machine.env
    filled = (
        re.sub(r"\{env:(\w+)\}", lambda found: env.get(found[1], ""), path) for path in written
    )
    return [place.machine.resolve(path, place.start) for path in filled if "://" not in path]


def _switches(configs: list[tuple[PurePath, Table]]) -> Iterator[Switch]:
    """A denied skill is kept from the model, yet still runs as a command."""
    for path, config in configs:
        permission = config.get("permission")
        tools = {"*": permission} if isinstance(permission, str) else table(permission)
        for rules in (rules for tool, rules in tools.items() if tool in ("*", "skill")):
            for glob, action in ({"*": rules} if isinstance(rules, str) else table(rules)).items():
                pattern = re.escape(glob).replace(r"\*", ".*").replace(r"\?", ".")
                exposure = Exposure.HIDDEN if action == "deny" else Exposure.ON
                yield Switch(str(path), exposure, re.compile(pattern))


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document = file.document
    tree = _front_matter(document)
    if isinstance(tree, Fault):
        return Reading(file.field_text("name") or location.folder_name, faults=(tree,))
    texts, faults = {}, []
    for key in ("name", "description"):
        node = member(tree.root, key)
        if isinstance(node, Scalar) and is_text(node):
            texts[key] = restored(node.text)
        elif node is None and key == "description":
            faults.append(fields.missing_description(document).causing(Effect.HIDES))
        elif node is None or (isinstance(node, Scalar) and node.null):
            faults.append(fields.missing(document, key, location.folder_name))
        else:
            faults.append(fields.wrong_type(document, key, node))
    hidden = "" if "description" in texts else "it has no description"
    return Reading(
        texts.get("name", location.folder_name), texts.get("description"), tuple(faults), hidden
    )


def _front_matter(document: Document) -> Tree | Fault:
    """As gray-matter finds it: up to the first line that starts with `---`, or to the end."""
    text = document.text
    opened = _OPENING.match(text)
    if not opened:
        return fences.not_found(document)
    start = opened.end()
    end = text.find("\n---", start - 1) + 1
    source = text[start:end] if end else text[start:] + "\n"
    if not end and len(source) > len(document.front.span.of(text)) + 4096:
        return fences.not_found(document)  # That much body is not YAML, and slow to try.
    result = first = _parse(document, source, start)
    if isinstance(first, Fault) and end and _REPAIRABLE_OPENING.match(text):
        blocks = _REPAIRABLE.sub(lambda line: f"{line[1]}: |-\n  {line[2].strip()}", source)
        result = _parse(document, blocks, start)
    if isinstance(result, Tree):
        return result
    return first if fences.is_tidy(document) or document.front.error else fences.not_found(document)


def _parse(document: Document, source: str, start: int) -> Tree | Fault:
    parsed = parse_as_js_yaml(document, source, start)
    if isinstance(parsed, YamlError):
        return syntax.invalid_yaml(document, parsed)
    if parsed.repeated_keys:
        return syntax.duplicate_key(document, parsed.repeated_keys[0])
    if not isinstance(parsed.root, Mapping | None):
        return syntax.invalid_yaml(document, YamlError(start, "no `key: value` lines"))
    return parsed


def fill(call: Call) -> str:
    """Without arguments this is how the model loads a skill, and then nothing is replaced."""
    return _as_command(call.body, call.arguments) if call.arguments else call.body


def send(call: Call) -> str:
    base = (
        f"Base directory for this skill: {call.folder}\n"
        "Relative paths in this skill (e.g., scripts/, references/) are relative to this "
        "base directory."
    )
    return _as_command(f"{call.body}\n\n{base}", call.arguments).strip()


def _as_command(template: str, arguments: str) -> str:
    """`$1` is the first word, and the highest position takes all that are left."""
    given = [word.strip("\"'") for word in re.findall(r""""[^"]*"|'[^']*'|[^\s"']+""", arguments)]
    last = max(map(int, _POSITION.findall(template)), default=None)

    def word(found: re.Match[str]) -> str:
        position = int(found[1])
        if position == last:
            return " ".join(given[position - 1 :])
        return "".join(given[position - 1 : position]) if position else "undefined"

    if last is None and "$ARGUMENTS" not in template:
        return f"{template}\n\n{arguments}"
    return _POSITION.sub(word, template).replace("$ARGUMENTS", arguments)


HOST = Host(
    id="opencode",
    label="OpenCode",
    version="1.19.5",
    evidence=Evidence.OBSERVED,
    setup=setup,
    naming=Naming(settings=(NameSetting(json_keys_under("skill"), _FILES),)),
    read=read,
    clash=Clash(ranked=False, rule="keeps whichever it reads last, which changes from run to run"),
    fields=frozenset({"name", "description"}),
    how_to_hide="For OpenCode, deny it under `permission.skill` in opencode.json.",
    presumed=True,
    fill=fill,
    send=send,
    command=("opencode", "run"),
    placeholder=_POSITION,
    inline_command=re.compile(r"!`([^`]+)`"),
)

ECOSYSTEM = Ecosystem(
    HOST.id,
    HOST.label,
    ".opencode",
    HOST,
    lambda machine: (home(machine), *filter(None, map(machine.variable_path, _CONFIG_VARIABLES))),
    marks=(".opencode", *_FILES),
)
