import json
import subprocess

from tests.support.world import REPOSITORY, SKILLSIGHT

NVIM = REPOSITORY / ".tools/nvim/bin/nvim"

SCRIPT = """
vim.lsp.config('skillsight', { cmd = vim.json.decode(arg[1]), filetypes = { 'markdown' },
root_markers = { '.git' } }) vim.lsp.enable('skillsight')
vim.cmd.edit('.agents/skills/review/SKILL.md') local function shown(count) assert(vim.wait(30000,
function() return #vim.diagnostic.get(0) == count end, 10), 'waiting for ' .. count) end shown(1)
io.write(vim.json.encode(vim.diagnostic.get(0)[1])) vim.fn.delete('.claude/skills/review', 'rf')
shown(0) """


def test_a_shadowing_diagnostic_shows_and_clears_when_the_other_copy_is_deleted(world):
    world.skill(".claude/skills/review", "The winner.")
    world.skill(".agents/skills/review", "The loser.")
    script = world.write("~/test.lua", SCRIPT)
    command = [NVIM, "--clean", "--headless", "-l", script, json.dumps([*SKILLSIGHT, "serve"])]
    done = subprocess.run(
        command, cwd=world.project, env=world.env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    diagnostic = json.loads(done.stdout)
    assert (diagnostic["code"], diagnostic["lnum"], diagnostic["col"]) == ("shadowed", 1, 6)
    assert ".claude/skills/review/SKILL.md" in diagnostic["message"]
