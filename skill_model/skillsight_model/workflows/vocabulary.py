"""The keys and step types of a workflow file. They are Aevatar's."""

from typing import NamedTuple


class StepType(NamedTuple):
    summary: str
    parameters: tuple[str, ...]


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


STEP_TYPES = {
    "assign": StepType("Outputs a value, and keeps it in a variable", _words("value target")),
    "transform": StepType(
        "Reshapes text or JSON", _words("op template path n field sort_by order separator")
    ),
    "llm_call": StepType("Asks the agent", _words("prompt_prefix llm_timeout_ms timeout_ms")),
    "tool_call": StepType("Calls a site adapter or the gateway", _words("tool arguments args")),
    "switch": StepType("Takes the branch that matches", _words("on")),
    "conditional": StepType("Takes the branch true or false", _words("condition")),
    "guard": StepType(
        "Checks its input", _words("check pattern max keyword on_fail branch_target")
    ),
    "foreach": StepType(
        "Runs a step for each item",
        _words("sub_step_type sub_target_role delimiter items items_source max_concurrent_workers"),
    ),
    "parallel": StepType(
        "Gives one input to several workers",
        _words("workers parallel_count count sub_step_type vote_step_type max_concurrent_workers"),
    ),
    "map_reduce": StepType(
        "Runs a step for each item, then one for all results",
        _words(
            "map_step_type map_target_role reduce_step_type reduce_target_role "
            "reduce_prompt_prefix delimiter items max_concurrent_workers"
        ),
    ),
    "while": StepType("Repeats a step on its own output", _words("step condition max_iterations")),
    "workflow_call": StepType("Runs another mounted workflow", _words("workflow lifecycle")),
    "delay": StepType("Waits", _words("duration_ms")),
    "human_input": StepType(
        "Asks the user for text", _words("prompt variable timeout timeout_seconds on_timeout")
    ),
    "human_approval": StepType(
        "Asks the user to approve", _words("prompt timeout timeout_seconds on_reject")
    ),
}
ALIASES = {
    "for_each": "foreach",
    "foreach_llm": "foreach",
    "sub_workflow": "workflow_call",
    "parallel_fanout": "parallel",
    "fan_out": "parallel",
    "assert": "guard",
    "mapreduce": "map_reduce",
    "map_reduce_llm": "map_reduce",
    "loop": "while",
    "sleep": "delay",
}
OTHER_TYPES = _words(
    "cache race select connector_call bridge_call cli_call mcp_call http_get http_post http_put "
    "http_delete wait_signal wait retrieve_facts evaluate judge reflect emit publish checkpoint "
    "vote vote_consensus secure_input secret_input secure_connector_call secure_connector "
    "dynamic_workflow workflow_yaml_validate actor_send lease mutex notify"
)
"""What Aevatar runs and Skillsight does not."""
OTHER_OPS = _words("sum subtract multiply divide round min max group_by rss_extract_items")

LIFTED = _words(
    "workers parallel_count count vote_step_type delimiter sub_step_type sub_target_role "
    "map_step_type map_target_role reduce_step_type reduce_target_role reduce_prompt_prefix "
    "signal_name prompt timeout timeout_seconds duration_ms variable on_timeout on_reject "
    "workflow lifecycle query top_k facts op template"
)
"""Parameters that may also stand beside a step's `id`."""
AGENT_KEYS = _words(
    "provider model temperature max_tokens max_tool_rounds max_history_messages "
    "stream_buffer_capacity event_modules event_routes extensions connectors allowed_tools "
    "agent_kind"
)
"""What a role may ask of its model. Here the user's settings choose the agent."""
KEYS = {
    "": _words("name description when_to_use roles steps configuration"),
    "configuration": _words("closed_world_mode"),
    "roles": _words("id name system_prompt"),
    "steps": _words(
        "id type target_role role parameters next branches retry on_error timeout_ms capability"
    ),
    "retry": _words("max_attempts backoff delay_ms"),
    "on_error": _words("strategy fallback_step fallback default_output"),
    "capability": _words("nyxid_request nyxid_operation"),
    "nyxid_request": _words(
        "user_service_id method path_template query_parameters header_parameters body_mode "
        "body_required response_mode risk"
    ),
    "nyxid_operation": _words("user_service_id endpoint_id"),
}
"""The known keys, by the key that they stand under."""
CHOICES = {
    "backoff": _words("fixed exponential"),
    "strategy": _words("fail skip fallback"),
    "check": _words("not_empty json_valid regex max_length contains"),
    "on_fail": _words("fail skip branch"),
    "method": _words("get post put patch delete head options"),
    "body_mode": _words("none json"),
    "body_required": _words("true false"),
}
TARGET_KEYS = _words("next to target step")
CASE_KEYS = _words("condition when case label if")
DEFAULT_BRANCH = "_default"
PROXY_TOOL = "nyxid_proxy"
