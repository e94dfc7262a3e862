"""OpenCode. It drops a skill for the most reasons, and nearly always without a word."""

import re

from skillsight_model.hosts.host import Clash, Ecosystem, Evidence, Exposure, Host
from skillsight_model.hosts.mentions import NameSetting, Naming, json_keys_under
from skillsight_model.hosts.opencode import calls, dialect, setup
from skillsight_model.hosts.opencode.config import FILES, configured_paths, home

__all__ = ["ECOSYSTEM", "HOST", "configured_paths"]

_CONFIG_VARIABLES = ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR")

HOST = Host(
    id="opencode",
    label="OpenCode",
    version="1.19.5",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    switches_to=(Exposure.HIDDEN,),
    naming=Naming(settings=(NameSetting(json_keys_under("skill"), FILES),)),
    read=dialect.read,
    clash=Clash(ranked=False, rule="keeps whichever it reads last, which changes from run to run"),
    fields=frozenset({"name", "description"}),
    how_to_hide="For OpenCode, deny it under `permission.skill` in opencode.json.",
    presumed=True,
    fill=calls.fill,
    send=calls.send,
    command=("opencode", "run"),
    has_trial=True,
    placeholder=calls.POSITION,
    inline_command=re.compile(r"!`([^`]+)`"),
)

ECOSYSTEM = Ecosystem(
    HOST.id,
    HOST.label,
    ".opencode",
    HOST,
    lambda machine: (home(machine), *filter(None, map(machine.variable_path, _CONFIG_VARIABLES))),
    marks=(".opencode", *FILES),
)
