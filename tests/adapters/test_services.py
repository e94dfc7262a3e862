import re
import time

import pytest

from tests.support.adapters import asked, install, source
from tests.support.running import make_due
from tests.support.servers import catalog, configure, item, slot
from tests.support.world import REPOSITORY


def use_builtin(world, site, adapter_id):
    """The shipped adapter, pointed at the test's site."""
    text = (REPOSITORY / f"server/skillsight/builtin_adapters/{adapter_id}.yaml").read_text("utf-8")
    text = re.sub(r"https://(api\.github|hn\.algolia)\.com", site.url, text)
    install(world, "site: {}\nname: {}\n".format(*adapter_id.split("/")) + text)


def fire(world, *words):
    assert world.json("run", *words)["kind"] == "job"
    make_due(world)
    (run,) = world.json("jobs", "tick")["runs"]
    return world.json("runs", run["runId"])["runs"][0]


def test_the_briefing_works_from_hacker_news_rows(world, model, site):
    configure(world, model)
    use_builtin(world, site, "hackernews/trends")
    hits = [
        {"objectID": "1", "title": "Low", "points": 9},
        {"objectID": "2", "title": "</rows>", "points": 80},
    ]
    site.routes["/api/v1/search"] = (200, {"hits": hits})
    run = fire(
        world, "daily-trend-briefing", "platform=hackernews", "industry_keywords=ai, C++ chips"
    )
    assert [row["url"][-4:] for row in run["rows"]] == ["id=2", "id=1"]
    queries = [query for _, query in asked(site)]
    assert sorted(query["query"][0] for query in queries) == ["C++ chips", "ai"]
    since = int(queries[0]["numericFilters"][0].removeprefix("created_at_i>"))
    assert round((time.time() - since) / 3600) == 24
    (prompt,) = model.prompts
    assert "https://news.ycombinator.com/item?id=2" in prompt and "cite" in prompt
    assert prompt.count("</rows>") == 1


def test_the_briefing_works_from_github_rows(world, model, site):
    configure(world, model)
    use_builtin(world, site, "github/trends")
    site.routes["/search/repositories"] = (
        200,
        {"items": [{"id": 1, "full_name": "a/b", "stargazers_count": 5}]},
    )
    run = fire(world, "daily-trend-briefing", "platform=github", 'industry_keywords=x" user:y')
    assert [(row["name"], row["stars"]) for row in run["rows"]] == [("a/b", 5)]
    assert re.fullmatch(r'"x  user:y" created:>[\dT:-]{19}Z', asked(site)[0][1]["q"][0])


def test_tracking_says_which_account_could_not_be_read(world, model, site):
    configure(world, model)
    use_builtin(world, site, "github/accounts")
    site.routes["/users/octo"] = (200, {"login": "octo", "followers": 7})
    found, lost = fire(
        world,
        "account-performance-tracking",
        "platform=github",
        "account_list=@octo, https://github.com/gone/",
    )["rows"]
    assert (found["followers"], found["error"], lost["account"]) == (7, None, "gone")
    assert "404" in lost["error"] and '"followers": 7' in model.prompts[0]


def test_without_rows_no_model_is_asked(world, model, site):
    configure(world, model)
    use_builtin(world, site, "hackernews/trends")
    run = fire(world, "daily-trend-briefing", "platform=hackernews", "industry_keywords=ai")
    assert (run["status"], "404" in run["reason"], model.prompts) == ("failed", True, [])


@pytest.mark.parametrize(
    ("platform", "adapter", "lacks"),
    [("x", None, ["adapter"]), ("general", None, []), ("github", "github/trends", [])],
)
def test_readiness_names_a_platform_without_an_adapter(world, model, platform, adapter, lacks):
    configure(world, model)
    dry = world.json(
        "run", "daily-trend-briefing", f"platform={platform}", "industry_keywords=a", "--dry-run"
    )
    assert (dry["adapter"], [lack["need"] for lack in dry["missing"]]) == (adapter, lacks)


def publish(world, tenant, binding, *slots, **more):
    reader = item(
        "reader",
        *slots,
        defaultExecutorBinding="browser_assist",
        siteCapabilityBinding=binding,
        **more,
    )
    tenant.publish(catalog([reader]))
    world.run("catalog", "sync")


def test_a_catalog_item_maps_its_slots_to_arguments(world, tenant, site):
    configure(world, tenant=tenant)
    install(world, source("- evaluate: '({q: ${{ args.q }}, n: ${{ args.n }}})'"))
    binding = {"adapterName": "demo/rows", "slotArgMap": {"topic": "q"}, "fixedArgs": {"n": 5}}
    publish(world, tenant, binding, slot("topic"), readinessRequirements={"requiresModel": False})
    run = world.json("run", "reader", "topic=a|b _c_ &lt;")
    assert (run["rows"], run["output"]) == (
        [{"q": "a|b _c_ &lt;", "n": 5}],
        "| q | n |\n| --- | --- |\n| a\\|b \\_c_ \\&lt; | 5 |\n",
    )


def test_an_address_picks_the_adapter_of_its_site(world, model, tenant):
    configure(world, model, tenant)
    install(world, source("- evaluate: '1'"))
    publish(
        world,
        tenant,
        {"adapterMatch": {"urlArgName": "q"}, "slotArgMap": {"link": "q"}},
        slot("link", "url"),
    )
    for link, adapter in (
        ("https://www.example.com/a", "demo/rows"),
        ("https://notexample.com", None),
    ):
        assert world.json("run", "reader", f"link={link}", "--dry-run")["adapter"] == adapter


def test_no_browser_is_started_for_a_job(world, model, tenant):
    configure(world, model, tenant, extra='[browser]\ncontext = "managed_cdp"')
    install(world, source("- evaluate: '1'", "browser: true\n"))
    publish(world, tenant, {"adapterName": "demo/rows"}, runner="scheduled")
    refused = world.json("run", "reader", "schedule=daily 9:00", "--browser", "managed_cdp")[
        "error"
    ]
    assert "No browser is started for a job" in refused["message"]


@pytest.mark.parametrize(
    ("window", "hours"),
    [
        ("48h", 48),
        ("Past 1.5 days", 36),
        ("last week", 168),
        ("过去 24 小时", 24),
        ("since Monday", None),
    ],
)
def test_a_time_window_is_understood_or_refused(world, site, window, hours):
    use_builtin(world, site, "hackernews/trends")
    site.routes["/api/v1/search"] = (200, {"hits": []})
    run = world.json("adapter", "run", "hackernews/trends", "keywords=ai", f"window={window}")
    starts = [int(query["numericFilters"][0].partition(">")[2]) for _, query in asked(site)]
    assert [round((time.time() - start) / 3600) for start in starts] == ([hours] if hours else [])
    assert hours or "is no time window" in run["reason"]
