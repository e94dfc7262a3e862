"""What is wrong with a workflow that could be read: its steps, and the ways between them."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from skillsight_model import limits
from skillsight_model.findings import Finding
from skillsight_model.wording import code, listed, nearest
from skillsight_model.workflows import bounds, expressions, rules
from skillsight_model.workflows.definition import Step, Word, Workflow
from skillsight_model.workflows.transforms import OPS
from skillsight_model.workflows.values import whole_number
from skillsight_model.workflows.vocabulary import (
    CHOICES,
    DEFAULT_BRANCH,
    OTHER_OPS,
    OTHER_TYPES,
    PROXY_TOOL,
    STEP_TYPES,
)

Doubts = Iterator[tuple[Word, str]]

_IMPLICIT_ROLE = "assistant"
_NUMBERS = (
    *("n", "max", "max_iterations", "max_concurrent_workers", "parallel_count", "count"),
    *("duration_ms", "timeout", "timeout_seconds", "timeout_ms", "llm_timeout_ms"),
)
_GUARD_NEEDS = {"regex": "pattern", "max_length": "max", "contains": "keyword"}
_BRANCHING = ("switch", "conditional", "human_approval")
_READ_ONLY_WITH: dict[str, tuple[str, tuple[str, ...]]] = {
    **{parameter: ("check", (check,)) for check, parameter in _GUARD_NEEDS.items()},
    **dict.fromkeys(("field", "sort_by", "order"), ("op", ("json_extract",))),
    "template": ("op", ("template",)),
    "path": ("op", ("json_extract", "json_parse")),
    "n": ("op", ("take", "take_last", "json_extract")),
    "separator": ("op", ("split", "join")),
    "branch_target": ("on_fail", ("branch",)),
}
"""The parameters that count only if another has one of these values."""
_OF_PART = "_(?:param_.+|step_type|target_role)|min_concurrent_workers"
_FURTHER_KEYS = {
    **dict.fromkeys(("switch", "conditional"), r"branch\..+"),
    **dict.fromkeys(("foreach", "while"), f"sub{_OF_PART}"),
    "parallel": f"(?:sub|vote){_OF_PART}",
    "map_reduce": f"(?:map|reduce){_OF_PART}",
}
"""The keys that a type takes beside its own. Published workflows have some, to no harm."""
_LOOP_VARIABLES = ("input", "output", "iteration", "max_iterations")
_STEP_FACT = re.compile(r"steps\.(.+?)\.(output|success|error|branch_key|json\..+)")
_COMPARES = re.compile(r"[=!]=|(?:^|\s)[<>]")
_USE_FUNCTIONS = "There are functions and no operators, as in `${lt(iteration, 3)}`."


def validate(workflow: Workflow) -> list[Finding]:
    for step in workflow.steps:
        if any(depth > bounds.DEPTH for _, depth in step.with_parts()):
            return [_invalid(step.id, f"Steps run steps more than {bounds.DEPTH} levels deep.")]
    errors = list(islice(_errors(workflow), limits.FINDINGS_PER_FILE + 1))
    # A broken way makes good steps look unreachable.
    unreachable = () if errors else _unreachable(workflow)
    return [*errors, *unreachable, *islice(_doubts(workflow), limits.FINDINGS_PER_FILE + 1)]


def _invalid(word: Word, message: str) -> Finding:
    return rules.invalid_workflow(word.span, message)


def _advice(word: str, known: Iterable[str], otherwise: str) -> str:
    near = nearest(word[:80], islice(known, 500), edits=2)
    return f"Did you mean {code(near)}?" if near else otherwise


def _errors(workflow: Workflow) -> Iterator[Finding]:
    yield from _repeated_ids((declared.id for declared in workflow.steps), "step")
    yield from _repeated_ids((role.id for role in workflow.roles), "role")
    for step in workflow.steps:
        for text, span in step.targets:
            if text not in workflow.step:
                advice = _advice(text, workflow.step, "Add it, or name another.")
                yield rules.missing_step(span, f"No step has the id {code(text)}. {advice}")
        yield from _missing_branches(step)
        for part in (
            inner for inner, depth in step.with_parts() if depth and inner.type == "guard"
        ):
            if part.choice("on_fail") == "branch":
                yield _invalid(part.word("on_fail"), "A step that another runs cannot branch.")
    for step in workflow.all_steps():
        for text, span in (step.role, *step.workers):
            if text not in ("", _IMPLICIT_ROLE) and text not in workflow.role:
                advice = _advice(text, workflow.role, "Add it under `roles`.")
                yield rules.missing_role(span, f"No role has the id {code(text)}. {advice}")
        if step.type in STEP_TYPES:
            yield from _parameter_errors(step)
        else:
            yield _unknown(step.written_type, "step type", STEP_TYPES, OTHER_TYPES)


def _repeated_ids(ids: Iterable[Word], kind: str) -> Iterator[Finding]:
    seen = set()
    for word in filter(None, ids):
        if word.text in seen:
            yield _invalid(word, f"Another {kind} has the id {code(word.text)}. Rename one.")
        seen.add(word.text)


def _unknown(word: Word, kind: str, known: Collection[str], elsewhere: Collection[str]) -> Finding:
    choices = f"Use {listed(map(code, known), 'or')}."
    if word.text.strip().lower() in elsewhere:
        message = f"Skillsight does not support the {kind} {code(word.text)}. {choices}"
        return rules.unsupported_step(word.span, message)
    return _invalid(word, f"{code(word.text)} is no {kind}. {_advice(word.text, known, choices)}")


def _missing_branches(step: Step) -> Iterator[Finding]:
    wanted = {"switch": [DEFAULT_BRANCH], "conditional": ["true", "false"]}.get(step.type, [])
    if missing := [code(branch) for branch in wanted if branch not in step.branches]:
        message = f"A {code(step.type)} step needs {listed(missing)} under `branches`."
        yield _invalid(step.written_type, message)


def _parameter_errors(step: Step) -> Iterator[Finding]:
    for name in STEP_TYPES[step.type].parameters:
        word = step.word(name)
        if name in _NUMBERS and word and "${" not in word.text and whole_number(word.text) is None:
            yield _invalid(word, f"{code(name)} takes a whole number.")
        if name in CHOICES and word and step.choice(name) not in CHOICES[name]:
            yield _unknown(word, f"value of {code(name)}", CHOICES[name], ())
    match step.type:
        case "transform":
            yield from _transform_errors(step)
        case "guard":
            yield from _guard_errors(step)
        case "while" if not step.word("condition") and step.choice("max_iterations", "0") == "0":
            message = "A `while` step needs a `condition`, or `max_iterations` above 0."
            yield _invalid(step.written_type, message)
        case "tool_call" | "workflow_call":
            name = step.type.removesuffix("_call")
            yield from _missing_parameter(step, name)
            if "${" in step.word(name).text:
                message = f"Write the {name}'s name out, so that it is known before a run starts."
                yield rules.unsupported_step(step.word(name).span, message)


def _missing_parameter(step: Step, parameter: str) -> Iterator[Finding]:
    if not step.word(parameter):
        yield _invalid(step.written_type, f"This step needs the parameter {code(parameter)}.")


def _transform_errors(step: Step) -> Iterator[Finding]:
    op, template = step.choice("op", "identity"), step.word("template")
    if op not in OPS:
        yield _unknown(step.word("op"), "op", OPS, OTHER_OPS)
    elif op == "template":
        from skillsight_model.workflows.templates import checked_template

        yield from _missing_parameter(step, "template")
        try:
            checked_template(template.text)
        except bounds.StepError as error:
            yield _invalid(template, str(error))


def _guard_errors(step: Step) -> Iterator[Finding]:
    if needed := _GUARD_NEEDS.get(step.choice("check")):
        yield from _missing_parameter(step, needed)
    if step.choice("on_fail") == "branch":
        yield from _missing_parameter(step, "branch_target")
    if needed == "pattern" and "${" not in (pattern := step.word("pattern")).text:
        try:
            re.compile(pattern.text)
        except (re.error, RecursionError, OverflowError) as error:
            yield _invalid(pattern, f"This is no regular expression of Python's ({error}).")


def _outcomes(step: Step) -> list[str]:
    """The branch keys that a step can end with. The empty one stands for none."""
    if step.type == "switch":
        keys = list(step.branches)
    elif step.type == "conditional":
        keys = ["true", "false"]
    elif step.type == "human_approval":
        keys = ["true"] if step.choice("on_reject", "fail") == "fail" else ["true", "false"]
    else:
        keys = [""]
    return [*keys, ""] if step.on_error.strategy == "skip" else keys


def _unreachable(workflow: Workflow) -> Iterator[Finding]:
    reached, pending = set(), workflow.steps[:1]
    while pending:
        if (step := pending.pop()).id.text not in reached:
            reached.add(step.id.text)
            pending += filter(None, (workflow.after(step, key) for key in _outcomes(step)))
            if step.on_error.strategy == "fallback" and step.on_error.fallback:
                pending.append(workflow.step[step.on_error.fallback.text])
            if step.type == "guard" and step.choice("on_fail") == "branch":
                pending.append(workflow.step[step.word("branch_target").text])
    for text, span in (
        declared.id for declared in workflow.steps if declared.id.text not in reached
    ):
        message = (
            f"No way leads to {code(text)}, so it never runs. Name it in a step, or remove it."
        )
        yield rules.unreachable_step(span, message)


def _doubts(workflow: Workflow) -> Iterator[Finding]:
    for step in workflow.steps:
        for word, message in chain(_expression_doubts(workflow, step), _way_doubts(workflow, step)):
            yield rules.doubtful_step(word.span, message)
    for step in (inner for inner in workflow.all_steps() if inner.type in STEP_TYPES):
        for key, word in step.parameters.items():
            if advice := _advice_if_unused(step, key):
                message = f"The parameter {code(key)} has no effect. {advice}"
                yield rules.doubtful_step(word.span, message)
        if step.type == "tool_call" and step.choice("tool") == PROXY_TOOL and not step.capability:
            message = "With no `capability`, its arguments can send any request to the gateway."
            yield rules.doubtful_step(step.word("tool").span, message)


def _way_doubts(workflow: Workflow, step: Step) -> Doubts:
    if step.branches and step.type in STEP_TYPES and step.type not in _BRANCHING:
        message = f"This step takes no branch. Only {listed(map(code, _BRANCHING))} do."
        yield next(iter(step.branches.values())), message
    if step.type == "conditional" and not step.word("condition"):
        yield step.written_type, "With no `condition`, the branch is always `false`."
    may_reject = step.type == "human_approval" and "false" in _outcomes(step)
    if may_reject and workflow.after(step, "false") is workflow.after(step, "true"):
        message = "The run goes on alike if this is rejected. Use `fail`, or add a `false` branch."
        yield step.word("on_reject"), message


def _advice_if_unused(step: Step, key: str) -> str | None:
    """What to do about a parameter that the step never reads."""
    known = STEP_TYPES[step.type].parameters
    if key in known:
        choice, values = _READ_ONLY_WITH.get(key, ("", ()))
        needed = listed((code(f"{choice}: {value}") for value in values), "or") if values else ""
        return f"It needs {needed}." if values and step.choice(choice) not in values else None
    if re.fullmatch(_FURTHER_KEYS.get(step.type, "(?!)"), key):
        return None
    for kind, part in step.parts.items():
        if part.type in STEP_TYPES and key in STEP_TYPES[part.type].parameters:
            prefix = "sub" if kind in ("item", "iter") else kind
            return f"Did you mean {code(f'{prefix}_param_{key}')}?"
    if near := nearest(key[:80], known, edits=1 if len(key) < 6 else 2):
        return f"Did you mean {code(near)}?"
    return f"{code(step.type)} takes {listed(map(code, known))}."


def _expression_doubts(workflow: Workflow, step: Step) -> Doubts:
    for key, word in step.parameters.items():
        in_loop = step.type == "while" and (key == "condition" or key.startswith("sub_param_"))
        text = step.loop_condition if in_loop and key == "condition" else word.text
        pieces = [] if key.endswith("template") else list(expressions.pieces(text))
        if (
            key == "condition"
            and pieces[1:]
            and any(_COMPARES.search(plain) for plain, _ in pieces)
        ):
            yield word, f"This is read as text, and compares nothing. {_USE_FUNCTIONS}"
        for source in (inner for _, inner in pieces if inner is not None):
            if not (parsed := expressions.parse(source)):
                yield word, f"{code(f'${{{source}}}')} is no expression, and gives empty text."
            for term in parsed.flattened() if parsed else ():
                if term.arguments is not None and (wrong := expressions.mistake_in(term)):
                    yield word, f"{code(term.text)} gives an error message as its value: {wrong}."
                elif term.is_variable and (why := _why_empty(workflow, term.text, in_loop)):
                    yield word, f"{code(term.text)} gives empty text. {why}"


def _why_empty(workflow: Workflow, name: str, in_loop: bool) -> str | None:
    """Any plain name may be given when the run starts, so only the other forms can be judged."""
    name = name.removeprefix("variables.")
    head, dot, _ = name.partition(".")
    if name not in workflow.step and head != "steps" and not re.fullmatch(r"[\w.-]+", name):
        return f"It is read as one variable's name. {_USE_FUNCTIONS}"
    if in_loop:
        seen = f"A `while` sees only {listed(map(code, _LOOP_VARIABLES))}."
        return None if name in _LOOP_VARIABLES else seen
    if fact := _STEP_FACT.fullmatch(name):
        if fact[1] not in workflow.step:
            advice = _advice(fact[1], workflow.step, "Name another.")
            return f"No step has the id {code(fact[1])}. {advice}"
        is_nested = re.match(r"json\.\w+[.\[]", fact[2])
        return "Only a top-level field can be read. Use a `template`." if is_nested else None
    if dot and name not in workflow.step and (head in ("steps", "input") or head in workflow.step):
        return "A step's result is `steps.ID.output`, and a field of it `steps.ID.json.FIELD`."
    return None
