"""Each short cut gives what the long way would, and each quick command stays light."""

import subprocess
import sys

from hypothesis import example, given, settings
from hypothesis import strategies as st

from skillsight_model.skills.document import Document
from skillsight_model.skills.front_matter import is_surely_named, meant_text
from skillsight_model.yaml_events import parse_with_libyaml
from skillsight_model.yaml_tree import Mapping, parse_plain

WORDS = ["a", "b c", "é", "😀", "1", "null", *"\"'\\:#-[]{},&*!|>%@`?\t\r \x85\u2028\ufeff\xa0"]
VALUES = st.lists(st.sampled_from(WORDS), max_size=3).map("".join)
LINES = st.tuples(
    st.sampled_from(["name", "b", "c-d", "e", "  name", "  f", " g", '"n\\x61me"']),
    st.sampled_from([": a{}", ": a{}", ': "{}"', ": {}", ":"]),
    VALUES,
).map(lambda parts: f"{parts[0]}{parts[1].format(parts[2])}\n")
BLOCKS = st.lists(LINES, min_size=1, max_size=4).map("".join)


def shape(node):
    if isinstance(node, Mapping):
        return node.span, [(shape(key), shape(value)) for key, value in node.pairs], [*node.values]
    return node.span, node.text, node.style, node.tag


@settings(max_examples=1500)
@given(BLOCKS)
@example('name: a\nb:\n  f: "é 😀"\n  name: 1\ne: b, [c] & d\n')
def test_plain_front_matter_is_read_as_libyaml_reads_it(text):
    if plain := parse_plain(text, 4):
        full = parse_with_libyaml(text, 4)
        assert shape(plain.root) == shape(full.root)
        assert [*map(shape, plain.quoted)] == [*map(shape, full.quoted)]
        assert full.repeated_keys == full.tags == []


@settings(max_examples=500)
@given(BLOCKS)
def test_a_name_that_is_not_parsed_is_the_one_that_parsing_finds(rest):
    text = f"---\nname: demo\n{rest}---\n"
    if is_surely_named(text, "demo"):
        assert meant_text(text, Document(text).front.fields.get("name")) in ("demo", None)


def test_check_imports_no_heavy_library(world):
    world.skill(".claude/skills/demo")
    command = [sys.executable, "-X", "importtime", "-m", "skillsight", "check"]
    log = subprocess.run(command, env=world.env, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "skillsight_model.checks" in imported
    assert not imported & {
        "attrs",
        "asyncio",
        "httpx",
        "lark",
        "lsprotocol",
        "rich",
        "sqlite3",
        "tomllib",
        "yaml",
    }
