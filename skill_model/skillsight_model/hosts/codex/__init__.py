"""Codex. It is strict about the fields that it reads, and blind to all others."""

from skillsight_model.hosts.arguments import Call, appended
from skillsight_model.hosts.codex import dialect, setup
from skillsight_model.hosts.codex.config import MANIFESTS, home
from skillsight_model.hosts.host import Clash, Ecosystem, Evidence, Host
from skillsight_model.hosts.mentions import NameSetting, Naming, captured_by
from skillsight_model.hosts.parsers import sidecar
from skillsight_model.skills.roots import Level


def send(call: Call) -> str:
    """The user's line as it was typed, and beside it the whole file. Nothing is filled in."""
    typed = f"${call.name} {call.arguments}".rstrip()
    return (
        f"{typed}\n\n<skill>\n<name>{call.name}</name>\n<path>{call.path}</path>\n"
        f"{call.document.text}\n</skill>"
    )


_NAMING = Naming(
    settings=(
        NameSetting(
            captured_by(r"""(?m)^name\s*=\s*["']([^"']+)""", r"\[\[skills\.config\]\]([^[]*)"),
            ("config.toml",),
        ),
        NameSetting(captured_by(r"\$([\w-]+)"), ("agents/openai.yaml",)),
    )
)

HOST = Host(
    id="codex",
    label="Codex",
    version="0.177.3",
    evidence=Evidence.OBSERVED,
    setup=setup.setup,
    switchboard=f"{__name__}.switching",
    near_misses=setup.near_misses,
    naming=_NAMING,
    read=dialect.read,
    clash=Clash(
        ranked=False,
        rule="keeps both, and a plain `$name` then loads neither",
        hurts_equal_copies=True,
        builtins=frozenset(
            {
                "create-statusline",
                "imagegen",
                "openai-docs",
                "review-agent",
                "skill-creator",
                "skill-installer",
            }
        ),
        builtins_meet=frozenset({Level.PROJECT, Level.HOME, Level.CONFIG}),
    ),
    fields=frozenset({"name", "description", "metadata"}),
    companion=sidecar.FORMAT,
    manifests=MANIFESTS,
    rules=(sidecar.invalid_sidecar,),
    presumed=True,
    fill=appended,
    send=send,
    variables={"body": {}, "plugin's body": {}},
    command=("codex", "exec", "--skip-git-repo-check"),
    has_trial=True,
    switch_rule="Codex goes by the whole name that it knows a skill by",
    call="${}",
    how_to_hide="For Codex, set `policy.allow_implicit_invocation: false` in agents/openai.yaml.",
)

ECOSYSTEM = Ecosystem(HOST.id, HOST.label, ".codex", HOST, lambda machine: (home(machine),))
