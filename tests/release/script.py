"""What the recorder has a release do. A recording keeps its own copy of the requests."""

import subprocess
import sys

from tests.release.surroundings import git
from tests.support.workflows import saying

USER_FILES = """
    === ~/.config/skillsight/config.toml
    hosts = ["claude-code", "codex", "opencode", "cursor", "bitfun"]
    roots = ["~/more"]
    [agent]
    url = "<server>/v1"
    model = "m"
    api_key_env = "MODEL_KEY"
    timeout = 60
    [catalog]
    url = "<server>"
    tenant = "acme"
    token_env = "ACME_TOKEN"
    timeout = 30
    [browser]
    context = "managed_cdp"
    program = "no-browser"
    [gateway]
    url = "<server>"
    token_env = "GATEWAY_TOKEN"
    timeout = 30
    [serve]
    token_env = "SKILLSIGHT_SERVE_TOKEN"
    [[markets]]
    kind = "well-known"
    url = "<server>"
    === .skillsight.toml
    root_order = [".agents", ".claude"]
    [rules]
    dead-link = "error"
    === ~/more/extra/SKILL.md
    ---
    name: extra
    description: Lies in a configured root.
    ---
    Body.
    === ~/.claude/skills/deploy/SKILL.md
    ---
    name: deploy
    description: Deploys my way.
    ---
    Body.
    === .claude/skills/deploy/SKILL.md
    ---
    name: deploy
    description: Deploys the project.
    ---
    Deploy $ARGUMENTS. See [the steps](steps.md) and [the plan](plan.md).
    === .claude/skills/deploy/steps.md
    Steps.
    === .codex/skills/triage/SKILL.md
    ---
    name: triage
    description: Sorts issue #12 and others.
    ---
    Body.
    === .claude/skills/demo/SKILL.md
    ---
    name: demo
    description: Ships workflows.
    ---
    Body.
    === .claude/skills/demo/workflows/asks.yaml
    name: asks
    steps:
    - {id: sure, type: human_approval, parameters: {prompt: Sure}}
    === ~/catalog.json
    {"version": "1", "tenantId": "acme", "syncedAt": "2026-04-01T08:00:00Z", "items": []}
"""
ADAPTER = """\
site: demo
name: {name}
domain: example.com
browser: false
args:
  limit: {{type: int, default: 5}}
pipeline:
  - fetch: <server>/rows
  - limit: ${{{{ args.limit }}}}
"""
_KILLED_AT_THE_LOCK = """
import os, sys
from skillsight.cli.main import run
def kill(event, details):
    if event == "os.rename" and str(details[1]).endswith("skills-lock.json"):
        os._exit(9)
sys.addaudithook(kill)
run()
"""


def use(world, server):
    """Leave all that a user can have stored, and last an update that was killed half way."""

    def run(line, status=0):
        ran = world.run(*line.split())
        assert ran.status == status, (line, ran)

    world.unpack(USER_FILES.replace("<server>", server.url))
    for name in ("rows", "second", "third"):
        text = ADAPTER.format(name=name).replace("<server>", server.url)
        world.write(f"~/adapters/{name}.yaml", text)
    for line in (
        "trust",
        "mode plan --explicit deploy",
        "mode debug --user --enable group:review",
        "catalog sync",
        "import ../home/adapters --only demo/rows",
        "import ../home/adapters --only demo/second",
        "adapter run demo/rows",
        "run summary topic=bees",
        "run digest topic=ants",
        "run watch topic=wasps",
    ):
        run(line)
    for job in world.json("jobs")["jobs"]:
        run(f"jobs now {job['jobId']}")
    run(f"jobs pause {job['jobId']}")
    for output in ("first", "second"):
        world.write(".claude/skills/demo/workflows/flow.yaml", saying(output))
        run("workflow mount demo --yes")
        run(f"workflow bind flow --service {output}")
    run("workflow bind asks")
    run("workflow expose first --slug front")
    run("workflow run flow")
    run("workflow run asks", status=1)
    _install(world, server, run)


def _install(world, server, run):
    run(f"install {server.url} --skill pdf --yes")
    run(f"install {server.url} --skill memo --global --yes")
    git(world, "checkout", "--quiet", "-B", "main", "HEAD~")
    run(f"install {(world.top / 'tools').as_uri()} --yes")
    older_lock = world.read("skills-lock.json")
    git(world, "merge", "main@{1}")
    run("update tables --yes")
    world.write("skills-lock.json", older_lock)  # As a pull would. Only the receipt can tell.
    command = [sys.executable, "-c", _KILLED_AT_THE_LOCK, "update", "notes", "--yes"]
    killed = subprocess.run(command, cwd=world.project, env=world.env, capture_output=True)
    assert killed.returncode == 9, killed


_STORED = [
    *("runs", "runs $runId", "jobs", "adapter list", "catalog list", "mode", "workflow status"),
    *("outdated --offline", "outdated --offline --global", "list"),
    *("adapter run demo/second limit=1", "adapter rollback", "adapter search demo"),
    *("workflow list", "workflow run flow", "jobs tick", "install --yes", "outdated"),
]
_COMMANDS = [
    *("check", "check .codex --host codex", "check --format sarif", "check --diff", "check --fix"),
    *("rule", "rule dead-link", "list --host claude-code", "list --mode plan", "why deploy"),
    *("why absent", "list --absent", "show deploy now", "show deploy --host claude-code"),
    *("listing --mode plan", "mode plan", "mode --disable extra", "mode --reset extra"),
    *("new fresh --description Fresh", "new mine --user", "link triage --host claude-code"),
    *("catalog sync", "catalog check ../home/catalog.json", "run summary topic=x --dry-run"),
    *("run summary topic=x tone=warm", "run summary", "run deploy now", "runs cancel $runId"),
    *("run render topic=x", "run render topic=x --yes", "run digest topic=x", "jobs now $jobId"),
    *("jobs pause $jobId", "jobs resume $jobId", "jobs remove $jobId"),
    *("import ../home/adapters --dry-run", "import ../home/adapters --all --yes"),
    *("adapter remove demo/third", "search pdf --limit 5", "install <server> --list"),
    *("install <server> -s charts --dry-run", "install <server> -s charts"),
    *("install <server> -s charts -y", "update notes --yes", "uninstall pdf --yes"),
    *("uninstall memo --global --yes", "workflow unbind asks", "workflow run asks --yes"),
    *("workflow unmount asks", "workflow mount demo --dry-run", "workflow mount demo"),
    *("workflow mount demo --yes", "workflow bind flow", "workflow expose flow --slug back"),
    *("workflow expose flow --revoke", "workflow run flow --dry-run", "workflow answer absent"),
    *("workflow run flow --schedule 'daily 09:00'", "workflow remote"),
    *("workflow remote crm --path /people", "trust --revoke", "run deploy", "trust"),
]


def _target(kind, name, **more):
    return {"target": {"kind": kind, "id": name}} | more


_PROJECT, _HOME = "file://<top>/project", "file://<top>/home"
_CHARTS = {"source": "<server>", "names": ["charts"]}
_OPERATIONS = [
    ("skillsight/skills", {"host": "codex"}),
    ("skillsight/why", {"name": "deploy"}),
    ("skillsight.reload", {"target": "all"}),
    ("skillsight/check", {"uris": [f"{_PROJECT}/.codex"], "host": "codex"}),
    ("skillsight.fix", {"dryRun": True}),
    ("skillsight.fix", {}),
    ("skillsight/rules", {"code": "dead-link"}),
    ("skillsight/listing", {"mode": "plan"}),
    ("skillsight/load", {"name": "deploy", "arguments": "now", "caller": "user"}),
    ("skillsight/readFile", {"uri": f"{_PROJECT}/.claude/skills/deploy/steps.md"}),
    ("skillsight/modes", {}),
    ("skillsight.setMode", {"mode": "debug", "scope": "session"}),
    ("skillsight.override", {"target": "extra", "availability": "disabled", "scope": "project"}),
    ("skillsight.new", {"name": "fresh", "description": "Fresh.", "scope": "project"}),
    ("skillsight.link", {"name": "triage", "host": "claude-code"}),
    ("skillsight.open", {"name": "fresh"}),
    ("skillsight.catalogSync", {}),
    ("skillsight/services", {}),
    ("skillsight/checkCatalog", {"uri": f"{_HOME}/catalog.json"}),
    ("skillsight/checkSlots", {"id": "summary", "slots": {"tone": "loud"}}),
    ("skillsight.run", _target("service", "summary", slots={"topic": "x"}, dryRun=True)),
    ("skillsight.run", _target("service", "render", slots={"topic": "x"})),
    ("skillsight.run", _target("service", "render", slots={"topic": "x"}, confirmed=True)),
    ("skillsight.run", _target("skill", "deploy", text="now")),
    ("skillsight.openRun", {"runId": "$runId"}),
    ("skillsight.run", _target("service", "digest", slots={"topic": "x"})),
    ("skillsight.runJob", {"jobId": "$jobId"}),
    ("skillsight.changeJob", {"jobId": "$jobId", "action": "remove"}),
    ("skillsight/jobs", {}),
    ("skillsight/adapters", {"query": "demo"}),
    ("skillsight.runInWindow", _target("adapter", "demo/rows", dryRun=True)),
    ("skillsight.import", {"uri": f"{_HOME}/adapters", "all": True, "dryRun": True}),
    (
        "skillsight.import",
        {"uri": f"{_HOME}/adapters", "all": True, "confirmed": True, "digest": "$digest"},
    ),
    ("skillsight.changeAdapters", {"action": "remove", "id": "demo/third"}),
    ("skillsight.search", {"query": "pdf", "limit": 5}),
    ("skillsight.browse", {"source": "<server>"}),
    ("skillsight.install", _CHARTS | {"dryRun": True}),
    ("skillsight.install", _CHARTS | {"confirmed": True, "planId": "$planId"}),
    ("skillsight.outdated", {"scope": "project"}),
    ("skillsight.update", {"names": ["notes"]}),
    ("skillsight.update", {"names": ["notes"], "confirmed": True}),
    ("skillsight.uninstall", {"names": ["pdf"], "dryRun": True}),
    ("skillsight.uninstall", {"names": ["pdf"], "confirmed": True, "planId": "$planId"}),
    ("skillsight.unbindWorkflow", {"service": "asks"}),
    ("skillsight.unmountWorkflow", {"id": "asks"}),
    ("skillsight.mountWorkflows", {"skill": "demo"}),
    ("skillsight.mountWorkflows", {"skill": "demo", "confirmed": True}),
    ("skillsight.bindWorkflow", {"id": "flow", "service": "third"}),
    ("skillsight.exposeWorkflow", {"service": "third", "slug": "back"}),
    ("skillsight/workflows", {"id": "flow"}),
    ("skillsight.run", _target("workflow", "asks", text="draft")),
    ("skillsight.answerRun", {"runId": "$runId", "approved": True}),
    ("skillsight.cancelRun", {"runId": "$runId"}),
    ("skillsight/runs", {"limit": 1}),
    ("skillsight/remoteServices", {}),
    ("skillsight.callRemote", {"slug": "crm", "path": "/people"}),
    ("skillsight.trust", {"revoke": True}),
    ("skillsight.run", _target("skill", "deploy")),
]
_TOOLS = [
    ("list_skills", {}),
    ("load_skill", {"name": "deploy", "arguments": "now"}),
    ("read_skill_file", {"name": "deploy", "path": "steps.md"}),
    ("start_workflow", {"workflow_id": "flow", "input": "x"}),
    ("read_workflow_run", {"run_id": "$runId"}),
    ("start_workflow", {"workflow_id": "flow", "revision": "$revision"}),
    ("load_skill", {"name": "absent"}),
]
_ROUTES = [
    ("POST", "/first/invoke/chat:stream", {"prompt": "x"}),
    ("POST", "/absent/invoke/chat:stream", {"prompt": "x"}),
    ("POST", "/asks/invoke/chat", {"payloadJson": '{"prompt": "x"}'}),
    ("GET", "/asks/runs/$runId", None),
    ("POST", "/asks/runs/$runId:signal", {}),
    ("POST", "/asks/runs/$runId:resume", {"stepId": "sure", "approved": True}),
    ("POST", "/asks/invoke/chat", {"payloadBase64": "eyJwcm9tcHQiOiAieCJ9"}),
    ("POST", "/asks/runs/$runId:stop", {}),
]
CONVERSATIONS = {
    "stored": ("command_line", _STORED),
    "commands": ("command_line", _COMMANDS),
    "operations": ("language_server", _OPERATIONS),
    "tools": ("mcp", _TOOLS),
    "routes": ("http", _ROUTES),
}
"""Each starts from the stored files, and goes through one front door."""
