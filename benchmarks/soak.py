"""One server through 10,000 edits and 500 runs. Nothing that it holds should grow: `make soak`."""

import os
import sys
import tempfile
from pathlib import Path

from lsp_client import Client, at
from make_workspace import make_bench
from many_skills import SKILLSIGHT

ROUNDS, EDITS, RUNS = 5, 2000, 100


def command(client: Client, name: str, argument: dict) -> dict:
    reply, _ = client.request(
        "workspace/executeCommand", {"command": name, "arguments": [argument]}
    )
    return reply["result"]


def edit(client: Client, file: Path, text: str, version: int) -> None:
    """Every edit has a new misspelt name, and every hundredth is saved."""
    uri, changed = file.as_uri(), f"{text}\nSee /name-{version}x and [it](gone-{version}.md).\n/"
    client.change(uri, changed, version)
    client.request("textDocument/completion", at(uri, changed.count("\n"), 1))
    if version % 100 == 0:
        file.write_text(changed)


def run(client: Client) -> None:
    command(client, "skillsight.run", {"target": {"kind": "skill", "id": "write-skill"}})
    ended, _ = client.wait_for(
        lambda news: (
            news.get("method") == "skillsight/runUpdated" and news["params"]["run"]["finishedAt"]
        )
    )
    if ended["params"]["run"]["status"] != "success":
        sys.exit(ended["params"]["run"]["reason"])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        workspace, settings = Path(scratch, "project"), Path(scratch, ".config/skillsight")
        make_bench(workspace, 100)
        settings.mkdir(parents=True)
        (settings / "config.toml").write_text('[agent]\ncommand = ["cat"]')
        file = min(workspace.glob(".claude/skills/*/SKILL.md"))
        env = {"HOME": scratch, "PATH": "/usr/bin:/bin"}
        with Client([SKILLSIGHT, "serve"], workspace, env=env) as client:
            client.initialize()
            client.open(file.as_uri(), text := file.read_text())
            command(client, "skillsight.trust", {})
            print("| Edits | Runs | Memory | Threads | Open files |\n|---|---|---|---|---|")
            for done in range(1, ROUNDS + 1):
                for version in range(EDITS):
                    edit(client, file, text, done * EDITS + version)
                for _ in range(RUNS):
                    run(client)
                client.settle()
                threads, files = (
                    len(os.listdir(f"/proc/{client.process.pid}/{kind}")) for kind in ("task", "fd")
                )
                memory = client.memory_mb("VmRSS")
                print(
                    f"| {done * EDITS:,} | {done * RUNS} | {memory:.1f} MB | {threads} | {files} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
