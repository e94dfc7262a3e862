"""The commonest kind of setting: a list of the names of skills that are turned off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.host import Exposure, Switch
from skillsight_model.hosts.parsers.settings_files import Table, strings, table


def names_at(settings: Table, setting: str) -> list[str]:
    """`setting` is a path of keys with dots between them."""
    *parents, key = setting.split(".")
    return [name.strip() for name in strings(table(settings, *parents).get(key)) if name.strip()]


def turned_off(
    path: PurePath, settings: Table, setting: str, flags: re.RegexFlag = re.NOFLAG
) -> Iterator[Switch]:
    for name in names_at(settings, setting):
        yield Switch(str(path), Exposure.OFF, re.compile(re.escape(name), flags), setting=setting)
