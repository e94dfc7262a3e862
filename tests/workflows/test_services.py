"""Bound services, their HTTP host, and calls through a gateway."""

import json
import socket
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.running import make_due
from tests.support.workflows import (
    GATEWAY_TOKEN,
    PROXY,
    definition,
    frames,
    mount,
    run,
    saying,
    serving,
    ship,
    trail,
    use_gateway,
)

STREAM = "invoke/chat:stream"
GRANTED = """
- id: call
  type: tool_call
  parameters: {tool: nyxid_proxy}
  capability:
    nyxid_request:
      {user_service_id: crm, method: POST, path_template: "/items/{id}", body_mode: json,
       query_parameters: [q], header_parameters: [X-Trace]}
- {id: after, type: transform}
"""


@pytest.fixture
def gateway(world, tenant):
    use_gateway(world, tenant)
    return tenant


def relay(host, service):
    """As a gateway does: it adds the service's own credential."""

    def answer(handler):
        reply = host.post(f"/{service}/{STREAM}", json=handler.body)
        handler.reply(reply.status_code, reply.content)

    return answer


def test_each_path_runs_the_revision_that_it_should_and_says_so(world, gateway):
    first = mount(world, saying("one ${input}"))
    schedule = ("workflow", "run", "flow", "--input", "x", "--schedule", "daily 09:00")
    world.run(*schedule)
    world.run(*schedule, "--revision", first)
    assert world.json("workflow", "bind", "flow", "--service", "desk")["revision"] == first
    exposed = world.json("workflow", "expose", "desk", "--slug", "front-desk")

    def every_path():
        make_due(world)
        world.run("jobs", "tick")
        following, pinned = (job["lastRun"] for job in world.json("jobs")["jobs"])
        interactive = world.json("workflow", "run", "flow", "--input", "x")
        proxied = world.json("workflow", "remote", "front-desk", "--input", "x")
        *_, last = frames(host.post(f"/desk/{STREAM}", json={"prompt": "x"}).iter_lines())
        served = last["runFinished"]["result"] | {"revision": last["runFinished"]["revisionId"]}
        assert (interactive["kind"], proxied["kind"]) == ("localRun", "proxied")
        results = (interactive, following, pinned, served, proxied)
        return [(run["revision"], run["output"]) for run in results]

    def drift():
        return [
            drift["service"] for drift in world.json("workflow", "status")["workflows"][0]["drift"]
        ]

    with serving(world) as (host, _):
        gateway.routes[f"{PROXY}/s/front-desk/{STREAM}"] = relay(host, "desk")
        old = first, "one x"
        assert (every_path(), drift()) == ([old] * 5, [])

        ship(world, saying("two ${input}"))
        assert (every_path(), drift()) == ([old] * 5, [None])

        (mounted,) = world.json("workflow", "mount", "demo", "--yes")["mounted"]
        new = mounted["revision"], "two x"
        assert [drift["service"] for drift in mounted["drift"]] == ["desk"]
        assert (every_path(), drift()) == ([new, new, old, old, old], ["desk"])

        world.run("workflow", "bind", "flow", "--service", "desk")
        assert (every_path(), drift()) == ([new, new, old, new, new], [])
    (service,) = world.json("workflow", "status", "flow")["workflows"][0]["services"]
    facts = [service[key] for key in ("workflow", "revision", "name", "slug", "exposedAt")]
    assert facts == ["flow", new[0], "desk", "front-desk", exposed["exposedAt"]]
    assert {token for _, token, _ in gateway.requests} == {f"Bearer {GATEWAY_TOKEN}"}


def test_a_service_stays_on_what_it_calls_too(world):
    mount(world, saying("old", "child"), "child")
    mount(world, definition("- {id: call, type: workflow_call, workflow: child}"))
    world.run("workflow", "bind", "flow")
    mount(world, saying("new", "child"), "child")
    with serving(world) as (host, _):
        *_, last = frames(host.post(f"/flow/{STREAM}", json={"prompt": ""}).iter_lines())
    assert last["runFinished"]["result"]["output"] == "old"
    assert world.json("workflow", "run", "flow")["output"] == "new"
    for name in ("child", "flow"):
        (drift,) = world.json("workflow", "status", name)["workflows"][0]["drift"]
        assert (drift["service"], "of `child`" in drift["message"]) == ("flow", True)


def test_the_host_refuses_before_it_runs_anything(world):
    old = mount(world, saying("one"))
    mount(world, saying("two"))
    world.run("workflow", "bind", "flow", "--service", "desk")
    own = world.json("workflow", "run", "flow")["runId"]
    assert world.json("workflow", "serve", "--port", "0")["error"]["code"] == "not-ready"
    with serving(world) as (host, _):

        def refusal(path, body=None, method="POST", **options):
            reply = host.request(method, path, json=body or {"prompt": "x"}, **options)
            return reply.status_code, reply.json()["code"].removeprefix("SCOPE_SERVICE_INVOKE_")

        assert host.base_url.host == "127.0.0.1"
        for path in (f"/desk/{STREAM}", "/desk/invoke/chat", f"/desk/runs/{own}:stop", "/nothing"):
            for token in ("", "Bearer", "Bearer wrong"):
                assert refusal(path, headers={"Authorization": token})[0] == 401
        other = str(host.base_url).replace("default", "other")
        assert refusal(f"{other}desk/{STREAM}") == (403, "SCOPE_ACCESS_DENIED")
        for path in (f"/flow/{STREAM}", "/desk/invoke/other:stream"):
            assert refusal(path) == (404, "TARGET_NOT_FOUND")
        assert refusal(f"/desk/runs/{own}:stop") == (404, "NOT_FOUND")
        for path in (f"/desk/runs/{own}", f"/desk/{STREAM}"):
            assert refusal(path, method="GET") == (404, "NOT_FOUND")
        pinned = {"prompt": "x", "revisionId": old}
        assert refusal(f"/desk/{STREAM}", pinned) == (409, "TARGET_UNAVAILABLE")
        for body in ({"prompt": 1}, ["x"], {"prompt": "x", "workflowYamls": [saying("inline")]}):
            assert refusal(f"/desk/{STREAM}", body) == (400, "INVALID_SERVICE_STREAM_REQUEST")
        bad = {"payloadJson": "{"}
        assert refusal("/desk/invoke/chat", bad) == (400, "INVALID_SCOPE_SERVICE_INVOKE_REQUEST")
        world.run("trust", "--revoke")
        assert refusal(f"/desk/{STREAM}") == (409, "TARGET_UNAVAILABLE")
    assert [run["runId"] for run in world.json("runs")["runs"]] == [own]


def test_a_caller_follows_resumes_and_stops_runs(world):
    revision = mount(world, definition("- {id: ask, type: human_approval, prompt: Sure?}"))
    world.run("workflow", "bind", "flow")
    with serving(world) as (host, process):
        reply = host.post("/flow/invoke/chat", json={"payloadJson": json.dumps({"prompt": "x"})})
        receipt = reply.json()
        assert (reply.status_code, receipt["revisionId"], "output" in receipt) == (
            202,
            revision,
            False,
        )
        assert host.post(f"/flow/runs/{receipt['runId']}:stop").json()["status"] == "canceled"

        with host.stream("POST", f"/flow/{STREAM}", json={"prompt": "draft"}) as stream:
            events = frames(stream.iter_lines())
            address = f"/flow/runs/{next(events)['runStarted']['runId']}"
            assert next(events) == {"stepStarted": {"stepName": "ask"}}
            assert next(events)["custom"]["payload"]["text"] == "draft"
            assert host.post(f"{address}:resume", json={"stepId": "ask"}).status_code == 400
            host.post(
                f"{address}:resume", json={"stepId": "ask", "approved": True, "userInput": "é"}
            )
            assert [key for event in events for key in event] == [
                "stepFinished",
                "textMessageContent",
                "runFinished",
            ]
        ended = host.get(address).json()
        assert (ended["status"], ended["output"], ended["revisionId"]) == ("success", "é", revision)

        with host.stream("POST", f"/flow/{STREAM}", json={"prompt": ""}) as stream:
            events = frames(stream.iter_lines())
            next(events)
            process.terminate()
            assert list(events)[-1]["runError"]["code"] == "interrupted"


def test_the_gateways_services_are_listed_page_by_page(world, gateway):
    def page(handler):
        number = int(parse_qs(urlsplit(handler.path).query)["page"][0])
        services = [{"id": f"{n}", "slug": f"s{n}"} for n in range(5)][number * 2 - 2 : number * 2]
        custom = [{"id": "own", "slug": "own", "requires_connection": True}]
        handler.reply(200, {"services": services, "custom_services": custom, "total": 5})

    gateway.routes[f"{PROXY}/services"] = page
    found = {
        service["slug"]: service["connected"]
        for service in world.json("workflow", "remote")["services"]
    }
    assert found == {f"s{n}": True for n in range(5)} | {"own": False}
    assert len(gateway.requests) == 3
    gateway.routes[f"{PROXY}/services"] = (401, {"message": f"Bad {GATEWAY_TOKEN}"})
    assert "`Bad [GATEWAY_TOKEN]`" in world.json("workflow", "remote")["error"]["message"]


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ((403, {"error_code": 7000, "request_id": "r1"}), "awaitingApproval"),
        ((403, {"error_code": 7001, "request_id": "r1"}), "denied"),
        ((403, {"error_code": 1002}), "denied"),
        ((401, {"error_code": 2001}), "denied"),
        ((404, {"error_code": 1003}), "notRegistered"),
        ((404, {"code": "SCOPE_SERVICE_INVOKE_TARGET_NOT_FOUND"}), "notRegistered"),
        ((404, {"code": "NOT_FOUND", "message": "No such page."}), "failed"),
        ((502, b"<html>"), "unreachable"),
        ((504, {}), "timeout"),
        ((200, b'data: {"runError": {"message": "Broke."}}\n\n'), "failed"),
        ((200, b'data: {"runStarted": {}}\n\n'), "failed"),
        ("silent", "timeout"),
        ("closed", "unreachable"),
    ],
)
def test_a_remote_call_that_fails_runs_nothing_here(world, tenant, reply, status):
    mount(world, saying("local"))
    world.run("workflow", "bind", "flow")
    world.run("workflow", "expose", "flow", "--slug", "flow")
    silent = reply == "silent"
    tenant.routes[f"{PROXY}/s/flow/{STREAM}"] = (
        (lambda _: tenant.released.wait()) if silent else reply
    )
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        if reply == "closed":
            tenant.url = f"http://127.0.0.1:{unlistened.getsockname()[1]}"
        use_gateway(world, tenant, "timeout = 0.3" if silent else "")
        ran = world.run("workflow", "remote", "flow", "--input", "x", "--format", "json")
    assert (ran.status, ran.json["kind"], ran.json["status"]) == (1, "proxied", status)
    assert ran.json["requestId"] == ("r1" if "r1" in str(reply) else None)
    assert [(run["kind"], run["output"]) for run in world.json("runs")["runs"]] == [("proxied", "")]
    assert len(tenant.requests) <= 1


def test_any_request_can_be_sent_to_a_named_service(world, gateway):
    gateway.routes[f"{PROXY}/s/crm/people/%C3%A9"] = (200, {"ok": 1})
    assert world.run("workflow", "remote", "crm", "--path", "/people/é?a=1").out == '{"ok": 1}\n'
    for words in (["crm", "--path", "../other/x"], ["crm", "--path", "%2e%2e/x"], [".."]):
        assert world.run("workflow", "remote", *words).status == 2
    assert len(gateway.requests) == 1


def test_a_project_cannot_name_the_gateway(world, tenant):
    world.write(".skillsight.toml", f'[gateway]\nurl = "{tenant.url}"\n')
    assert world.json("workflow", "remote")["error"]["code"] == "not-ready"
    assert tenant.requests == []


def test_nyxid_proxy_sends_what_its_capability_allows(world, gateway):
    gateway.routes[f"{PROXY}/crm/items/a%2Fb%3F"] = lambda at: at.reply(
        200, [at.headers["X-Trace"]]
    )
    arguments = {"path_params": {"id": "a/b?"}, "query": {"q": "é &"}, "body": {"n": 1.5}}
    ran = run(world, GRANTED, json.dumps(arguments | {"headers": {"x-trace": "t"}}))
    assert ran["output"] == '["t"]'
    path = f"{PROXY}/crm/items/a%2Fb%3F?q=%C3%A9%20%26"
    assert gateway.requests == [(path, f"Bearer {GATEWAY_TOKEN}", {"n": 1.5})]


@pytest.mark.parametrize(
    "more",
    [
        {"slug": "other"},
        {"method": "DELETE"},
        {"query": {"admin": 1}},
        {"headers": {"Authorization": "x"}},
        {"headers": {"X-Trace": "a\r\nHost: b"}},
        {"path_params": {"id": ".."}},
        {"path_params": {"id": "../../other"}},
        {"path_params": {}},
    ],
)
def test_nyxid_proxy_sends_nothing_else(world, gateway, more):
    ran = run(world, GRANTED, json.dumps({"path_params": {"id": "1"}} | more))
    assert (trail(ran), gateway.requests) == ([("call", "failed")], [])


def test_a_denied_step_ends_the_run(world, gateway):
    gateway.routes[f"{PROXY}/crm/items/1"] = (403, {"error_code": 7001, "message": "Rejected."})
    ran = run(world, GRANTED, '{"path_params": {"id": 1}}')
    assert trail(ran) == [("call", "failed")]
    assert ran["reason"] == "The step `call` failed. The call was denied: 403, `Rejected.`."


def test_nyxid_proxy_without_a_capability_names_its_service(world, gateway):
    gateway.routes[f"{PROXY}/s/crm/me"] = (200, b"Ada")
    steps = (
        "- {id: a, type: tool_call, parameters: {tool: nyxid_proxy, args: {slug: crm, path: me}}}"
    )
    assert run(world, steps)["output"] == "Ada"
