import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsight_model import limits
from skillsight_model.adapters.adapter import Adapter
from skillsight_model.adapters.compiler import Refusal, compile_adapter
from skillsight_model.adapters.expressions import ExpressionError, Scope, translate
from skillsight_model.adapters.javascript import syntax_error
from skillsight_model.skills.document import Document
from tests.support.adapters import source

FETCH = "- fetch: https://api.example.com/x\n"


def compiled(text):
    return compile_adapter(
        Document.decode(text if isinstance(text, bytes) else text.encode()), "a", "b"
    )


def script(*lines):
    return "- evaluate: |\n" + "".join(f"    {line}\n" for line in ("async () => {", *lines, "}"))


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        *(
            (source(f"{FETCH}- {step}: x"), f"{step}: x", f"`{step}`")
            for step in (
                "tap",
                "intercept",
                "click",
                "type",
                "press",
                "download",
                "snapshot",
                "sorts",
            )
        ),
        *(
            (source(script("const a = 1;", line), ""), line, "may write")
            for line in (
                "fetch('/x', {method: 'post'});",
                "fetch('/x', {'method': verb});",
                "fetch('/x', {body, method});",
                "options.method = verb;",
                "request.open(verb, '/x');",
                "button. click ();",
                "button['click']();",
                "form.requestSubmit();",
                "input.value = 'x';",
                "document.cookie = 'a=b';",
                "localStorage.setItem('a', 1);",
                "navigator.sendBeacon('/x');",
                "new WebSocket('wss://example.com');",
                "eval(atob(text));",
                "const url = 'https://example.com'; button.click();",
                "const slashes = /\\/*/; button.click(); /* */",
            )
        ),
        (source("- fetch:\n    url: https://a.example\n    method: POST"), "POST", "may write"),
        (source("- fetch: {url: 'https://a.example', body: x}"), "body", "`body` is not supported"),
        (source("- fetch: https://${{ args.q }}.example.com/"), "- fetch", "written out"),
        (source("- fetch: https://example.com${{ args.q }}"), "- fetch", "written out"),
        (source("- fetch: file:///etc/passwd"), "- fetch", "written out"),
        (source(FETCH + "- limit: ${{ args.limit }}"), "- limit", "not one of its `args`"),
        (source(FETCH + "- limit: ${{ args.n"), "- limit", "not closed"),
        (source(FETCH + "- limit: many"), "- limit", "a number"),
        (source(FETCH + "- filter: item.a = 1"), "- filter", "outside the subset"),
        (source(FETCH + "- filter: item.constructor"), "- filter", "not data"),
        (source(FETCH + "- filter: item.a.map(x)"), "- filter", "`map` is not a function"),
        (source(FETCH + "- filter: item | shout"), "- filter", "not a filter"),
        (source(FETCH + "- navigate: https://example.com", ""), "- navigate", "only come first"),
        (source("- navigate: https://example.com"), "browser: false", "needs a browser"),
        (source(script("return a.${{ args.q }};"), ""), "return a.", "part of a name"),
        (source(script("return /${{ args.q }}/;"), ""), "return /", "regular expression"),
        (source(script("if (a) /'/.test('${{ args.q }}');"), ""), "if (a)", "never closed"),
        (source(script("return (;"), ""), "evaluate", "not one JavaScript expression"),
        (source(FETCH, "strategy: ui\n"), "strategy", "by its controls"),
        (source(FETCH).replace("site: demo", "site: notion"), "site:", "desktop"),
        (source(FETCH).replace("type: int", "type: float"), "float", "not `float`"),
        (source(FETCH).replace("default: 2", "default: two"), "two", "a whole number"),
        (source(FETCH + "- map: {a: 1, a: 2}"), "- map", "set twice"),
        (source(FETCH + "- select: a: b"), "- select", "needs quotes"),
        (source(FETCH + "- map:\n\ta: 1"), "a: 1", "with a tab"),
        (source(FETCH).replace("site: ", "site:\xa0"), "site:", "no-break space"),
        (source("- fetch: https://example.com/${{ q }}"), "- fetch", "`q` is not known"),
        (source(FETCH + "- filter: Math.PI"), "- filter", "`Math.PI` is not a function"),
        (source(FETCH + "- filter: process.env.HOME"), "- filter", "`process` is not known"),
        (source(FETCH + "- filter: item | default(item.b)"), "- filter", "plain text"),
        (source("- navigate: https://example.com/${{ args.n-1 }}", ""), "- nav", "`args.name`"),
    ],
)
def test_a_refusal_has_its_line_and_its_reason(text, line, reason):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        found = compiled(saved)
        assert isinstance(found, Refusal)
        assert reason in found.reason
        assert line in saved.split("\n")[saved.count("\n", 0, found.span.start)]


def test_reading_is_no_sign_of_writing():
    found = compiled(
        source(
            script(
                "// button.click() would write.",
                "const method = localStorage.getItem('a') === input.value;",
                "return fetch('https://cdn.example.com:8443/x', {method: 'GET'});",
            ),
            "",
        )
    )
    assert found.hosts == ("cdn.example.com:8443", "example.com")
    assert (found.needs_browser, found.needs_login, found.entry) == (
        True,
        True,
        "https://example.com",
    )


def test_a_file_as_people_save_it_gives_the_same_adapter():
    text = source(
        FETCH + "- map:\n    no: ${{ index }}\n    名前: é ${{ item.名前 }}\n" + script("return 1;")
    )
    clean = compiled(text)
    assert clean.columns == ("no", "名前")
    for saved in (
        "\ufeff" + text,
        text.replace("\n", "\r\n"),
        text.replace("\n", "  \n"),
        text.rstrip(),
    ):
        assert compiled(saved) == clean
    assert "not UTF-8" in compiled(text.encode("utf-16")).reason


def test_the_size_limit_from_both_sides():
    text = source(FETCH).ljust(limits.DEFINITION_BYTES, "#")
    assert isinstance(compiled(text), Adapter)
    assert "larger than 1 MiB" in compiled(text + "#").reason


@pytest.mark.parametrize(
    "run", ["(", "[", "`", "'", "/a", "${{", "`${", "/*", "\\", "method:", "/["]
)
def test_a_long_run_in_a_script_gets_an_answer(run):
    assert isinstance(compiled(source(script(run * 50_000 + " )"), "")), Refusal)


PIECES = st.sampled_from(
    [
        *"()[]?:|!-+*.,'\"\\ ",
        *[
            "item",
            "args.q",
            "index",
            "1",
            "2.5",
            "'a'",
            "&&",
            "??",
            "===",
            ".0",
            ".trim()",
            "Number",
        ],
        *["Math.min", "| json", "| default(", "new Date(", "é", "\u2028", "true"],
    ]
)


@given(st.lists(PIECES, max_size=8).map("".join))
def test_an_expression_is_refused_or_becomes_valid_javascript(text):
    try:
        found = translate(text, Scope(["q"], has_row=True))
    except ExpressionError:
        return
    assert syntax_error(found.js) is None


@given(
    st.lists(st.sampled_from([*"'\"`/\\{}$*\n a(", "${{ args.q }}", "${{", "}}", "${"])).map(
        "".join
    )
)
def test_any_script_is_compiled_or_refused(body):
    assert isinstance(compiled(source(script(*body.split("\n")), "")), Adapter | Refusal)
