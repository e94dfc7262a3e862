"""What lies outside the user's files: a git repository, and one server for all the rest."""

import subprocess

from tests.market.sources import GIT, serve_artifacts
from tests.support.servers import KEY, SCENES, TOKEN
from tests.support.workflows import GATEWAY_TOKEN, PROXY
from tests.support.world import skill_text


def surround(world, server):
    """The same at the recording and in each test, down to the ids of the commits."""
    world.env |= {"ACME_TOKEN": TOKEN, "MODEL_KEY": KEY, "GATEWAY_TOKEN": GATEWAY_TOKEN}
    world.env |= {"TZ": "Europe/Berlin", "SKILLS_API_URL": server.url}
    (world.top / "bin/git").symlink_to(GIT)
    serve_artifacts(server, {name: skill_text(name) for name in ("pdf", "memo", "charts")})
    server.routes["/rows"] = 200, [{"title": "First"}, {"title": "Second"}]
    server.routes[f"{PROXY}/s/crm/people"] = 200, {"people": []}
    server.routes[f"{PROXY}/services"] = 200, {"services": [{"slug": "crm", "name": "CRM"}]}
    server.routes[f"{SCENES}/render/runs"] = (
        200,
        {"code": 200, "data": {"id": "r1", "status": "success"}},
    )
    (world.top / "tools").mkdir()
    git(world, "init", "--initial-branch=main")
    for version in ("One", "Two"):
        for name in ("tables", "notes"):
            world.skill(f"../tools/skills/{name}", body=f"Version {version}.")
        git(world, "add", "--all")
        git(world, "commit", "--message", version)


def git(world, *words):
    identity = {"NAME": "Test", "EMAIL": "test@example.com", "DATE": "2026-01-01T00:00:00Z"}
    env = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in identity.items()
    }
    subprocess.run([GIT, *words], cwd=world.top / "tools", env=env, capture_output=True, check=True)
