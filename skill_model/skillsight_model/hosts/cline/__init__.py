"""Cline. Home beats project, front matter is optional, and its model is shown names alone."""

from skillsight_model.hosts.cline import dialect, setup
from skillsight_model.hosts.host import Clash, Evidence, Host, Order

HOST = Host(
    id="cline",
    label="Cline",
    version="3.0.76",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    read=dialect.read,
    clash=Clash(
        ranked=True,
        rule="puts the home before the project, and `.agents` before its other roots, but has no "
        "fixed order within a root",
        within_root=Order.UNKNOWN,
        ignores_case=True,
    ),
    fields=frozenset({"name", "description", "disabled", "enabled"}),
    how_to_hide="Cline can only turn it off, with `disabled: true`.",
)
