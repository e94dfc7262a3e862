"""The work of putting a prompt to the configured agent."""

from functools import partial

from skillsight.running.agent_command import ask_command
from skillsight.running.agent_endpoint import ask_endpoint
from skillsight.running.runner import Work
from skillsight_model.workspace.snapshot import Snapshot


def secrets_of(snapshot: Snapshot) -> tuple[str, ...]:
    """Return the names of the variables that the user's settings name as credentials."""
    settings = snapshot.layout.settings
    servers = settings.catalog, settings.gateway, settings.serve
    names = [settings.agent.api_key_env] if settings.agent else []
    names += [server.token_env for server in servers if server]
    return tuple(filter(None, names))


def agent_work(snapshot: Snapshot, prompt: str, system_prompt: str = "") -> Work:
    agent, secrets = snapshot.layout.settings.agent, secrets_of(snapshot)
    assert agent, "Readiness has been checked."
    if agent.command:
        prompt = f"{system_prompt.rstrip()}\n\n{prompt}" if system_prompt else prompt
        folder = str(snapshot.layout.folders[0])
        return Work(partial(ask_command, agent, prompt, folder, secrets), agent.timeout, secrets)
    return Work(partial(ask_endpoint, agent, system_prompt, prompt), agent.timeout, secrets)
