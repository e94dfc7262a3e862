"""The overview and the page of `why` in a real Neovim, by their keys."""

import re

import pytest

from tests.e2e.editor_scene import install_server
from tests.e2e.neovim import neovim
from tests.support.world import skill_text
from tests.switching.test_agents import offered, users_files

LINES = "vim.api.nvim_buf_get_lines(0, 0, -1, true)"
ROW = f"vim.iter({LINES}):map(function(line) return (line:gsub(' +', ' ')) end):find(...)"


@pytest.fixture
def nvim(world):
    install_server(world.top / "bin")
    world.write("~/.codex/config.toml", "# Mine.\n")
    world.skill(".agents/skills/deploy", "Ships *all* of `main` [now].")
    world.link(".claude/skills/deploy", "../../.agents/skills/deploy")
    world.skill(".claude/skills/release", "Tags a version.", body="Run /deploy first.")
    with neovim(world) as editor:
        yield editor


def row(nvim, text):
    """Wait for a line of the current buffer, with single spaces."""
    nvim.until(ROW, text)


def press(nvim, line, keys):
    nvim.lua("vim.fn.cursor(1, 1); assert(vim.fn.search(..., 'c') > 0)", line)
    nvim.command(f'exe "normal {keys}"')


def test_skills_are_found_switched_and_brought_back(nvim, world):
    before = users_files(world)
    nvim.command("Skillsight status")
    row(nvim, "! release loaded missing")
    page = nvim.get("screen()")
    assert re.search(r"Claude Code .* of 30,000 characters, \d+%\n  \[█+.*·+\]", page)
    assert (page.index("! release") < page.index("✓ deploy"), "`" in page) == (True, False)

    press(nvim, "✓ deploy", "d")
    assert "“deploy” is called by “release”." in nvim.agree_to("Codex no longer loads")
    row(nvim, "- deploy off off")
    assert nvim.get("vim.fn.getline('.')").startswith("- deploy")
    assert offered(world, "claude-code") == {"release"}
    nvim.command("normal u")
    nvim.agree_to("Undo: Disable")
    row(nvim, "✓ deploy loaded loaded")
    assert users_files(world) == before

    nvim.command("normal a")
    nvim.answer("Agent", "Claude Code")
    row(nvim, " Skill Claude Code")
    press(nvim, "✓ deploy", "Vjm")
    nvim.agree_to("Hide “deploy” and “release” in Claude Code")
    nvim.until("screen():find('release +hidden')")
    assert (offered(world, "claude-code"), offered(world, "codex")) == (set(), {"deploy"})
    press(nvim, " release", "e")
    nvim.agree_to("Enable “release” in Claude Code")
    row(nvim, "✓ release loaded")

    press(nvim, "^Claude Code", "\\<CR>")
    row(nvim, " Skill Claude Code Codex")
    nvim.command("normal s")
    nvim.answer("Search", "TAGS version")
    assert " deploy " not in nvim.shows("1 of 2 match “TAGS version”").partition("\nSkills")[2]
    nvim.command('exe "normal \\<CR>"')
    assert nvim.get("vim.fn.expand('%:.')") == ".claude/skills/release/SKILL.md"

    nvim.command("Skillsight disable release --shared --host=claude-code")
    nvim.agree_to("Teammates get it once you commit it.")
    nvim.says("Done: Disable “release”")
    assert '"release": "off"' in world.read(".claude/settings.json")
    assert nvim.completions("Skillsight enable deploy --host=co") == ["--host=codex"]


def test_the_cures_and_a_new_skill(nvim, world):
    world.skill(".agents/skills/tidy", "Sweeps floors.", body="Old.")
    world.skill(".claude/skills/tidy", "Sweeps floors.", body="New `broom`.")
    world.write(".agents/skills/marked/SKILL.md", "\ufeff" + skill_text("marked"))
    world.skill("skills/gift", "Wraps presents.")
    nvim.command("Skillsight status")
    assert "gift  published" in nvim.shows("tidy  copies differ").partition("\nPublished")[2]
    press(nvim, "^Apply the safe fixes", "\\<CR>")
    nvim.agree_to("Mend what is safe")
    nvim.says("Mended")
    assert world.read(".agents/skills/marked/SKILL.md").startswith("---")

    press(nvim, "! release", "c")
    nvim.answer("Cures", "Codex")
    nvim.agree_to(".agents/skills/release")
    row(nvim, "✓ release loaded loaded")
    nvim.command("normal U")
    differing = nvim.shows("The copies of “tidy” differ.")
    assert "New `broom`." in differing
    number = re.search(r"(\d)\. \.claude/skills/tidy", differing)[1]
    nvim.command(f"normal g{number}")
    nvim.agree_to("Unify")
    row(nvim, "✓ tidy loaded loaded")
    assert "broom" in world.read(".agents/skills/tidy/SKILL.md")

    nvim.command("normal o")
    nvim.answer("Name", "fresh")
    nvim.answer("What it does", "Greets people.")
    nvim.answer("Put it", "in this project")
    nvim.shows('description: "Greets people."')
    nvim.until("screen():find('fresh +loaded +loaded')")


def test_why_links_its_files_follows_changes_and_outlasts_a_restart(nvim, world):
    nvim.command("Skillsight why deploy")
    page = nvim.shows("Ships *all* of `main` [now].")
    assert not re.search(r"\\|\]\(|\*\*|^#|`project", page, re.M)
    world.run("disable", "deploy", "--host", "codex", "--yes")
    nvim.shows("- Codex: disabled. It is turned off in ~/.codex/config.toml.")
    nvim.command("mksession ~/session.vim")
    press(nvim, "\\~/.codex/config", "\\<CR>")
    assert nvim.get("vim.fn.expand('%:p')") == str(world.path("~/.codex/config.toml"))

    with neovim(world) as later:
        later.command("source ~/session.vim")
        later.shows("- Codex: disabled.")
        world.path(".claude/skills/deploy").unlink()
        world.path(".agents/skills/deploy/SKILL.md").unlink()
        later.shows("No skill is called “deploy”.")


def test_many_skills_fit_a_narrow_window(nvim, world):
    for number in range(300):
        world.skill(f"~/.agents/skills/{'long-' * 9}{number}", f"Does task {number}.")
    world.write("~/.claude/skills/zip/SKILL.md", skill_text("zip", "Packs. " * 300))
    nvim.command("Skillsight status")
    row(nvim, " Skill Claude Code Codex")
    nvim.command("vnew | wincmd p | vertical resize 40")
    row(nvim, " Skill Verdict")
    rows = [line for line in nvim.get(LINES) if re.match("[!✓] ", line)]
    assert (len(rows), max(map(len, rows)) <= nvim.get("vim.fn.winwidth(0)")) == (303, True)
    assert [line.split()[1:] for line in rows[:2]] == [["release", "missing"], ["zip", "missing"]]
