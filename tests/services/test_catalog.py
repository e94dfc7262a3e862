import json

import pytest

from tests.support.markup import check_findings
from tests.support.servers import BOOTSTRAP, ITEMS, TOKEN, catalog, configure, item, slot

BUILTINS = 6


def ids(result, source="cloud_catalog"):
    return [item["id"] for item in result["items"] if item["source"] == source]


def cache_files(world):
    return list(world.path("~/.cache/skillsight/catalogs").glob("*.json"))


def test_a_sync_reports_what_changed_and_keeps_the_publishers_order(world, tenant):
    configure(world, tenant=tenant)
    first = world.json("catalog", "sync")
    assert (first["origin"], first["version"]) == ("network", "7")
    assert ids(first) == first["added"] == ["summary", "digest", "watch", "render"]
    assert tenant.requests == [(BOOTSTRAP, f"Bearer {TOKEN}", None)]
    (cache,) = cache_files(world)
    assert (cache.stat().st_mode & 0o222, TOKEN in cache.read_text()) == (0, False)

    items = [item("new"), ITEMS[0] | {"version": "4"}, ITEMS[1], ITEMS[2] | {"enabled": False}]
    tenant.publish(catalog(items, version="10"))
    second = world.json("catalog", "sync")
    assert (second["added"], second["changed"], second["removed"]) == (
        ["new"],
        ["summary"],
        ["watch", "render"],
    )
    assert "turned `watch` off" in world.json("run", "watch")["error"]["message"]
    listed = world.json("catalog", "list")
    assert (listed["origin"], ids(listed), len(tenant.requests)) == (
        "cache",
        ["new", "summary", "digest"],
        2,
    )


def test_a_static_file_is_enough(world, tenant):
    tenant.routes["/skills.json"] = 200, b"\xef\xbb\xbf" + json.dumps(catalog()).encode()
    world.write("~/.config/skillsight/config.toml", f'[catalog]\nurl = "{tenant.url}/skills.json"')
    assert len(ids(world.json("catalog", "sync"))) == 4
    assert tenant.requests == [("/skills.json", None, None)]


def test_a_socks_proxy_for_other_hosts_is_no_obstacle(world, tenant):
    configure(world, tenant=tenant)
    world.env["https_proxy"] = world.env["https_proxy"].replace("http:", "socks5:")
    assert world.json("catalog", "sync")["origin"] == "network"


NEWER = catalog([item("other")], syncedAt="2026-05-01T00:00:00Z")
FAILURES = {
    "401": (
        (401, {"message": f"Bad token {TOKEN}."}),
        "answered 401 Unauthorized: `Bad token [ACME_TOKEN].`. Check the token",
    ),
    "500": ((500, b"<html>"), "answered 500"),
    "timeout": (lambda handler: handler.server.released.wait(30), "timed out after 2 seconds"),
    "cut off": (lambda handler: handler.reply(200, NEWER, missing=50), "was cut off"),
    "half a body": ((200, json.dumps(NEWER).encode()[:-9]), "not valid JSON"),
    "another tenant": ((200, NEWER | {"tenantId": "rival"}), "for the tenant `rival`, not `acme`"),
    "older": ((200, NEWER | {"syncedAt": "2026-04-01T09:00:00+02:00", "version": "9"}), "older"),
    "lower version": ((200, catalog(version="6")), "older"),
    "another catalog only": ((200, {"data": {"sceneCatalog": NEWER}}), "no `serviceSkillCatalog`"),
    "nothing usable": ((200, NEWER | {"items": [{"id": "x"}]}), "None of its items is usable"),
    "an error under 200": ((200, {"code": 401, "message": f"No {TOKEN}"}), "`No [ACME_TOKEN]`"),
    "too deep": ((200, b"[" * 100_000), "more than 64 levels"),
}


@pytest.mark.parametrize(("answer", "words"), FAILURES.values(), ids=FAILURES)
def test_a_failed_sync_says_why_and_loses_nothing(world, tenant, answer, words):
    configure(world, tenant=tenant, extra="timeout = 2")
    world.run("catalog", "sync")
    before = cache_files(world)[0].read_bytes()
    tenant.routes[BOOTSTRAP] = answer
    result = world.json("catalog", "sync")
    assert words in result["failure"]
    assert (result["origin"], len(ids(result))) == ("cache", 4)
    assert "from the cache" in result["status"]
    assert [file.read_bytes() for file in cache_files(world)] == [before]


def test_without_network_or_cache_the_rest_is_still_there(world, tenant):
    configure(world, tenant=tenant)
    world.run("catalog", "sync")
    path = world.path("~/.config/skillsight/config.toml")
    path.write_text(path.read_text().replace('"acme"', '"other"'))
    ran = world.run("catalog", "sync", "--format", "json")
    assert (ran.status, ran.json["origin"], len(ran.json["items"])) == (1, "none", BUILTINS)


def test_a_project_cannot_name_a_catalog_or_an_agent(world, tenant):
    world.write(".skillsight.toml", f'[catalog]\nurl = "{tenant.url}"\n[agent]\ncommand = ["x"]')
    assert world.json("catalog", "sync")["origin"] == "none"
    assert (
        world.json("run", "write-skill", "--dry-run")["missing"][0]["reason"]
        == "No agent is configured."
    )
    assert tenant.requests == []


def test_a_credential_pasted_into_the_settings_is_not_repeated(world):
    world.write(
        "~/.config/skillsight/config.toml",
        '[agent]\nurl = "http://127.0.0.1:1"\napi_key_env = "sk-123"',
    )
    assert "the name of a variable" in world.findings()[0]["message"]
    assert not any(
        "sk-123" in world.run(*arguments).out
        for arguments in (["check"], ["run", "write-skill", "--dry-run"])
    )


def test_a_bad_item_costs_only_itself(world, tenant):
    bad = [
        item("number", slot("n", defaultValue=3)),
        item("runner", runner="someday"),
        "text",
        item("summary"),
        item("twice", slot("a"), slot("a")),
        item("slip", slot("a", "url", defaultValue="none"), skilKey="x"),
    ]
    path = world.write("catalog.json", json.dumps(catalog([ITEMS[0], *bad])))
    ran = world.run("catalog", "check", path, "--format", "json")
    assert (ran.status, ran.json["usable"]) == (1, 2)
    assert [
        (problem["item"], problem["key"], problem["severity"]) for problem in ran.json["problems"]
    ] == [
        ("number", "slotSchema.0.defaultValue", "error"),
        ("runner", "runnerType", "error"),
        ("items[3]", "", "error"),
        ("summary", "id", "error"),
        ("twice", "slotSchema.1.key", "error"),
        ("slip", "skilKey", "warning"),
        ("slip", "slotSchema.0.defaultValue", "warning"),
    ]
    configure(world, tenant=tenant)
    tenant.publish(json.loads(path.read_text()))
    result = world.json("catalog", "sync")
    assert (ids(result), result["problems"]) == (["summary", "slip"], ran.json["problems"])


def test_local_service_skills_come_last_and_take_no_id(world, tenant):
    configure(world, tenant=tenant)
    world.run("catalog", "sync")
    for name in ("mine", "rival", "broken"):
        world.skill(f".agents/skills/{name}")
    check_findings(
        world,
        """
        === .agents/skills/mine/service.yaml
        \ufeffversion: 1.10\r
        slotSchema:\r
          - {key: reply, type: enum, options: [yes, no], defaultValue: no, required: yes}\r
        === .agents/skills/rival/service.yaml
        «warning service-id-taken|id: summary»
        === .agents/skills/broken/service.yaml
        «warning invalid-service|runerType: instant»
        slotSchema:
          - key: a
            «error invalid-service|type: colour»
          - «error invalid-service|label: No key»
        """,
    )
    result = world.json("catalog", "list")
    assert [item["source"] for item in result["items"]] == ["cloud_catalog"] * 4 + [
        "builtin"
    ] * BUILTINS + ["local_custom"]
    mine = result["items"][-1]
    assert (mine["id"], mine["version"], mine["slots"][0]["default"]) == ("mine", "1.10", "no")
    assert world.json("run", "summary", "topic=a", "--dry-run")["version"] == "3"


def test_nothing_else_runs_under_the_id_of_a_bad_item(world, tenant):
    configure(world, tenant=tenant)
    tenant.publish(catalog([ITEMS[0], item("deploy", runner="someday")], syncedAt="today"))
    world.skill(".agents/skills/deploy")
    world.write(".agents/skills/deploy/service.yaml", "title: Mine")
    result = world.json("catalog", "sync")
    assert (ids(result), ids(result, "local_custom")) == (["summary"], [])
    assert [problem["item"] for problem in result["problems"]][:2] == ["deploy", "syncedAt"]
    assert "is unusable: `runnerType`" in world.json("run", "deploy")["error"]["message"]


def test_what_a_declaration_would_silently_lose_is_reported(world):
    for name in ("mine", "reader"):
        world.skill(f".agents/skills/{name}")
    check_findings(
        world,
        """
        === .agents/skills/mine/service.yaml
        aliases: [ours]
        enabled: false
        «warning invalid-service|defaultExecutorBinding: browser_assist»
        slotSchema:
          - key: a
            «warning invalid-service|default: b»
        usageGuidelines:
          - «warning invalid-service|Tone: dry»
        === .agents/skills/reader/service.yaml
        siteCapabilityBinding:
          «warning invalid-service|adapterName: "{platform}/top"»
          «warning invalid-service|slotArgMap: {topic: q}»
        """,
    )
    assert "`enabled: false`" in world.json("run", "mine")["error"]["hint"]


def test_a_catalog_is_bounded_by_its_size_and_not_by_its_values(world, tenant):
    large = catalog([item(f"item-{number}", slot("topic")) for number in range(10_000)])
    checked = world.json("catalog", "check", world.write("catalog.json", json.dumps(large)))
    assert (checked["usable"], checked["problems"]) == (10_000, [])
    configure(world, tenant=tenant)
    tenant.publish(large)
    assert len(world.json("catalog", "sync")["added"]) == 10_000
    assert world.json("run", "item-9999", "topic=a", "--dry-run")["target"]["id"] == "item-9999"
