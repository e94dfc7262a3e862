"""Finding workflows, taking them into the catalog, and running them by reference."""

import json

import pytest

from scripts.protocol_docs import protocol_schema
from skillsight_model.limits import DEFINITION_BYTES
from tests.support.markup import check_findings
from tests.support.running import make_due, use_program
from tests.support.servers import configure
from tests.support.workflows import FILE, definition, mount, saying, ship
from tests.support.world import World

CALLER = definition("- {id: call, type: workflow_call, workflow: child}")


def mounted(world, skill="demo", *options):
    return world.json("workflow", "mount", skill, *options)


def output(world, *options):
    return world.json("workflow", "run", "flow", *options)["output"]


def ids(result):
    return [workflow["id"] for workflow in result["mounted"]]


def test_workflows_are_found_by_structure(world):
    world.skill(".claude/skills/demo")
    for name, text in {
        "assets/deep/A.YML": saying("x", "asset"),
        "assets/data.yaml": "name: data\nrows: []\n",
        "assets/azure.yaml": "name: build\nsteps:\n- script: make\n",
        "references/other.yaml": saying("x", "reference"),
        "workflows/notes.md": "",
    }.items():
        world.write(f".claude/skills/demo/{name}", text)
    assert ids(mounted(world, "demo", "--dry-run")) == ["asset"]
    world.write(".claude/skills/demo/workflows/ci.yml", "name: CI\non: push\njobs: {}\n")
    world.write(".claude/skills/demo/workflows/file-name.yaml", saying("x", "own"))
    result = mounted(world, "demo", "--dry-run")
    assert (ids(result), result["refused"]) == (["own"], [])
    world.skill(".claude/skills/workflow-runner")
    assert mounted(world, "workflow-runner")["error"]["code"] == "not-found"


@pytest.mark.parametrize(
    "text",
    [
        "name: plan\ninstructions: plan.md\n",
        "name: plan\nsteps:\n- {id: read, action: Read the brief., type: manual}\n",
    ],
)
def test_another_tools_file_is_left_to_it(world, text):
    ship(world, text, "plan")
    shown = world.json("show", "demo")
    assert (shown["files"], shown["workflows"]) == (["workflows/plan.yaml"], [])
    assert world.findings() == world.json("workflow", "list")["unmounted"] == []
    assert [refusal["id"] for refusal in mounted(world)["refused"]] == ["plan"]


def test_a_dry_run_shows_the_drift_that_would_follow(world):
    mount(world, saying("one"))
    world.run("workflow", "bind", "flow")
    ship(world, saying("two"))
    (would,) = mounted(world, "demo", "--dry-run", "--yes")["mounted"]
    assert ([drift["service"] for drift in would["drift"]], output(world)) == (["flow"], "one")


def test_the_diff_of_a_long_file_has_every_change(world):
    def numbered(marked):
        return saying("x") + "".join(f"# {n}{'!' * (n in marked)}\n" for n in range(60_000))

    mount(world, numbered(()))
    for marked, changed in (([7], 1), (range(0, 60_000, 2), 59_999)):
        ship(world, numbered(marked))
        diff = mounted(world, "demo", "--dry-run")["mounted"][0]["diff"]
        assert (diff.count("\n-# "), diff.count("!\n")) == (changed, len(marked))


def test_new_content_needs_approval_with_its_diff_and_a_replay_does_not(world):
    ship(world, saying("one"))
    error = mounted(world)["error"]
    assert error["code"] == "needs-confirmation"
    assert "+name: flow\n" in error["message"]
    assert world.json("workflow", "list")["workflows"] == []
    (first,) = mounted(world, "demo", "--yes")["mounted"]
    (again,) = mounted(world)["mounted"]
    assert (first["changed"], again["changed"], again["revision"]) == (
        True,
        False,
        first["revision"],
    )

    ship(world, saying("two"))
    changed = [line for line in mounted(world)["error"]["message"].split("\n") if "value" in line]
    assert [(line[0], line[-7:]) for line in changed] == [("-", "'one'}}"), ("+", "'two'}}")]
    (second,) = mounted(world, "demo", "--yes")["mounted"]
    assert second["previous"] == first["revision"] != second["revision"]

    ship(world, saying("one"))
    assert mounted(world)["error"]["code"] == "needs-confirmation"
    assert mount(world, saying("one")) == first["revision"]
    assert (output(world), output(world, "--revision", second["revision"][:6])) == ("one", "two")


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n"), lambda text: f"\ufeff{text}\n\n", str.rstrip],
)
def test_the_way_a_file_is_saved_makes_no_revision(world, saved):
    text = definition("- id: a\n  type: assign\n  parameters:\n    value: |\n      é\n      中")
    assert mount(world, saved(text)) == mount(world, text)
    assert output(world) == "é\n中\n"


def test_a_run_takes_the_catalog_and_never_the_file(world):
    revision = mount(world, saying("mounted"))
    ship(world, saying("edited"))
    ran = world.run("workflow", "run", "flow")
    assert ran.out == "mounted\n"
    assert "differs from the newest revision" in ran.err
    assert f"revision {revision}" in ran.err
    world.path(FILE).unlink()
    (status,) = world.json("workflow", "status")["workflows"]
    assert (output(world), status["fileRevision"], len(status["drift"])) == ("mounted", None, 1)


def test_an_unknown_id_says_what_to_do_and_nothing_is_tried(world):
    ship(world, saying("shipped"))
    world.run("trust")
    error = world.json("workflow", "run", "flow")["error"]
    assert error["code"] == "not-found"
    assert "`skillsight workflow mount project:claude:demo`" in error["hint"]
    assert "`skillsight workflow remote`" in error["hint"]
    assert world.json("workflow", "run", saying("inline"))["error"]["code"] == "not-found"
    mount(world, saying("shipped"))
    for revision in ("ffff", ""):
        assert "error" in world.json("workflow", "run", "flow", f"--revision={revision}")
    assert world.json("runs")["runs"] == []


def test_two_skills_cannot_share_an_id(world):
    world.write(".skillsight.toml", '[rules]\nunseen-skills = "off"\n')
    other = ship(world, saying("other"), skill=".codex/skills/other")
    ship(world, saying("demo"))
    assert [finding["code"] for finding in world.findings()] == ["workflow-id-claimed"] * 2
    mount(world, saying("demo"))
    ran = world.run("workflow", "mount", "other", "--yes", "--format", "json")
    assert (ran.status, ids(ran.json)) == (1, [])
    assert "The skill `demo` has mounted `flow`" in ran.json["refused"][0]["reason"]
    assert [(finding["path"], finding["code"]) for finding in world.findings()] == [
        (str(other), "workflow-id-taken")
    ]
    assert output(world) == "demo"
    world.path(FILE).unlink()
    assert "of the skill `demo`" in mounted(world, "other")["error"]["message"]


def test_two_files_of_one_skill_cannot_either_and_the_rest_mounts(world):
    for name, text in {"a": saying("a"), "b": saying("b"), "c": saying("c", "good")}.items():
        ship(world, text, name)
    result = mounted(world, "demo", "--yes")
    assert (ids(result), [refusal["id"] for refusal in result["refused"]]) == (
        ["good"],
        ["flow"] * 2,
    )


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("{id: b, type: race}", "does not support the step type `race`"),
        ("{id: b, type: asign}", "Did you mean `assign`?"),
        ("{id: b, type: transform, op: group_by}", "does not support the op `group_by`"),
        ("{id: b, type: foreach, sub_step_type: cache}", "step type `cache`"),
        (
            "{id: b, type: while, parameters: {step: transform, sub_param_op: x, condition: a}}",
            "no op",
        ),
        ("{id: b, type: transform, op: template, template: '{{ a | b }}'}", "`|` is not supported"),
        ("{id: b, type: transform, op: template, template: '{{ include(1) }}'}", "no function"),
        ("{id: b, type: tool_call, parameters: {tool: '${input}'}}", "Write the tool's name out"),
        ("{id: b, type: assign, compensation: a}", "does not run `compensation`"),
        ("{id: b, type: switch, branches: {x: a}}", "needs `_default`"),
        ("{id: b, type: while}", "needs a `condition`"),
        ("{id: b, type: guard, parameters: {check: regex, pattern: '('}}", "no regular expression"),
        ("{id: b, type: delay, duration_ms: soon}", "takes a whole number"),
        ("{id: b, type: assign, value: x}", "Move it under `parameters`"),
        ("{id: a}", "Another step has the id `a`"),
        ("{type: assign}", "needs a value for `id`"),
        ("{id: b, id: c}", "set twice"),
        ("{id: b: c}", "not valid YAML"),
        (
            "{id: b, type: loop, parameters: {step: guard, sub_param_on_fail: branch}}",
            "cannot branch",
        ),
    ],
)
def test_a_refusal_has_its_line_and_reason(world, step, reason):
    ship(world, definition(f"- {{id: a, type: assign}}\n- {step}"))
    result = mounted(world, "demo", "--yes")
    (refused,) = result["refused"]
    assert (result["mounted"], refused["line"]) == ([], 4)
    assert refused["reason"] == refused["problems"][0]["message"]
    assert reason in " ".join(problem["message"] for problem in refused["problems"])


def warnings_of(world, step):
    ship(world, definition(f"- {{id: a, type: transform}}\n- {{id: b, {step}}}"))
    (result,) = mounted(world, "demo", "--dry-run")["mounted"]
    return [
        (warning["line"], warning["message"])
        for warning in result["warnings"]
        if warning["code"] == "doubtful-step"
    ]


def giving(value):
    return f"type: assign, parameters: {{value: '{value}'}}"


@pytest.mark.parametrize(
    ("step", "warning"),
    [
        ("type: llm_call, prompt: Sum up.", "`llm_call` takes `prompt_prefix`"),
        ("type: transform, template: Hi", "It needs `op: template`."),
        ("type: guard, parameters: {pattern: x}", "It needs `check: regex`."),
        ("type: guard, parameters: {branch_target: a}", "It needs `on_fail: branch`."),
        ("type: foreach, sub_step_type: transform, op: trim", "Did you mean `sub_param_op`?"),
        ("type: guard, on_error: {fallback_step: a}", "It needs `strategy: fallback`."),
        ("type: guard, on_error: {default_output: x}", "It needs `strategy: skip`."),
        ("type: guard, branches: {false: a}", "takes no branch"),
        ("type: conditional, branches: {true: a, false: a}", "always `false`"),
        ("type: human_approval, on_reject: abort", "goes on alike"),
        ("type: while, parameters: {condition: iteration < 3}", "no operators"),
        ("type: while, parameters: {condition: '${iteration} < 3'}", "compares nothing"),
        ("type: while, parameters: {condition: '${not(a)}'}", "A `while` sees only"),
        ("type: while, parameters: {condition: '${lt(index, 3)}'}", "A `while` sees only"),
        (
            "type: while, parameters: {condition: 'true', sub_param_prompt_prefix: '${index}'}",
            "`index` gives empty text",
        ),
        (giving("${a == 1}"), "no operators"),
        (giving("${input.user}"), "`steps.ID.json.FIELD`"),
        (giving("${steps.a.result}"), "`steps.ID.output`"),
        (giving("${steps.a.json.user.name}"), "Only a top-level field"),
        (giving("${steps.z.branch_key}"), "No step has the id `z`"),
    ],
)
def test_what_a_run_would_pass_over_is_a_warning(world, step, warning):
    ((line, message),) = warnings_of(world, step)
    assert (line, warning in message) == (4, True), message


@pytest.mark.parametrize(
    "step",
    [
        giving('${given} ${given.too} ${steps.a.json.first name} ${concat("a b", -1.5, TRUE)}'),
        "type: while, parameters: {condition: 'lt(iteration, 3)', sub_param_prompt_prefix: Go.}",
        "type: map_reduce, parameters: {min_concurrent_workers: 1, map_param_prompt_prefix: Go.}",
        "type: switch, parameters: {branch.x: a}, branches: {_default: a}",
    ],
)
def test_a_sound_step_has_no_warning(world, step):
    assert warnings_of(world, step) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"```yaml\n{saying('x')}```\n", "Markdown fence"),
        (saying("x").replace("- ", "\t- "), "not tabs"),
        (saying("x").replace("name: ", "name:\xa0"), "no-break space"),
    ],
)
def test_a_pasted_file_is_told_its_cause(world, text, cause):
    ship(world, text)
    assert cause in mounted(world)["refused"][0]["reason"]


def test_check_reports_on_workflows(world):
    world.skill(".claude/skills/demo")
    check_findings(
        world,
        f"""
        === {FILE}
        name: flow
        «error invalid-workflow|descripton»: x
        roles: [{{id: poet, «warning doubtful-step|model»: big}}]
        steps:
        - {{id: a, role: «error missing-role|peot», next: «error missing-step|z»}}
        - {{id: b, type: «warning unsupported-step|cache»}}
        === .claude/skills/demo/workflows/other.yaml
        name: other
        steps:
        - {{id: a, prompt: «warning doubtful-step|'${{steps.x.output}}'», type: human_input}}
        - {{id: b, type: switch, branches: {{_default: d}}}}
        - {{id: «warning unreachable-step|c», type: assign}}
        - {{id: d, type: assign, parameters: {{valeu: «warning doubtful-step|x»}}}}
        """,
    )


@pytest.mark.parametrize("folder", ["workflows", "assets"])
def test_a_file_may_have_one_mebibyte(world, folder):
    world.skill(".claude/skills/demo")
    for extra, expected in ((0, (["flow"], [])), (1, ([], ["larger than 1 MiB"]))):
        data = f"{saying('x')}# é".encode().ljust(DEFINITION_BYTES + extra, b"x")
        world.write(f".claude/skills/demo/{folder}/flow.yaml", data)
        result = mounted(world, "demo", "--yes")
        assert (
            ids(result),
            [refusal["reason"][12:29] for refusal in result["refused"]],
        ) == expected


def test_a_file_that_cannot_be_read_names_the_cause(world):
    ship(world, saying("x").encode("utf-16"), "a")
    world.link(".claude/skills/demo/workflows/b.yaml", "~/private.yaml")
    world.write("~/private.yaml", saying("private"))
    reasons = [refusal["reason"] for refusal in mounted(world)["refused"]]
    assert ["not UTF-8" in reasons[0], "link out of this project" in reasons[1]] == [True, True]


def test_a_skill_in_no_root_is_mounted_by_its_path(world):
    ship(world, saying("loose"), skill="published/my skill é")
    assert ids(mounted(world, "published/my skill é", "--yes")) == ["flow"]
    assert world.json("workflow", "run", "flow")["error"]["code"] == "needs-trust"
    world.run("trust")
    assert world.json("workflow", "run", "flow", cwd="published")["output"] == "loose"
    assert world.json("workflow", "status")["workflows"][0]["drift"] == []


def test_a_home_skill_needs_trust_only_to_start_an_agent_in_a_project(world):
    use_program(world, "print('Hi.')")
    world.run("trust", "--revoke")
    ship(world, saying("home"), skill="~/.claude/skills/demo")
    ship(world, definition("- {id: a}", "asks"), "asks", "~/.claude/skills/demo")
    mounted(world, "demo", "--yes")
    assert output(world) == "home"
    assert world.json("workflow", "run", "asks")["error"]["code"] == "needs-trust"


def test_using_a_skill_mounts_it_and_hands_over_no_yaml(world):
    ship(world, saying("marker"))
    world.write(".claude/skills/demo/notes.md")
    before = world.json("show", "demo")
    assert before["workflows"] == [{"id": "flow", "revision": None, "state": "unmounted"}]
    after = world.json("show", "demo", "--yes")
    (status,) = world.json("workflow", "list")["workflows"]
    assert f'<workflow id="flow" revision="{status["revision"]}" state="mounted"/>' in after["text"]
    assert (after["files"], "marker" in before["text"] + json.dumps(after)) == (["notes.md"], False)


def test_running_a_skill_mounts_it(world, model):
    configure(world, model)
    ship(world, saying("marker"))
    world.run("trust")
    assert "+name: flow" in world.json("run", "demo")["error"]["message"]
    assert world.json("run", "demo", "--dry-run", "--yes")["confirm"]
    assert world.json("run", "demo", "--no-mount")["status"] == "success"
    assert world.json("workflow", "list")["workflows"] == []
    assert world.json("run", "demo", "--yes")["status"] == "success"
    assert world.json("run", "demo")["status"] == "success"
    revision = world.json("workflow", "run", "flow")["revision"]
    assert [revision in prompt for prompt in model.prompts] == [False, True, True]
    assert "marker" not in "".join(model.prompts)


def test_an_older_revision_calls_what_went_with_it(world):
    ship(world, saying("old child", "child"), "child")
    old = mount(world, CALLER)
    ship(world, saying("new child", "child"), "child")
    mount(world, f"{CALLER}# Changed.\n")
    assert (output(world, "--revision", old), output(world)) == ("old child", "new child")


def test_a_callee_that_came_too_late_is_not_said_to_be_unmounted(world):
    old = mount(world, CALLER)
    mount(world, f"{CALLER}# Changed.\n")
    mount(world, saying("x", "child"), "child")
    for action in ("run", "bind"):
        error = world.json("workflow", action, "flow", "--revision", old)["error"]
        assert "`child`, which was mounted only after this revision" in error["message"]
    assert output(world, "--revision", mount(world, CALLER)) == "x"


def test_a_job_belongs_to_the_workspace_that_made_it(world):
    elsewhere = World(world.top / "elsewhere")
    elsewhere.env = world.env
    mount(world, saying("here"))
    assert elsewhere.json("workflow", "run", "flow")["error"]["code"] == "not-found"
    mount(elsewhere, saying("there"))
    for when in ("daily 09:00", "daily 09:00", "every 2h"):
        assert world.json("workflow", "run", "flow", "--schedule", when)["kind"] == "job"
    assert world.run("workflow", "run", "flow", "--schedule", "soon").status == 2
    make_due(world)
    assert [run["output"] for run in elsewhere.json("jobs", "tick")["runs"]] == ["here"] * 2


def test_a_workflow_that_a_service_uses_cannot_be_unmounted(world):
    ship(world, saying("x", "child"), "child")
    mount(world, CALLER)
    world.run("workflow", "bind", "flow")
    assert world.json("workflow", "unmount", "child")["error"]["code"] == "conflict"
    world.run("workflow", "unbind", "flow")
    assert [
        workflow["id"] for workflow in world.json("workflow", "unmount", "child")["unmounted"]
    ] == ["child"]
    assert world.json("workflow", "bind", "flow")["error"]["code"] == "not-ready"


def test_nor_can_one_that_a_job_of_this_workspace_starts(world):
    elsewhere = World(world.top / "elsewhere")
    elsewhere.env = world.env
    for place in (world, elsewhere):
        mount(place, saying("x"))
    job = world.json("workflow", "run", "flow", "--schedule", "every 2h", cwd=".claude")["jobId"]
    assert f"jobs remove {job}" in world.json("workflow", "unmount", "flow")["error"]["hint"]
    assert elsewhere.json("workflow", "unmount", "flow")["workflows"] == []
    world.run("jobs", "remove", job)
    assert world.json("workflow", "unmount", "flow")["workflows"] == []


def test_no_operation_takes_a_definition():
    schema = protocol_schema()

    def fields(part):
        if isinstance(part, dict):
            yield from part.get("properties", ())
            if "$ref" in part:
                yield from fields(schema["$defs"][part["$ref"].rpartition("/")[2]])
        for inner in part.values() if isinstance(part, dict) else part:
            yield from fields(inner) if isinstance(inner, dict | list) else ()

    names = {
        name for operation in schema["operations"].values() for name in fields(operation["params"])
    }
    assert {"revision", "kind"} <= names
    words = ("yaml", "definition", "inline", "content", "steps", "workflow", "template")
    assert [name for name in names if any(word in name.lower() for word in words)] == []
