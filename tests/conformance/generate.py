"""Front matter as people write it, slips included, from a seed."""

import random

from tests.conformance.cases import batches

FILES_PER_SEED = 500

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

# Each keeps the file's number, so that no two files share a name.
ODD_NAMES = [
    "Gen{}", "gen {}", "gen_{}", "gen.{}", "gén{}", "技能{}", "kit:gen{}", "kit/gen{}", "gen--{}",
    "-gen{}", "gen{}-", "1{}", '"gen{}"', "'gen{}' # kept", '" gen{} "', "[gen{}]", "other{}",
    "gen{}" + "x" * 57, "gen{}" + "x" * 58, "gen{} (new)", "\n  gen{}",
]  # fmt: skip
ODD_FIELDS = [
    "disable-model-invocation: false", 'disable-model-invocation: "true"',
    "disable-model-invocation: True", "disable-model-invocation: 1", "disable-model-invocation:",
    "user-invocable: true", "user-invocable: no", 'user-invocable: "false"', "user-invocable:",
    'argument-hint: "[file]"', "argument-hint: 12", "argument-hint:", "allowed-tools: 3",
    "allowed-tools:", "allowed-tools: [Read, 1]", "license: 2", "license: [MIT]", "version: 2",
    "compatibility: [a, b]", "compatibility: Needs git", "metadata: [a]", "metadata:\n  v: 1.0",
    "enabled: false", "disabled: true", "model: opus", "context: fork", "Description: Another",
    "created: 2024-01-02", "base: &a 1\ncopy: *a", "tags: [a, b,]", 'note: "a\nb"', "note: !x y",
]  # fmt: skip
ODD_BODIES = ["", "\n", "# Only a heading\n", "One\ntwo.\n\nThree.\n", "- a\n- b\n", "---\nText\n"]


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


def varied_file(rng, number):
    """A `skill_file` that may also have an odd name, field, length or body."""
    name = f"gen{number}"
    text = skill_file(rng, name)
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace(newline, "\n")
    if rng.random() < 0.2:
        text = text.replace(f"name: {name}\n", f"name: {name}\n{rng.choice(ODD_FIELDS)}\n")
    if rng.random() < 0.12:
        text = text.replace(f"name: {name}", f"name: {rng.choice(ODD_NAMES).format(number)}")
    if rng.random() < 0.03:
        padding = rng.choice(["word ", "数据", "😀"]) * rng.choice([60, 203, 205, 510, 520])
        text = text.replace("description: ", f"description: {padding}")
    if rng.random() < 0.06:
        text = text.partition("\n# Heading")[0] + rng.choice(ODD_BODIES)
    return text.replace("\n", newline)


def generated_cases(seed, agent):
    """The files of one seed, which are the same for every agent, in as few starts as they fit."""
    rng = random.Random(seed)
    numbers = [f"{index:04d}" for index in range(FILES_PER_SEED)]
    files = [(f"{{root}}/gen{number}/SKILL.md", varied_file(rng, number)) for number in numbers]
    return list(batches(f"seed-{seed}", files, agent))
