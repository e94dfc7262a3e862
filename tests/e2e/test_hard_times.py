"""A read-only home, a full disk and no file watches, each for real, in a namespace of its own."""

import subprocess

from tests.support.servers import configure
from tests.support.world import SKILLSIGHT, skill_text


def after(world, setup):
    """The command line, once a shell has prepared its namespace."""
    world.env["PATH"] = "/usr/bin:/bin"
    return [
        "/usr/bin/unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-ec",
        f'{setup}; exec "$@"',
        "sh",
        *SKILLSIGHT,
    ]


def run(world, setup, *arguments):
    done = subprocess.run(
        [*after(world, setup), *arguments], env=world.env, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


DIGEST = "find . -type f ! -name filler ! -path '*/running/*' -exec md5sum {} + | sort"
READ_ONLY = "mount --bind ~ ~; mount -o remount,bind,ro ~"


async def test_a_read_only_home(world, editor, model, tenant):
    configure(world, model, tenant)
    world.skill("~/.claude/skills/demo")
    for words in (
        "check",
        "list",
        "why demo",
        "runs",
        "jobs",
        "adapter list",
        "run demo --dry-run",
    ):
        assert (words, run(world, READ_ONLY, *words.split())[0]) == (words, 0)
    for words in ("trust", "run demo", "catalog sync", "mode plan --user"):
        status, said = run(world, READ_ONLY, *words.split())
        assert (words, status, "Read-only file system" in said) == (words, 1, True)
    editor.command = after(world, READ_ONLY)
    await editor.start(options={"plugin": True})
    assert (await editor.ask("skillsight/load", {"name": "demo"}))["body"]
    await editor.until(
        lambda: any(method == "skillsight/catalogSynced" for method, _ in editor.notifications)
    )


def test_a_full_disk_loses_nothing(world, model):
    def full(folder):
        """Run on a small, filled copy of the folder, and exit with 0 if no file has changed."""
        kept = world.top / "kept"
        return (
            f"cp -a {folder} {kept}; mount -t tmpfs -o size=1m none {folder}; "
            f"cp -a {kept}/. {folder}; cd {folder}; {DIGEST} > {kept}.before; "
            f"cat /dev/zero > filler 2>&- || true; rm -r {kept}; "
            f'(cd {world.project}; "$@") || true; {DIGEST} | diff {kept}.before -; exit'
        )

    configure(world, model)
    world.write(".codex/skills/demo/SKILL.md", "\ufeff" + skill_text("demo"))
    world.run("trust")
    for folder, words in (
        (world.project, "check --fix"),
        (world.project, "mode plan"),
        (world.project, "new other"),
        (world.home, "run write-skill"),
        (world.home, "trust --revoke"),
    ):
        unchanged, said = run(world, full(folder), *words.split())
        assert (unchanged, "space" in said) == (0, True), said
    assert model.prompts == []


async def test_running_out_of_file_watches_is_said_and_survived(world, editor):
    for index in range(50):
        world.skill(f".claude/skills/s{index}")
    editor.command = after(world, "echo 20 > /proc/sys/user/max_inotify_watches")
    await editor.start()
    await editor.until(lambda: editor.client.messages)
    assert "no file watches left" in editor.client.messages.pop().message
    world.skill(".claude/skills/late")
    await editor.ask("skillsight.reload", {"target": "skills"})
    assert (await editor.ask("skillsight/load", {"name": "late"}))["name"] == "late"
