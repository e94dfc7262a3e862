"""The real git, in a world's project, with none of the developer's settings."""

import subprocess

from tests.market.sources import GIT


def git(world, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    command = [GIT, *identity, "-c", "init.defaultBranch=main", *words]
    done = subprocess.run(command, cwd=world.project, env={}, capture_output=True, check=True)
    return done.stdout.decode()


def commit_all(world):
    git(world, "add", "--all")
    git(world, "commit", "--quiet", "--allow-empty", "--message", "Change")
    return git(world, "rev-parse", "HEAD").strip()
