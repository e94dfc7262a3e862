"""The exact output of each step type, through the command line."""

import json
import threading

import pytest

from skillsight.workflows.steps import STEPS
from skillsight_model.workflows.vocabulary import STEP_TYPES
from tests.support import adapters
from tests.support.running import use_program
from tests.support.servers import CHAT, KEY, configure, words
from tests.support.workflows import definition, mount, run, saying, ship, trail

ROUTER = """
- {id: pick, type: switch, branches: {bug: a, bugfix: b, _default: c}}
- {id: a, type: assign, parameters: {value: "a:${input}"}, next: end}
- {id: b, type: assign, parameters: {value: "b:${input}"}, next: end}
- {id: c, type: assign, parameters: {value: "c:${input}"}}
- {id: end, type: assign, parameters: {value: "${input}/${steps.pick.branch_key}"}}
"""
CHOOSER = """
- {id: test, type: conditional, parameters: {condition: "%s"}, branches: {true: a, false: b}}
- {id: b, type: assign, parameters: {value: "no ${input}"}, next: end}
- {id: a, type: assign, parameters: {value: "yes ${input}"}}
- {id: end, type: transform}
"""
GUARDED = """
- {id: check, type: guard, parameters: {%s, on_fail: branch, branch_target: bad}}
- {id: good, type: assign, parameters: {value: good}, next: end}
- {id: bad, type: assign, parameters: {value: bad}}
- {id: end, type: transform}
"""
FAILS = "{id: fails, type: guard, parameters: {check: json_valid}"
ROLES = "roles:\n- {id: poet, system_prompt: Rhyme.}\n- {name: critic, system_prompt: Judge.}\n"


def one(kind, parameters):
    return f"- {{id: it, type: {kind}, parameters: {{{parameters}}}}}"


def foreach(more=""):
    return one(
        "foreach", f"sub_step_type: assign, sub_param_value: '${{index}}=${{input}}', {more}"
    )


CASES = {
    "assign": (one("assign", "value: 'Hi ${input}'"), " Ada ", "Hi  Ada "),
    "assign keeps a variable": (
        one("assign", "value: kept, target: mine")
        + "\n- {id: b, type: assign, parameters: {value: x}}"
        + "\n- {id: c, type: assign, parameters: {value: '${mine} ${it} ${variables.b}'}}",
        "",
        "kept kept x",
    ),
    "assign of $ is the input": (one("assign", "value: $input"), "as given", "as given"),
    "assign of a map": (one("assign", "value: {a: [1, '2', no]}"), "", '{"a":[1,"2","no"]}'),
    "YAML's booleans": (one("assign", "value: [False, TRUE, 'True']"), "", '[false,true,"True"]'),
    "an empty output": (one("assign", "value: ''"), "x", ""),
    "fields of JSON": (
        "- {id: a, type: transform}\n"
        + one("assign", "value: '<${steps.a.json.s}|${steps.a.json.n}|${steps.a.json.o}>'"),
        '{"s": "é\\"", "n": null, "o": {"k": [1.50]}}',
        '<é"||{"k": [1.50]}>',
    ),
    "transform": (one("Transform", "op: UPPERCASE"), "straße", "STRASSE"),
    "a template is not interpolated": (
        "- {id: it, type: transform, op: template, template: '${input} {{ data.a + 1 }}'}",
        '{"a": 1}',
        "${input} 2",
    ),
    "switch prefers an equal key": (ROUTER, " BugFix ", "b: BugFix /bugfix"),
    "switch takes a contained key": (ROUTER, "a bugfix", "a:a bugfix/bug"),
    "switch has a default": (ROUTER, "other", "c:other/_default"),
    "branches as a list": (
        "- {id: s, type: switch, parameters: {on: '${upper(input)}'},"
        " branches: [{when: x, to: b}, {case: _default, next: a}]}\n"
        "- {id: a, type: assign, parameters: {value: a}}\n- {id: b, type: transform}",
        "x",
        "x",
    ),
    "conditional on a word": (CHOOSER % "urgent", "URGENT!", "yes URGENT!"),
    "conditional without it": (CHOOSER % "urgent", "calm", "no calm"),
    "conditional on an expression": (CHOOSER % "${gt(input, 9)}", "10", "yes 10"),
    "conditional takes 0 as it is": (CHOOSER % "0", "100", "no 100"),
    "guard passes its input on": (one("assert", ""), "x", "x"),
    "guard may skip": (one("guard", "on_fail: skip"), " ", " "),
    "guard on JSON": (GUARDED % "check: json_valid", "{", "bad"),
    "guard on length": (GUARDED % "check: max_length, max: 3", "abc", "good"),
    "guard past a length": (GUARDED % "check: max_length, max: 3", "abcd", "bad"),
    "guard on a keyword": (GUARDED % "check: contains, keyword: ok", "It is OK", "good"),
    "guard on a pattern": (GUARDED % r"check: regex, pattern: '^\d+é$'", "12é", "good"),
    "guard against a pattern": (GUARDED % r"check: regex, pattern: '^\d+$'", "12x", "bad"),
    "foreach on an array": (foreach(), '["a", 2, {"b": 1}]', '0=a\n---\n1=2\n---\n2={"b": 1}'),
    "foreach on text": (foreach(), "a\n---\n\n---\n b ", "0=a\n---\n1=b"),
    "foreach on lines": (foreach(r"delimiter: '\n'"), "a\r\nb", "0=a\n---\n1=b"),
    "foreach on items": (foreach("items: [x, y]"), "", "0=x\n---\n1=y"),
    "foreach on nothing": (foreach(), "[]", ""),
    "an item is not interpolated": (foreach(), '["${index}"]', "0=${index}"),
    "parallel": (
        one("parallel", "sub_step_type: assign, sub_param_value: 'w${index} ${input}'"),
        "x",
        "w0 x\n---\nw1 x\n---\nw2 x",
    ),
    "parallel with a vote": (
        one("fan_out", "count: 2, sub_step_type: transform, vote_step_type: transform, ")[:-2]
        + "vote_param_op: join, vote_param_separator: +}}",
        "x",
        "x+x",
    ),
    "map_reduce": (
        one(
            "map_reduce",
            "map_step_type: transform, reduce_step_type: transform, delimiter: ';', "
            "reduce_prompt_prefix: 'All: '",
        ),
        "a;b",
        "All:\n\na\n---\nb",
    ),
    "while until its condition fails": (
        one(
            "while", "step: assign, sub_param_value: '${mul(input, 2)}', condition: 'lt(output, 9)'"
        ),
        "1",
        "16",
    ),
    "while up to its limit": (
        one("loop", "step: assign, sub_param_value: 'x${input}${iteration}', max_iterations: 3"),
        "+",
        "xxx+012",
    ),
    "while at least once": (
        one("while", "step: transform, sub_param_op: trim, condition: 'false'"),
        " a ",
        "a",
    ),
    "delay": (one("delay", "duration_ms: 1"), "same", "same"),
    "human_input may lapse": (one("human_input", "timeout: 0, on_timeout: skip"), "as is", "as is"),
    "on_error skips": (
        f"- {FAILS}, on_error: {{strategy: skip, default_output: none}}}}\n"
        + one("assign", "value: '<${input} ${steps.fails.success}>'"),
        "{",
        "<none false>",
    ),
    "on_error falls back": (
        "- {id: a, type: guard, on_error: {strategy: fallback, fallback_step: it}}\n"
        "- {id: b, type: assign, parameters: {value: b}}\n" + one("assign", "value: '<${input}>'"),
        "",
        "<The input is empty.>",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_output(world, case):
    steps, given, output = CASES[case]
    ran = run(world, steps, given, "--wait")
    assert (ran["status"], ran["reason"], ran["output"]) == ("success", None, output)


def test_the_engine_has_every_type_that_mounts():
    assert STEPS.keys() == STEP_TYPES.keys()


def test_variables_come_from_the_command_line(world):
    assert run(world, one("assign", "value: 'to ${who}'"), "", "who=a=b")["output"] == "to a=b"


def test_llm_call_sends_the_role_and_the_prefix(world, model):
    configure(world, model)
    ran = run(
        world, "- {id: a, role: poet, parameters: {prompt_prefix: 'On: '}}", "tea", head=ROLES
    )
    assert ran["output"] == "Answer 1."
    assert model.requests[0][2]["messages"] == [
        {"role": "system", "content": "Rhyme."},
        {"role": "user", "content": "On:\n\ntea"},
    ]


def test_a_program_gets_the_system_prompt_first(world):
    use_program(world, "import sys; print(repr(sys.stdin.read()))")
    ran = run(world, one("parallel", "workers: [poet, critic]"), "tea", head=ROLES)
    assert ran["output"] == "'Rhyme.\\n\\ntea'\n---\n'Judge.\\n\\ntea'"


def test_workers_overlap_within_their_limit_and_keep_their_order(world, model):
    configure(world, model)
    pairs, lock, active, most = threading.Barrier(2, timeout=20), threading.Lock(), set(), []

    def answer(handler):
        item = handler.body["messages"][0]["content"]
        with lock:
            active.add(item)
            most.append(len(active))
        pairs.wait()
        with lock:
            active.remove(item)
        handler.events(words(item.upper()), "[DONE]")

    model.routes[CHAT] = answer
    ran = run(world, one("foreach_llm", "max_concurrent_workers: 2"), json.dumps(list("abcdef")))
    assert (ran["output"], max(most)) == ("\n---\n".join("ABCDEF"), 2)


def test_a_failed_item_fails_the_step(world):
    steps = one("foreach", "sub_step_type: guard, sub_param_check: json_valid")
    ran = run(world, steps, "1 --- x")
    assert trail(ran) == [("it", "failed"), ("it_item_0", "success"), ("it_item_1", "failed")]
    assert ran["reason"].startswith("The step `it` failed. Its step `it_item_1` failed. The input")


def test_tool_call_reads_a_site_and_text_stays_text(world, site):
    site.routes["/rows"] = (200, [{"title": "Ünï", "n": 2}])
    pipeline = "- fetch: {url: SITE/rows, params: {q: '${{ args.q }}'}}"
    adapters.install(world, adapters.source(pipeline, site=site))
    given = 'a", "n": "b\\'
    ran = run(world, one("tool_call", """tool: Demo/Rows, args: '{"q": "${input}"}'"""), given)
    assert ran["output"] == '[{"title":"Ünï","n":2}]'
    assert adapters.asked(site) == [("/rows", {"q": [given]})]


def test_workflow_call_says_which_revision_it_ran(world):
    child = mount(world, saying("child ${input}", "child"), "child")
    ran = run(world, one("workflow_call", "workflow: child"), "x")
    assert ran["output"] == "child x"
    assert [(step["id"], step["revision"]) for step in ran["steps"]] == [
        ("it", ran["revision"]),
        ("it/say", child),
    ]


def test_retry_gives_the_same_input_until_it_works(world, model):
    configure(world, model)
    succeeds = model.routes[CHAT]
    model.routes[CHAT] = lambda at: succeeds(at) if len(model.prompts) > 2 else at.reply(500, {})
    ran = run(world, "- {id: a, retry: {delay_ms: 1, backoff: exponential}}", "x")
    assert (ran["output"], model.prompts) == ("Answer 3.", ["x"] * 3)
    assert [(step["attempt"], step["status"]) for step in ran["steps"]] == [
        (1, "failed"),
        (2, "failed"),
        (3, "success"),
    ]


def test_a_timeout_passes_by_retry_and_on_error(world):
    steps = "- {id: a, type: delay, duration_ms: 99999, timeout_ms: 1, retry: {},"
    ran = run(world, f"{steps} on_error: {{strategy: skip}}}}\n- {{id: b, type: transform}}")
    assert (ran["status"], trail(ran)) == ("timeout", [("a", "timeout")])


def test_a_pattern_that_backtracks_without_end_is_stopped(world):
    steps = "- {id: a, type: guard, timeout_ms: 300, parameters: {check: regex, pattern: '(a+)+$'}}"
    assert run(world, steps, "a" * 80 + "!")["status"] == "timeout"


@pytest.mark.parametrize(
    ("steps", "limit"),
    [
        ("- {id: a, type: assign, next: a, on_error: {strategy: skip}}", "limit of 10,000 steps"),
        (one("workflow_call", "workflow: flow"), "limit of 16 levels"),
        (one("parallel", "count: 999999999, sub_step_type: assign"), "limit of 10,000 steps"),
        ("- {id: a, type: assign, next: a, parameters: {value: 'x${input}${input}'}}", "4 MiB"),
    ],
)
def test_a_run_is_bounded(world, steps, limit):
    ran = run(world, steps)
    assert ran["status"] == "failed"
    assert limit in ran["reason"]


def test_what_lacks_is_a_warning_at_mount_and_stops_a_run_before_its_first_step(world):
    steps = """
    - {id: first, type: assign}
    - {id: tool, type: tool_call, parameters: {tool: code_execute}}
    - {id: ask}
    - {id: other, type: workflow_call, workflow: absent}
    """
    ship(world, definition(steps))
    world.run("trust")
    (mounted,) = world.json("workflow", "mount", "demo", "--yes")["mounted"]
    assert [warning["line"] for warning in mounted["warnings"]] == [4, 5, 6]
    error = world.json("workflow", "run", "flow")["error"]
    assert error["code"] == "not-ready"
    assert all(words in error["message"] for words in ("`code_execute`", "No agent", "`absent`"))
    assert world.json("runs")["runs"] == []


def test_a_credential_reaches_no_step(world, model):
    configure(world, model)
    model.routes[CHAT] = lambda handler: handler.events(words(f"It is {KEY}."), "[DONE]")
    ran = run(world, "- {id: a}\n" + one("transform", "op: uppercase"))
    assert [step["output"] for step in ran["steps"]] == ["It is [MODEL_KEY].", "IT IS [MODEL_KEY]."]
