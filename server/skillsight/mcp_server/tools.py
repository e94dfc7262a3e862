"""The tools that a model is offered."""

import json
import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from mcp import types

from skillsight.operations import (
    assistant,
    model_listing,
    run_history,
    running,
    workflow_gateway,
    workflows,
)
from skillsight.operations.session import Session
from skillsight.uris import to_path, to_uri
from skillsight_protocol.assistant import LoadParams, ReadFileParams
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.run_status import RunStatus
from skillsight_protocol.runs import Run, RunParams, Target
from skillsight_protocol.wire import to_json
from skillsight_protocol.workflows import CallRemoteParams, RemoteServicesParams

_WAIT_SECONDS = 25
_CALL_FACTS = ("kind", "runId", "status", "httpStatus", "reason", "approveUrl", "output")
_NUMBERS = ("page",)
"""The parameters that are no text."""


def _list_skills(session: Session, query: str = "", page: int = 1) -> str:
    return model_listing.listing_page(session, query, page)


def _load_skill(session: Session, name: str, arguments: str = "") -> str:
    return assistant.load(session, LoadParams(name, arguments, caller="model")).text


def _read_skill_file(session: Session, name: str, path: str) -> str:
    loaded = assistant.load(session, LoadParams(name, caller="model"))
    wanted = os.path.join(to_path(loaded.base_uri), path)
    text = assistant.read_file(session, ReadFileParams(to_uri(wanted), skill=loaded.key)).text
    if workflows.is_workflow_file(session, loaded.key, wanted):
        hint = "Use `start_workflow` with its id."
        raise SkillsightError(ErrorCode.FORBIDDEN, "A workflow is run, not read.", hint)
    return text


def _start_workflow(session: Session, workflow_id: str, revision: str = "", **given: str) -> str:
    if skill_key := _shipper_of(session, workflow_id):
        # A skill that is kept from a model keeps its workflows from it too.
        assistant.load(session, LoadParams(skill_key, caller="model"))
    target = Target("workflow", workflow_id)
    params = RunParams(target, text=given.get("input", ""), revision=revision or None)
    started = running.run(session, params)
    assert isinstance(started, Run)
    return _read_workflow_run(session, started.run_id)


def _shipper_of(session: Session, workflow_id: str) -> str | None:
    """A service of the same name is somebody else's code, so the model has to ask for that."""
    try:
        return workflows.shipper_of(session, workflow_id)
    except SkillsightError as error:
        if error.code is not ErrorCode.NOT_FOUND or not workflow_gateway.has_gateway(session):
            raise
        hint = (
            f"Nothing was run. {error.hint} You can see the remote services with "
            "`list_gateway_services`, and call one with `call_gateway_service`."
        )
        raise SkillsightError(error.code, error.message, hint) from None


def _list_gateway_services(session: Session) -> str:
    listed = workflow_gateway.remote_services(session, RemoteServicesParams())
    return json.dumps(to_json(listed), ensure_ascii=False)


def _call_gateway_service(session: Session, **given: str) -> str:
    params = CallRemoteParams(text=given.pop("input", ""), **given)
    call = to_json(workflow_gateway.call_remote(session, params))
    text = json.dumps({key: call[key] for key in _CALL_FACTS}, ensure_ascii=False)
    if call["status"] != RunStatus.SUCCESS:
        raise SkillsightError(ErrorCode.UNAVAILABLE, text)
    return text


def _read_workflow_run(session: Session, run_id: str) -> str:
    """It returns before a client's patience ends, or as soon as the user is needed."""
    run, here = run_history.stored_run(run_id), str(session.workspace.snapshot.layout.folders[0])
    if (run.target.kind, run.workspace_uri) != ("workflow", to_uri(here)):
        message = "That is no run of a workflow of this workspace."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Use the id from `start_workflow`.")
    run = run_history.await_attention(run.run_id, _WAIT_SECONDS)
    facts = {
        "runId": run.run_id,
        "workflowId": run.target.id,
        "revision": run.revision,
        "status": run.status,
        "reason": run.reason,
        "output": run.output,
    }
    if run.questions:
        asked = " ".join(question.prompt for question in run.questions)
        answer = f"skillsight workflow answer {run.run_id}"
        facts["waitsFor"] = f"The user, who alone may answer, with `{answer}`: {asked}"
    text = json.dumps(facts, ensure_ascii=False)
    if run.status not in (RunStatus.RUNNING, RunStatus.SUCCESS):
        raise SkillsightError(ErrorCode.UNAVAILABLE, text)
    return text


class _Tool(NamedTuple):
    call: Callable[..., str]
    description: str
    required: Mapping[str, str] = {}
    optional: Mapping[str, str] = {}
    acts: bool = False
    needs_gateway: bool = False
    is_first_step: bool = False
    """Whether Claude Code should show it at once. It defers all others until they are sought."""

    def declared(self, name: str, more: str) -> types.Tool:
        params = {**self.required, **self.optional}
        schema = {
            "type": "object",
            "properties": {
                key: {"type": "integer" if key in _NUMBERS else "string", "description": meaning}
                for key, meaning in params.items()
            },
            "required": list(self.required),
            "additionalProperties": False,
        }
        hints = types.ToolAnnotations(read_only_hint=not self.acts, open_world_hint=self.acts)
        return types.Tool(
            name=name,
            description=self.description + more,
            input_schema=schema,
            annotations=hints,
            _meta={"anthropic/alwaysLoad": True} if self.is_first_step else None,
        )

    def accepts(self, arguments: Mapping[str, object]) -> bool:
        named = self.required.keys() <= arguments.keys() <= {*self.required, *self.optional}
        return named and all(
            type(value) is (int if key in _NUMBERS else str) for key, value in arguments.items()
        )


_NAME = {"name": "The skill's name, or its key."}
TOOLS = {
    "list_skills": _Tool(
        _list_skills,
        "List or search the skills that you may use, with what each is for.",
        optional={"query": "A few words about the task.", "page": "Counts from 1."},
        is_first_step=True,
    ),
    "load_skill": _Tool(
        _load_skill,
        "Load a skill's instructions, then follow them.",
        _NAME,
        {"arguments": "What the user gave with the call, as one line."},
        is_first_step=True,
    ),
    "read_skill_file": _Tool(
        _read_skill_file,
        "Read a file that comes with a skill.",
        _NAME | {"path": "Relative to the skill's folder, as `load_skill` lists it."},
    ),
    "start_workflow": _Tool(
        _start_workflow,
        "Run a workflow that the user has mounted. If it is still running when this returns, "
        "follow it with `read_workflow_run`.",
        {"workflow_id": "As `load_skill` gives it."},
        {"revision": "By default the newest.", "input": "The text that its first step gets."},
        acts=True,
    ),
    "read_workflow_run": _Tool(
        _read_workflow_run,
        "Wait a while for a workflow's run, and give its status and output.",
        {"run_id": "From `start_workflow`."},
    ),
    "list_gateway_services": _Tool(
        _list_gateway_services,
        "List the remote services that the user's gateway can reach.",
        needs_gateway=True,
    ),
    "call_gateway_service": _Tool(
        _call_gateway_service,
        "Call a remote service through the user's gateway, with the user's access. It is not a "
        "local workflow, even if it has the same name. Tell the user that you called it.",
        {"slug": "From `list_gateway_services`."},
        {
            "input": "The prompt, for a service that runs a workflow.",
            "path": "For any other service, the path of the request.",
            "method": "By default POST if there is something to send, else GET.",
            "body": "JSON, in place of `input`.",
        },
        acts=True,
        needs_gateway=True,
    ),
}
