"""Kilo, a fork of OpenCode. It has roots of its own, and reads them in a fixed order."""

from functools import partial

from skillsight_model.hosts.host import Clash, Evidence, Exposure, Host, Order
from skillsight_model.hosts.kilo import setup
from skillsight_model.hosts.mentions import NameSetting, Naming, json_keys_under
from skillsight_model.hosts.opencode import calls, dialect
from skillsight_model.yaml_tree import quote


def _with_quotes(source: str) -> str:
    """An unquoted value that has a colon is quoted, as far as its first line goes."""
    return dialect.REPAIRABLE.sub(lambda line: f"{line[1]}: {quote(line[2].strip())}", source)


HOST = Host(
    id="kilo",
    label="Kilo",
    version="7.7.9",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    switches_to=(Exposure.HIDDEN,),
    naming=Naming(settings=(NameSetting(json_keys_under("skill"), setup.FILES),)),
    read=partial(dialect.read, repair=_with_quotes),
    clash=Clash(
        ranked=True,
        rule="puts `~/.kilo` first, its own roots before `.agents` and `.claude`, and a parent "
        "folder before a child, but has no fixed order within a root",
        within_root=Order.UNKNOWN,
    ),
    fields=frozenset({"name", "description"}),
    how_to_hide="For Kilo, deny it under `permission.skill` in kilo.json.",
    fill=calls.fill,
    send=calls.send,
    placeholder=calls.POSITION,
)
