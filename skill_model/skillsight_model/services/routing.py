"""From a request to what is done about it. Nothing here falls back on anything else."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from skillsight_model.adapters.routing import Call, Sites
from skillsight_model.assistant.payload import filled_body, payload_text
from skillsight_model.forms import Filled
from skillsight_model.hosts import PRESETS
from skillsight_model.readiness import (
    AGENT_IN_UNTRUSTED_PROJECT,
    TRUST,
    UNTRUSTED_CURE,
    Lack,
)
from skillsight_model.services.prompt import Material, compose
from skillsight_model.services.service import Origin, Service
from skillsight_model.services.site_routing import route_binding
from skillsight_model.skills.roots import Level
from skillsight_model.skills.skill import SERVICE_FILE, Skill
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State
from skillsight_model.workspace.view import resolve, standing


class Way(StrEnum):
    LOCAL_RUN = "localRun"
    JOB = "job"
    CLOUD_RUN = "cloudRun"


class Facts(NamedTuple):
    """What the machine has, beside the workspace."""

    settings_file: str
    trusted: bool
    agent_problem: tuple[str, str] | None = None
    """Why the configured agent cannot be started, and the cure."""
    has_token: bool = False
    builtins: tuple[Service, ...] = ()
    sites: Sites | None = None
    """Looked up only for a service skill that reads one."""


class Route(NamedTuple):
    way: Way
    prompt: str
    lacks: tuple[Lack, ...]
    skill: Skill | None = None
    """The skill whose text is in the prompt."""
    confirm: str = ""
    """What the user has to agree to first."""
    call: Call | None = None
    """The adapter that runs first. Its rows follow the prompt or, without one, are the result."""


def route(
    snapshot: Snapshot, facts: Facts, service: Service, filled: Filled, material: Material
) -> Route | Filled:
    """Route a service skill, and list all that it lacks. Incomplete slots come back as they are."""
    if filled.problems or filled.missing:
        return filled
    way = Way.CLOUD_RUN if service.in_cloud else Way.JOB if service.makes_job else Way.LOCAL_RUN
    skill, body = (
        _instructions(snapshot, facts, service) if way is not Way.CLOUD_RUN else (None, "")
    )
    own = snapshot.skills.get(service.skill_real)
    call, site_lacks = None, list[Lack]()
    if service.site and facts.sites and way is not Way.CLOUD_RUN:
        values = {key: value for key, value in filled.values.items() if value}
        call, site_lacks = route_binding(facts.sites, service.site, values, way is Way.JOB)
    asks_agent = way is not Way.CLOUD_RUN and not (call and service.only_rows)
    lacks = [
        *(agent_lacks(snapshot, facts) if asks_agent else ()),
        *site_lacks,
        *_service_needs(snapshot, facts, service, has_body=bool(skill or body)),
        *_trust_lacks(snapshot, facts, (skill, own), starts_agent=asks_agent),
    ]
    confirm = ""
    if way is Way.CLOUD_RUN:
        confirm = f"{code(service.id)} runs in the cloud, so its input leaves this machine."
    elif skill and service.origin is Origin.CATALOG and is_projects(snapshot, skill):
        confirm = (
            f"The catalog's {code(service.id)} would run this project's skill "
            f"{code(skill.key, 200)}."
        )
    base = skill.file.folder if skill and skill.file.bundled - {SERVICE_FILE} else ""
    prompt = compose(service, material, body, base) if asks_agent or not call else ""
    return Route(way, prompt, tuple(lacks), skill, confirm, call)


def route_skill(snapshot: Snapshot, facts: Facts, skill: Skill, arguments: str) -> Route:
    mode, availability = snapshot.layout.settings.mode_id, standing(snapshot, skill).availability
    payload = payload_text(skill, filled_body(skill, arguments), (), mode, availability)
    lacks = (
        *agent_lacks(snapshot, facts),
        *_trust_lacks(snapshot, facts, (skill,), starts_agent=True),
    )
    return Route(Way.LOCAL_RUN, f"Carry out this skill now.\n\n{payload}", lacks, skill)


def _usable_skill(snapshot: Snapshot, name: str) -> Skill | None:
    skill = resolve(snapshot, name)
    usable = (
        skill and skill.listed and standing(snapshot, skill).state in (State.ACTIVE, State.SHADOWED)
    )
    return skill if usable else None


def _instructions(snapshot: Snapshot, facts: Facts, service: Service) -> tuple[Skill | None, str]:
    """Return the skill whose body goes into the prompt, if any does, and that body."""
    if service.binding not in ("native_skill", "automation_job", "browser_assist"):
        return None, ""
    if service.origin is Origin.BUILTIN:
        return None, service.body
    name = service.skill_key or (service.id if service.binding == "native_skill" else "")
    skill = (
        snapshot.skills.get(service.skill_real)
        if service.skill_real and not service.skill_key
        else _usable_skill(snapshot, name)
    )
    if skill:
        return skill, skill.document.text[skill.document.front.end :]
    return None, next((builtin.body for builtin in facts.builtins if builtin.id == name), "")


def agent_lacks(snapshot: Snapshot, facts: Facts) -> Iterator[Lack]:
    if facts.agent_problem:
        yield Lack("model", *facts.agent_problem)
    elif snapshot.layout.settings.agent is None:
        first, *others = (f'"{preset}"' for preset in PRESETS)
        cure = (
            f"Add the two lines `[agent]` and `preset = {first}` (or {', or '.join(others)}) "
            f"to {code(facts.settings_file, 400)}, or choose one with `skillsight agent`."
        )
        yield Lack("model", "No agent is configured.", cure)


def _service_needs(
    snapshot: Snapshot, facts: Facts, service: Service, has_body: bool
) -> Iterator[Lack]:
    layout, catalog = snapshot.layout, snapshot.layout.settings.catalog
    wants_browser = "browser" in service.needs or service.binding == "browser_assist"
    if wants_browser and not (service.site or service.in_cloud):
        reason = "It needs a browser, and names no site adapter to run in one."
        yield Lack("browser", reason, "Give it a `siteCapabilityBinding`, or ask its publisher to.")
    wanted = (
        [service.needs_skill]
        if service.needs_skill and not _usable_skill(snapshot, service.needs_skill)
        else []
    )
    if service.binding == "native_skill" and not service.in_cloud and not has_body:
        wanted.append(service.skill_key or service.id)
    for name in dict.fromkeys(wanted):
        yield Lack(
            "skill",
            f"It needs the skill {code(name)}.",
            f"Add that skill, or see {code(f'skillsight why {name}', 200)}.",
        )
    folder = layout.folders[0]
    if "project" in service.needs and folder in (layout.machine.home, folder.parent):
        yield Lack("project", "It needs a project.", "Run it from a project's folder.")
    if service.in_cloud or "account" in service.needs:
        if not (catalog and catalog.tenant and catalog.token_env):
            cure = (
                "Set `url`, `tenant` and `token_env` under `[catalog]` in "
                f"{code(facts.settings_file, 400)}."
            )
            yield Lack("account", "It needs an account with the catalog's publisher.", cure)
        elif not facts.has_token:
            yield Lack(
                "account",
                f"The variable {code(catalog.token_env)} is not set.",
                "Set it to your token.",
            )


def is_projects(snapshot: Snapshot, skill: Skill) -> bool:
    """Whether a project brought the skill. Its settings can name a root, so those count too."""
    root = skill.location.root
    return root.level is Level.PROJECT or (root.level is Level.CONFIG and not root.row)


def _trust_lacks(
    snapshot: Snapshot, facts: Facts, skills: tuple[Skill | None, ...], starts_agent: bool
) -> Iterator[Lack]:
    agent = snapshot.layout.settings.agent
    if facts.trusted:
        return
    if any(skill and is_projects(snapshot, skill) for skill in skills):
        yield Lack(
            TRUST, "The skill comes from this project, which is not trusted.", UNTRUSTED_CURE
        )
    elif starts_agent and agent and agent.command:
        yield AGENT_IN_UNTRUSTED_PROJECT
