"""Every rule, grouped by what it looks at. To add one, write it and put it in its group."""

from skillsight_model.checks import (
    adapters,
    body,
    builtin_commands,
    calling,
    clashes,
    fields,
    listing,
    loading,
    references,
    services,
    suppression,
)
from skillsight_model.faults import fences, files, syntax
from skillsight_model.faults import fields as field_faults
from skillsight_model.hosts import RESIDENT_HOSTS, plugins
from skillsight_model.hosts.parsers import settings_files
from skillsight_model.rules import AnyRule
from skillsight_model.triggers import rules as triggers
from skillsight_model.workflows import rules as workflows

SKILL_RULES = (
    body.accidental_argument,
    body.accidental_command,
    body.dead_link,
    body.large_link,
    calling.command_not_allowed,
    calling.missing_file,
    calling.script_cannot_run,
    calling.variable_not_replaced,
    clashes.drifted_copy,
    clashes.shadowed,
    clashes.shadowed_in_agent,
    builtin_commands.hides_builtin,
    fields.bad_value,
    fields.description_cut,
    fields.ignored_field,
    fields.misspelt_key,
    listing.listing_budget,
    loading.beside_root,
    loading.unseen_skills,
)
"""These run on a skill whose text could be read."""

UNREACHED_SKILL_RULES = (loading.unseen_skills,)
"""These alone run on a skill that the one agent asked about does not reach."""

NESTED_SKILL_RULES = (clashes.nested_skill,)
"""These run, in place of the above, on a SKILL.md inside another skill."""

PROSE_RULES = (references.near_miss,)
"""These run on a skill's text, and on any Markdown that is open in an editor."""

SUBAGENT_RULES = (calling.skill_not_preloaded,)
"""These run on a file that defines a subagent."""

SERVICE_RULES = (services.invalid_service, services.service_id_taken)
"""These run on a `service.yaml`."""

CALL_RULES = (services.bad_slot, services.missing_slot)
"""These run on the lines that call a service skill."""

ADAPTER_RULES = (adapters.refused_adapter,)
"""These run on a site adapter that is open in an editor."""

_RAISED_BY_READERS: tuple[AnyRule, ...] = (
    fences.bad_fence,
    fences.byte_order_mark,
    fences.dashes_in_front_matter,
    fences.missing_front_matter,
    field_faults.missing_description,
    field_faults.missing_name,
    field_faults.name_folder_mismatch,
    field_faults.name_format,
    field_faults.too_long,
    field_faults.unsupported_feature,
    field_faults.wrong_type,
    files.astray_in_plugin,
    files.crowded_root,
    files.dangling_link,
    files.empty_body,
    files.file_name,
    files.leaves_plugin,
    files.link_as_text,
    files.link_not_followed,
    files.linked_file,
    files.not_utf8,
    files.outside_link,
    files.rule_failed,
    files.skipped_folder,
    files.too_large,
    files.unreadable_file,
    files.upload_refused,
    files.wrong_depth,
    plugins.dead_entry,
    plugins.dropped_on_install,
    plugins.install_clash,
    plugins.lost_path,
    plugins.rejected_manifest,
    plugins.unpublished_skill,
    plugins.unshipped_call,
    settings_files.bad_setting,
    settings_files.idle_setting,
    suppression.limit_reached,
    syntax.duplicate_key,
    syntax.invalid_yaml,
    triggers.idle_trigger_case,
    triggers.invalid_trigger_case,
    workflows.doubtful_step,
    workflows.invalid_workflow,
    workflows.missing_role,
    workflows.missing_step,
    workflows.unreachable_step,
    workflows.unsupported_step,
    workflows.workflow_drift,
    workflows.workflow_id_claimed,
    workflows.workflow_id_taken,
    workflows.workflow_not_ready,
)
"""The code that reads a skill, a setting or a workflow calls these when it meets the trouble."""

_GROUPS: tuple[tuple[AnyRule, ...], ...] = (
    SKILL_RULES,
    NESTED_SKILL_RULES,
    PROSE_RULES,
    SUBAGENT_RULES,
    SERVICE_RULES,
    CALL_RULES,
    ADAPTER_RULES,
    _RAISED_BY_READERS,
    *(host.rules for host in RESIDENT_HOSTS),
)

RULES: dict[str, AnyRule] = {rule.code: rule for group in _GROUPS for rule in group}
"""Every rule by its code."""
