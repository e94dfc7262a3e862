"""Expressions, templates and transforms. Nothing may make them crash or crawl."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsight_model.limits import DEFINITION_BYTES
from skillsight_model.workflows.bounds import TEMPLATE_CHARACTERS, StepError
from skillsight_model.workflows.editing import complete_workflow, declaration_at
from skillsight_model.workflows.expressions import interpolate
from skillsight_model.workflows.reading import read_workflow
from skillsight_model.workflows.templates import render
from skillsight_model.workflows.transforms import OPS
from skillsight_model.workflows.values import dump, items_of, load, top_level_fields
from tests.support.workflows import definition

VARIABLES = {"input": " Zoë ", "n": "4", "quoted": 'a"b\n', "steps.a-b.output": "${n}"}
DATA = '{"n": 2.50, "s": "é", "list": [3, 1], "map": {"b": 1, "a": null}, "end": true}'
ROWS = '{"rows": [{"n": 9, "s": "a"}, {"n": 10, "s": "b"}, {"s": "c"}], "text": "[1.0]"}'


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("${n}${variables.n} $n ${absent}. ${n", "44 $n . ${n"),
        ("${steps.a-b.output}", "${n}"),
        ("${'a, (b)'} ${1.50} ${TRUE}", "a, (b) 1.50 true"),
        ("${Concat(trim(input), '-', upper(\"é\"), lower('A'), length(input))}", "Zoë-Éa5"),
        ("${if(n, 'y', 'n')}${if('0.0', 'y', 'n')}${if(' False', 'y', 'n')}", "ynn"),
        ("${and(n, absent)} ${or(n, absent)} ${not(n)} ${isBlank(' ')}", "false true false true"),
        ("${add(n, 1)} ${sub(1, n)} ${mul(n, 0.5)} ${add(0.1, 0.2)}", "5 -3 2 0.30000000000000004"),
        ("${lt(9, 10)} ${lte(n, 4)} ${gt(n, 4)} ${gte(n, 4)}", "true true false true"),
        ("${eq(n, '4.0')} ${eq('a', 'A')}", "true false"),
        ("${json(quoted)}", 'a\\"b\\n'),
        ("${div(1, 0)} ${add('nan', 1)}", "[div: division by zero] [add: not a number]"),
        ("${nope(1)} ${or(1, 1, 1)}", "[nope: unknown function] [or: wrong number of arguments]"),
    ],
)
def test_an_expression(text, value):
    assert interpolate(text, VARIABLES) == value


@given(st.text())
def test_text_stays_one_string_in_a_tools_arguments(text):
    written = '{"a": "\\"${x}", "b": "${json(x)}", "c": ${n}}'
    filled = interpolate(written, {"x": text, "n": "[1]"}, is_json=True)
    assert json.loads(filled) == {"a": f'"{text}', "b": text, "c": [1]}


@pytest.mark.parametrize(
    ("template", "output"),
    [
        ("a {{ data.s }} }} {{ data.n * 2 }} {{ data.map.a }}.", "a é }} 5.00 ."),
        ("{{ json({ a: {b: data.list}, 'c d': '}}', end: data.end}) }}", None),
        ("{{ 1 + 2 * 3 - -1 }} {{ (1 + 2) / 4 }} {{ 7 % 4 }} {{ 0.1 + 0.2 }}", "8 0.75 3 0.3"),
        ("{{ 'n=' + 1 + true }} {{ 'a\\n\\'\\u00e9' }}", "n=1true a\n'é"),
        (
            "{{ data.n == 2.5 }} {{ 1 == true }} {{ '' != null }} {{ 'a' < 'b' }}",
            "true false true true",
        ),
        ("{{ false && absent }} {{ 0 || absent }} {{ !data.map.a }}", "false true true"),
        ("{{ data.n > 3 ? 'big' : data.n > 2 ? 'mid' : 'small' }}", "mid"),
        ("{{ if false; 1; else if data.end; 2; else; 3; end }}", "2"),
        ("{{ if false }}a{{ else }}b{{ end }}", "b"),
        ("  {{~ for x in data.list ~}}\n- {{ x }}\n  {{~ end ~}}\n", "- 3\n- 1\n"),
        ("a \n {{- 1 -}} \n b", "a1b"),
        ("{{\n o = {}\n o['k'] = [\n1,\n]\n o.j = 1 +\n 1\n json(o)\n}}", '{"k":[1],"j":2}'),
        ("{{ data.list[0] }}{{ data.list[-1] }}{{ data.list.size }}{{ data.s.size }}", "3121"),
        (
            "{{ get(data, 'x', 'none') }} {{ get(1, 'x', 2) }} {{ keys(data.map) }}",
            'none 2 ["a","b"]',
        ),
        ("{{ append(data.list, 4) }}{{ data.list }}", "[3,1,4][3,1]"),
        ("{{ round(2.5, 0) }} {{ round(-0.125, 2) }} {{ number(' 12 ') + 1 }}", "3 -0.13 13"),
        ("{{ date(86400000) }} {{ date('2026-02-03T04:05:06Z') }}", "1970-01-02 2026-02-03"),
        ("{{ date('2026/2/3') }} {{ date('3/2/2026') }}", "2026-02-03 2026-02-03"),
    ],
)
def test_a_template(template, output):
    assert render(template, DATA) == (output or '{"a":{"b":[3,1]},"c d":"}}","end":true}')


TEN = "t = [0,0,0,0,0,0,0,0,0,0]; "


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        ("{{ absent }}", "no variable `absent`"),
        ("{{ data.absent }}", "asks for `absent` of an object"),
        ("{{ data.s.__class__ }}", "asks for `__class__`"),
        ("{{ data.list[2] }}", "asks for `2` of a list"),
        ("{{ number('Stop here.') }}", "`Stop here.`"),
        ("{{ data = 1 }}", "not `data`"),
        ("{{ m = data.map; m.b = 2 }}", "not `data`"),
        ("{{ 1 / 0 }}", "divides by zero"),
        ("{{ date('2026-13-01') }}", "needs a date"),
        ("{{ if true }}", "an `end` is missing"),
        ("{{ 'a }}", "quote is never closed"),
        ("{{ round() }}", "not 1 or 2"),
        ("{{ o = {}; o.o = o; o }}", "64 levels"),
        ("{{ " + TEN + "for a in t; " * 5 + "end; " * 5 + "}}", "10,000 times"),
        ("{{ " + TEN + "s = 'x'; for a in t; for a in t; s = s + s; end; end }}", "4 MiB"),
        ("{{ " + TEN + "s = json(t); for a in t; s = [s, s, s, s]; end; s }}", "4 MiB"),
        ("{{ " + TEN + "n = 9; for a in t; n = n * n; end }}", "too large a number"),
        ("{{ " + TEN + "for a in t; " * 3 + "x = 1; " * 900 + "end; " * 3 + "}}", "too much work"),
    ],
    ids=lambda value: value[:40],
)
def test_a_template_that_fails(template, reason):
    with pytest.raises(StepError) as failure:
        render(template, DATA)
    assert reason in str(failure.value)


def test_a_template_may_have_256_kibibytes():
    assert len(render("x" * TEMPLATE_CHARACTERS, "0")) == TEMPLATE_CHARACTERS
    with pytest.raises(StepError, match="256 KiB"):
        render("x" * (TEMPLATE_CHARACTERS + 1), "0")


@pytest.mark.parametrize(
    ("op", "parameters", "text", "output"),
    [
        ("count", {}, "a\r\n\r\nb\n", "2"),
        ("count_words", {}, " a b\nc ", "3"),
        ("take", {"n": "2"}, "a\nb\nc", "a\nb"),
        ("take_last", {"n": "2"}, "a\nb\nc\n", "b\nc"),
        ("take_last", {"n": "0"}, "a", ""),
        ("lowercase", {}, "ÉA", "éa"),
        ("distinct", {}, "b\na\nb", "b\na"),
        ("reverse_lines", {}, "a\nb", "b\na"),
        ("split", {"separator": ", "}, "a, b", "a\n---\nb"),
        ("join", {}, "a\n---\nb", "a\nb"),
        ("json_extract", {"path": "rows.1.s"}, ROWS, '"b"'),
        ("json_extract", {}, "[1,2,3,4,5,6]", "[\n  1,\n  2,\n  3,\n  4,\n  5\n]"),
        (
            "json_extract",
            {"path": "rows", "sort_by": "n", "order": "desc", "n": "1", "field": "s"},
            ROWS,
            '[\n  {\n    "s": "b"\n  }\n]',
        ),
        ("json_extract", {"path": "x"}, ROWS, "[json_extract: The input has nothing at `x`.]"),
        ("json_parse", {"path": "text"}, ROWS, "[1.0]"),
    ],
)
def test_a_transform(op, parameters, text, output):
    assert OPS[op](text, lambda name: parameters.get(name, "")) == output


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**30), 10**30) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(JSON)
def test_json_is_written_as_it_was_read(value):
    text = json.dumps(value, indent=2, ensure_ascii=False)
    assert dump(load(text), "  ") == text
    assert list(top_level_fields(text)) == (list(value) if isinstance(value, dict) else [])
    assert len(items_of(json.dumps([value, value]))) == 2


@settings(max_examples=300)
@given(soup("${", "}", "(", ")", ",", "'", '"', " ", "n", "add(", "if(", "concat(", "1e999", "0"))
def test_any_expression_has_a_value(text):
    assert interpolate(f"<${{{text}}}>", VARIABLES, is_json=True).startswith("<")


CODE = st.recursive(
    st.sampled_from(
        [
            "data",
            "data.n",
            "data.s",
            "data.list",
            "data.map",
            "null",
            "true",
            "0",
            "99",
            "'x'",
            "'1e9999'",
            "{}",
        ]
    ),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [f"({{}} {sign} {{}})" for sign in ["+", "-", "*", "/", "%", "<", "==", "&&"]]
            + [f"{name}({{}}, {{}})" for name in ("get", "round", "append")]
            + [f"{name}({{}})" for name in ("json", "number", "keys", "date", "-", "!")]
            + ["{}[{}]", "[{}, {}]", "{}.size"]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)
WORDS = [
    "{{",
    "}}",
    "~}}",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ";",
    ".",
    ",",
    ":",
    "?",
    "=",
    "'",
    "\\",
    "-",
    "if",
    "else",
    "end",
    "for",
    "in",
    "x",
    "data",
    "json",
    "1",
]


@settings(max_examples=600)
@given(
    soup(*WORDS, " ", "\n")
    | CODE
    | st.builds("for x in {}; x[{}] = {}; end".format, CODE, CODE, CODE)
)
def test_any_template_gives_text_or_a_reason(code):
    try:
        assert isinstance(render(f"{{{{ {code} }}}}", DATA), str)
    except StepError as error:
        assert str(error).endswith(".")


def test_every_beginning_of_a_file_can_be_edited():
    text = definition(
        """
        - id: a
          type: foreach
          retry: {max_attempts: 2}
          on_error: {strategy: fallback, fallback_step: b}
          capability: {nyxid_request: {user_service_id: s, method: GET, path_template: /a}}
          sub_step_type: transform
          parameters: {sub_param_op: template, sub_param_template: "{{ 1 }}"}
        - {id: b, type: switch, branches: [{when: _default, to: a}], role: r}
        """,
        head="roles:\n- id: r\n",
    )
    assert read_workflow(text).findings == ()
    for end in range(len(text)):
        assert all(finding.span.end <= end for finding in read_workflow(text[:end]).findings)
        assert (declaration_at(text[:end], end) or (0, 0))[1] <= end
        found = complete_workflow(text[:end], end, (), ())
        assert found is None or found.span.end == end


# Were any of these quadratic, it would take hours, and the test's timeout would end it.
RUNS = ["(", "[", "{", "{{", "${", "a(", "${a(", "'", "\\", "!", "1+", "a.", " ", "- ", "/a", "id"]


@pytest.mark.timeout(60)
@pytest.mark.parametrize("piece", RUNS)
def test_time_stays_in_line_with_size(piece):
    long = piece * (DEFINITION_BYTES // len(piece) - 400)
    assert len(interpolate(f"${{{long}}}{long}", {}, is_json=True)) <= len(long)
    assert len(items_of(long)) + len(top_level_fields(long)) <= 1
    with suppress(StepError):
        render("{{" + long[: TEMPLATE_CHARACTERS - 4] + "}}", "0")
    block = f"- id: a\n  type: asign\n  parameters:\n    value: |\n      {long}"
    path = f"- id: a\n  capability:\n    nyxid_request:\n      path_template: |\n        /{long}"
    for text in map(definition, (f"- {long}", block, path)):
        assert read_workflow(text).refusals
        complete_workflow(text, len(text) - 1, (), ())


def test_aliases_cannot_swell_a_file():
    text = f"description: &long {'x' * 100_000}\n" + definition(
        f"- {{id: a, type: assign, parameters: {{value: [{'*long, ' * 10_000}]}}}}"
    )
    assert "aliases" in read_workflow(text).refusals[0].message
