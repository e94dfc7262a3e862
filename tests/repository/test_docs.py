"""The manual's examples work. A `sh` block is run; one that needs more than the demo is `text`."""

import re
import shlex
import shutil

import pytest

from skillsight.cli.arguments import parse
from tests.market.sources import GIT, Repository
from tests.support.servers import configure
from tests.support.world import REPOSITORY, skill_text

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")]


def blocks(language):
    """With the page's name as the test's."""
    return [
        pytest.param(block, id=page.name)
        for page in sorted(PAGES)
        for block in re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text("utf-8"))
    ]


def blocks_with(language, key):
    found = [block for block in blocks(language) if key in block.values[0]]
    assert found
    return found


def commands(block):
    """Two spaces start a comment, if `#` does not."""
    lines = re.findall(r"(?m)^(?:\$ )?skillsight ((?:(?!  | # ).)*)", block)
    return [shlex.split(line) for line in lines]


@pytest.fixture
def demo(world, model, tenant, site):
    shutil.copytree(REPOSITORY / "examples/demo", world.top, dirs_exist_ok=True)
    configure(world, model, tenant)
    world.run("trust")
    world.env["SKILLS_API_URL"], site.routes["/api/search"] = site.url, (200, {"skills": []})
    (world.top / "bin/git").symlink_to(GIT)
    tools = Repository(world.top / "tools.git")
    tools.commit({"skills/pdf/SKILL.md": skill_text("pdf")})
    world.write(
        "~/.gitconfig", f'[url "{tools.url}"]\ninsteadOf = https://github.com/acme/tools.git'
    )
    return world


@pytest.fixture
def router(demo):
    (block,) = blocks_with("yaml", "name: ticket_router")
    demo.write(".codex/skills/triage/workflows/router.yaml", *block.values)


def script(page):
    """A page's blocks are one session, as a reader would type them."""
    return commands("".join(block.values[0] for block in blocks("sh") if block.id == page))


@pytest.mark.parametrize("page", sorted(page.name for page in PAGES if script(page.name)))
def test_commands_run(demo, router, page):
    for words in script(page):
        if not {"serve", "mcp"} & set(words[:2]):  # They wait for a client.
            ran = demo.run(*words, *["--yes"] * hasattr(parse(words), "yes"))
            assert (words, ran.status) == (words, 0), ran.err


@pytest.mark.parametrize("block", [block for block in blocks("text") if commands(*block.values)])
def test_other_commands_are_well_formed_and_shown_output_is_real(demo, block):
    for words in commands(block):
        assert "[" in "".join(words) or parse(words).handler
    if block.startswith("$ "):
        printed = " ".join(demo.run(*commands(block)[0]).out.split())
        assert " ".join(block.partition("\n")[2].split()) in printed


@pytest.mark.parametrize(
    "block", [block for block in blocks("toml") if "language" not in block.values[0]]
)
def test_settings_are_valid(world, block):
    world.write("~/.config/skillsight/config.toml", block)
    assert world.findings() == []


@pytest.mark.parametrize("block", blocks_with("yaml", "pipeline:"))
def test_adapters_import(world, block):
    assert world.run("import", world.write("a.yaml", block), "--dry-run").status == 0


@pytest.mark.parametrize(
    "block", [*blocks_with("yaml", "slotSchema"), *blocks_with("yaml", "adapterName")]
)
def test_service_skills_are_valid(world, block):
    world.skill(".agents/skills/demo")
    world.write(".agents/skills/demo/service.yaml", block)
    assert world.findings() == []


def test_the_workflow_gives_what_its_page_says(demo, router):
    demo.run("workflow", "mount", "triage", "--yes")
    ran = demo.json("workflow", "run", "ticket_router", "--input", '{"kind": "Bug"}')
    assert ran["output"] == "queue=engineering"


@pytest.mark.parametrize("block", blocks_with("json", "tenantId"))
def test_catalogs_are_valid(world, block):
    assert world.json("catalog", "check", world.write("c.json", block))["problems"] == []


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
        assert anchor in [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        ]
