"""Adapters in real Chromium, against a site on loopback."""

import os
import re
import select
import signal
import subprocess
import threading
import tomllib
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

from tests.support.adapters import asked, install, page, source
from tests.support.running import start

FORUM = """
- navigate: {url: SITE, settleMs: 0}
- evaluate: |
    (async () => {
      const reply = await fetch('/r/${{ args.q }}.json?limit=${{ args.n }}');
      if (!reply.ok) throw new Error('Not logged in?');
      return (await reply.json())?.data?.children || [];
    })()
- map:
    rank: ${{ index + 1 }}
    title: ${{ item.data.title }}
    url: https://example.com${{ item.data.permalink }}
- limit: ${{ args.n }}
"""
QUESTIONS = r"""
- navigate: {url: SITE, waitUntil: none}
- evaluate: |
    async () => {
      const text = await (await fetch('SITE/hot')).text();
      return JSON.parse(text.replace(/("id": )(\d{16,})/g, '$1"$2"')).data;
    }
- map: {id: "${{ item.target.id }}", heat: "${{ item.detail }}"}
"""
STOCKS = """
- navigate: SITE
- fetch: SITE/stocks?symbol=${{ args.q | upper }}
- select: data.items
- sort: {by: change, order: desc}
"""
QUOTE = """
- navigate: {url: "SITE/quote/${{ args.q }}", waitUntil: none}
- wait: {text: USD}
- evaluate: "({page: location.pathname, price: document.querySelector('#price').textContent})"
"""
CASES = [
    (FORUM, ["q=o'k", "n=1"], [{"rank": 1, "title": "First", "url": "https://example.com/1"}]),
    (QUESTIONS, [], [{"id": "12345678901234567890", "heat": "9 万热度"}]),
    (STOCKS, ["q=sh1"], [{"change": 1.5}, {"change": 1.25}, {"change": -10}]),
    (QUOTE, ["q=A/B"], [{"page": "/quote/A%2FB", "price": "12.5 USD"}]),
]


@pytest.fixture
def world(world, site):
    posts = [
        {"data": {"title": title, "permalink": f"/{at}"}}
        for at, title in enumerate(["First", "Next"], 1)
    ]
    later = "<script>setTimeout(() => price.textContent = '12.5 USD', 200)</script>"
    site.routes |= {
        "/": page("<p>Home", Content_Security_Policy="script-src 'none'"),
        "/login": page("<p>Welcome", Set_Cookie="session=me"),
        "/r/o'k.json": (200, {"data": {"children": posts}}),
        "/r/private.json": lambda handler: handler.reply(
            200 if handler.headers["Cookie"] == "session=me" else 403, {"data": {"children": posts}}
        ),
        "/hot": (200, {"data": [{"target": {"id": 12345678901234567890}, "detail": "9 万热度"}]}),
        "/stocks": (200, {"data": {"items": [{"change": change} for change in (1.25, -10, 1.5)]}}),
        "/quote/A%2FB": page(f"<p id=price></p>{later}"),
    }
    (scratch := world.top / "a temporary folder whose path is too long for a socket").mkdir()
    world.env |= {"PATH": "/usr/bin:/bin", "TMPDIR": str(scratch)}
    return world


@pytest.fixture
def tabs(world, site):
    """The user's own browser, logged in. Gives the addresses of its tabs."""
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    command = [
        "chromium",
        *flags,
        "--remote-debugging-port=0",
        f"--user-data-dir={world.home}/own",
        f"{site.url}/login",
    ]
    with subprocess.Popen(
        command,
        cwd=world.top,
        env=world.env | {"TMPDIR": "."},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as own:
        try:
            port = next(
                found[1] for line in own.stderr if (found := re.search(r"ws://.*?:(\d+)", line))
            )
            threading.Thread(target=own.stderr.read, daemon=True).start()
            url = f"http://127.0.0.1:{port}"
            world.write("~/.config/skillsight/config.toml", f'[browser]\nurl = "{url}"')
            yield lambda: [
                tab["url"] for tab in httpx.get(f"{url}/json").json() if tab["type"] == "page"
            ]
        finally:
            os.killpg(own.pid, signal.SIGKILL)


def run(world, site, pipeline, *words, head=""):
    install(world, source(pipeline, head, site))
    return world.spawn("adapter", "run", "demo/rows", *words, "--format", "json").json


def started_browsers(world):
    """A handle on each process that a run's browser has. It can be read once that has ended."""
    handles = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            traces = (
                f"{(folder / 'cmdline').read_text(errors='replace')} {(folder / 'cwd').resolve()}"
            )
            if f"{world.env['TMPDIR']}/skillsight-" in traces:
                handles.append(os.pidfd_open(int(folder.name)))
    return handles


def test_rows_from_the_users_own_browser_which_keeps_its_tabs(world, site, tabs):
    for pipeline, values, rows in CASES:
        assert run(world, site, pipeline, *values)["rows"] == rows
    assert [row["title"] for row in run(world, site, FORUM, "q=private")["rows"]] == [
        "First",
        "Next",
    ]
    assert ("/stocks", {"symbol": ["SH1"]}) in asked(site)
    assert run(world, site, "- navigate: SITE\n- evaluate: nothing.here")["status"] == "failed"
    assert (
        run(
            world, site, "- navigate: SITE\n- evaluate: new Promise(() => {})", head="timeout: 3\n"
        )["status"]
        == "timeout"
    )
    assert tabs() == [f"{site.url}/login"]


def test_closing_the_tab_ends_the_run(world, site, tabs):
    browser = tomllib.loads(world.read("~/.config/skillsight/config.toml"))["browser"]["url"]

    def close(handler):
        (ours,) = (
            tab for tab in httpx.get(f"{browser}/json").json() if tab["url"] == f"{site.url}/"
        )
        httpx.get(f"{browser}/json/close/{ours['id']}")
        site.released.wait(120)

    site.routes["/hold"] = close
    assert (
        run(world, site, "- navigate: SITE\n- fetch: SITE/hold")["reason"] == "Its tab was closed."
    )


def test_rows_from_a_browser_that_is_started_for_the_run(world, site):
    for pipeline, values, rows in CASES:
        assert run(world, site, pipeline, *values, "--browser", "managed_cdp")["rows"] == rows
    logged_out = run(world, site, FORUM, "q=private", "--browser", "managed_cdp")
    assert "Not logged in?" in logged_out["reason"] and "existing_session" in logged_out["reason"]


def test_a_browser_that_does_not_start_is_not_put_down_to_a_login(world, site):
    world.write("~/.config/skillsight/config.toml", '[browser]\nprogram = "/bin/false"')
    failed = run(world, site, FORUM, "q=private", "--browser", "managed_cdp")
    assert failed["reason"] == "Chromium did not start."


def test_a_write_that_the_scan_missed_is_blocked(world, site):
    pipeline = """- navigate: SITE\n- evaluate: "fetch('/like', {['meth' + 'od']: 'PO' + 'ST'})" """
    result = run(world, site, pipeline, "--browser", "managed_cdp")
    assert f"`POST {site.url}/like` was blocked" in result["reason"]
    assert [path for path, _ in asked(site)] == ["/"]


def test_a_frame_of_another_site_cannot_write_either(world, site, tenant):
    frame = f"{tenant.url.replace('127.0.0.1', 'localhost')}/frame"
    site.routes["/"] = page(f"<iframe src={frame}></iframe>")
    tenant.routes["/frame"] = page(
        "<script>onmessage = () => fetch('/like', {method: 'POST'})"
        ".then(() => 'sent', () => 'blocked').then((how) => top.postMessage(how, '*'))</script>"
    )
    pipeline = """
    - navigate: {url: SITE, settleMs: 0}
    - evaluate: |
        new Promise((done) => {
          onmessage = (said) => done(said.data);
          frames[0].postMessage(1, '*');
        })
    """
    assert run(world, site, pipeline, "--browser", "managed_cdp")["rows"] == [{"value": "blocked"}]


def test_a_page_that_moves_on_has_an_old_library_and_never_finishes_loading(world, site):
    site.routes |= {
        "/": page(
            "<p>Wait<script>onload = () => setTimeout(() => location = '/old', 300)</script>"
        ),
        "/old": page("<p>Here<script>Array.prototype.toJSON = () => ''</script><img src=/never>"),
        "/never": lambda handler: site.released.wait(120),
    }
    pipeline = "- navigate: SITE\n- wait: {text: Here}\n- evaluate: '[location.pathname]'"
    assert run(world, site, pipeline, "--browser", "managed_cdp")["rows"] == [{"value": "/old"}]


@pytest.mark.parametrize(("path", "reason"), [("file", "is a download"), ("gone", "answered 404")])
def test_an_address_that_is_no_page_fails(world, site, path, reason):
    site.routes["/file"] = page("Text", Content_Disposition="attachment; filename=file.txt")
    pipeline = f"- navigate: SITE/{path}\n- evaluate: '[]'"
    assert reason in run(world, site, pipeline, "--browser", "managed_cdp")["reason"]
    assert list(world.home.rglob("file.txt")) == []


@pytest.mark.parametrize("ending", ["success", "failed", "timeout", "canceled", "interrupted"])
def test_no_ending_leaves_a_browser_behind(world, site, ending):
    arrived, go_on = threading.Event(), threading.Event()

    def hold(handler):
        arrived.set()
        go_on.wait(120)
        handler.reply(200 if ending == "success" else 500, [])

    site.routes["/hold"] = hold
    install(
        world,
        source(
            "- navigate: SITE\n- fetch: SITE/hold", "timeout: 20\n" * (ending == "timeout"), site
        ),
    )
    with start(world, "adapter", "run", "demo/rows", "--browser", "managed_cdp") as process:
        assert arrived.wait(90)
        handles = started_browsers(world)
        if ending == "canceled":
            world.run("runs", "cancel", world.json("runs")["runs"][0]["runId"])
        elif ending == "interrupted":
            process.kill()
        elif ending != "timeout":
            go_on.set()
        process.wait(90)
    assert len(handles) > 1 and all(select.select([handle], [], [], 30)[0] for handle in handles)
    assert world.json("runs")["runs"][0]["status"] == ending
    assert os.listdir(world.env["TMPDIR"]) == [] or ending == "interrupted"


def test_a_browser_that_serves_only_its_socket(world, site, tabs):
    """The front answers as Chromium 156 does with the switch on `chrome://inspect`."""
    settings = "~/.config/skillsight/config.toml"
    url = tomllib.loads(world.read(settings))["browser"]["url"]
    behind = httpx.get(f"{url}/json/version").json()["webSocketDebuggerUrl"]
    answers = [403, None]

    def admit(connection, request):
        is_socket = request.path.startswith("/devtools/browser")
        if status := answers.pop(0) if is_socket else 404:
            return connection.respond(status, "")
        return None

    def relay(client):
        with connect(behind, proxy=None) as browser:
            threading.Thread(target=forward, args=(browser, client), daemon=True).start()
            forward(client, browser)

    def forward(sender, receiver):
        with suppress(ConnectionClosed):
            for message in sender:
                receiver.send(message)

    with serve(relay, "127.0.0.1", 0, process_request=admit) as front:
        threading.Thread(target=front.serve_forever, daemon=True).start()
        port = front.socket.getsockname()[1]
        world.write(settings, f'[browser]\nurl = "http://127.0.0.1:{port}"')
        assert "choose Allow" in run(world, site, FORUM, "q=private")["reason"]
        assert len(run(world, site, FORUM, "q=private")["rows"]) == 2
