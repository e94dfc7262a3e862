"""Front matter as people write it, slips included, from a seed."""

import random

WORDS = ["Use", "when", "the", "user", "asks", "for", "PDF", "déjà", "数据", "😀", "v2", "e.g."]
SPICE = [
    "when:", "#12", "# note", "C#", "a:b", "https://x.io/a?b=c", '"quoted"', "it's", "'single'",
    "`code`", "[x]", "{x}", "<tag>", "->", "--", "---", "*.py", "@team", "50%", "&", "|", "!",
    "a\\b", "\\n", "(a, b)", "?", "-", "\uff1a",
]  # fmt: skip
LONE = ["", "12", "1.50", "true", "no", "null", "2024-01-02", '""', "[a, b]", "{a: b}", "0x1F"]
OTHER_FIELDS = [
    "license: MIT", "license: MIT\nlicense: MIT", "version: 1.0", "argument-hint: [a] [b]",
    "argument-hint: [file]", "argument-hint: <a: b>", "allowed-tools: Read, Bash(git:*)",
    "allowed-tools: [Read, Bash(git: *)]", "allowed-tools:\n  - Read\n  - Bash(git add:*)",
    "allowed-tools:\n\t- Read", "allowed-tools:\n- Read", "metadata:\n  author: a\n  note: see: b",
    "metadata:\n  short-description: Brief", "metadata: none", "metadata:",
    "metadata:\n\tauthor: a", 'metadata: {"a": {"b": [1, 2]}}', "disable-model-invocation: true",
    "disable-model-invocation: Yes", "disable-model-invocation: true # deploys",
    'disable-model-invocation: "false"', "user-invocable: false", "paths: *.py",
    "paths:\n  - src/**", "globs: **/*.ts", "# a comment", "", "# --- more ---", "stray words",
    "tags: [a, b", "author: @me", "title: A: B", "when_to_use: On: request",
    "notes: |\n  Step: one\n  Step: two", "notes: >\n  a\n\n  b", "homepage: https://x.io/#top",
    " indented: 1",
]  # fmt: skip


def _prose(rng):
    words = [rng.choice(SPICE if rng.random() < 0.18 else WORDS) for _ in range(rng.randint(1, 6))]
    return " ".join(words)


def _value(rng):
    first, second = _prose(rng), _prose(rng)
    styles = {
        first: 10,
        rng.choice(LONE): 1,
        f'"{first}"': 2,
        f"'{first}'": 2,
        f"{first}\n  {second}": 2,
        f'"{first}\n  {second}"': 1,
        f"\n  {first}\n  {second}": 1,
        (
            f"{rng.choice(['>', '|', '>-', '|-'])}\n  {first}{rng.choice(['', chr(10)])}\n  "
            f"{second}"
        ): 3,
    }
    return rng.choices(list(styles), list(styles.values()))[0]


def skill_file(rng, name):
    lines = [f"name: {name}", f"description: {_value(rng)}"]
    lines = [line for line in lines if rng.random() > 0.03]
    lines += rng.sample(OTHER_FIELDS, rng.choice([0, 0, 1, 1, 2]))
    if rng.random() < 0.3:
        rng.shuffle(lines)
    opening = rng.choices(
        ["---", "\ufeff---", "--- ", "\n---", " ---", "---yaml"], [40, 3, 1, 1, 1, 1]
    )[0]
    closing = rng.choices(["---", "--- ", "----", " ---", ""], [40, 1, 1, 1, 1])[0]
    text = "\n".join([opening, *lines, closing, "", "# Heading", "", f"Body of {name}.", ""])
    return text.replace("\n", "\r\n") if rng.random() < 0.12 else text


def generated_case(seed, count):
    """One workspace with each file twice, so that all three agents meet it."""
    rng = random.Random(seed)
    files = {}
    for index in range(count):
        name = f"gen{index:04d}"
        text = skill_file(rng, name)
        files |= {f"project/{root}/skills/{name}/SKILL.md": text for root in (".claude", ".codex")}
    return {"case": f"generated-{seed}", "files": files}
