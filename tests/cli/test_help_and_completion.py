import shlex
import shutil
import subprocess

import pytest

from skillsight.cli.arguments import build_parser
from tests.support.world import SKILLSIGHT

BASH, FISH, ZSH = map(shutil.which, ("bash", "fish", "zsh"))


def test_every_command_is_in_a_group_and_fits_a_terminal(world):
    page = world.spawn("--help").out
    groups, _, rest = page.partition("More:")
    named = [line.split()[0] for line in groups.splitlines() if line.startswith("  ")]
    assert sorted(named) == sorted(build_parser().commands)
    assert "--version" in rest and max(map(len, page.splitlines())) <= 80


@pytest.fixture
def in_shell(world):
    world.skill(".claude/skills/deploy")
    world.skill("~/.agents/skills/debug")
    world.skill(".claude/skills/trap", name='"de$(echo>harm)"')
    program = world.top / "bin/skillsight"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(SKILLSIGHT)} "$@"\n')
    program.chmod(0o755)

    def run(shell, script):
        env = world.env | {"PATH": f"{program.parent}:/usr/bin:/bin"}
        done = subprocess.run(
            [shell, "-c", script], env=env, capture_output=True, text=True, timeout=60
        )
        assert not world.path("harm").exists()
        return sorted(line.split("\t")[0] for line in done.stdout.splitlines())

    return run


OFFERS = [
    ("unin", ["uninstall"]),
    ("why de", ["debug", "deploy"]),
    ("list --host co", ["codex", "copilot"]),
    ("rule dead-l", ["dead-link"]),
    ("workflow mo", ["mount"]),
]


@pytest.mark.skipif(not BASH, reason="needs bash")
@pytest.mark.parametrize(("typed", "offered"), OFFERS)
def test_bash_completes(in_shell, typed, offered):
    script = (
        f'eval "$(skillsight completion bash)"; COMP_WORDS=(skillsight {typed}); '
        f'COMP_CWORD={len(typed.split())}; _shtab_skillsight; printf "%s\\n" "${{COMPREPLY[@]}}"'
    )
    assert in_shell(BASH, script) == offered


@pytest.mark.skipif(not FISH, reason="needs fish")
def test_fish_completes(in_shell):
    script = "skillsight completion fish | source; complete -C 'skillsight why de'"
    assert in_shell(FISH, script) == ["debug", "deploy"]


@pytest.mark.skipif(not ZSH, reason="needs zsh")
def test_zsh_completes_with_the_skills_of_the_moment(world, in_shell):
    later = world.path(".claude/skills/triage")
    script = f"""
    zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'autoload -U compinit; compinit -u -D; eval "$(skillsight completion zsh)"'
    zpty -w shell 'mkdir {later}; echo >{later}/SKILL.md'
    zpty -w shell $'skillsight why tri\\t\\C-aecho GOT\\$\\$ '
    zpty -r shell seen '*GOT[0-9]*\n'; print -r -- ${{seen##*GOT<-> }}
    """
    assert in_shell(ZSH, script)[-1].strip() == "skillsight why triage"
