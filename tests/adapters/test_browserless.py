import csv
import io
import threading

import pytest

from tests.support.adapters import asked, install, page, source
from tests.support.running import start

HOSTILE = "o'k\" `${1}` \\ </script>\n');throw 1;// é&x=#/../"

STORIES = """
- fetch: SITE/top.json
- limit: "${{ Math.min((args.n ? args.n : 20) + 10, 50) }}"
- map:
    id: ${{ item }}
- fetch: SITE/item/${{ item.id }}.json
- filter: item.title && !item.dead
- map:
    no: ${{ index + 1 }}
    title: ${{ item.title }}
    by: ${{ item.by.name | default('nobody') }}
    day: ${{ new Date(item.time * 1000).toISOString().slice(0, 10) }}
- limit: ${{ args.n }}
"""


def run(world, site, pipeline, *values, head="browser: false\n"):
    return world.json("adapter", "run", install(world, source(pipeline, head, site)), *values)


def test_a_list_of_ids_becomes_exact_rows(world, site):
    site.routes |= {
        "/top.json": (200, [4, 3, 2, 1, 0]),
        "/item/4.json": (200, {"title": "Dead", "dead": True}),
        "/item/3.json": (200, {"title": "Trois é", "by": {"name": "a"}, "time": 86400}),
        "/item/1.json": (200, {"title": "One", "time": 0}),
        "/item/0.json": (200, {"title": "Too many", "time": 0}),
    }
    result = run(world, site, STORIES)
    assert (result["kind"], result["status"], result["rows"]) == (
        "localRun",
        "success",
        [
            {"no": 1, "title": "Trois é", "by": "a", "day": "1970-01-02"},
            {"no": 2, "title": "One", "by": "nobody", "day": "1970-01-01"},
        ],
    )
    assert world.json("runs", result["runId"])["runs"][0]["rows"] == result["rows"]
    assert world.run("adapter", "run", "demo/rows", "n=1").out.splitlines() == [
        "no  title    by  day",
        "1   Trois é  a   1970-01-02",
    ]


@pytest.mark.parametrize(
    ("order", "numbers"),
    [("asc", [-10, "-5", 1.25, "1.5", 9, 10]), ("desc", [10, 9, "1.5", 1.25, "-5", -10])],
)
def test_numbers_sort_as_numbers(world, site, order, numbers):
    site.routes["/"] = (
        200,
        {"a": [[{"v": value} for value in (None, 10, "-5", "1.5", 9, -10, 1.25)]]},
    )
    rows = run(world, site, f"- fetch: SITE\n- select: a.0\n- sort: {{by: v, order: {order}}}")[
        "rows"
    ]
    assert [row["v"] for row in rows] == [*numbers, None]


def test_a_value_is_data_wherever_the_source_splices_it(world, site):
    pipeline = r"""
    - evaluate: |
        () => ({
          single: '<${{ args.q }}>', double: "<${{ args.q | default("x") }}>", // it's ${{ args.q }}
          nested: `${`<${{ args.q }}`}>`, bare: ${{ args.q }}, json: ${{ args.q | json }},
          after: /['`]/.test('') ? 0 : '${{ args.n }}'.length / 2, sum: ${{ args.n }} + 1,
          on: ${{ args.on }}, uri: 'file:///x',
        });
    """
    assert run(world, site, pipeline, f"q={HOSTILE}", "n=10", "on=true")["rows"] == [
        dict.fromkeys(("single", "double", "nested"), f"<{HOSTILE}>")
        | {"bare": HOSTILE, "json": HOSTILE, "after": 1, "sum": 11, "on": True, "uri": "file:///x"}
    ]


def test_a_value_is_one_part_of_an_address(world, site):
    pipeline = """
    - fetch:
        url: "SITE/${{ args.on ? 'a/b' : args.q }}?raw=${{ args.q }}&coded=${{args.q|urlencode}}"
        params: {param: "${{ args.q }}"}
    """
    for on in ("true", "false"):
        run(world, site, pipeline, f"q={HOSTILE}", f"on={on}")
    (first, query), (second, _) = asked(site)
    assert (first, second.count("/")) == ("/a/b", 1)
    assert query == {key: [HOSTILE] for key in ("raw", "coded", "param")}
    assert "cannot be part of an address" in run(world, site, pipeline, "q=..")["reason"]


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(world, site):
    texts = ["=1+1", "@x", "-2+3", "-1.5", -3, 'a,"b"\nc', "\x1b[2J"]
    site.routes["/"] = (200, [{"=v": cell} for cell in texts])
    run(world, site, "- fetch: SITE")
    sheet = world.run("adapter", "run", "demo/rows", "--format", "csv").out
    assert [cell for (cell,) in csv.reader(io.StringIO(sheet))][:7] == [
        "'=v", "'=1+1", "'@x", "'-2+3", "-1.5", "-3", 'a,"b"\nc',
    ]  # fmt: skip
    assert "\x1b" not in world.run("adapter", "run", "demo/rows").out


@pytest.mark.parametrize(
    "pipeline",
    [
        "- fetch: SITE/away",
        "- fetch: SITE/links\n- fetch: ${{ item.url }}",
        "- fetch: SITE/links\n- evaluate: fetch(${{ data.0.url }}).catch(() => [])",
    ],
)
def test_no_other_host_is_reached(world, site, tenant, pipeline):
    site.routes |= {"/away": page("", Location=tenant.url), "/links": (200, [{"url": tenant.url}])}
    result = run(world, site, pipeline)
    assert (result["status"], tenant.requests) == ("failed", [])
    assert "its definition names only" in result["reason"]


@pytest.mark.parametrize(
    ("pipeline", "status", "reason"),
    [
        ("- fetch: SITE/none", "failed", "answered 404"),
        ("- fetch: SITE/page", "failed", "did not answer in JSON"),
        ("- evaluate: '() => { throw new Error(`Log in`); }'", "failed", "failed: Log in."),
        ("""- evaluate: "() => { throw 'null reply'; }" """, "failed", "failed: null reply."),
        ("- evaluate: document.title", "failed", "document is not defined"),
        (
            """- evaluate: "fetch('SITE', {['meth' + 'od']: 'PO' + 'ST'})" """,
            "failed",
            "may only read",
        ),
        (
            "- evaluate: '() => { for (const a = [];;) a.push(`x`.repeat(1e7)); }'",
            "failed",
            "memory",
        ),
        ("- evaluate: '() => { for (;;); }'", "timeout", "longer than 1 seconds"),
        ("- evaluate: new Promise(() => {})", "timeout", "longer than 1 seconds"),
    ],
)
def test_a_failure_names_its_cause(world, site, pipeline, status, reason):
    site.routes["/page"] = page("<p>")
    head = "browser: false\n" + "timeout: 1\n" * (status == "timeout")
    result = run(world, site, pipeline, head=head)
    assert (result["status"], result["rows"]) == (status, None)
    assert reason in result["reason"]


def test_values_are_checked_before_anything_runs(world, site):
    install(world, source("- fetch: SITE", site=site))
    ran = world.run("adapter", "run", "demo/rows", "n=1;2", "qq=x")
    assert (ran.status, site.requests) == (2, [])
    assert "a whole number" in ran.err and "The nearest is `q`" in ran.err


def test_another_process_cancels_a_run(world, site):
    arrived = threading.Event()
    site.routes["/"] = lambda handler: (arrived.set(), site.released.wait(60))
    install(world, source("- fetch: SITE", site=site))
    with start(world, "adapter", "run", "demo/rows") as process:
        assert arrived.wait(60)
        (running,) = world.json("runs")["runs"]
        assert world.json("runs", "cancel", running["runId"])["runs"][0]["status"] == "canceled"
        assert process.wait(30) == 1


def test_an_adapter_that_needs_a_browser_never_runs_without_one(world, site):
    install(world, source("- fetch: SITE", "browser: true\n", site))
    assert "--browser managed_cdp" in world.json("adapter", "run", "demo/rows")["error"]["hint"]
    assert "Chromium was not found" in world.run("adapter", "run", "demo/rows", "--window").err
    remote = world.json(
        "adapter", "run", "demo/rows", "--window", env={"SSH_CONNECTION": "a 1 b 2"}
    )
    assert (remote["error"]["code"], site.requests) == ("remote-unsupported", [])


@pytest.mark.parametrize(
    "setup", [{"options": {"remote": True}}, {"arguments": ["--path-map", "/=/"]}]
)
async def test_a_remote_client_is_refused_a_window(editor, setup):
    await editor.start(**setup)
    policies = editor.capabilities.experimental["skillsight"]["operations"]
    assert policies["skillsight.runInWindow"] == "remote_unsupported"
    with pytest.raises(Exception, match="on the server's machine") as refused:
        await editor.ask("skillsight.runInWindow", {"target": {"kind": "adapter", "id": "a/b"}})
    assert "existing_session" in refused.value.data["hint"]


def test_expressions_mean_what_they_mean_in_opencli(world, site):
    site.routes["/"] = (200, [{"a": "a-b", "content-type": "t", "process": ["x", "y"], "n": 5}])
    pipeline = """
    - fetch: SITE
    - map:
        text: ${{ item.none | default(N/A) }}
        number: ${{ item.none | default(-1) }}
        replaced: ${{ item.a | replace(a,b) }}
        joined: ${{ item.process | join(-) }}
        hyphen: ${{ item.content-type }}
        minus: ${{ item.n-args.n }}
    """
    assert run(world, site, pipeline)["rows"] == [
        {"text": "N/A", "number": -1, "replaced": "b-b", "joined": "x-y", "hyphen": "t", "minus": 3}
    ]


def test_numbers_within_text_sort_by_size(world, site):
    site.routes["/"] = (200, [{"v": percent} for percent in ("10%", "1.5%", "9%", "1.25%")])
    rows = run(world, site, "- fetch: SITE\n- sort: v")["rows"]
    assert [row["v"] for row in rows] == ["1.25%", "1.5%", "9%", "10%"]


def test_whatever_a_script_gives_becomes_rows(world, site):
    pipeline = """
    - evaluate: |
        () => { let i = 1; console.log(i); return [new Date(0), [1], i++ / 2 + '${{ args.q }}']; }
    """
    values = [row["value"] for row in run(world, site, pipeline, "q=x")["rows"]]
    assert values == ["1970-01-01T00:00:00.000Z", [1], "0.5x"]


def test_an_emptied_argument_does_not_get_its_default_back(world, site):
    site.routes["/find"] = (200, [])
    text = source("- fetch: SITE/find?q=[${{ args.q }}]", site=site)
    name = install(world, text.replace("default: ''", "default: news"))
    assert world.json("adapter", "run", name, "q=")["status"] == "success"
    assert asked(site) == [("/find", {"q": ["[]"]})]
    assert "takes a whole number" in world.json("adapter", "run", name, "n=")["error"]["message"]
