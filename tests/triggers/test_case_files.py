import json
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsight_model.skills.document import Document
from skillsight_model.triggers.cases import read_cases
from tests.triggers.scene import CASES, DEPLOY, write_cases

CLEAN = (
    '[\n {"query": "yes é", "should_trigger": true},\n {"query": "no", "should_trigger": false}\n]'
)
BOTH = [("yes é", True), ("no", False)]


def listed(world, *names):
    result = world.json("eval", "--dry-run", *names)
    return [(case["query"], case["shouldTrigger"]) for case in result["cases"]]


def read(text, name="trigger-evals.json"):
    data = text if isinstance(text, bytes) else text.encode(errors="replace")
    return read_cases(PurePath(name), Document.decode(data))


@pytest.mark.parametrize(
    "path",
    [
        *(
            f"{DEPLOY}/evals/{name}.json"
            for name in (
                *("trigger-evals", "trigger_eval", "trigger-eval", "trigger-queries", "triggers"),
                *("trigger-fixtures", "eval_queries", "evals"),
            )
        ),
        f"{DEPLOY}/trigger_evals.json",
        "evals/deploy/trigger_eval.json",
        "evals/trigger/deploy.json",
        "evals/trigger-evals.json",
    ],
)
def test_places(world, path):
    world.skill(DEPLOY)
    world.write(path, CLEAN)
    world.write(f"{DEPLOY}/evals/trigger-results.json", '[{"query": "x", "should_trigger": true}]')
    assert listed(world) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{CLEAN}".replace("\n", "\r\n"),
        CLEAN.replace("query", "prompt").replace("should_trigger", "shouldTrigger"),
        CLEAN.replace("true", '"True"').replace("false", "0"),
        f'{{"skill_name": "deploy", "cases": {CLEAN}}}',
        '[{"q": "yes \\u00e9", "expect": "trigger"}, {"q": "no", "expect": "no-trigger"}]',
        '{"triggers": {"should_trigger": ["yes é"], "should_not_trigger": [{"prompt": " no "}]}}',
    ],
)
def test_spellings(text):
    file = read(text)
    assert ([case[:2] for case in file.cases], file.findings) == (BOTH, ())
    assert json.loads(file.cases[0].span.of(file.document.text)) == "yes é"


def test_the_prompts_of_output_tests_should_trigger_and_a_request_counts_once(world):
    world.skill(DEPLOY)
    write_cases(world, should_not=["twice"])
    tasks = [{"prompt": "a task", "expected": "A file."}, {"prompt": "twice"}]
    tasks.append({"prompt": "nobody's", "expected_skill": None})
    world.write(f"{DEPLOY}/evals/evals.json", json.dumps({"evals": tasks}))
    assert listed(world) == [("twice", False), ("a task", True), ("nobody's", False)]


def test_a_shared_file_gives_each_skill_the_cases_that_name_it(world):
    for name in ("deploy", "release", "other"):
        world.skill(f".claude/skills/{name}")
    expected = {"ship": "deploy", "tag": "release", "chat": None}
    cases = [{"query": query, "expected_skill": name} for query, name in expected.items()]
    world.write("evals/trigger-evals.json", json.dumps(cases))
    assert listed(world) == [("ship", True), ("chat", False), ("tag", True), ("chat", False)]
    assert world.json("eval", "--dry-run")["plannedRuns"] == 9


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ('[{"query": "a"}]', '{"query": "a"}', "no `should_trigger`"),
        (
            '[{"qeury": "a", "should_trigger": true}]',
            '{"qeury": "a", "should_trigger": true}',
            "only `qeury`",
        ),
        ('[{"query": 7, "should_trigger": true}]', "7", "not text"),
        ('[{"query": "a", "should_trigger": "maybe"}]', '"maybe"', "`true` or `false`"),
        ('[{"query": "/deploy it", "should_trigger": true}]', '"/deploy it"', "is a call"),
        (CLEAN.replace('"no"', '"yes é"'), '"yes é"', "Line 2 has this request too, and expects"),
        (f"```json\n{CLEAN}\n```", "```json", "Markdown fence"),
        ("", "", "the file is empty"),
        ("[ // Ours.\n]", "// Ours.", "no comments"),
        (CLEAN.replace("}\n", "},\n"), None, "no comma after the last"),
        ("[“a”]", "“a”]", "straight double quotes"),
        ('{"notes": []}', '{"notes": []}', "no cases"),
        (CLEAN.encode("utf-16"), "", "not UTF-8"),
        ("[" * 100 + "]" * 100, "", "64 levels"),
        pytest.param(" " * 2**20 + "[]", "", "larger than 1 MiB", id="large"),
    ],
)
def test_a_fault_is_named_at_its_place(text, marked, words):
    file = read(text)
    (finding,) = file.findings
    assert words in finding.message and marked in (None, finding.span.of(file.document.text))


def test_a_fault_is_reported_with_its_line_and_costs_only_its_case(world):
    world.skill(DEPLOY)
    world.write(CASES, CLEAN.replace("false", '"?"'))
    ran = world.run("eval", "--dry-run")
    assert f"{CASES}:3:36: error:" in ran.out and "1 case," in ran.out and ran.status == 1


_KEYS = st.sampled_from(["query", "should_trigger", "cases", "expected_skill", "skill", "x"])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner),
    max_leaves=12,
)


@given(_VALUES, st.integers(0, 400))
def test_any_json_and_any_start_of_it_is_survived(value, length):
    for text in (whole := json.dumps(value), whole[:length]):
        file = read(text)
        assert file.cases or file.findings
        assert all(json.loads(case.span.of(text)).strip() == case.query for case in file.cases)
        assert all(finding.span.end <= len(text) for finding in file.findings)
