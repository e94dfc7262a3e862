"""Completion and navigation in a workflow file."""

import re
from collections.abc import Iterable, Iterator

from skillsight_model.editing.completion import MOST, Choice, Choices, Kind
from skillsight_model.text import BOM, LINE_BREAK, Span, line_at
from skillsight_model.workflows.definition import Step, Word, Workflow
from skillsight_model.workflows.reading import read_workflow
from skillsight_model.workflows.transforms import OPS
from skillsight_model.workflows.vocabulary import ALIASES, CHOICES, KEYS, STEP_TYPES

# Completion goes by lines and indentation, since YAML that is being typed seldom parses.
_ENTRY = re.compile(r"""(?P<lead>[ {-]*+)(?P<key>[^\s:#]++):[ \t]*+["']?(?P<value>[^"'#,}]*)""")
_TYPED = re.compile(r"""(?:(?<![\w.-])(?P<key>[\w.-]++)["']?:[ \t]++["']?)?(?P<word>[\w./-]*+)\Z""")
_REFERENCE = re.compile(r"\bsteps\.([^\s.,(){}]*+)")
_LOOK_BACK = 400
_STEP_KEYS = ("next", "to", "fallback_step", "fallback", "branch_target")


def complete_workflow(
    text: str, offset: int, tools: Iterable[str], workflows: Iterable[str]
) -> Choices | None:
    start = line_at(text, offset).start
    line = text[start:offset]
    if reference := re.search(r"\$\{[^}]*\bsteps\.([\w-]*)\Z", line[-_LOOK_BACK:]):
        return _fitting(reference[1], offset, _as_choices(_ids_under(text, "steps")))
    if not (typed := _TYPED.search(line, max(0, len(line) - _LOOK_BACK))):
        return None
    key, lead = typed["key"], line[: typed.start()]
    parents = _parents(text[:start], len(line) - len(line.lstrip(" -")))
    if key:
        in_branches = "branches" in parents[-1:] or "branches:" in lead.rpartition("}")[2]
        choices = _value_choices(text, "next" if in_branches else key, tools, workflows)
        return _fitting(typed["word"], offset, choices)
    if lead.strip(" -"):
        return None
    parent = parents[-1] if parents else ""
    keys = _parameters_above(text[:start]) if parent == "parameters" else KEYS.get(parent, ())
    return _fitting(
        typed["word"], offset, (Choice(Kind.KEY, known, insert=f"{known}: ") for known in keys)
    )


def _value_choices(
    text: str, key: str, tools: Iterable[str], workflows: Iterable[str]
) -> Iterable[Choice]:
    key = key.rpartition("_param_")[2]
    if key in ("type", "step") or key.endswith("_step_type"):
        return (Choice(Kind.VALUE, name, kind.summary) for name, kind in STEP_TYPES.items())
    if key in _STEP_KEYS or key.startswith("branch."):
        return _as_choices(_ids_under(text, "steps"))
    if key.endswith("role"):
        return _as_choices(_ids_under(text, "roles"))
    return _as_choices({"op": OPS, "tool": tools, "workflow": workflows, **CHOICES}.get(key, ()))


def _as_choices(words: Iterable[str]) -> Iterator[Choice]:
    return (Choice(Kind.VALUE, word) for word in dict.fromkeys(words))


def _fitting(typed: str, offset: int, choices: Iterable[Choice]) -> Choices:
    fitting = [choice for choice in choices if typed.lower() in choice.label.lower()]
    return Choices(Span(offset - len(typed), offset), fitting[:MOST])


def _entries(text: str) -> Iterator[re.Match[str]]:
    return filter(None, map(_ENTRY.match, LINE_BREAK.split(text.removeprefix(BOM))))


def _parents(before: str, column: int) -> list[str]:
    """The keys under which one at this column stands, the outermost first."""
    parents: list[str] = []
    for entry in reversed(list(_entries(before))):
        if len(entry["lead"]) < column:
            column = len(entry["lead"])
            parents.insert(0, entry["key"])
    return parents


def _ids_under(text: str, section: str) -> Iterator[str]:
    current = ""
    for entry in _entries(text):
        if not entry["lead"]:
            current = entry["key"]
        elif current == section and entry["key"] == "id" and entry["value"].strip():
            yield entry["value"].strip()


def _parameters_above(before: str) -> tuple[str, ...]:
    written = "llm_call"
    for entry in _entries(before):
        if entry["key"] == "type" or "-" in entry["lead"]:
            written = entry["value"].strip().lower() if entry["key"] == "type" else "llm_call"
    step_type = STEP_TYPES.get(ALIASES.get(written, written))
    return step_type.parameters if step_type else ()


def _mentions(step: Step, text: str) -> Iterator[Word]:
    """The places at which a step names a step."""
    yield from step.targets
    for key, word in step.parameters.items():
        if key.startswith("branch."):
            yield word
        for reference in _REFERENCE.finditer(text, *word.span):
            yield Word(reference[1], Span(*reference.span(1)))


def declaration_at(text: str, offset: int) -> Span | None:
    """The id of the step or role that is named at an offset."""
    workflow = read_workflow(text).workflow
    for step in workflow.all_steps():
        if step.role.span.touches(offset) and (role := workflow.role.get(step.role.text)):
            return role.id.span
        for word in _mentions(step, text):
            if word.span.touches(offset) and word.text in workflow.step:
                return workflow.step[word.text].id.span
    return None


def callee_at(workflow: Workflow, offset: int) -> str | None:
    words = (step.word("workflow") for step in workflow.all_steps())
    return next((word.text.strip() for word in words if word and word.span.touches(offset)), None)
