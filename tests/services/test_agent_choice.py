import os
import pty
import subprocess
import tomllib

from tests.support.world import SKILLSIGHT

SETTINGS = "~/.config/skillsight/config.toml"


def install(world, program):
    world.write(world.top / "bin" / program, "#!/bin/sh\necho Done.\n").chmod(0o755)


def test_a_choice_replaces_the_old_agent_alone_and_can_be_undone(world):
    install(world, "codex")
    before = (
        '# Mine\nmode = "plan"\n[agent]\nurl = "http://127.0.0.1:1"\nmodel = "m"\ntimeout = 9\n'
    )
    world.write(SETTINGS, before)
    assert [found["preset"] for found in world.json("agent")["found"]] == ["codex"]
    assert world.json("agent", "codex")["agent"] == "codex"
    assert world.read(SETTINGS).startswith('# Mine\nmode = "plan"\n')
    assert tomllib.loads(world.read(SETTINGS))["agent"] == {"preset": "codex", "timeout": 9}
    world.run("undo", "--yes")
    assert world.read(SETTINGS) == before


def test_a_wrong_name_and_broken_settings_change_nothing(world):
    world.write(SETTINGS, "[agent")
    assert "`codex`" in world.json("agent", "codx")["error"]["hint"]
    assert world.json("agent", "codex")["error"]["code"] == "conflict"
    assert world.read(SETTINGS) == "[agent"


def test_at_a_terminal_a_run_offers_an_agent_before_it_asks_for_slots(world):
    install(world, "pi")
    world.run("trust")
    leader, follower = pty.openpty()
    os.write(leader, b"7\n1\nhttps://example.org/v\n")
    done = subprocess.run(
        [*SKILLSIGHT, "run", "video-dubbing-language"],
        stdin=follower,
        cwd=world.project,
        env=world.env,
        capture_output=True,
        text=True,
        timeout=90,
    )
    os.close(leader), os.close(follower)
    assert done.stderr.index("Runs use pi") < done.stderr.index("Video (")
    assert tomllib.loads(world.read(SETTINGS)) == {"agent": {"preset": "pi"}}
    assert len(world.json("runs")["runs"]) == 1
