"""Take turns with the `skills` package, in a network namespace with only loopback."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from skillsight_model.market.files import File
from skillsight_model.market.hashes import computed_hash
from tests.conformance.oracle.isolation import enable_loopback
from tests.market.sources import GIT, Repository, contents, serve_artifacts, serve_folders, tar
from tests.support.servers import Server
from tests.support.world import REPOSITORY, World, skill_text

NODE = REPOSITORY / ".tools/node/bin/node"
SKILLS = REPOSITORY / ".tools/skills/node_modules/skills/bin/cli.mjs"
AGENTS = "--agent", "claude-code", "codex"
NAMES = ["archived", "listed", "local", "pdf"]


class Project:
    """With one skill from each kind of source."""

    def __init__(self, top):
        self.world, self.site, self.repository = World(top), Server(), Repository(top / "r.git")
        (top / "bin/git").symlink_to(GIT)
        self.world.env |= {"DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
        self.world.env |= dict.fromkeys(("SKILLS_API_URL", "SKILLS_DOWNLOAD_URL"), self.site.url)
        self.world.write("~/.claude/settings.json", "{}")
        self.sources = [
            self.repository.url,
            *(self.site.url + suffix for suffix in ("/new", "/old")),
            "../local",
        ]
        self.world.skill("../local")
        # `skills` hashes this link and this file otherwise than it installs them.
        self.repository.commit({"LICENSE": "Free.", "skills/pdf/references/a.md": "A"})
        (self.repository.folder / "skills/pdf/LICENSE").symlink_to("../../LICENSE")
        self.publish("One.")

    def publish(self, body):
        pdf, archived, listed = (
            skill_text(name, body=body) for name in ("pdf", "archived", "listed")
        )
        self.repository.commit({"skills/pdf/SKILL.md": pdf, "skills/pdf/metadata.json": body})
        serve_artifacts(
            self.site, {"archived": tar(("SKILL.md", archived), ("a/b.md", "B"))}, "/new"
        )
        serve_folders(self.site, {"listed": {"SKILL.md": listed, "a.md": "A"}}, "/old")

    def skills(self, *words):
        done = subprocess.run(
            [NODE, SKILLS, *words],
            cwd=self.world.project,
            env=self.world.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def skillsight(self, *words, status=0):
        ran = self.world.spawn(*words, "--format", "json")
        assert ran.status == status, ran
        return ran.json["skills"]

    def states(self, *words):
        found = self.skillsight("outdated", *words)
        return [skill["state"] + " edited" * skill["modified"] for skill in found]

    def bodies(self, root=".agents/skills"):
        return [self.world.read(f"{root}/{name}/SKILL.md").split()[-1] for name in NAMES]

    def lock(self, path="skills-lock.json"):
        """Without what only Skillsight writes, and without times."""
        left_out = ("commit", "skillsight", "installedAt", "updatedAt")
        entries = json.loads(self.world.read(path))["skills"]
        return {
            name: {k: v for k, v in entries[name].items() if k not in left_out} for name in entries
        }

    def clear(self, *names):
        for path in map(self.world.path, names):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def versions(body):
    return [body, body, "Body.", body]


def theirs_then_ours(project):
    for source in project.sources:
        project.skills("add", source, *AGENTS, "--yes")
    listed = project.skillsight("list", "--host", "codex")
    assert [skill["name"] for skill in listed] == NAMES, listed
    assert project.states() == ["current"] * 4

    project.publish("Two.")
    assert project.states() == ["outdated", "outdated", "current", "outdated"]
    project.clear(".agents/skills/pdf")
    project.skillsight("install", "--skill", "pdf", "--yes")
    assert project.bodies() == versions("One.")
    project.world.write(".agents/skills/pdf/mine.md", "Mine.\n")
    *_, skipped = project.skillsight("update", "--yes", status=1)
    assert skipped["diff"].endswith("@@ -0,0 +1 @@\n+Mine.\n") and "Two" not in skipped["diff"]
    project.clear(".agents/skills/pdf/mine.md")
    project.skillsight("update", "--yes")
    assert project.bodies() == project.bodies(".claude/skills") == versions("Two.")

    before = contents(project.world.project)
    project.clear(".agents", ".claude")
    project.skillsight("install", "--yes")
    assert contents(project.world.project) == before


def ours_then_theirs(project):
    for source in project.sources:
        project.skillsight("install", source, "--yes")
    ours, text = project.lock(), project.world.read("skills-lock.json")
    assert sorted(skill["name"] for skill in json.loads(project.skills("list", "--json"))) == NAMES
    project.skills("update", "--project", "--yes")
    assert project.world.read("skills-lock.json") == text, "It took something for outdated."

    project.clear(".agents", ".claude")
    project.skills("experimental_install")
    assert project.bodies() == versions("One.")
    assert project.lock() == ours, (project.lock(), ours)

    project.world.write("skills-lock.json", text)
    project.publish("Two.")
    project.skills("update", "--project", "--yes")
    assert project.bodies() == versions("Two.")
    assert project.states() == ["current"] * 4


def copies(project):
    """For one agent `skills` makes only a copy in that agent's folder."""
    project.skills("add", project.sources[0], "--agent", "claude-code", "--yes")
    project.skills("add", project.sources[1], *AGENTS, "--copy", "--yes")
    project.skills("add", "../local", *AGENTS, "windsurf", "--yes")
    assert project.world.path(".windsurf/skills/local").is_symlink()
    project.skillsight("uninstall", "local", "--yes")
    project.publish("Two.")
    mine = project.world.write(".claude/skills/pdf/mine.md")
    assert [skill["action"] for skill in project.skillsight("update", "-y", status=1)] == [
        "update",
        "skip",
    ]
    mine.unlink()
    project.skillsight("update", "--yes")
    texts = [text for path, text in contents(project.world.project).items() if "SKILL" in path]
    assert len(texts) == 4 and all("Two." in text for text in texts), texts
    project.skillsight("uninstall", "pdf", "archived", "--yes")
    assert list(contents(project.world.project)) == ["skills-lock.json"]


def at_home(project):
    path = "~/.agents/.skill-lock.json"
    for source in project.sources[1:]:
        project.skills("add", source, *AGENTS, "--global", "--yes")
    theirs = project.lock(path)
    assert project.states("--global") == ["current"] * 3
    project.publish("Two.")
    # The global lock has no hash of an archive's files, so nothing shows that they are untouched.
    assert project.states("--global") == ["outdated edited", "outdated", "current"]
    project.publish("One.")
    project.skillsight("uninstall", *theirs, "--global", "--yes")
    for source in project.sources[1:]:
        project.skillsight("install", source, "--global", "--yes")
    assert project.lock(path) == theirs, (project.lock(path), theirs)
    project.publish("Two.")
    project.skills("update", "--global", "--yes")
    assert "Two." in project.world.read("~/.claude/skills/archived/SKILL.md")
    assert project.states("--global") == ["current"] * 3


def file_order(project):
    """The hash depends on the order in which JavaScript puts the names."""
    letters, chance = "aAbBeEzZ019 _-.,+()@#~$éÉèêüÜñçøßийЙкя中文表あカ한α", random.Random(1)
    names = {"".join(chance.choices(letters, k=chance.randint(1, 4))) + "x" for _ in range(900)}
    files = dict.fromkeys(names, "") | {"SKILL.md": skill_text("local")}
    for name, text in files.items():
        project.world.write(f"../local/{name}", text)
    project.skills("add", "../local", *AGENTS, "--yes")
    ours = computed_hash({name: File(text.encode()) for name, text in files.items()})
    assert project.lock()["local"]["computedHash"] == ours


TRIALS = {
    trial.__name__: trial
    for trial in (theirs_then_ours, ours_then_theirs, copies, at_home, file_order)
}

if __name__ == "__main__":
    enable_loopback()
    TRIALS[sys.argv[2]](Project(Path(sys.argv[1]).resolve()))
