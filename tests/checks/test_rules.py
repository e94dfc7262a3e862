import pytest

from tests.support.markup import check_findings


def front(root, fields, body="Body.", name="name: demo\n"):
    return f"=== {root}/skills/demo/SKILL.md\n---\n{name}{fields}\n---\n{body}\n"


def body(text, fields=""):
    return front(".claude", f"description: A.{fields}", text)


CODEX_IN_USE = "=== ~/.codex/config.toml\n"
OPENCODE_IN_USE = "=== ~/.config/opencode/opencode.json\n{}\n"
SIDECAR = front(".codex", "description: A.") + "=== .codex/skills/demo/agents/openai.yaml\n"

CASES = {
    "clean": front(
        ".agents", "description: A.\nversion: 2\nmetadata:\n  stars: 5\nallowed-tools: Read"
    ),
    "colon that the owner repairs": front(
        ".claude", "description: «hint invalid-yaml|Use when: asked»"
    ),
    "colon without an owner": front(
        ".agents", "description: «warning invalid-yaml|Use when: asked»"
    ),
    "wrapped colon costs the owner all fields": front(
        ".claude", "description: «error invalid-yaml|When: a\n  b»"
    ),
    "hint that only an unused agent rejects": front(
        ".claude", "description: A.\nargument-hint: «hint invalid-yaml|[a] [b]»"
    ),
    "hint that an agent in use rejects": OPENCODE_IN_USE
    + front(".claude", "description: A.\nargument-hint: «warning invalid-yaml|[a] [b]»"),
    "breach that some agent enforces": front(
        ".agents", "description: A.\nargument-hint: «error invalid-yaml|[a] [b]»"
    ),
    "emoji before the fault": front(".codex", "description: 😀 and «warning description-cut|#12»"),
    "a description that is all comment": front(
        ".claude", "«warning missing-description|description»: «warning description-cut|#1 tool»"
    ),
    "anchor eats a word": front(".codex", "description: «warning description-cut|&more» tools"),
    "hash inside a word": front(".codex", "description: For C# and F#."),
    "byte order mark": (
        "=== .codex/skills/demo/SKILL.md\n«error byte-order-mark|\ufeff»---\nname: demo\n"
        "description: A.\n---\n"
    ),
    "byte order mark that the owner skips": (
        "=== .claude/skills/demo/SKILL.md\n«hint byte-order-mark|\ufeff»---\nname: demo\n"
        "description: A.\n---\n"
    ),
    "no front matter works in Claude Code": (
        "=== .claude/skills/demo/SKILL.md\n«warning missing-front-matter|# Demo»\n"
    ),
    "no front matter": "=== .codex/skills/demo/SKILL.md\n«error missing-front-matter|# Demo»\n",
    "blank line first": (
        "=== .claude/skills/demo/SKILL.md\n\n«error bad-fence|---»\nname: demo\ndescription: "
        "A.\n---\n"
    ),
    "never closed": (
        "=== .codex/skills/demo/SKILL.md\n«error bad-fence|---»\nname: demo\ndescription: A.\n"
        "\nBody: here: too\n"
    ),
    "dashes": front(".claude", 'description: "a «error dashes-in-front-matter|---» b"'),
    "dashes that the owner keeps": front(".codex", "description: a --- b"),
    "duplicate": front(".codex", "description: A.\n«error duplicate-key|description»: B."),
    "no name": (
        "=== .opencode/skills/demo/SKILL.md\n«error missing-name|---»\ndescription: A.\n---\n"
    ),
    "no description": (
        "=== .codex/skills/demo/SKILL.md\n«error missing-description|---»\nname: demo\n---\n"
    ),
    "number": front(".opencode", "description: «error wrong-type|2048»"),
    "metadata as text": front(".codex", "description: A.\nmetadata: «error wrong-type|none»"),
    "long description": front(".agents", f"description: «warning too-long|{'x' * 1025}»"),
    "description at the limit": front(".agents", f"description: {'x' * 1024}"),
    "name and folder": front(
        ".claude", "description: A.", name="name: «warning name-folder-mismatch|other»\n"
    ),
    "name format": (
        "=== .agents/skills/My_Demo/SKILL.md\n---\nname: «warning name-format|My_Demo»\n"
        "description: A.\n---\n"
    ),
    "name in another script": (
        "=== .agents/skills/数据-é/SKILL.md\n---\nname: 数据-é\ndescription: A.\n---\n"
    ),
    "misspelt key": front(
        ".claude",
        "description: A.\n«warning misspelt-key|user_invocable»: false\nagents: [a]\nmode: x",
    ),
    "bad values": front(
        ".claude",
        "description: A.\ncontext: «warning bad-value|frok»\nuser-invocable: «warning "
        "bad-value|nope»\neffort: high\nbackground: 'No'",
    ),
    "flag that an agent in use ignores": CODEX_IN_USE
    + front(".agents", "description: A.\n«warning ignored-field|disable-model-invocation»: true"),
    "flag that the sidecar backs": front(
        ".codex", "description: A.\ndisable-model-invocation: true"
    )
    + "=== .codex/skills/demo/agents/openai.yaml\npolicy:\n  allow_implicit_invocation: false\n",
    "another agent's field": front(
        ".codex", "description: A.\n«warning ignored-field|context»: fork"
    ),
    "quoted boolean in the sidecar": SIDECAR
    + 'policy:\n  allow_implicit_invocation: «error invalid-sidecar|"false"»\n',
    "one bad value in the sidecar": SIDECAR
    + "interface:\n  brand_color: «warning invalid-sidecar|red»\n",
    "awk": body("```sh\nawk '{print «warning accidental-argument|$1», $4}'\n```"),
    "awk beside real arguments": body(
        "Fix $1.\n`awk '{print «warning accidental-argument|$2»}'` `cat $1`"
    ),
    "declared arguments": body("Run `deploy $0`.", "\nargument-hint: '[env]'"),
    "price": body("$ARGUMENTS costs «hint accidental-argument|$5».00, see $B$6."),
    "escaped and braced": body("`echo \\$1 ${1}`"),
    "meant command": body("Status: !`git status`\n```\n!`git diff`\n```"),
    "no command in inline code": body("Avoid `if !` tests and `-a`, and `x` or `a !`b`."),
    "command by accident": body("```\nif «warning accidental-command|!`»date` then\n```"),
    "command in doubled backticks": body("Write `` «warning accidental-command|!`»date` ``."),
    "command in a published skill": "=== skills/demo/SKILL.md\n---\nname: demo\ndescription: A.\n"
    "---\nUse `panic«warning accidental-command|!`» or `todo`.\n",
    "command in OpenCode only": OPENCODE_IN_USE
    + body("Use `panic«warning accidental-command|!`» or `todo`."),
    "links": body(
        "[a](«warning dead-link|gone.md») [b](here%20too.md#top) [c](https://x.io/a.md) "
        "[d]({baseDir}/a.md) [e](url)\n"
        "`[f](code.md)` [g](../../../README.md) [h](README.md)\n~~~\n[i](block.md)\n~~~\n"
        "[j]: «warning dead-link|ref/gone.md»"
    )
    + "=== .claude/skills/demo/here too.md\n=== README.md\n",
    "no links after all": body("[a](my\\_file.md) <!-- [b](gone.md) -->\n\n    call[0](event.data)")
    + "=== .claude/skills/demo/my_file.md\n",
    "beside the root": (
        "=== .claude/skill/demo/SKILL.md\n---\nname: «warning beside-root|demo»\ndescription: "
        "A.\n---\n"
    ),
    "named after its folder": (
        "=== .claude/skills/demo/demo.md\n«error file-name|»---\nname: demo\ndescription: A.\n---\n"
    ),
    "near miss": body(
        "Run /«hint near-miss|reveiw», not /reviews, /other, $REVEIW or a/reveiw.\n```\n"
        "/reveiw\n```"
    )
    + "=== ~/.agents/skills/review/SKILL.md\n---\nname: review\ndescription: A.\n---\n",
    "too deep": (
        "=== .claude/skills/group/demo/SKILL.md\n«error wrong-depth|»---\nname: demo\n"
        "description: A.\n---\n"
    ),
    "too deep, but linked up": (
        "=== .claude/skills/group/demo/SKILL.md\n---\nname: demo\ndescription: A.\n---\n=== "
        ".claude/skills/demo -> group/demo\n"
    ),
    "hidden folder": (
        "=== .codex/skills/.old/demo/SKILL.md\n«error skipped-folder|»---\nname: demo\n"
        "description: A.\n---\n"
    ),
    "lower case": (
        "=== .claude/skills/demo/skill.md\n«error file-name|»---\nname: demo\ndescription: "
        "A.\n---\n"
    ),
    "flat file": (
        "=== .claude/skills/demo.md\n«error file-name|»---\nname: demo\ndescription: A.\n---\n"
        "=== .claude/skills/README.md\nNotes.\n"
    ),
    "skill in a skill": front(".codex", "description: A.")
    + (
        "=== .codex/skills/demo/template/SKILL.md\n---\nname: «warning nested-skill|x»\n"
        "description: B.\n---\n"
    ),
    "template that nobody loads": body("B.")
    + "=== .claude/skills/demo/template/SKILL.md\n{{broken}}\n",
    "long entry": front(
        ".claude", f"description: «warning listing-budget|{'x' * 900}»\nwhen_to_use: {'y' * 900}"
    ),
    "BitFun, when in use": "=== .bitfun/config/x\n"
    + front(".claude", "description: A.\n«warning unsupported-feature|context»: fork"),
    "Cursor's unknowns are no errors": front(".cursor", "description: «warning invalid-yaml|a: b»"),
    "ignored in front matter": front(
        ".codex", "# skillsight: ignore description-cut, dead-link\ndescription: a #1", "[a](b.md)"
    ),
    "ignored in the body": body("<!-- skillsight: ignore dead-link -->\n[a](b.md)"),
    "an example of the comment": body(
        "`<!-- skillsight: ignore dead-link -->` [a](«warning dead-link|b.md»)"
    ),
    "misspelt in the comment": body("<!-- skillsight: ignore «warning bad-setting|dead-links» -->"),
    "turned off and turned up": (
        '=== .skillsight.toml\n[rules]\ndescription-cut = "off"\ndead-link = "error"\n'
    )
    + front(".codex", "description: a #1", "[a](«error dead-link|b.md»)"),
}


@pytest.mark.parametrize("archive", CASES.values(), ids=CASES)
def test_findings(world, archive):
    check_findings(world, archive)


@pytest.mark.parametrize("archive", CASES.values(), ids=CASES)
def test_findings_are_the_same_with_crlf(world, archive):
    lines = archive.split("\n")
    check_findings(
        world,
        "\n".join([*(line if line.startswith("=== ") else f"{line}\r" for line in lines[:-1]), ""]),
    )


def test_a_message_says_what_happens_where_and_what_to_do(world):
    (finding,) = check_findings(world, CASES["wrapped colon costs the owner all fields"])
    assert finding["message"] == (
        "The front matter is not valid YAML: `description` holds `: `. Claude Code loads the skill "
        "without any of its fields. Put the value in quotes."
    )
    assert finding["hosts"] == ["claude-code"]


def test_one_host_narrows_the_findings(world):
    world.skill(".agents/skills/a", fields="metadata: none\n")
    world.skill(".claude/skills/b", "When: a\n  b")
    assert [
        (finding["code"], finding["hosts"]) for finding in world.findings("--host", "codex")
    ] == [("wrong-type", ["codex"])]


def test_links_gone_wrong(world):
    world.skill("store/real", name="file")
    world.link(".codex/skills/file/SKILL.md", "../../../store/real/SKILL.md")
    world.link(".claude/skills/gone", "../nowhere")
    world.link(".claude/skills/itself", "itself")
    world.write(".claude/skills/windows", "../../.agents/skills/windows")
    world.write(".codex/skills/text/SKILL.md", "../../../store/text/SKILL.md")
    world.write(".cursor/skills", "../.agents/skills")
    assert {
        (world.short(finding["path"]), finding["code"], finding["severity"])
        for finding in world.findings()
    } == {
        (".codex/skills/file/SKILL.md", "linked-file", "error"),
        (".codex/skills/file/SKILL.md", "unseen-skills", "hint"),
        (".claude/skills/gone", "dangling-link", "error"),
        (".claude/skills/itself", "dangling-link", "error"),
        (".claude/skills/windows", "link-as-text", "error"),
        (".codex/skills/text/SKILL.md", "link-as-text", "error"),
        (".cursor/skills", "link-as-text", "error"),
    }


def test_the_listing_budget_is_reported_once_on_the_longest_description(world):
    for index in range(9):
        world.skill(f".claude/skills/s{index}", "x" * (900 + index))
    assert world.findings() == []
    world.write("~/.claude/settings.json", '{"skillListingBudgetFraction": 0.0047}')
    (finding,) = world.findings()
    assert (world.short(finding["path"]), finding["code"]) == (
        ".claude/skills/s8/SKILL.md",
        "listing-budget",
    )
    assert world.findings(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "15000"}) == []
    world.write(".claude/settings.json", '{"skillOverrides": {"s0": "name-only"}}')
    assert world.findings() == []


def test_codex_stops_after_two_thousand_folders(world):
    for index in range(2001):
        world.skill(f".codex/skills/s{index:04}")
    assert [(world.short(finding["path"]), finding["code"]) for finding in world.findings()] == [
        (".codex/skills/s1998/SKILL.md", "listing-budget"),
        *((f".codex/skills/s{index}/SKILL.md", "crowded-root") for index in (1999, 2000)),
    ]
