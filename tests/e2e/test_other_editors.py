"""Helix and Emacs, with nothing but the manual's configuration."""

import json
import re
import subprocess
from pathlib import Path

from tests.e2e.editor_scene import AT_HOME, BROKEN, FILES, install_server
from tests.e2e.helix import helix
from tests.support.world import REPOSITORY

EMACS = REPOSITORY / ".tools/emacs/bin/emacs"
QUOTED = 'description: "Rolls production back by one release.'


def test_emacs_shows_fixes_completes_and_explains(world):
    world.unpack(FILES)
    manual = (REPOSITORY / "docs/editors.md").read_text()
    init = world.write("~/init.el", *re.findall(r"(?s)```elisp\n(.*?)```", manual))
    install_server(world.top / "bin")
    done = subprocess.run(
        [EMACS, "--batch", "-Q", "-l", init, "-l", Path(__file__).with_name("emacs_driver.el")],
        cwd=world.project,
        env=world.env | {"SKILL": BROKEN, "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert "not valid YAML" in seen["finding"]
    assert QUOTED in world.read(BROKEN) and world.read(BROKEN).endswith("Then /standup\n")
    assert "Turns rough notes into three bullets." in seen["hover"] and "**" not in seen["hover"]
    assert "rollback" in seen["outline"] and "description" in seen["outline"]
    assert "skillsight rename standup daily" in seen["rename"]
    assert seen["definition"] == str(world.path(AT_HOME))


def test_helix_shows_fixes_completes_and_explains(world):
    world.unpack(FILES)
    with helix(world, BROKEN) as editor:
        editor.logs("not valid YAML")
        editor.type("4G")
        editor.draws("quotes")
        editor.type(" a")
        editor.logs('"kind": "quickfix"')
        editor.draws("quotes", times=2)  # In the finding, and now in the menu.
        editor.type("\r")
        editor.logs(r"description: \"Rolls")
        editor.type("geoThen /stand")
        editor.draws("function")  # The kind of item, in the menu.
        editor.type("\t")
        editor.logs("completionItem/resolve")
        editor.type("\r now")
        editor.logs("Then /standup now")
        editor.type("\x1b[27u")  # Escape, in a form that no later key can join.
        editor.type("bbl k")
        editor.logs('"contents": {"kind": "markdown"')
        editor.quit("write-quit-all")
    assert QUOTED in world.read(BROKEN)
    assert world.read(BROKEN).endswith("Then /standup now\n")
