"""From a request to work that can be started. Jobs take this same way each time they fire."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from skillsight.adapters.known import adapter_of, sites_of
from skillsight.processes import find_program
from skillsight.running.command import ask_command
from skillsight.running.endpoint import ask_endpoint
from skillsight.running.reading import reading_work
from skillsight.running.runner import Work
from skillsight.services.published import SlotFiles, builtin_services
from skillsight.store.records import Request
from skillsight.store.trust import is_trusted
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.adapters.adapter import fill_arguments
from skillsight_model.adapters.routing import route_adapter
from skillsight_model.connections import Browser
from skillsight_model.services.prompt import Material
from skillsight_model.services.routing import Facts, Route, Way, route
from skillsight_model.services.service import Service
from skillsight_model.services.slots import FILE, Filled, fill
from skillsight_model.wording import code, listed
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Plan(NamedTuple):
    request: Request
    """With the values as they were accepted, the version, and the skill."""
    route: Route
    work: Callable[[str], Work] | None = None
    """For a workflow, which no prompt stands for. It takes the run's id."""


def facts_of(snapshot: Snapshot) -> Facts:
    layout = snapshot.layout
    agent, catalog, file = layout.settings.agent, layout.settings.catalog, str(user_settings_file())
    problem = None
    if agent and agent.command and not find_program(agent.command[0]):
        problem = (
            f"{code(agent.command[0], 200)} is not on PATH.",
            f"Install it, or give its full path as `agent.command` in {code(file, 400)}.",
        )
    elif agent and agent.url and agent.api_key_env and not os.environ.get(agent.api_key_env):
        problem = f"The variable {code(agent.api_key_env)} is not set.", "Set it to your key."
    elif not agent and (bad := [each for each in layout.complaints() if each.path == file]):
        problem = (
            f"No agent is configured, and your settings have a fault: {bad[0].message}",
            f"Correct {code(file, 400)}.",
        )
    has_token = bool(catalog and os.environ.get(catalog.token_env))
    return Facts(
        file, all(map(is_trusted, layout.projects)), problem, has_token, builtin_services()
    )


def plan_service(
    snapshot: Snapshot,
    service: Service,
    request: Request,
    last_result: str | None = None,
    browser: Browser | None = None,
) -> Plan:
    files = SlotFiles(snapshot)
    filled = fill(service.slots, request.slots, files.problem)
    texts = {
        slot.key: files.texts[filled.values[slot.key]]
        for slot in service.slots
        if slot.type == FILE and slot.key in filled.values
    }
    sites = sites_of(browser or snapshot.layout.settings.browser) if service.site else None
    found = route(
        snapshot,
        facts_of(snapshot)._replace(sites=sites),
        service,
        filled,
        Material(filled.values, request.text, texts, last_result),
    )
    if isinstance(found, Filled):
        raise _incomplete(service.id, found)
    skill = found.skill.key if found.skill else None
    return Plan(request._replace(slots=filled.values, version=service.version, skill=skill), found)


def plan_adapter(request: Request, browser: Browser) -> Plan:
    adapter = adapter_of(request.id)
    filled = fill_arguments(adapter, request.slots)
    if filled.problems or filled.missing:
        raise _incomplete(adapter.id, filled)
    call, lacks = route_adapter(sites_of(browser), adapter, filled.values)
    return Plan(
        request._replace(slots=filled.values), Route(Way.LOCAL_RUN, "", tuple(lacks), call=call)
    )


def _incomplete(name: str, filled: Filled) -> SkillsightError:
    problems, hint = list(filled.problems.values()), "Correct that value."
    if keys := [slot.key for slot in filled.missing]:
        problems.append(f"{code(name)} needs {listed(map(code, keys))}.")
        hint = f"Add {code(' '.join(f'{key}=…' for key in keys), 400)}."
    return SkillsightError(ErrorCode.INVALID_SLOTS, " ".join(problems), hint)


def require_ready(found: Route) -> None:
    """Everything that lacks is named at once, each beside its cure."""
    if found.lacks:
        only_trust = all(each.need == "trust" for each in found.lacks)
        message = " ".join(each.reason for each in found.lacks)
        cures = [
            each.cure if len(found.lacks) == 1 else f"For the {each.need}: {each.cure}"
            for each in found.lacks
        ]
        raise SkillsightError(
            ErrorCode.NEEDS_TRUST if only_trust else ErrorCode.NOT_READY, message, " ".join(cures)
        )


def secrets_of(snapshot: Snapshot) -> tuple[str, ...]:
    settings = snapshot.layout.settings
    names = [
        each.token_env for each in (settings.catalog, settings.gateway, settings.serve) if each
    ]
    return tuple(filter(None, (settings.agent and settings.agent.api_key_env, *names)))


def local_work(snapshot: Snapshot, found: Route, run_id: str) -> Work:
    if found.call:
        return reading_work(found.call, run_id, found.prompt, partial(agent_work, snapshot))
    return agent_work(snapshot, found.prompt)


def agent_work(snapshot: Snapshot, prompt: str, system_prompt: str = "") -> Work:
    agent, secrets = snapshot.layout.settings.agent, secrets_of(snapshot)
    assert agent, "Readiness has been checked."
    if agent.command:
        prompt = f"{system_prompt.rstrip()}\n\n{prompt}" if system_prompt else prompt
        return Work(
            partial(ask_command, agent, prompt, str(snapshot.layout.folders[0]), secrets),
            agent.timeout,
            secrets,
        )
    return Work(partial(ask_endpoint, agent, system_prompt, prompt), agent.timeout, secrets)
