"""Skillsight's own settings: the user's `config.toml`, then the project's `.skillsight.toml`."""

import re
from collections.abc import Callable, Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePath
from types import MappingProxyType
from typing import Any, NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts import ECOSYSTEMS, HOSTS
from skillsight_model.hosts.parsers.settings_files import (
    bad_setting,
    error_offset,
    parse_settings,
    table,
)
from skillsight_model.machine import Place
from skillsight_model.market.settings import Market, read_markets
from skillsight_model.modes import (
    CHOICES,
    DEFAULT_MODE,
    GROUP_PREFIX,
    GROUPS,
    MODES,
    Availability,
    Mode,
    Override,
    own_mode,
)
from skillsight_model.rules import Severity
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM
from skillsight_model.user_only_settings import (
    Agent,
    Browser,
    CatalogSource,
    Gateway,
    Report,
    Serve,
    read_agent,
    read_browser,
    read_catalog_source,
    read_gateway,
    read_serve,
)
from skillsight_model.wording import code, nearest

PROJECT_FILE = ".skillsight.toml"
OFF = "off"

_FEW_CHOICES = 6
_FOLDERS = tuple(ecosystem.folder for ecosystem in ECOSYSTEMS)
_GROUPS = tuple(GROUP_PREFIX + group for group in GROUPS)
_KEYS = ("hosts", "roots", "root_order", "rules", "models", "mode", "modes", "only_for", "exclude")
_CONNECTIONS: dict[str, Callable[[Mapping[str, Any], Report], Any]] = {
    "agent": read_agent,
    "catalog": read_catalog_source,
    "browser": read_browser,
    "gateway": read_gateway,
    "serve": read_serve,
}
_USER_KEYS = (*_CONNECTIONS, "markets")


class Settings(NamedTuple):
    hosts: tuple[str, ...] | None = None
    """The agents in use. None leaves that to the folders that are there."""
    roots: tuple[PurePath, ...] = ()
    root_order: tuple[str, ...] = _FOLDERS
    rules: Mapping[str, str] = MappingProxyType({})
    """A severity or `off` by rule code."""
    agent: Agent | None = None
    catalog: CatalogSource | None = None
    browser: Browser = Browser()
    gateway: Gateway | None = None
    serve: Serve = Serve()
    markets: tuple[Market, ...] | None = None
    """None stands for the default market."""
    mode_id: str = DEFAULT_MODE.id
    modes: Mapping[str, Mode] = MappingProxyType(MODES)
    models: Mapping[str, str] = MappingProxyType({})
    """By agent, the model that it runs, where its own settings do not tell."""
    findings: tuple[Finding, ...] = ()
    rule_keys: tuple[tuple[str, str, Document], ...] = ()
    """Each key under `[rules]`, with its file. Only `checks` knows which of them are rules."""
    only_for: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    """By a skill's name, or a pattern with `*`, the only agents that it is meant for."""
    exclude: tuple[tuple[str, str], ...] = ()
    """What `check` passes over: for each file a folder, and lines as in a `.gitignore` there."""

    rejections: tuple[Finding, ...] = ()
    """Those of the findings that cost a whole file."""

    @property
    def mode(self) -> Mode:
        return self.modes[self.mode_id]

    def is_meant_for(self, name: str, host_id: str) -> bool:
        """False if the user keeps a skill for other agents. Its own name beats a pattern."""
        matching = (hosts for key, hosts in self.only_for.items() if fnmatchcase(name, key))
        return host_id in self.only_for.get(name, next(matching, (host_id,)))


def exclusions(base: PurePath, patterns: Collection[str]) -> tuple[str, str]:
    """git matches nothing with `./a`, which people write for `/a`."""
    return str(base), "\n".join(re.sub(r"^(!?)\./", r"\1/", pattern) for pattern in patterns)


def read_settings(place: Place, user_file: PurePath) -> Settings:
    """A bad entry costs only itself. The nearest project file has the last word."""
    settings = Settings()
    paths = (user_file, *(folder / PROJECT_FILE for folder in reversed(place.project())))
    for layer, path in enumerate(paths):
        if (text := place.files.text(path)) is not None:
            settings = _SettingsFile(place, path, text, layer).apply(settings)
    return settings


class _SettingsFile:
    def __init__(self, place: Place, path: PurePath, text: str, layer: int) -> None:
        """`layer` is 0 for the user's file, and rises towards the workspace folder."""
        self._place, self._path, self._layer = place, path, layer
        self._document = Document(text)
        self._findings: list[Finding] = []

    def apply(self, settings: Settings) -> Settings:
        found = self._table()
        if self._findings and not found:
            settings = settings._replace(rejections=(*settings.rejections, *self._findings))
        if (hosts := self._words(found, "hosts", HOSTS)) or found.get("hosts") == []:
            settings = settings._replace(hosts=hosts)
        if roots := self._words(found, "roots"):
            paths = (self._place.machine.resolve(root, self._path.parent) for root in roots)
            settings = settings._replace(roots=(*paths, *settings.roots))
        if patterns := self._words(found, "exclude"):
            base = self._path.parent if self._layer else self._place.project()[-1]
            settings = settings._replace(exclude=(*settings.exclude, exclusions(base, patterns)))
        if order := self._words(found, "root_order", _FOLDERS):
            settings = settings._replace(root_order=tuple(dict.fromkeys(order + _FOLDERS)))
        settings = settings._replace(modes=self._modes(found.get("modes", {}), settings.modes))
        if models := self._models(found.get("models", {})):
            settings = settings._replace(models={**settings.models, **models})
        if only_for := self._only_for(found.get("only_for", {})):
            settings = settings._replace(only_for={**settings.only_for, **only_for})
        if "mode" in found and self._is_known(str(found["mode"]), settings.modes, "a mode"):
            settings = settings._replace(mode_id=str(found["mode"]))
        for key, read in _CONNECTIONS.items():
            if key in found and not self._layer:
                settings = settings._replace(
                    **{key: read(self._as_table(found[key], key), self._report)}
                )
        if "markets" in found and not self._layer:
            settings = settings._replace(markets=read_markets(found["markets"], self._report))
        rules = self._choices(found.get("rules", {}), "rules", (OFF, *Severity))
        rule_keys = ((key, str(self._path), self._document) for key in rules)
        return settings._replace(
            rules={**settings.rules, **rules},
            rule_keys=(*settings.rule_keys, *rule_keys),
            findings=(*settings.findings, *self._findings),
        )

    def _modes(self, value: object, known: Mapping[str, Mode]) -> Mapping[str, Mode]:
        modes = dict(known)
        for name, entries in self._as_table(value, "modes").items():
            mode = modes.get(name) or own_mode(name)
            overrides = {
                target: Override(str(self._path), self._layer, Availability(word))
                for target, word in self._choices(entries, f"modes.{name}", CHOICES).items()
                if not target.startswith(GROUP_PREFIX) or self._is_known(target, _GROUPS, "a group")
            }
            modes[name] = mode._replace(overrides={**mode.overrides, **overrides})
        return modes

    def _models(self, value: object) -> dict[str, str]:
        models = {}
        for host, model in self._as_table(value, "models").items():
            if not isinstance(model, str):
                self._report(host, f"{code(host)} is ignored. Write the model's name in quotes.")
            elif self._is_known(host, HOSTS, "a key of `models`"):
                models[host] = model
        return models

    def _only_for(self, value: object) -> dict[str, tuple[str, ...]]:
        table = self._as_table(value, "only_for")
        lists = {name: [ids] if isinstance(ids, str) else ids for name, ids in table.items()}
        # A bad value names no agent, so that a slip does not hand the skill to all of them.
        return {name: self._words(lists, name, HOSTS) or () for name in lists}

    def _as_table(self, value: object, name: str) -> dict[str, object]:
        if isinstance(value, dict):
            return value
        self._report(
            name.rpartition(".")[2], f"{code(name)} is ignored. Write it as a table: `[{name}]`."
        )
        return {}

    def _table(self) -> dict[str, object]:
        try:
            found = table(parse_settings(self._document.text.removeprefix(BOM), "TOML"))
        except (ValueError, RecursionError) as error:
            message = f"The file is not valid TOML ({error}), so none of it applies. Correct it."
            offset = error_offset(self._document.text, error)
            self._findings.append(bad_setting(str(self._path), self._document, offset, message))
            return {}
        for key in found:
            if key in _USER_KEYS and self._layer:
                self._report(key, f"{code(key)} is ignored in a project. Move it to your own file.")
            else:
                self._is_known(key, _KEYS + _USER_KEYS, "a setting")
        return found

    def _words(
        self, found: dict[str, object], key: str, known: Collection[str] | None = None
    ) -> tuple[str, ...] | None:
        value = found.get(key)
        if value is None:
            return None
        if not isinstance(value, list) or not all(
            isinstance(item, str) and "\0" not in item for item in value
        ):
            self._report(key, f'{code(key)} is ignored. Write it as a list: `{key} = ["…"]`.')
            return None
        kind = f"a value for {code(key)}"
        return tuple(word for word in value if known is None or self._is_known(word, known, kind))

    def _choices(self, value: object, name: str, choices: Collection[str]) -> dict[str, str]:
        """The valid entries of a table in which each key takes one of a few words."""
        return {
            key: str(word)
            for key, word in self._as_table(value, name).items()
            if self._is_known(str(word), choices, f"a value for {code(key)}", at=key)
        }

    def _is_known(self, word: str, known: Collection[str], kind: str, at: str = "") -> bool:
        if word not in known:
            path = str(self._path)
            self._findings.append(unknown_word(path, self._document, word, known, kind, at))
        return word in known

    def _report(self, word: str, message: str) -> None:
        offset = _offset_of(self._document, word)
        self._findings.append(bad_setting(str(self._path), self._document, offset, message))


def unknown_word(
    path: str, document: Document, word: str, known: Collection[str], kind: str, at: str = ""
) -> Finding:
    """The finding for a key or value that is none of the known ones. `at` is where to point."""
    message = f"{code(word)} is not {kind}, and is ignored. The nearest is "
    message += f"{code(nearest(word, known) or '')}."
    if len(known) <= _FEW_CHOICES:
        message += f" It takes {', '.join(map(code, known))}."
    return bad_setting(path, document, _offset_of(document, at or word), message)


def _offset_of(document: Document, word: str) -> int:
    """Where a word first stands outside a comment."""
    match = re.search(rf"(?m)^[^#\n]*?(?<![\w-])({re.escape(word)})(?![\w-])", document.text)
    return match.start(1) if match else 0
