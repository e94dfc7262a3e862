"""Finding the agents that could carry out runs, and writing the user's choice."""

from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Write
from skillsight.operations.changing import carry_out
from skillsight.operations.modes import write_settings
from skillsight.operations.run_planning import plan_run
from skillsight.operations.session import Session, implements, require_known
from skillsight.programs import find_program
from skillsight.services.published import service_of
from skillsight.uris import to_uri
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.hosts import HOSTS, PRESETS
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import agent_choice as wire
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.runs import RunParams, Target

_STARTER = """\
# Skillsight's settings for all your projects. To name the agent that carries out runs, take the
# `#` from the line `[agent]` and from the lines of one of its three forms.

# [agent]

# preset = "{preset}"

# command = ["my-agent", "--quiet"]

# url = "http://localhost:11434/v1"
# model = "my-model"
"""


@implements(wire.AGENT)
def agent(session: Session, params: wire.AgentParams) -> wire.AgentResult:
    snapshot = session.workspace.snapshot
    chosen = snapshot.layout.settings.agent
    return wire.AgentResult(
        agent=(chosen.preset or chosen.url or chosen.command[0]) if chosen else None,
        must_choose=bool(not chosen and params.target and _needs_agent(snapshot, params.target)),
        found=tuple(
            wire.FoundAgent(preset, HOSTS[preset].label, program)
            for preset in PRESETS
            if (program := find_program(HOSTS[preset].command[0]))
        ),
        settings_uri=to_uri(str(user_settings_file())),
    )


def _needs_agent(snapshot: Snapshot, target: Target) -> bool:
    try:
        if target.kind == "service":  # It cannot be planned before its slots are filled.
            service = service_of(snapshot, target.id)
            return not (service.in_cloud or (service.site and service.only_rows))
        plan = plan_run(snapshot, RunParams(target), snapshot.layout.settings.browser)
    except SkillsightError:  # Running it says what is wrong.
        return False
    return any(lack.need == "model" for lack in plan.route.lacks)


@implements(wire.CHOOSE_AGENT)
def choose_agent(session: Session, params: wire.ChooseAgentParams) -> wire.AgentResult:
    require_known(params.preset, PRESETS, "an agent that can carry out runs")
    layout, path = session.workspace.snapshot.layout, user_settings_file()
    before = layout.settings.agent
    if params.preset and not (before and before.preset == params.preset):
        # Another agent's model, address and key mean nothing to this one. The time limit does.
        keeps_timeout = before and before.timeout != before._field_defaults["timeout"]
        table = {"preset": params.preset}
        timeout = {"timeout": before.timeout} if before and keeps_timeout else {}
        title = f"Let {HOSTS[params.preset].label} carry out runs"
        write_settings(session, title, "user", [(("agent",), table | timeout)])
    elif not path.exists():
        starter = Write(path, _STARTER.format(preset=PRESETS[0]).encode())
        carry_out(session, plan_change(layout, "Make the settings file", [starter]))
    return agent(session, wire.AgentParams())
