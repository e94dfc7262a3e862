"""Broken settings files of Copilot and Gemini."""

import pytest


@pytest.mark.parametrize(
    ("content", "cause"),
    [("\ufeff{}", "byte order mark"), ('{"skills": {},}', "not valid JSON")],
)
def test_gemini_does_not_start_with_a_broken_file(world, content, cause):
    world.write("~/.gemini/settings.json", '// Comments are fine.\n{"url": "https://a.test"}')
    assert world.findings() == []
    world.write("~/.gemini/settings.json", content)
    (finding,) = world.findings()
    assert cause in finding["message"]
    assert "Gemini does not start" in finding["message"]


def test_nothing_of_the_file_that_holds_copilots_login_is_shown(world):
    world.skill(".github/skills/demo")
    world.write("~/.copilot/config.json", '{"token": "made-up-secret", broken')
    for command in (["check"], ["why", "demo"], ["list", "--host", "copilot"]):
        ran = world.run(*command)
        assert (ran.status, "made-up-secret" in ran.out + ran.err) == (0, False)
